//! One architecture through many toolchains, taken in order.

use super::{Change, failure, in_code, of_targets};
use crate::diff::Diff;
use crate::report::{Listing, Target};
use crate::request::View;

pub struct Sweep {
    view: View,
    pub stretches: Vec<Stretch>,
    /// The latest toolchain that gave a listing.
    last: Option<(String, Target)>,
}

/// Neighbours with the same code, or the same failure.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub toolchains: Vec<String>,
    pub verdict: Verdict,
    /// What else changed, for each toolchain that changed something.
    pub others: Vec<(String, Vec<Change>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// No earlier toolchain gave a listing.
    Baseline,
    Changed {
        from: String,
        added: usize,
        removed: usize,
        is_first: bool,
    },
    /// As before the failures in between.
    Same {
        from: String,
    },
    Failed(String),
}

impl Sweep {
    pub fn new(view: View) -> Self {
        Self {
            view,
            stretches: Vec::new(),
            last: None,
        }
    }

    /// What the next listing is to be compared with.
    pub fn latest(&self) -> Option<&Listing> {
        self.last.as_ref()?.1.listing(self.view)
    }

    /// `diff` is from `latest` to the target's listing. A page makes it in steps of its own.
    pub fn add(&mut self, toolchain: &str, target: Target, diff: Diff) {
        let Some(listing) = target.listing(self.view).filter(|_| target.run.ok) else {
            let mut runs = target.steps.iter().rev().map(|step| &step.run);
            let failed = runs.find(|run| target.run.ok && !run.ok);
            return self.add_failure(toolchain, failure(failed.unwrap_or(&target.run)));
        };
        let (verdict, others) = match self.last.as_ref().zip(self.latest()) {
            None => (Verdict::Baseline, Vec::new()),
            Some(((from, before), old)) => {
                let from = from.clone();
                let Diff { added, removed, .. } = in_code(diff, old, listing);
                let is_change = |it: &Stretch| matches!(it.verdict, Verdict::Changed { .. });
                let verdict = match added + removed {
                    0 => Verdict::Same { from },
                    _ => Verdict::Changed {
                        from,
                        added,
                        removed,
                        is_first: !self.stretches.iter().any(is_change),
                    },
                };
                (verdict, of_targets(before, &target).found)
            }
        };
        self.extend(toolchain, verdict, others);
        self.last = Some((toolchain.into(), target));
    }

    pub fn add_failure(&mut self, toolchain: &str, reason: String) {
        self.extend(toolchain, Verdict::Failed(reason), Vec::new());
    }

    fn extend(&mut self, toolchain: &str, verdict: Verdict, others: Vec<Change>) {
        let continues = |last: &Stretch| match &last.verdict {
            failed @ Verdict::Failed(_) => *failed == verdict,
            _ => matches!(verdict, Verdict::Same { .. }),
        };
        if !self.stretches.last().is_some_and(continues) {
            self.stretches.push(Stretch {
                toolchains: Vec::new(),
                verdict,
                others: Vec::new(),
            });
        }
        if let Some(stretch) = self.stretches.last_mut() {
            stretch.toolchains.push(toolchain.into());
            if !others.is_empty() {
                stretch.others.push((toolchain.into(), others));
            }
        }
    }
}
