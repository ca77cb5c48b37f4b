//! The selected lines, which are the page's pointer.

use std::ops::Range;

use leptos::prelude::*;
use offload::scene::Pointer;

use super::viewer::Viewer;
use super::{mapping, together};
use crate::widgets::elements;

impl Viewer {
    /// Reveals lines that were pointed at from outside, and lets go of them when the tab changes.
    pub fn follow_pointer(self) {
        let Self { page, handled, .. } = self;
        let is_shown = page.column_setting(self.id, move |it| it.view() == Some(self.view));
        Effect::new(move || {
            let (pointer, lines) = (page.pointer.get(), self.selected.get());
            if lines.is_empty() {
                handled.set_value(None);
                self.caret.set(None);
            } else if is_shown.get() && pointer != handled.get_value() {
                self.listing.track();
                self.diffed.track();
                handled.set_value(pointer.filter(|_| self.is_fresh.get()));
                self.origin.set_value(lines.start);
                untrack(|| page.position(self.id)).inspect(|&it| reveal_column(it));
                self.caret.set(Some(untrack(|| self.reveal(lines))));
            }
        });
        on_cleanup(move || {
            if let Some(Some(own)) = handled.try_get_value()
                && page.pointer.get_untracked() == Some(own)
            {
                page.pointer.set(None);
            }
        });
    }

    pub fn select(self, lines: Range<usize>) {
        let pointer = self.page.position(self.id).map(|column| Pointer::Listing {
            column,
            first: lines.start as u32 + 1,
            last: lines.end as u32,
        });
        self.handled.set_value(pointer.clone());
        self.page.pointer.set(pointer);
    }

    pub fn deselect(self) {
        self.caret.set(None);
        if !self.selected.read().is_empty() {
            self.page.pointer.set(None);
        }
    }

    /// Selects a row, or all up to it, and shows where it came from.
    pub fn move_to(self, row: usize, extends: bool) {
        let sheet = self.sheet.get();
        let row = row.min(sheet.len().saturating_sub(1));
        self.caret.set(Some(row));
        self.card.set(None);
        self.scroller.reveal(row);
        together::follow_selection(self, row);
        let Some(line) = sheet.line_in(row) else {
            return;
        };
        if !extends || self.selected.read().is_empty() {
            self.origin.set_value(line);
        }
        let origin = self.origin.get_value();
        self.select(origin.min(line)..origin.max(line) + 1);
        mapping::choose(self, row);
    }
}

/// Only sideways: `scrollIntoView` would also move a course page that embeds this one.
fn reveal_column(position: usize) {
    request_animation_frame(move || {
        let columns = elements(".column");
        if let (Some(first), Some(column)) = (columns.first(), columns.get(position))
            && let Some(strip) = column.parent_element()
        {
            let left = column.offset_left() - first.offset_left();
            let least = left + column.offset_width() - strip.client_width();
            strip.set_scroll_left(strip.scroll_left().max(least).min(left));
        }
    });
}
