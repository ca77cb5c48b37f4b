//! Source, listings and diffs as rows, cut down to those that matter.

use offload::diff;
use offload::files::LibraryLanguage;
use offload::highlight;
use offload::report::{Line, Listing, Syntax};
use offload::request::{CompileRequest, Link};
use offload::scene::{Frozen, Pointer};
use offload::source;

use super::columns::{Column, same_files};
use super::selection::{self, SourceLines};

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Same,
    Added,
    Removed,
}

pub enum Row {
    Line {
        /// From 1; in a diff, on its own side.
        number: usize,
        change: Change,
        selected: bool,
        line: Line,
    },
    /// This many lines are left out.
    Gap(usize),
}

/// How much to keep.
#[derive(Clone, Copy)]
pub struct Extent {
    pub lines: usize,
    /// Around each line that matters, if not all can or should be shown.
    pub context: usize,
    /// Whether to show all when it fits.
    pub whole: bool,
}

pub struct Excerpt {
    pub title: String,
    pub is_diff: bool,
    pub syntax: Syntax,
    pub rows: Vec<Row>,
}

struct Candidate<'a> {
    index: usize,
    change: Change,
    selected: bool,
    line: &'a Line,
}

impl Excerpt {
    /// Only the lines that are kept, whether or not the request asked for it.
    pub fn highlighted(mut self) -> Self {
        let lines = self.rows.iter_mut().filter_map(|row| match row {
            Row::Line { line, .. } => Some(line),
            Row::Gap(_) => None,
        });
        let mut places: Vec<_> = lines
            .filter(|line| line.spans.is_empty() && !line.text.is_empty())
            .collect();
        let mut listing = Listing {
            syntax: self.syntax,
            lines: places
                .iter_mut()
                .map(|line| std::mem::take(*line))
                .collect(),
            ..Listing::default()
        };
        if !listing.lines.is_empty() {
            highlight::apply(&mut listing);
        }
        for (place, line) in places.into_iter().zip(listing.lines) {
            *place = line;
        }
        self
    }

    pub fn has_selection(&self) -> bool {
        (self.rows.iter()).any(|row| matches!(row, Row::Line { selected: true, .. }))
    }
}

/// One for each of `request`'s files, the main one first.
pub fn sources(request: &CompileRequest, selected: &SourceLines, extent: Extent) -> Vec<Excerpt> {
    let others = request.files.iter().map(|file| {
        let flags = [" ", file.flags.trim()].concat();
        let linked = file.link.map(|link| match link {
            Link::Builtin => " (builtin bitcode)",
            Link::File => " (bitcode file)",
        });
        let title = [&*file.name, flags.trim_end(), linked.unwrap_or_default()].concat();
        (Some(&*file.name), title, &file.source)
    });
    let main = (None, request.main_file().to_owned(), &request.source);
    let is_selected = (selected.request).is_some_and(|it| same_files(it, request));
    let excerpt = |(name, title, text): (Option<&str>, String, &String)| {
        let mut lines = source::lines(text);
        if name.is_some_and(|name| LibraryLanguage::of(name) == Ok(LibraryLanguage::Ir)) {
            lines.iter_mut().for_each(|line| line.spans.clear());
        }
        let all = lines.iter().enumerate().map(|(index, line)| Candidate {
            index,
            change: Change::Same,
            selected: is_selected && selected.file == name && selected.has(index as u32 + 1),
            line,
        });
        Excerpt {
            title,
            is_diff: false,
            syntax: Syntax::Text,
            rows: cut(&all.collect::<Vec<_>>(), 0, extent),
        }
    };
    [main].into_iter().chain(others).map(excerpt).collect()
}

/// What `column` shows, unless that is its log.
pub fn listing(
    frozen: &Frozen,
    columns: &[Column],
    column: &Column,
    extent: Extent,
) -> Option<Excerpt> {
    let listing = column.listing()?;
    let selected = selection::in_listing(frozen, column, &listing);
    let own = |index: usize, change| Candidate {
        index,
        change,
        selected: selected[index],
        line: &listing.lines[index],
    };
    let against = (columns.iter()).find(|it| Some(it.index) == column.layout.diff_against);
    let Some((against, old)) = against.and_then(|it| Some((it, it.listing()?))) else {
        let all = (0..listing.lines.len()).map(|index| own(index, Change::Same));
        let pointed = match &frozen.scene.layout.pointer {
            Some(Pointer::Cell { symbol, .. }) => Some(symbol),
            _ => None,
        };
        let mut functions = listing.functions.iter();
        let opening = (functions.clone().find(|it| Some(&it.symbol) == pointed))
            .or_else(|| functions.find(|it| !it.library));
        let start = opening.map_or(0, |function| function.start as usize);
        return Some(Excerpt {
            title: column.heading(),
            is_diff: false,
            syntax: listing.syntax,
            rows: cut(&all.collect::<Vec<_>>(), start, extent),
        });
    };
    let diff = diff::compare(&old, &listing, column.layout.blind);
    let all = diff.rows.iter().map(|row| match *row {
        diff::Row::Same { new, .. } => own(new as usize, Change::Same),
        diff::Row::Added(new) => own(new as usize, Change::Added),
        diff::Row::Removed(index) => Candidate {
            index: index as usize,
            change: Change::Removed,
            selected: false,
            line: &old.lines[index as usize],
        },
    });
    Some(Excerpt {
        title: format!(
            "{} against {}: {} added, {} removed",
            column.heading(),
            against.label,
            diff.added,
            diff.removed
        ),
        is_diff: true,
        syntax: listing.syntax,
        rows: cut(&all.collect::<Vec<_>>(), 0, extent),
    })
}

/// Keeps what is selected, or else what changed, or else the lines from `start` on.
fn cut(all: &[Candidate], start: usize, extent: Extent) -> Vec<Row> {
    let any_selected = all.iter().any(|it| it.selected);
    let matters = |it: &Candidate| it.selected || !any_selected && it.change != Change::Same;
    let mut wanted = Vec::new();
    if extent.whole && all.len() <= extent.lines {
        wanted.push(0..all.len());
    } else {
        let centres = all.iter().enumerate().filter(|(_, it)| matters(it));
        let around = |at: usize| at.saturating_sub(extent.context)..at + extent.context + 1;
        wanted.extend(centres.map(|(at, _)| around(at)));
    }
    if wanted.is_empty() {
        wanted.push(if all.len() <= extent.lines { 0 } else { start }..all.len());
    }

    let (mut rows, mut next, mut room) = (Vec::new(), 0, extent.lines);
    for range in wanted {
        let from = range.start.max(next);
        for (at, it) in all.iter().enumerate().take(range.end).skip(from).take(room) {
            rows.extend((at > next).then(|| Row::Gap(at - next)));
            rows.push(Row::Line {
                number: it.index + 1,
                change: it.change,
                selected: it.selected,
                line: it.line.clone(),
            });
            (next, room) = (at + 1, room - 1);
        }
    }
    rows.extend((all.len() > next).then(|| Row::Gap(all.len() - next)));
    rows
}
