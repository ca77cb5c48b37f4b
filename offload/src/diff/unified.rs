//! A diff as text, in the form of `diff -up`.

use std::fmt::Write;

use super::{Diff, Row};
use crate::report::Listing;

const CONTEXT: usize = 3;

impl Diff {
    /// Empty if nothing differs. Each hunk names the function of its first change.
    pub fn unified(&self, old: &Listing, new: &Listing, old_name: &str, new_name: &str) -> String {
        let mut text = String::new();
        let located = |row: Row| match row {
            Row::Same { new: line, .. } => (' ', new, line as usize),
            Row::Added(line) => ('+', new, line as usize),
            Row::Removed(line) => ('-', old, line as usize),
        };
        let changes = Vec::from_iter((0..self.rows.len()).filter(|&at| self.rows[at].is_change()));
        for hunk in changes.chunk_by(|last, next| next - last <= 2 * CONTEXT + 1) {
            if text.is_empty() {
                text = format!("--- {old_name}\n+++ {new_name}\n");
            }
            let start = hunk[0].saturating_sub(CONTEXT);
            let end = self.rows.len().min(hunk[hunk.len() - 1] + CONTEXT + 1);
            let rows = &self.rows[start..end];
            let range = |side: fn(Row) -> Option<u32>| {
                let lines = || rows.iter().filter_map(|&row| side(row));
                let first = lines().next().map_or(0, |line| line + 1);
                format!("{first},{}", lines().count())
            };
            _ = write!(
                text,
                "@@ -{} +{} @@",
                range(Row::in_old),
                range(Row::in_new)
            );
            let mut changed = hunk.iter().map(|&at| located(self.rows[at]));
            if let Some(function) = changed.find_map(|(_, listing, at)| listing.function_at(at)) {
                text.extend([" ", &function.name]);
            }
            for (sign, listing, line) in rows.iter().map(|&row| located(row)) {
                text.extend(['\n', sign]);
                text.push_str(&listing.lines[line].text);
            }
            text.push('\n');
        }
        text
    }
}
