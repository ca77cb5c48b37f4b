//! The two ways to open files.

use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::prelude::*;
use web_sys::{DragEvent, File, FileList};

use crate::editor::open_files;
use crate::state::{Page, PanelTab};

fn listed(files: Option<FileList>) -> Vec<File> {
    let all = |list: FileList| (0..list.length()).filter_map(|at| list.get(at)).collect();
    files.map(all).unwrap_or_default()
}

/// Lists the file in the bundle panel.
pub fn open(page: Page, file: File) {
    page.binary.open(file);
    let panel = &mut page.workspace.write().panel;
    if *panel != Some(PanelTab::Load) {
        *panel = Some(PanelTab::Contents);
    }
    // On a phone the panel is below the first screen.
    if let Ok(Some(panel)) = document().query_selector(".bundles") {
        panel.scroll_into_view();
    }
}

#[component]
pub fn OpenButton(page: Page) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    view! {
        <button
            class="open"
            title="Open sources in the editor, or list the device code in an object, library or archive. A binary is not uploaded."
            on:click=move |_| _ = input.get().map(|input| input.click())
        >
            "Open file"
        </button>
        <input
            type="file"
            multiple
            hidden
            node_ref=input
            on:change:target=move |event| {
                let input = event.target();
                open_files(page, listed(input.files()));
                // So that the same file can be opened again, once rebuilt.
                input.set_value("");
            }
        />
    }
}

/// The whole window takes a dropped file, and says so while one is over it.
#[component]
pub fn DropZone(page: Page) -> impl IntoView {
    let dragging = RwSignal::new(false);
    window_event_listener(ev::dragover, move |event| {
        let types = event.data_transfer().map(|data| data.types());
        if types.is_some_and(|types| types.includes(&"Files".into(), 0)) {
            event.prevent_default();
            dragging.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        if event.related_target().is_none() {
            dragging.set(false);
        }
    });
    let on_drop = Closure::<dyn Fn(DragEvent)>::new(move |event: DragEvent| {
        dragging.set(false);
        let files = listed(event.data_transfer().and_then(|it| it.files()));
        if !files.is_empty() {
            event.prevent_default();
            event.stop_propagation();
            open_files(page, files);
        }
    });
    // Captured, or the editor would read a whole library as text.
    let on_drop = on_drop.into_js_value();
    let _ =
        window().add_event_listener_with_callback_and_bool("drop", on_drop.unchecked_ref(), true);
    view! {
        <div class="drop-zone" hidden=move || !dragging.get()>
            <p>
                <strong>"Drop sources, or an object, library or archive"</strong>
                "Sources open in the editor. A binary is read in this browser, and not uploaded."
            </p>
        </div>
    }
}
