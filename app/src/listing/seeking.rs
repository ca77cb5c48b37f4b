//! Stepping through the places of a text, a register or a diff's changes.

use std::ops::Range;

use leptos::prelude::*;
use offload::listing::{Register, search};
use offload::report::ListedFunction;

use super::viewer::Viewer;

#[derive(Clone, PartialEq)]
pub enum Sought {
    Text(String),
    /// Within the lines of one function.
    Register(String, Range<usize>),
}

impl Sought {
    /// Where it stands in the line with this index.
    pub fn within<'a>(
        &'a self,
        index: usize,
        (text, spans): (&'a str, &'a [[u32; 3]]),
    ) -> Box<dyn Iterator<Item = Range<usize>> + 'a> {
        match self {
            Self::Text(query) => Box::new(search::occurrences(text, query)),
            Self::Register(name, lines) if lines.contains(&index) => {
                let wanted = Register::new(name);
                let all = search::registers(text, spans);
                Box::new(all.filter_map(move |(at, it)| it.overlaps(wanted).then_some(at)))
            }
            Self::Register(..) => Box::new(std::iter::empty()),
        }
    }
}

impl Viewer {
    /// Marks the uses of a register in the function of this row.
    pub fn seek_register(self, row: usize, name: &str) -> Option<()> {
        let sheet = self.sheet.get();
        let listing = sheet.listing()?;
        let function = listing.function_at(sheet.line_in(row)?);
        let lines = function.map_or(0..listing.lines.len(), ListedFunction::lines);
        let name = name.trim_start_matches(['@', '!']).into();
        self.sought.set(Some(Sought::Register(name, lines)));
        Some(())
    }

    /// The selected line, or else the first in sight.
    pub fn current_line(self) -> usize {
        let (selected, sheet) = (self.selected.get(), self.sheet.get());
        let in_sight = || self.scroller.in_sight().find_map(|row| sheet.line_in(row));
        selected.min().or_else(in_sight).unwrap_or_default()
    }

    /// Goes to the next or previous line that was found, and round at the ends.
    pub fn go_to_found(self, forward: bool) {
        let line = {
            let (found, from) = (self.found.read(), self.current_line());
            let next = match forward {
                true => found.iter().find(|&&it| it > from).or(found.first()),
                false => found.iter().rfind(|&&it| it < from).or(found.last()),
            };
            next.copied()
        };
        if let Some(line) = line {
            self.go_to(line);
        }
    }

    /// Likewise for the stretches that a diff has changed.
    pub fn go_to_change(self, forward: bool) {
        let sheet = self.sheet.get();
        let is_change = |row| sheet.row(row).is_some_and(|it| it.is_change());
        let starts_change = |&row: &usize| is_change(row) && (row == 0 || !is_change(row - 1));
        let (caret, count) = (self.caret.get(), sheet.len());
        let from = caret.map_or(0, |row| row + usize::from(forward)).min(count);
        let mut rows = (from..count).chain(0..from);
        let next = match forward {
            true => rows.find(starts_change),
            false => rows.rfind(starts_change),
        };
        if let Some(row) = next {
            self.move_to(row, false);
        }
    }
}
