//! Keeps the editor and the page's pointer in step.

use leptos::prelude::*;
use offload::scene::Pointer;

use super::{LineStyle, Place, set_if_new};
use crate::state::Page;

const LAYER: &str = "pointer";

/// The user selected the lines from `first` to `last`, or nothing.
pub fn point(page: Page, first: Option<Place>, last: u32) {
    let pointer = first.map(|Place { file, line }| Pointer::Source {
        file,
        first: line,
        last,
    });
    // Typing does not unselect a table's cell.
    let is_in_source = matches!(*page.pointer.read_untracked(), Some(Pointer::Source { .. }));
    if pointer.is_some() || is_in_source {
        page.editor.selected.set_value(pointer.clone());
        set_if_new(page.pointer, pointer);
    }
}

/// Marks and reveals the lines that another part of the page points at.
pub fn follow(page: Page) {
    let editor = page.editor;
    Effect::new(move |was_marked: Option<bool>| {
        let pointer = page.pointer.get();
        if was_marked == Some(true) {
            editor.clear(LAYER);
        }
        let is_own = editor.selected.write_value().take() == pointer;
        let Some(Pointer::Source { file, first, last }) = pointer.filter(|_| !is_own) else {
            return false;
        };
        let lines = LineStyle {
            first,
            last,
            class: "cm-pointed".into(),
            title: String::new(),
        };
        editor.decorate(LAYER, file.as_deref(), &[lines]);
        editor.reveal(file.as_deref(), first);
        true
    });
}
