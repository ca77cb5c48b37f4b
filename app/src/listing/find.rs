//! The bar that counts and steps through the places of a text or a register.

use leptos::html::Input;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::after_each;
use super::seeking::Sought;
use super::viewer::Viewer;
use crate::widgets::{Loaded, Slice, Text, grouped, wasm_split};

const LINES_BETWEEN_CLOCKS: usize = 1024;

#[wasm_split(listing_tools, fallible)]
pub fn bar(viewer: Viewer) -> Loaded {
    let text = Memo::new(move |_| viewer.sheet.read().text.clone());
    let latest = StoredValue::new(0_u32);
    Effect::new(move |searched: Option<Text>| {
        *latest.write_value() += 1;
        let (text, sought) = (text.get(), viewer.sought.get());
        let is_register = matches!(sought, Some(Sought::Register(..)));
        // New code numbers its registers anew.
        if is_register && searched.is_some_and(|searched| searched != text) {
            viewer.sought.set(None);
        } else if let Some(sought) = sought {
            let text = text.clone();
            let run = latest.get_value();
            leptos::task::spawn_local(async move {
                let (mut found, mut slice) = (Vec::new(), Slice::start());
                for index in 0..text.line_count() {
                    let holds = text
                        .line(index)
                        .is_some_and(|line| sought.within(index, line).next().is_some());
                    found.extend(holds.then_some(index));
                    if index % LINES_BETWEEN_CLOCKS == 0 {
                        slice.end_if_due().await;
                        if latest.try_get_value() != Some(run) {
                            return;
                        }
                    }
                }
                viewer.found.try_set(found);
            });
        }
        text
    });
    on_cleanup(move || _ = viewer.found.try_set(Vec::new()));

    let register = Memo::new(move |_| match viewer.sought.get() {
        Some(Sought::Register(name, _)) => Some(name),
        _ => None,
    });
    let subject = move || match register.get() {
        Some(name) => {
            view! { <span class="topic">"Uses of " <code>{name}</code></span> }.into_any()
        }
        None => field(viewer),
    };
    let tally = move || {
        let found = viewer.found.read();
        let all = grouped(found.len() as u64);
        let selected = viewer.selected.get().min();
        match selected.and_then(|line| found.binary_search(&line).ok()) {
            Some(index) => format!("{} of {all}", grouped(index as u64 + 1)),
            None if found.is_empty() => "none".into(),
            None => all,
        }
    };
    let bar = view! {
        <div class="find">
            {subject}
            <span class="tally" role="status">{tally}</span>
            {symbol("↑", "Previous line (Shift+N)", move || viewer.go_to_found(false))}
            {symbol("↓", "Next line (N)", move || viewer.go_to_found(true))}
            {symbol("×", "Stop finding (Escape)", move || close(viewer))}
        </div>
    };
    Ok(bar.into_any())
}

/// A button that shows a sign, and is named by its title.
pub fn symbol(
    sign: &'static str,
    title: &'static str,
    on_press: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    let on_press = Callback::new(move |()| on_press());
    view! { <button title=title aria-label=title on:click=move |_| on_press.run(())>{sign}</button> }.into_any()
}

fn close(viewer: Viewer) {
    viewer.scroller.focus();
    viewer.sought.set(None);
}

fn field(viewer: Viewer) -> AnyView {
    let field = NodeRef::<Input>::new();
    field.on_load(|field| _ = field.focus());
    // Each letter typed goes to the nearest match, but an edit of the source moves nothing.
    let is_typed = StoredValue::new(false);
    let on_found = move || {
        let from = viewer.current_line();
        let found = viewer.found.get();
        if std::mem::take(&mut *is_typed.write_value())
            && let Some(&line) = found.iter().find(|&&it| it >= from).or(found.first())
        {
            viewer.go_to(line);
        }
    };
    after_each(viewer.found, on_found);
    let on_key = move |event: KeyboardEvent| {
        match &*event.key() {
            "Enter" => viewer.go_to_found(!event.shift_key()),
            "Escape" => close(viewer),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    };
    view! {
        <input
            node_ref=field
            aria-label="Find in the listing"
            placeholder="Find"
            spellcheck="false"
            maxlength="200"
            on:input:target=move |event| {
                is_typed.set_value(true);
                viewer.sought.set(Some(Sought::Text(event.target().value())));
            }
            on:keydown=on_key
        />
    }
    .into_any()
}
