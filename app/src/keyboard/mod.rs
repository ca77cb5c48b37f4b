//! The keys that work anywhere, and the list of all shortcuts.

mod list;

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

use crate::widgets::{elements, focused_element, lazy};

/// What F6 goes through.
const PARTS: &str = ".toolbar, .source, .column, .tables, .bundles";
/// Where the keyboard goes in a part: the first of these that it has.
const ENTRANCES: [&str; 4] = [
    ".flags input",
    ".cm-content",
    ".listing",
    ".tabs [aria-pressed=true]",
];

/// The button that opens the list.
#[component]
pub fn Shortcuts() -> impl IntoView {
    let open = RwSignal::new(false);
    window_event_listener(ev::keydown, move |event| {
        match event.key().as_str() {
            _ if !elements("dialog:modal").is_empty() => return,
            "F6" => enter_next_part(event.shift_key()),
            "F1" => open.set(true),
            _ if typed_key(&event) == Some('?') => open.set(true),
            _ => return,
        }
        event.prevent_default();
    });
    view! {
        <button
            class="open shortcuts-button"
            title="Keyboard shortcuts (F1)"
            aria-label="Keyboard shortcuts"
            aria-haspopup="dialog"
            on:click=move |_| open.set(true)
        >
            "?"
        </button>
        {move || open.get().then(|| lazy(move || list::shortcut_list(open)))}
    }
}

/// The character of a plain key press that is not text for a field, and that nobody has used.
pub fn typed_key(event: &KeyboardEvent) -> Option<char> {
    // Many layouts have brackets under AltGr, which Windows reports as Ctrl and Alt.
    let modified = event.meta_key() || (event.ctrl_key() && !event.alt_key());
    let field = event_target::<Element>(event).closest("input, select, textarea, .cm-editor");
    let is_free = !modified && !event.default_prevented() && field == Ok(None);
    event.key().parse().ok().filter(|_| is_free)
}

pub fn enter(part: &HtmlElement) {
    let find = |selector: &&str| part.query_selector(selector).ok().flatten();
    let entrance = ENTRANCES.iter().find_map(find);
    let _ = entrance
        .as_ref()
        .map_or(part, |it| it.unchecked_ref())
        .focus();
    reveal(part);
}

pub fn reveal(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

fn enter_next_part(backwards: bool) {
    let mut parts = elements(PARTS);
    parts.retain(|part| part.offset_width() > 0);
    if backwards {
        parts.reverse();
    }
    let focused = focused_element();
    let has_focus = |part: &HtmlElement| focused.as_ref().is_some_and(|it| part.contains(Some(it)));
    let next = parts.iter().position(has_focus).map_or(0, |at| at + 1);
    if let Some(part) = parts.get(next).or(parts.first()) {
        enter(part);
    }
}
