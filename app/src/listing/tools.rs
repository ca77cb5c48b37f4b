//! The row of tools above a listing.

use leptos::prelude::*;
use offload::report::ListedFunction;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::seeking::Sought;
use super::viewer::Viewer;
use super::{find, menu};
use crate::widgets::{Choice, Chooser, CopyButton, Toggle, lazy, matches};

/// Typing narrows a longer list down.
const FUNCTIONS_SHOWN: usize = 200;

#[component]
pub fn Tools(viewer: Viewer) -> impl IntoView {
    let is_seeking = Memo::new(move |_| viewer.sought.read().is_some());
    let current = Memo::new(move |_| {
        let sheet = viewer.sheet.get();
        let mut lines = viewer
            .scroller
            .in_sight()
            .filter_map(|it| sheet.line_in(it));
        let function = lines.find_map(|line| sheet.listing()?.function_at(line));
        function.map(|it| it.name.clone())
    });
    let choices = move |query: String| {
        let listing = viewer.listing.get();
        let all = listing.as_ref().map_or(&[][..], |it| &it.functions);
        // Kernels first, and the libraries' functions last.
        let groups = [(true, false), (true, true), (false, false), (false, true)];
        let functions = groups.into_iter().flat_map(|group| {
            all.iter()
                .filter(move |it| (it.kernel, it.library) == group)
        });
        let matching = functions.map(choice).filter(|it| matches(&query, it));
        Vec::from_iter(matching.take(FUNCTIONS_SHOWN))
    };
    let set_raw = move |raw| {
        if viewer.raw.get() != raw {
            viewer.deselect();
            viewer.trail.write().clear();
            viewer.page.change_column(viewer.id, |it| it.raw = raw);
        }
    };
    let on_choose = move |symbol: String| {
        set_raw(false);
        let sheet = viewer.sheet.get();
        let mut functions = sheet.listing().into_iter().flat_map(|it| &it.functions);
        if let Some(function) = functions.find(|it| it.symbol == symbol) {
            viewer.pick(function);
        }
        viewer.scroller.focus();
    };
    let is_open = RwSignal::new(false);
    view! {
        <div class="tools">
            {move || is_seeking.get().then(|| lazy(move || find::bar(viewer)))}
            <button
                class="back"
                title="Back to where the jump started (Backspace)"
                hidden=move || viewer.trail.read().is_empty()
                on:click=move |_| viewer.go_back()
            >
                "Back"
            </button>
            <Chooser
                class="functions"
                label="Go to"
                title="Go to a kernel or function (F)"
                placeholder="Kernel or function"
                choices
                on_choose
            />
            <span class="current" title=current>{current}</span>
            <button title="Find text (/)" on:click=move |event| find(viewer, &event_target(&event))>
                "Find"
            </button>
            <Toggle
                label="Raw"
                title="The compiler's output, unfiltered"
                pressed=viewer.raw.into()
                on_press=move || set_raw(!viewer.raw.get())
            />
            <CopyButton label="Copy" text=move || viewer.sheet.get().whole() />
            <button
                class="settings"
                title="Filters, folding, scrolling and download"
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| is_open.set(!is_open.get())
            >
                "View"
            </button>
            {move || is_open.get().then(|| lazy(move || menu::menu(viewer, is_open)))}
        </div>
    }
}

fn choice(function: &ListedFunction) -> Choice {
    let kind = match (function.kernel, function.library) {
        (true, _) => "kernel",
        (false, true) => "library",
        (false, false) => "function",
    };
    Choice {
        value: function.symbol.clone(),
        label: function.name.clone(),
        detail: kind.into(),
        taken: false,
    }
}

/// A tool of the listing that `inside` belongs to.
pub fn tool(inside: &Element, selector: &str) -> Option<HtmlElement> {
    let column = inside.closest(".column").ok()??;
    Some(column.query_selector(selector).ok()??.unchecked_into())
}

pub fn pick_function(inside: &Element) {
    tool(inside, ".functions > button").inspect(|it| it.click());
}

/// Opens the search field, or returns to it.
pub fn find(viewer: Viewer, inside: &Element) {
    match tool(inside, ".find input") {
        Some(field) => _ = field.focus(),
        None => viewer.sought.set(Some(Sought::Text(String::new()))),
    }
}
