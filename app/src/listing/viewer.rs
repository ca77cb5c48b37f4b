//! The state of one listing on screen, and the moves that mouse and keyboard share.
//!
//! A line is an index into the listing, and a row an index into what is drawn of it.

use std::ops::Range;

use leptos::prelude::*;
use offload::listing::{Register, search};
use offload::report::{ListedFunction, Listing, Role};
use offload::request::View;
use offload::scene::{Panel, Pointer};

use super::sheet::{Diffed, Sheet};
use super::{mapping, together};
use crate::state::{ColumnId, Freshness, Page, Shared};
use crate::widgets::{LINE_HEIGHT, Scroller};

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

/// What is said of a row, beside it.
#[derive(Clone, Copy, PartialEq)]
pub struct Card {
    pub row: usize,
    /// Whether it explains the instruction, beyond saying where that came from.
    pub explains: bool,
}

#[derive(Clone, Copy)]
pub struct Viewer {
    pub page: Page,
    pub id: ColumnId,
    pub view: View,
    pub listing: Memo<Option<Shared<Listing>>>,
    pub is_fresh: Memo<bool>,
    /// Whether its source lines are the editor's, which a pinned column's may not be.
    pub is_tied: Memo<bool>,
    pub raw: Memo<bool>,
    pub diffed: RwSignal<Option<Shared<Diffed>>>,
    pub sheet: Memo<Shared<Sheet>>,
    pub row_count: Signal<usize>,
    pub scroller: Scroller,
    /// The symbols of functions that the user folded or unfolded.
    toggled: RwSignal<Vec<String>>,
    /// The lines that the page's pointer selects here.
    pub selected: Memo<Range<usize>>,
    /// The row that keys act on.
    pub caret: RwSignal<Option<usize>>,
    /// The line that a selection is extended from.
    origin: StoredValue<usize>,
    /// The pointer that was last set or revealed here.
    handled: StoredValue<Option<Pointer>>,
    /// The lines that jumps started at.
    pub trail: RwSignal<Vec<usize>>,
    pub sought: RwSignal<Option<Sought>>,
    /// The lines that hold it, in order.
    pub found: RwSignal<Vec<usize>>,
    pub card: RwSignal<Option<Card>>,
    pub card_timer: StoredValue<Option<TimeoutHandle>>,
}

impl Viewer {
    pub fn new(page: Page, id: ColumnId, view: View) -> Self {
        let listing = page.target(id, move |target| target.listing(view));
        let raw = page.column_setting(id, |column| column.raw);
        let fold_library = page.setting(|workspace| workspace.fold_library);
        let diffed = RwSignal::new(None::<Shared<Diffed>>);
        let toggled = RwSignal::new(Vec::new());
        let sheet = Memo::new(move |_| {
            let is_folded = |it: &ListedFunction| {
                let by_default = it.library && !it.kernel && fold_library.get();
                by_default != toggled.read().contains(&it.symbol)
            };
            // A diff stays on screen until the next one is ready.
            let diffed = diffed.get().filter(|_| !raw.get());
            let shown = match &diffed {
                Some(diffed) => Some(diffed.new.clone()),
                None => listing.get(),
            };
            Shared::from(match shown {
                Some(listing) if raw.get() => Sheet::plain(&listing.raw),
                Some(listing) => Sheet::new(listing, diffed, is_folded),
                None => Sheet::plain(""),
            })
        });
        let selected = Memo::new(move |_| match page.pointer.get() {
            Some(Pointer::Listing {
                column,
                first,
                last,
            }) if page.position(id) == Some(column) => {
                first.saturating_sub(1) as usize..last as usize
            }
            _ => 0..0,
        });
        let row_count = Signal::derive(move || sheet.read().len());
        Self {
            page,
            id,
            view,
            listing,
            is_fresh: page.target(id, move |it| it.freshness(view) == Freshness::Fresh),
            is_tied: page.setting(move |workspace| mapping::is_tied(workspace, id)),
            raw,
            diffed,
            sheet,
            row_count,
            scroller: Scroller::new(row_count, LINE_HEIGHT),
            toggled,
            selected,
            caret: RwSignal::new(None),
            origin: StoredValue::new(0),
            handled: StoredValue::new(None),
            trail: RwSignal::default(),
            sought: RwSignal::new(None),
            found: RwSignal::default(),
            card: RwSignal::new(None),
            card_timer: StoredValue::new(None),
        }
    }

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

    /// Unfolds these lines, brings the first into sight, and gives its row.
    pub fn reveal(self, lines: Range<usize>) -> usize {
        let sheet = self.sheet.get();
        for function in sheet.listing().iter().flat_map(|it| &it.functions) {
            let all = function.lines();
            let hides_some = all.start + 1 < lines.end && lines.start < all.end;
            if hides_some && sheet.fold_of(all.start).is_some() {
                self.toggle_fold(function);
            }
        }
        let row = self.sheet.read().row_of(lines.start);
        self.scroller.reveal(row);
        row
    }

    pub fn toggle_fold(self, function: &ListedFunction) {
        let mut toggled = self.toggled.write();
        match toggled.iter().position(|it| *it == function.symbol) {
            Some(index) => _ = toggled.swap_remove(index),
            None => toggled.push(function.symbol.clone()),
        }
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

    pub fn go_to(self, line: usize) {
        self.move_to(self.reveal(line..line + 1), false);
    }

    /// Shows a function from its top, here and in the columns that scroll along.
    pub fn pick(self, function: &ListedFunction) {
        let row = self.reveal(function.lines());
        self.move_to(row, false);
        self.scroller.put_at_top(row);
        together::lead(self, row, 0);
    }

    /// Does what a row offers. `target` counts its targets, and may be past the last.
    pub fn activate(self, row: usize, target: usize) -> Option<()> {
        let sheet = self.sheet.get();
        let ((listing, line), index) = (sheet.own(row)?, sheet.line_in(row)?);
        match line.role {
            Some(Role::Definition) => self.toggle_fold(listing.function_at(index)?),
            Some(Role::Binary) => self.page.show_panel(Panel::Contents),
            _ => {
                let target = *line.targets.get(target).or(line.targets.last())? as usize;
                let callee = listing.function_at(target);
                let callee = callee.filter(|it| it.lines().start == target);
                self.trail.write().push(index);
                self.move_to(
                    self.reveal(callee.map_or(target..target + 1, |it| it.lines())),
                    false,
                );
            }
        }
        Some(())
    }

    pub fn go_back(self) {
        let line = self.trail.write().pop();
        if let Some(line) = line {
            self.go_to(line);
        }
        self.scroller.focus();
    }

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
