//! The source editor. It owns the text, and reports each change to the workspace.

mod binding;
mod examples;
mod file_bar;
mod files;
mod handle;
mod marks;
mod opening;
mod remarks;
mod selection;
mod tabs;

use leptos::html::Div;
use leptos::prelude::*;

use self::binding::{Editor, MAIN, OnChange, OnLines, OnSwap};
pub use self::examples::Examples;
use self::handle::Message;
pub use self::handle::{EditorHandle, LineStyle, Note, Place};
pub use self::opening::open_files;
use self::tabs::Tabs;
use crate::state::{Draft, Page};
use crate::widgets::Button;

#[component]
pub fn SourceEditor(page: Page) -> impl IntoView {
    let parent = NodeRef::<Div>::new();
    parent.on_load(move |parent| {
        let on_change = move |file: String, text| store(page, &file, text);
        let on_swap = move |rest: String, undoing| swap(page, &rest, undoing).unwrap_or(rest);
        let on_lines =
            move |what: String, file, first, last| report(page, &what, file, first, last);
        // The editor lives as long as the page, and so do these.
        let editor = Editor::new(
            &parent,
            OnChange::new(on_change).into_js_value(),
            OnSwap::new(on_swap).into_js_value(),
            OnLines::new(on_lines).into_js_value(),
        );
        editor.load(MAIN, &page.workspace.read_untracked().draft.source);
        editor.focus();
        page.editor.editor.set_value(Some(editor));
        files::load(page);
    });
    let main_name = page.setting(|workspace| workspace.draft.main_file().to_owned());
    Effect::new(move || page.editor.main_name.set_value(main_name.get()));
    selection::follow(page);
    let marks = marks::follow(page);

    view! {
        <Tabs page main_name marks />
        <div class="editor" node_ref=parent></div>
        <div role="status">{move || page.editor.message.get().map(|it| message(page, it))}</div>
    }
}

fn message(page: Page, message: Message) -> AnyView {
    let (class, text, undo) = match message {
        Message::Refused(text) => ("notice error", text, None),
        Message::Closed(name) => {
            let undo = view! { <Button label="Undo" on_press=move || files::reopen(page, 0) /> };
            ("notice info", format!("Closed {name}."), Some(undo))
        }
    };
    let dismiss = move || {
        page.editor.message.set(None);
        page.editor.focus();
    };
    let notice = view! {
        <div class=class><p>{text}</p>{undo}<Button label="Dismiss" on_press=dismiss /></div>
    };
    notice.into_any()
}

fn store(page: Page, key: &str, text: String) {
    let draft = &mut page.workspace.write().draft;
    match draft.files.iter_mut().find(|file| file.name == key) {
        Some(file) => file.source = text,
        None if key == MAIN => draft.source = text,
        None => {}
    }
}

/// Exchanges all of the draft but the main file's text, as JSON.
fn swap(page: Page, rest: &str, undoing: bool) -> Option<String> {
    let mut other: Draft = serde_json::from_slice(rest.as_bytes()).ok()?;
    page.workspace.update(|workspace| {
        other.source = std::mem::take(&mut workspace.draft.source);
        std::mem::swap(&mut workspace.draft, &mut other);
        // One undo too many in the main file must not cost the work in other tabs.
        for file in other.files.iter().filter(|_| undoing) {
            if !workspace.draft.files.contains(file) {
                workspace.keep_closed(file.clone());
            }
        }
    });
    files::load(page);
    serde_json::to_string(&other).ok()
}

fn report(page: Page, what: &str, key: String, line: u32, last: u32) {
    let editor = page.editor;
    if *editor.shown.read_untracked() != key {
        // A name that was being typed was for the other tab.
        editor.renaming.set(false);
        editor.shown.set(key.clone());
    }
    let file = (key != MAIN).then_some(key);
    let place = (line > 0).then_some(Place { file, line });
    match (what, place) {
        ("hovered", place) => set_if_new(editor.hovered, place),
        ("cursor", Some(place)) => set_if_new(editor.cursor, place),

        ("selected", place) => selection::point(page, place, last),
        _ => {}
    }
}

fn set_if_new<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}
