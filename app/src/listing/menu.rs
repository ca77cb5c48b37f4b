//! The filters, and the other settings that all listings share.

use js_sys::Uint8Array;
use leptos::html::Div;
use leptos::prelude::*;
use offload::report::Syntax;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusEvent, KeyboardEvent};

use super::tools::tool;
use super::viewer::Viewer;
use crate::state::Workspace;
use crate::widgets::{Button, Loaded, save, wasm_split};

struct Setting {
    label: &'static str,
    get: fn(&Workspace) -> bool,
    set: fn(&mut Workspace, bool),
}

macro_rules! setting {
    ($label:literal, $($field:ident).+) => {
        Setting {
            label: $label,
            get: |workspace| workspace.$($field).+,
            set: |workspace, value| workspace.$($field).+ = value,
        }
    };
}

const FILTERS: [Setting; 5] = [
    setting!("Directives", filters.directives),
    setting!("Compiler's comments", filters.comments),
    setting!("Unused labels", filters.labels),
    setting!("Descriptors and metadata", filters.metadata),
    setting!("Mangled names", filters.mangled),
];
const FOLDING: Setting = setting!("Fold library functions", fold_library);
const SCROLLING: Setting = setting!("Scroll columns together", scroll_together);

#[wasm_split(listing_tools, fallible)]
pub fn menu(viewer: Viewer, is_open: RwSignal<bool>) -> Loaded {
    let workspace = viewer.page.workspace;
    // A stored listing was filtered when it was stored, and compiling anew could change it.
    let is_stored = Signal::derive(move || !viewer.page.stored.read().is_empty());
    let checkbox = move |Setting { label, get, set }, locked: Signal<bool>| {
        let on_change = move |event| set(&mut workspace.write(), event_target_checked(&event));
        view! {
            <label>
                <input type="checkbox" prop:checked=move || get(&workspace.read()) disabled=locked on:change=on_change />
                {label}
            </label>
        }
    };
    let menu = NodeRef::<Div>::new();
    menu.on_load(|menu| _ = menu.focus());
    let opener = move || tool(&menu.get_untracked()?.into(), ".settings");
    let close = move || {
        opener().inspect(|button| _ = button.focus());
        is_open.set(false);
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            event.stop_propagation();
            close();
        }
    };
    // The button that opened it closes it by its click.
    let on_focus_out = move |event: FocusEvent| {
        let next = event
            .related_target()
            .map(JsCast::unchecked_into::<Element>);
        let stays = |it: Element| {
            matches!(
                it.closest(".listing-menu, .settings[aria-expanded=true]"),
                Ok(Some(_))
            )
        };
        if !next.is_some_and(stays) {
            is_open.try_set(false);
        }
    };
    let on_download = move || {
        _ = download(viewer);
        close();
    };
    let menu = view! {
        <div
            class="popup listing-menu"
            role="group"
            aria-label="View"
            tabindex="-1"
            node_ref=menu
            on:keydown=on_key
            on:focusout=on_focus_out
        >
            <p>"Show in all columns"</p>
            <p hidden=move || !is_stored.get()>"A link's results keep their filters. Raw shows everything."</p>
            {FILTERS.map(|it| checkbox(it, is_stored))}
            <hr />
            {[FOLDING, SCROLLING].map(|it| checkbox(it, false.into()))}
            <hr />
            <Button label="Download" on_press=on_download />
        </div>
    };
    Ok(menu.into_any())
}

fn download(viewer: Viewer) -> Option<()> {
    let sheet = viewer.sheet.get();
    let extension = match viewer.listing.get()?.syntax {
        _ if sheet.changes().is_some() => "diff",
        Syntax::Ptx => "ptx",
        Syntax::Llvm => "ll",
        Syntax::Cpp => "ii",
        Syntax::Gcn | Syntax::X86 => "s",
        Syntax::Disassembly | Syntax::Text => "txt",
    };
    let arch = viewer.page.column(viewer.id).arch.replace(':', "_");
    let bytes = Uint8Array::from(sheet.whole().as_bytes());
    save(&format!("{arch}.{extension}"), &bytes).ok()
}
