//! The source editor. It owns the text, and reports each change to the workspace.
#![allow(dead_code, unused_imports)] // Until the views that use the handle have landed.

mod binding;
mod handle;
mod marks;

use leptos::html::Div;
use leptos::prelude::*;
use offload::request::CompileRequest;

use self::binding::{Editor, MAIN, OnChange, OnLines, OnSwap};
pub use self::handle::{EditorHandle, LineStyle, Note, Place};
use crate::state::{Draft, Page};

#[component]
pub fn SourceEditor(page: Page) -> impl IntoView {
    let parent = NodeRef::<Div>::new();
    parent.on_load(move |parent| {
        // The editor lives as long as the page, and so do these.
        let editor = Editor::new(
            &parent,
            OnChange::new(move |_, text| page.workspace.write().draft.source = text)
                .into_js_value(),
            OnSwap::new(move |rest: String| swap(page, &rest).unwrap_or(rest)).into_js_value(),
            OnLines::new(move |what: String, file, first, _| report(page, &what, file, first))
                .into_js_value(),
        );
        editor.load(MAIN, &page.workspace.read_untracked().draft.source);
        editor.focus();
        page.editor.editor.set_value(Some(editor));
    });
    Effect::new(move || {
        let request = CompileRequest::new(page.workspace.read().draft.language, "");
        page.editor.main_name.set_value(request.main_file().into());
    });

    // Between answers the editor moves the marks that it has along with the text.
    let marks = page.result(marks::current);
    Effect::new(move |had_marks: Option<bool>| {
        let had_marks = had_marks.unwrap_or_default();
        let Some(marks) = &*marks.read() else {
            return had_marks;
        };
        if had_marks || !marks.is_empty() {
            page.editor.send(marks, Editor::set_marks);
        }
        !marks.is_empty()
    });

    view! { <div class="editor" node_ref=parent></div> }
}

/// Exchanges all of the draft but the main file's text, as JSON.
fn swap(page: Page, rest: &str) -> Option<String> {
    let mut other: Draft = serde_json::from_slice(rest.as_bytes()).ok()?;
    let draft = &mut page.workspace.write().draft;
    other.source = std::mem::take(&mut draft.source);
    serde_json::to_string(&std::mem::replace(draft, other)).ok()
}

fn report(page: Page, what: &str, key: String, line: u32) {
    let editor = page.editor;
    set_if_new(editor.shown, key.clone());
    let file = (key != MAIN).then_some(key);
    let place = (line > 0).then_some(Place { file, line });
    match (what, place) {
        ("hovered", place) => set_if_new(editor.hovered, place),
        ("cursor", Some(place)) => set_if_new(editor.cursor, place),
        ("top", Some(place)) => set_if_new(editor.top_line, place),
        _ => {}
    }
}

fn set_if_new<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}
