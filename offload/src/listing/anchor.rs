//! A place in one listing, described so that it can be found in another of the same source.

use std::ops::Range;

use crate::report::Listing;

#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    symbol: String,
    /// How far down its function it is, from 0 to 1.
    depth: f64,
    /// Its source line, and how far down the function's code for that line it is. An unrolled
    /// loop has the same line many times over.
    source: Option<(u32, f64)>,
}

impl Anchor {
    /// `None` outside the functions.
    pub fn at(listing: &Listing, index: usize) -> Option<Self> {
        let function = listing.function_at(index)?;
        let lines = function.lines();
        let source = listing.lines.get(index)?.source_line.map(|line| {
            let all = code_of(listing, lines.clone(), line);
            (
                line,
                share(all.partition_point(|&it| it < index), all.len()),
            )
        });
        Some(Self {
            symbol: function.symbol.clone(),
            depth: share(index - lines.start, lines.len()),
            source,
        })
    }

    /// The index of the line that answers to it. A source line without code there gives way to the
    /// nearest that has some.
    pub fn find_in(&self, listing: &Listing) -> Option<usize> {
        let function = listing.functions.iter().find(|it| it.symbol == self.symbol);
        let lines = function.map_or(0..listing.lines.len(), |it| it.lines());
        let by_source = self.source.and_then(|(wanted, depth)| {
            let mapped = listing.lines.get(lines.clone())?.iter();
            let mapped = mapped.filter_map(|line| line.source_line);
            let nearest = mapped.min_by_key(|line| line.abs_diff(wanted))?;
            let all = code_of(listing, lines.clone(), nearest);
            // Another function's code for another line is no answer.
            let is_related = function.is_some() || nearest == wanted;
            all.get(part(depth, all.len()))
                .copied()
                .filter(|_| is_related)
        });
        by_source.or(function.map(|_| lines.start + part(self.depth, lines.len())))
    }
}

fn code_of(listing: &Listing, lines: Range<usize>, source_line: u32) -> Vec<usize> {
    let line = |index: usize| listing.lines.get(index)?.source_line;
    lines.filter(|&it| line(it) == Some(source_line)).collect()
}

fn share(index: usize, count: usize) -> f64 {
    index as f64 / count as f64
}

/// Undoes `share`, for the same count.
fn part(share: f64, count: usize) -> usize {
    ((share * count as f64).round() as usize).min(count.saturating_sub(1))
}
