//! What differs between two listings, function by function.
//!
//! The work grows with the listings' length and no faster, and comes in short steps, between which
//! a page can paint.

mod align;
mod key;
mod sections;
#[cfg(test)]
mod tests;
mod unified;

use std::ops::Range;

use crate::report::Listing;
use align::Aligner;

/// Lines of each listing that one step reads.
const LINES_PER_STEP: usize = 2000;

/// A line of either listing or of both, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    Same { old: u32, new: u32 },
    Removed(u32),
    Added(u32),
}

impl Row {
    pub fn in_old(self) -> Option<u32> {
        match self {
            Self::Same { old, .. } | Self::Removed(old) => Some(old),
            Self::Added(_) => None,
        }
    }

    pub fn in_new(self) -> Option<u32> {
        match self {
            Self::Same { new, .. } | Self::Added(new) => Some(new),
            Self::Removed(_) => None,
        }
    }

    pub fn is_change(self) -> bool {
        !matches!(self, Self::Same { .. })
    }
}

/// Every line of both listings once, in the order of the new one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diff {
    pub rows: Vec<Row>,
    pub added: usize,
    pub removed: usize,
}

/// With `blind`, lines that differ only in the numbers of registers and labels are the same.
pub fn compare(old: &Listing, new: &Listing, blind: bool) -> Diff {
    let mut comparison = Comparison::new(old, new, blind);
    while comparison.step() {}
    comparison.into_diff()
}

/// A stretch of each listing.
#[derive(Clone)]
struct Pair {
    old: Range<usize>,
    new: Range<usize>,
}

/// `compare`, a step at a time.
pub struct Comparison<'a> {
    listings: [&'a Listing; 2],
    blind: bool,
    keys: [Vec<u64>; 2],
    aligner: Aligner,
}

impl<'a> Comparison<'a> {
    pub fn new(old: &'a Listing, new: &'a Listing, blind: bool) -> Self {
        Self {
            listings: [old, new],
            blind,
            keys: Default::default(),
            aligner: Aligner::new(sections::pair(old, new)),
        }
    }

    /// Does a little more, and says whether there was anything to do.
    pub fn step(&mut self) -> bool {
        for (listing, keys) in self.listings.iter().zip(&mut self.keys) {
            let unread = &listing.lines[keys.len()..];
            if !unread.is_empty() {
                let lines = unread.iter().take(LINES_PER_STEP);
                keys.extend(lines.map(|line| key::of(&line.text, listing.syntax, self.blind)));
                return true;
            }
        }
        self.aligner.step(&self.keys[0], &self.keys[1])
    }

    pub fn into_diff(self) -> Diff {
        self.aligner.diff
    }
}
