//! What changed between two toolchains, for a review comment.

use offload::number::count;

use super::{code, escaped, fenced, fitted, one_line, table};
use crate::export::comparison::Comparison;

/// A diff is what the reader came for, so it gets more room than an excerpt.
const DIFF_SHARE: usize = 10;

pub fn comparison(comparison: &Comparison) -> String {
    fitted(|lines| {
        let [old, new] = (comparison.toolchains.each_ref())
            .map(|it| format!("{} ({})", code(&it.id), escaped(&it.versions())));
        let mut blocks = vec![
            format!("{} · {old} → {new}", code(&comparison.title)),
            format!("**{}**", comparison.verdict()),
        ];
        let gaps = comparison.gaps.iter().take(lines);
        blocks.extend(gaps.map(|gap| format!("Not compared: {}", escaped(&one_line(gap)))));
        blocks.extend(comparison.tables.iter().map(|it| table(it, lines)));
        for change in &comparison.code {
            let mut all = change.unified.lines();
            let mut shown: Vec<_> = all
                .by_ref()
                .take(lines * DIFF_SHARE)
                .map(one_line)
                .collect();
            if let rest @ 1.. = all.count() {
                shown.push(format!("@@ {} left out @@", count(rest, "line")));
            }
            blocks.push(format!(
                "{}\n{}",
                code(&change.title),
                fenced("diff", shown)
            ));
        }
        blocks
    })
}
