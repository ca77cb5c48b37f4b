use leptos::prelude::*;
use offload::target::Vendor;

use super::moving::{self, Drag};
use super::{ColumnOf, product_names, runs_on};
use crate::widgets::language_name;

#[component]
pub fn Heading(of: ColumnOf, options_open: RwSignal<bool>) -> impl IntoView {
    let ColumnOf { page, id, arch } = of;
    let name = arch.get_value();
    let products = product_names(&name);
    let all = runs_on(&name, &products);
    let best_known = runs_on(&name, &products[..products.len().min(1)]);
    let vendor = Vendor::of(&name).map_or("", Vendor::name);

    let bridged = of.result(|it| it.compile.value.as_ref().is_some_and(|it| it.bridged));
    let language = page.setting(move |workspace| {
        let pin = workspace.column(id).and_then(|column| column.pin.as_ref());
        pin.map_or(&workspace.draft, |pin| &pin.draft).language
    });
    let bridge = move || {
        let language = language_name(language.get());
        let explanation = format!(
            "{language} does not target {vendor} GPUs by itself. This column compiles your source \
             with bridge headers that map {language}'s runtime, types and launches onto \
             {vendor}'s. The command is under Log."
        );
        (bridged.get() && !of.is_host()).then(|| badge("bridged", explanation))
    };

    // What sets a column apart matters more than which products it is for.
    let overrides = Memo::new(move |_| page.column(id).overrides());
    let about = move || match overrides.get() {
        Some(text) => {
            view! { <code class="overrides" title=text.clone()>{text.clone()}</code> }.into_any()
        }
        None => {
            view! { <span class="product" title=all.clone()>{best_known.clone()}</span> }.into_any()
        }
    };
    let pinned = page.column_setting(id, |column| column.pin.is_some());
    let pin = move || {
        let explanation = "It keeps the source, flags and toolchain that it was pinned with.";
        pinned.get().then(|| badge("pinned", explanation.into()))
    };

    let from_flags = page.column_setting(id, |column| column.from_flags);
    let may_close = page.setting(move |workspace| workspace.may_close(id));
    let close = move || {
        if from_flags.get() {
            let explanation = "An --offload-arch in the flags adds this column. Remove it there.";
            return badge("from flags", explanation.into()).into_any();
        }
        view! {
            <button
                class="close"
                aria-label=move || format!("Close {}", of.label())
                disabled=move || !may_close.get()
                on:click=move |_| moving::close(of)
            >
                "×"
            </button>
        }
        .into_any()
    };
    let drag = Drag::new(of);
    view! {
        <header
            class:pinned=pinned
            on:pointerdown=move |event| drag.press(&event)
            on:pointermove=move |event| drag.travel(&event)
            on:pointerup=move |_| drag.release()
            on:pointercancel=move |_| drag.cancel()
        >
            <h2>{name}</h2>
            {about}
            {pin}
            {bridge}
            <button
                class="more"
                title="Own flags or toolchain, diff, pin, duplicate"
                aria-label=move || format!("Options of {}", of.label())
                aria-expanded=move || options_open.get().to_string()
                on:click=move |_| *options_open.write() ^= true
            ></button>
            {close}
        </header>
    }
}

/// Explains itself under the pointer or the focus.
fn badge(label: &'static str, explanation: String) -> impl IntoView {
    view! {
        <span class="badge" tabindex="0">{label}<span role="tooltip">{explanation}</span></span>
    }
}
