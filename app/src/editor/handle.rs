//! What the rest of the page may ask of the editor.
//!
//! A `file` is `None`, or its own name, for the main file. Lines count from 1.

use leptos::prelude::*;
use offload::scene::Pointer;
use serde::Serialize;

use super::binding::{Editor, MAIN};
use crate::state::Draft;

#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    /// `None` for the main file.
    pub file: Option<String>,
    pub line: u32,
}

/// A class and a tooltip for the lines `first..=last`.
#[derive(Clone, PartialEq, Serialize)]
pub struct LineStyle {
    pub first: u32,
    pub last: u32,
    pub class: String,
    pub title: String,
}

/// A row of text under a line.
#[derive(Clone, PartialEq, Serialize)]
pub struct Note {
    pub line: u32,
    pub class: String,
    pub text: String,
}

/// Stands under the editor until it is dismissed or replaced.
#[derive(Clone)]
pub(super) enum Message {
    Refused(String),
    /// The file of this name can be reopened.
    Closed(String),
}

#[derive(Clone, Copy)]
pub struct EditorHandle {
    pub hovered: RwSignal<Option<Place>>,
    pub cursor: RwSignal<Place>,
    /// The key of the open tab.
    pub(super) shown: RwSignal<String>,
    /// Whether the open tab's name is being edited.
    pub(super) renaming: RwSignal<bool>,
    pub(super) message: RwSignal<Option<Message>>,
    /// The pointer that the user's selection set last, which needs no mark of its own.
    pub(super) selected: StoredValue<Option<Pointer>>,
    pub(super) main_name: StoredValue<String>,
    pub(super) editor: StoredValue<Option<Editor>, LocalStorage>,
}

impl Default for EditorHandle {
    fn default() -> Self {
        let start = Place {
            file: None,
            line: 1,
        };
        Self {
            hovered: RwSignal::new(None),
            cursor: RwSignal::new(start),
            shown: RwSignal::new(MAIN.into()),
            renaming: RwSignal::new(false),
            message: RwSignal::new(None),
            selected: StoredValue::new(None),
            main_name: StoredValue::default(),
            editor: StoredValue::new_local(None),
        }
    }
}

impl EditorHandle {
    /// Makes `new` the draft, as one step that can be undone in the main file.
    pub fn replace(self, old: &Draft, new: &Draft) {
        let rest = |draft: &Draft| {
            let mut rest = draft.clone();
            rest.source.clear();
            serde_json::to_string(&rest).unwrap_or_default()
        };
        self.message.set(None);
        self.with(|editor| editor.replace(&new.source, &rest(old), &rest(new)));
    }

    /// Replaces a layer's styles in one file. They follow the text as it is edited.
    pub fn decorate(self, layer: &str, file: Option<&str>, lines: &[LineStyle]) {
        let file = self.key(file);
        self.send(&lines, |editor, json| editor.decorate(layer, file, json));
    }

    /// Likewise for a layer's notes.
    pub fn annotate(self, layer: &str, file: Option<&str>, notes: &[Note]) {
        let file = self.key(file);
        self.send(&notes, |editor, json| editor.annotate(layer, file, json));
    }

    /// Removes a layer's styles and notes from every file.
    pub fn clear(self, layer: &str) {
        self.with(|editor| editor.clear(layer));
    }

    /// Brings a line into sight, and leaves the cursor and the focus where they are.
    pub fn reveal(self, file: Option<&str>, line: u32) {
        self.show(self.key(file));
        self.with(|editor| editor.reveal(line));
    }

    /// Puts the cursor and the focus at a line and byte column.
    pub fn go_to(self, file: Option<&str>, line: u32, column: Option<u32>) {
        self.show(self.key(file));
        self.with(|editor| editor.move_cursor(line, column));
        self.focus();
    }

    pub fn focus(self) {
        self.with(Editor::focus);
    }

    pub(super) fn show(self, key: &str) {
        self.with(|editor| editor.show(key));
    }

    pub(super) fn key(self, file: Option<&str>) -> &str {
        let other = file.filter(|file| *self.main_name.read_value() != *file);
        other.unwrap_or(MAIN)
    }

    pub(super) fn send(self, value: &impl Serialize, act: impl FnOnce(&Editor, &str)) {
        if let Ok(json) = serde_json::to_string(value) {
            self.with(|editor| act(editor, &json));
        }
    }

    pub(super) fn with(self, act: impl FnOnce(&Editor)) {
        if let Some(Some(editor)) = self.editor.try_read_value().as_deref() {
            act(editor);
        }
    }
}
