use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ClipboardEvent, HtmlDocument};

#[component]
pub fn Button(label: &'static str, #[prop(into)] on_press: Callback<()>) -> impl IntoView {
    view! { <button on:click=move |_| on_press.run(())>{label}</button> }
}

/// A button that shows whether it is on.
#[component]
pub fn Toggle(
    label: &'static str,
    #[prop(optional)] title: Option<&'static str>,
    pressed: Signal<bool>,
    #[prop(into)] on_press: Callback<()>,
) -> impl IntoView {
    let pressed = move || if pressed.get() { "true" } else { "false" };
    view! {
        <button title=title aria-pressed=pressed on:click=move |_| on_press.run(())>{label}</button>
    }
}

/// One choice among a few.
#[component]
pub fn Segments(
    label: &'static str,
    options: Vec<&'static str>,
    chosen: Signal<usize>,
    #[prop(into)] on_choose: Callback<(usize,)>,
) -> impl IntoView {
    let option = |(index, label): (usize, &'static str)| {
        let pressed = Signal::derive(move || chosen.get() == index);
        view! { <Toggle label pressed on_press=move || on_choose.run((index,)) /> }
    };
    view! {
        <div class="segments" role="group" aria-label=label>
            <span>{label}</span>
            <div>{options.into_iter().enumerate().map(option).collect_view()}</div>
        </div>
    }
}

#[component]
pub fn CopyButton(
    label: &'static str,
    /// Called on a click, so a long text costs nothing until then.
    #[prop(into)]
    text: Callback<(), String>,
) -> impl IntoView {
    let shown = RwSignal::new(label);
    let on_click = move |_| {
        let text = text.run(());
        spawn_local(async move {
            shown.try_set(if copy(text).await {
                "Copied"
            } else {
                "Not copied"
            });
            set_timeout(move || _ = shown.try_set(label), Duration::from_secs(1));
        });
    };
    view! { <button class="copy" on:click=on_click>{shown}</button> }
}

pub async fn copy(text: String) -> bool {
    if window().is_secure_context() {
        let written = window().navigator().clipboard().write_text(&text);
        return JsFuture::from(written).await.is_ok();
    }
    // A server reached over plain HTTP gets no `navigator.clipboard`.
    let listener = window_event_listener(ev::copy, move |event| fill_clipboard(&event, &text));
    let copied = document()
        .unchecked_into::<HtmlDocument>()
        .exec_command("copy");
    listener.remove();
    copied.unwrap_or_default()
}

/// Makes a `copy` event copy `text` instead of the selection.
pub(super) fn fill_clipboard(event: &ClipboardEvent, text: &str) {
    if let Some(clipboard) = event.clipboard_data()
        && clipboard.set_data("text/plain", text).is_ok()
    {
        event.prevent_default();
    }
}
