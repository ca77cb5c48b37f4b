//! What each piece of a report costs to remember.

use offload::event::{Built, Content};
use offload::report::{Listing, Run};

use super::column::{Answer, Compiled};

use crate::engine::memo::Weigh;
use crate::engine::unit;
use crate::toolchain::jobs;

fn weigh_run(run: &Run) -> Option<usize> {
    unit::is_repeatable(run.limit, run.crash.as_ref())
        .then_some(run.command.len() + 2 * run.stderr.len())
}

fn weigh_listing(listing: &Listing) -> usize {
    let lines = listing
        .lines
        .iter()
        .map(|line| size_of_val(line) + line.text.len() + size_of_val(line.spans.as_slice()));
    listing.raw.len() + lines.sum::<usize>()
}

/// A generous guess at a row of a table: a kernel or a bundle's entry.
const ROW_BYTES: usize = 1024;

impl Weigh for Compiled {
    fn weigh(&self) -> Option<usize> {
        let Self { target, output } = self;
        let steps = target.steps.iter().map(|step| weigh_run(&step.run));
        Some(
            weigh_run(&target.run)?
                + output.weigh()?
                + steps.sum::<Option<usize>>()?
                + target.asm.as_ref().map_or(0, weigh_listing)
                + ROW_BYTES * target.kernels.len(),
        )
    }
}

impl Weigh for Answer {
    fn weigh(&self) -> Option<usize> {
        let Some(detail) = &self.0 else {
            return Some(0);
        };
        let content = match &detail.content {
            Some(
                Content::Ir(listing)
                | Content::LinkedIr(listing)
                | Content::Preprocessed(listing)
                | Content::Machine(listing),
            ) => weigh_listing(listing),
            table => 2 * serde_json::to_vec(table).ok()?.len(),
        };
        Some(weigh_run(&detail.step.run)? + content)
    }
}

impl Weigh for Built {
    fn weigh(&self) -> Option<usize> {
        let jobs: usize = self.build.jobs.iter().map(|job| job.command.len()).sum();
        let entries = self.bundles.iter().flat_map(|bundle| &bundle.entries);
        Some(
            weigh_run(&self.build.run)?
                + jobs
                + entries
                    .map(|entry| ROW_BYTES + entry.size as usize)
                    .sum::<usize>(),
        )
    }
}

impl Weigh for Option<jobs::Jobs> {
    fn weigh(&self) -> Option<usize> {
        Some(
            self.as_ref()?
                .commands
                .iter()
                .flatten()
                .map(|word| size_of_val(word) + word.len())
                .sum(),
        )
    }
}
