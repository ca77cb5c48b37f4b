//! What a scene's pointer selects.

use std::collections::BTreeSet;

use offload::report::{Line, Listing};
use offload::request::CompileRequest;
use offload::scene::{Frozen, Pointer};

use super::columns::{Column, same_files};

/// For each line of the listing that `column` shows, whether it is selected or came from source
/// lines that are.
pub fn in_listing(frozen: &Frozen, column: &Column, listing: &Listing) -> Vec<bool> {
    match frozen.scene.layout.pointer {
        Some(Pointer::Listing {
            column: index,
            first,
            last,
        }) => (1..=listing.lines.len() as u32)
            .map(|number| index == column.index && (first..=last).contains(&number))
            .collect(),
        _ => SourceLines::of(frozen, &[]).gave(column, listing),
    }
}

/// The lines of one source file that a pointer selects, or that its selected instructions are from.
#[derive(Default)]
pub struct SourceLines<'a> {
    /// `None` for the main file.
    pub file: Option<&'a str>,
    /// Whose file it is.
    pub request: Option<&'a CompileRequest>,
    range: Option<(u32, u32)>,
    scattered: BTreeSet<u32>,
}

impl<'a> SourceLines<'a> {
    pub fn of(frozen: &'a Frozen, columns: &[Column<'a>]) -> Self {
        match &frozen.scene.layout.pointer {
            Some(Pointer::Source { file, first, last }) => {
                let request = frozen.scene.requests.first();
                let is_other = |file: &&str| request.is_some_and(|it| it.main_file() != *file);
                Self {
                    file: file.as_deref().filter(is_other),
                    request,
                    range: Some((*first, *last)),
                    ..Self::default()
                }
            }
            &Some(Pointer::Listing {
                column,
                first,
                last,
            }) => {
                let column = columns.iter().find(|it| it.index == column);
                let filtered = column.filter(|column| !column.layout.raw);
                let listing = filtered.and_then(Column::listing);
                let lines = listing.iter().flat_map(|it| it.lines.iter().zip(1..));
                let selected = lines.filter(|(_, number)| (first..=last).contains(number));
                Self {
                    request: column.map(|column| column.request),
                    scattered: selected.filter_map(|(line, _)| line.source_line).collect(),
                    ..Self::default()
                }
            }
            _ => Self::default(),
        }
    }

    pub fn has(&self, line: u32) -> bool {
        let in_range = |(first, last)| (first..=last).contains(&line);
        self.range.is_some_and(in_range) || self.scattered.contains(&line)
    }

    /// For each line of one of `column`'s listings, whether it came from them.
    pub fn gave(&self, column: &Column, listing: &Listing) -> Vec<bool> {
        // A pinned source's numbers are its own.
        let applies = (self.request).is_some_and(|it| same_files(it, column.request));
        let came = |line: &Line| match self.file {
            None => line.source_line.is_some_and(|number| self.has(number)),
            Some(name) => (listing.chain(line)).any(|(file, n)| file == name && self.has(n)),
        };
        let lines = listing.lines.iter();
        lines.map(|line| applies && came(line)).collect()
    }
}
