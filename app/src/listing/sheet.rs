//! Which line each row shows, once functions are folded and another listing's lines are mixed in.

use std::ops::Range;

use offload::diff::{Diff, Row};
use offload::report::{Line, ListedFunction, Listing};

use crate::state::Shared;
use crate::widgets::Text;

/// A diff with the very listings that it was made of.
pub struct Diffed {
    pub old: Shared<Listing>,
    pub new: Shared<Listing>,
    pub diff: Diff,
    /// Gives its text. A pointer, so that the code stays in the part that made the diff.
    pub unified: Box<dyn Fn(&Self) -> String + Send + Sync>,
}

pub struct Sheet {
    pub text: Text,
    pub diffed: Option<Shared<Diffed>>,
    /// `None` while each row is the line of the same index.
    rows: Option<Vec<Row>>,
    /// The lines of each folded function, in order. Its first line stands for it.
    folds: Vec<Range<usize>>,
    /// Of the highest source line.
    pub digits: usize,
}

impl Sheet {
    pub fn plain(text: &str) -> Self {
        Self {
            text: Text::plain(text),
            diffed: None,
            rows: None,
            folds: Vec::new(),
            digits: 0,
        }
    }

    pub fn new(
        listing: Shared<Listing>,
        diffed: Option<Shared<Diffed>>,
        is_folded: impl Fn(&ListedFunction) -> bool,
    ) -> Self {
        let folded = listing.functions.iter().filter(|it| is_folded(it));
        let highest = listing.lines.iter().filter_map(|it| it.source_line).max();
        let mut sheet = Self {
            folds: folded.map(ListedFunction::lines).collect(),
            digits: highest.map_or(0, |line| line.max(10).ilog10() as usize + 1),
            rows: diffed.as_ref().map(|it| it.diff.rows.clone()),
            text: Text::Filtered(listing),
            diffed,
        };
        if !sheet.folds.is_empty() {
            sheet.fold();
        }
        sheet
    }

    /// A fold hides no change of a diff.
    fn fold(&mut self) {
        let lines = 0..self.text.line_count() as u32;
        let same = || lines.map(|it| Row::Same { old: it, new: it }).collect();
        let mut rows: Vec<_> = self.rows.take().unwrap_or_else(same);
        rows.retain(|row| match *row {
            Row::Same { new, .. } => {
                (self.fold_of(new as usize)).is_none_or(|it| it.start == new as usize)
            }
            _ => true,
        });
        self.rows = Some(rows);
    }

    pub fn fold_of(&self, line: usize) -> Option<&Range<usize>> {
        let ended = self.folds.partition_point(|fold| fold.end <= line);
        self.folds.get(ended).filter(|fold| fold.start <= line)
    }

    pub fn len(&self) -> usize {
        self.rows.as_ref().map_or(self.text.line_count(), Vec::len)
    }

    pub fn row(&self, index: usize) -> Option<Row> {
        let line = index as u32;
        match &self.rows {
            Some(rows) => rows.get(index).copied(),
            None => (index < self.len()).then_some(Row::Same {
                old: line,
                new: line,
            }),
        }
    }

    /// The index of the column's own line in a row.
    pub fn line_in(&self, row: usize) -> Option<usize> {
        Some(self.row(row)?.in_new()? as usize)
    }

    /// The row that shows a line, or the fold that hides it.
    pub fn row_of(&self, line: usize) -> usize {
        let Some(rows) = &self.rows else {
            return line;
        };
        let found = rows
            .iter()
            .rposition(|row| row.in_new().is_some_and(|it| it as usize <= line));
        found.unwrap_or_default()
    }

    /// `None` for raw text.
    pub fn listing(&self) -> Option<&Listing> {
        match &self.text {
            Text::Filtered(listing) => Some(listing),
            Text::Plain(_) => None,
        }
    }

    /// The column's own line in a row, with all that is known of it.
    pub fn own(&self, row: usize) -> Option<(&Listing, &Line)> {
        let listing = self.listing()?;
        Some((listing, listing.lines.get(self.line_in(row)?)?))
    }

    /// The text and highlighting of a row.
    pub fn shown(&self, row: usize) -> Option<(&str, &[[u32; 3]])> {
        let Row::Removed(line) = self.row(row)? else {
            return self.text.line(self.line_in(row)?);
        };
        let line = self.diffed.as_ref()?.old.lines.get(line as usize)?;
        Some((&line.text, &line.spans))
    }

    /// What is copied and downloaded.
    pub fn whole(&self) -> String {
        match self.changes() {
            Some(diffed) => (diffed.unified)(diffed),
            None => self.text.whole(),
        }
    }

    /// The diff, if it found anything.
    pub fn changes(&self) -> Option<&Diffed> {
        (self.diffed.as_deref()).filter(|it| it.diff.added + it.diff.removed > 0)
    }
}
