//! Matches the lines of two stretches.
//!
//! Myers' algorithm is quadratic where little agrees, so it only ever sees a window. A longer
//! stretch is first cut at passages that occur once on each side.

use std::ops::Range;

use similar::DiffOp;
use similar::algorithms::{Capture, myers};

use super::{Diff, Pair, Row};

/// Up to this many lines on each side, the diff is the shortest there is.
pub(super) const WINDOW: usize = 400;
/// Lines in a passage. Single instructions repeat too often to tell a place by.
const PASSAGE: usize = 6;

pub struct Aligner {
    /// What is left, last first, and whether it has been cut at its passages.
    pending: Vec<(Pair, bool)>,
    pub diff: Diff,
}

impl Aligner {
    pub fn new(pairs: Vec<Pair>) -> Self {
        Self {
            pending: pairs.into_iter().rev().map(|pair| (pair, false)).collect(),
            diff: Diff::default(),
        }
    }

    /// Aligns at most one window, or cuts one stretch. False when nothing is left.
    pub fn step(&mut self, old: &[u64], new: &[u64]) -> bool {
        let Some((mut pair, is_cut)) = self.pending.pop() else {
            return false;
        };
        let lines = old[pair.old.clone()].iter().zip(&new[pair.new.clone()]);
        let common = lines.take_while(|(old, new)| old == new).count();
        self.keep(&mut pair, common);
        let is_short = pair.old.len().max(pair.new.len()) <= WINDOW;
        if pair.old.is_empty() || pair.new.is_empty() {
            let (old_end, new_end) = (pair.old.end, pair.new.end);
            self.change(&mut pair, old_end, new_end);
        } else if is_short || is_cut {
            self.align_window(&mut pair, old, new);
            self.pending.push((pair, true));
        } else {
            let pieces = cut(pair, old, new).into_iter().rev();
            self.pending.extend(pieces.map(|piece| (piece, true)));
        }
        true
    }

    fn align_window(&mut self, pair: &mut Pair, old: &[u64], new: &[u64]) {
        let window = |range: &Range<usize>| range.start..range.end.min(range.start + WINDOW);
        let (olds, news) = (window(&pair.old), window(&pair.new));
        let is_last = olds == pair.old && news == pair.new;
        let mut capture = Capture::new();
        // `myers::diff` would settle for a longer diff.
        let Ok(()) =
            myers::diff_deadline_raw(&mut capture, old, olds.clone(), new, news.clone(), None);
        // Near its end, a window matches lines whose real partners lie beyond it.
        let trusted = olds.start + news.start + (olds.len() + news.len()) / 2;
        for operation in capture.into_ops() {
            if let DiffOp::Equal {
                old_index,
                new_index,
                len,
            } = operation
            {
                self.change(pair, old_index, new_index);
                self.keep(pair, len);
                if !is_last && pair.old.start + pair.new.start >= trusted {
                    return;
                }
            }
        }
        self.change(pair, olds.end, news.end);
    }

    /// Takes `count` lines that agree off the front of `pair`.
    fn keep(&mut self, pair: &mut Pair, count: usize) {
        let same = pair.old.by_ref().zip(pair.new.by_ref()).take(count);
        self.diff.rows.extend(same.map(|(old, new)| Row::Same {
            old: old as u32,
            new: new as u32,
        }));
    }

    /// Takes the lines before `old_end` and `new_end` off the front of `pair`, as changed.
    fn change(&mut self, pair: &mut Pair, old_end: usize, new_end: usize) {
        let (removed, added) = (pair.old.start..old_end, pair.new.start..new_end);
        self.diff.removed += removed.len();
        self.diff.added += added.len();
        (self.diff.rows).extend(removed.map(|line| Row::Removed(line as u32)));
        (self.diff.rows).extend(added.map(|line| Row::Added(line as u32)));
        (pair.old.start, pair.new.start) = (old_end, new_end);
    }
}

/// Cuts where a unique passage starts, and before the lines that both sides end in.
fn cut(mut rest: Pair, old: &[u64], new: &[u64]) -> Vec<Pair> {
    let backwards = (old[rest.old.clone()].iter().rev()).zip(new[rest.new.clone()].iter().rev());
    let common = backwards.take_while(|(old, new)| old == new).count();
    let (old_end, new_end) = (rest.old.end - common, rest.new.end - common);
    let anchors = unique_passages(&old[rest.old.start..old_end], &new[rest.new.start..new_end]);
    let (old_start, new_start) = (rest.old.start, rest.new.start);
    let anchors = in_order(&anchors).into_iter();
    let cuts = anchors.map(|(old, new)| (old_start + old, new_start + new));
    let mut pieces = Vec::new();
    for (old, new) in cuts.chain([(old_end, new_end)]) {
        pieces.push(Pair {
            old: std::mem::replace(&mut rest.old.start, old)..old,
            new: std::mem::replace(&mut rest.new.start, new)..new,
        });
    }
    pieces.push(rest);
    pieces
}

/// Where the passages start that occur once on each side, by their old place.
fn unique_passages(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let mut passages = Vec::new();
    for (side, keys) in [old, new].into_iter().enumerate() {
        let hash = |lines: &[u64]| lines.iter().fold(0u64, |sum, key| sum.rotate_left(7) ^ key);
        let all = keys.windows(PASSAGE).map(hash).enumerate();
        // A quarter of them is plenty, and both sides choose the same quarter.
        let sample = all.filter(|(_, hash)| hash % 4 == 0);
        passages.extend(sample.map(|(at, hash)| (hash, side, at)));
    }
    passages.sort_unstable();
    let groups = passages.chunk_by(|a, b| a.0 == b.0);
    let mut unique = Vec::from_iter(groups.filter_map(|group| match *group {
        [(_, 0, old), (_, 1, new)] => Some((old, new)),
        _ => None,
    }));
    unique.sort_unstable();
    unique
}

/// The most of `anchors` that are in order on the new side too.
fn in_order(anchors: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // The anchor that ends the best run of each length, and the one before each anchor.
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::new());
    for (index, &(_, new)) in anchors.iter().enumerate() {
        let length = ends.partition_point(|&end| anchors[end].1 < new);
        before.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let run = std::iter::successors(ends.last().copied(), |&index| before[index]);
    let mut run = Vec::from_iter(run.map(|index| anchors[index]));
    run.reverse();
    run
}
