//! What each piece of a report costs to hold and to remember.

use offload::event::{Built, Content};
use offload::report::{Listing, Run, Target};

use super::column::{Answer, Compiled};
use crate::engine::memo::Weigh;
use crate::engine::unit;
use crate::toolchain::jobs;

/// A generous guess at a row of a table: a kernel or a bundle's entry.
const ROW_BYTES: usize = 1024;

fn is_repeatable(run: &Run) -> bool {
    unit::is_repeatable(run.limit, run.crash.as_ref())
}

fn weigh_run(run: &Run) -> usize {
    run.command.len() + 2 * run.stderr.len()
}

fn weigh_listing(listing: &Listing) -> usize {
    let lines = listing
        .lines
        .iter()
        .map(|line| size_of_val(line) + line.text.len() + size_of_val(line.spans.as_slice()));
    listing.raw.len() + lines.sum::<usize>()
}

fn runs(target: &Target) -> impl Iterator<Item = &Run> {
    let steps = target.steps.iter().map(|step| &step.run);
    steps.chain([&target.run])
}

impl Weigh for Compiled {
    fn weigh(&self) -> usize {
        let Self { target, output } = self;
        runs(target).map(weigh_run).sum::<usize>()
            + output.weigh()
            + target.asm.as_ref().map_or(0, weigh_listing)
            + ROW_BYTES * target.kernels.len()
    }

    fn is_repeatable(&self) -> bool {
        self.output.is_repeatable() && runs(&self.target).all(is_repeatable)
    }
}

impl Weigh for Answer {
    fn weigh(&self) -> usize {
        let Some(detail) = &self.0 else {
            return 0;
        };
        let content = match &detail.content {
            Some(
                Content::Ir(listing)
                | Content::LinkedIr(listing)
                | Content::Preprocessed(listing)
                | Content::Machine(listing),
            ) => weigh_listing(listing),
            table => serde_json::to_vec(table).map_or(0, |json| 2 * json.len()),
        };
        weigh_run(&detail.step.run) + content
    }

    fn is_repeatable(&self) -> bool {
        self.0.iter().all(|detail| is_repeatable(&detail.step.run))
    }
}

impl Weigh for Built {
    fn weigh(&self) -> usize {
        let jobs = self.build.jobs.iter().map(|job| job.command.len());
        let entries = self.bundles.iter().flat_map(|bundle| &bundle.entries);
        let rows = entries.map(|entry| 1 + entry.kernels.as_ref().map_or(0, Vec::len));
        weigh_run(&self.build.run) + jobs.sum::<usize>() + ROW_BYTES * rows.sum::<usize>()
    }

    fn is_repeatable(&self) -> bool {
        is_repeatable(&self.build.run)
    }
}

impl Weigh for Option<jobs::Jobs> {
    fn weigh(&self) -> usize {
        let words = self.iter().flat_map(|jobs| &jobs.commands).flatten();
        words.map(|word| size_of_val(word) + word.len()).sum()
    }

    fn is_repeatable(&self) -> bool {
        self.is_some()
    }
}
