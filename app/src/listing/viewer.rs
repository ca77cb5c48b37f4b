//! The state of one listing on screen, with its folds and jumps.
//!
//! A line is an index into the listing, and a row an index into what is drawn of it.

use std::ops::Range;

use leptos::prelude::*;
use offload::report::{ListedFunction, Listing, Role};
use offload::request::View;
use offload::scene::{Panel, Pointer};

use super::seeking::Sought;
use super::sheet::{Diffed, Sheet};
use super::{mapping, together};
use crate::state::{ColumnId, Freshness, Page, Shared};
use crate::widgets::{LINE_HEIGHT, Scroller};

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
    pub origin: StoredValue<usize>,
    /// The pointer that was last set or revealed here.
    pub handled: StoredValue<Option<Pointer>>,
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

    pub fn go_to(self, line: usize) {
        self.move_to(self.reveal(line..line + 1), false);
    }

    /// Shows a function from its top, here and in the columns that scroll along.
    pub fn pick(self, function: &ListedFunction) {
        let row = self.reveal(function.lines());
        self.scroller.put_at_top(row);
        self.move_to(row, false);
        together::lead(self, row, Some(0));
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
}
