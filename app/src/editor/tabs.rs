//! The strip of files above the editor.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::binding::MAIN;
use super::file_bar::{library_bar, name_form};
use super::files;
use super::marks::Marks;
use super::remarks::Remarks;
use crate::state::Page;
use crate::widgets::{Choice, Chooser, lazy, matches};

#[component]
pub fn Tabs(page: Page, main_name: Memo<String>, marks: Memo<Marks>) -> impl IntoView {
    let editor = page.editor;
    let keys = page.setting(|workspace| {
        let others = workspace.draft.files.iter().map(|file| file.name.clone());
        [MAIN.into()]
            .into_iter()
            .chain(others)
            .collect::<Vec<String>>()
    });
    let on_key = move |event: KeyboardEvent| {
        let (keys, shown) = (keys.get_untracked(), editor.shown.get_untracked());
        let at = keys.iter().position(|key| *key == shown).unwrap_or(0);
        match event.key().as_str() {
            _ if event.alt_key() || event.ctrl_key() || event.meta_key() => return,
            "ArrowRight" => editor.show(&keys[(at + 1) % keys.len()]),
            "ArrowLeft" => editor.show(&keys[(at + keys.len() - 1) % keys.len()]),
            "Delete" => files::close(page, &shown),
            "F2" => return editor.renaming.set(true),
            _ => return,
        }
        event.prevent_default();
        request_animation_frame(|| _ = open_tab().map(|tab| tab.focus()));
    };
    Effect::new(move || {
        editor.shown.track();
        request_animation_frame(keep_open_tab_in_sight);
    });
    let is_renaming = Memo::new(move |_| editor.renaming.get());
    let has_bar = Memo::new(move |_| *editor.shown.read() != MAIN);
    let tabs = move || {
        let tab = |key| tab(page, key, main_name, marks);
        keys.get().into_iter().map(tab).collect_view()
    };
    view! {
        <div class="file-strip">
            <div class="file-tabs" role="group" aria-label="Files" on:keydown=on_key>{tabs}</div>
            <Chooser
                class="add-file"
                label="+"
                title="Add, rename or reopen a file"
                placeholder="Search"
                choices=move |query: String| choices(page, &query)
                on_choose=move |value: String| match value.parse() {
                    Ok(index) => files::reopen(page, index),
                    Err(_) if value == RENAME => editor.renaming.set(true),
                    Err(_) => files::add(page, &value),
                }
            />
            <Remarks page />
        </div>
        {move || is_renaming.get().then(|| lazy(move || name_form(page)))}
        {move || has_bar.get().then(|| lazy(move || library_bar(page)))}
    }
}

const RENAME: &str = "rename";

fn choices(page: Page, query: &str) -> Vec<Choice> {
    let choice = |value: String, label: String, detail: String| Choice {
        value,
        label,
        detail,
        taken: false,
    };
    let kinds = files::KINDS.map(|(end, kind)| choice(end.into(), kind.into(), format!(".{end}")));
    let rename = choice(RENAME.into(), "Rename this file".into(), "F2".into());
    let workspace = page.workspace.read_untracked();
    let closed = workspace
        .closed
        .iter()
        .enumerate()
        .map(|(index, file)| choice(index.to_string(), "Reopen".into(), file.name.clone()));
    let all = kinds.into_iter().chain([rename]).chain(closed);
    all.filter(|it| matches(query, it)).collect()
}

fn tab(page: Page, key: String, main_name: Memo<String>, marks: Memo<Marks>) -> AnyView {
    let (editor, is_main, key) = (page.editor, key == MAIN, StoredValue::new(key));
    let name = move || {
        if is_main {
            main_name.get()
        } else {
            key.get_value()
        }
    };
    let is_open = Memo::new(move |_| *editor.shown.read() == *key.read_value());
    let errors = Memo::new(move |_| marks.read().errors(&key.read_value()));
    let badge = move || {
        let count = Some(errors.get()).filter(|count| *count > 0)?;
        let label = crate::widgets::count(count, "error");
        Some(view! { <span class="errors" role="img" aria-label=label>"✕ "{count}</span> })
    };
    let close = move |_| {
        files::close(page, &key.get_value());
        editor.focus();
    };
    let label = format!("Close {}", key.read_value());
    let tab = view! {
        <div class="file-tab" data-file=name>
            <button
                aria-pressed=move || is_open.get().to_string()
                tabindex=move || if is_open.get() { 0 } else { -1 }
                title="Double-click or press F2 to rename"
                on:click=move |_| {
                    editor.show(&key.get_value());
                    editor.focus();
                }
                on:dblclick=move |_| editor.renaming.set(true)
            >
                {name}{badge}
            </button>
            <button class="close" hidden=is_main tabindex="-1" aria-label=label on:click=close>
                "×"
            </button>
        </div>
    };
    tab.into_any()
}

fn open_tab() -> Option<HtmlElement> {
    let tab = document().query_selector(".file-tab [aria-pressed=true]");
    tab.ok()??.dyn_into().ok()
}

/// Scrolls the strip alone: on a phone, `scrollIntoView` would move the whole page.
fn keep_open_tab_in_sight() {
    if let Some(tab) = open_tab()
        && let Ok(Some(strip)) = tab.closest(".file-tabs")
    {
        let slack = strip.client_width() - tab.offset_width() - 24;
        let left = strip.scroll_left().max(tab.offset_left() - slack);
        strip.set_scroll_left(left.min(tab.offset_left()));
    }
}
