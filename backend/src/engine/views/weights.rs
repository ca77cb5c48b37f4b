//! What each piece of a report costs to hold and to remember.

use offload::event::{Built, Content, Detail};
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

pub(super) fn weigh_compiled(Compiled { target, output }: &Compiled) -> usize {
    runs(target).map(weigh_run).sum::<usize>()
        + output.bytes()
        + target.asm.as_ref().map_or(0, weigh_listing)
        + ROW_BYTES * target.kernels.len()
}

pub(super) fn weigh_detail(detail: &Detail) -> usize {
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

pub fn weigh_built(Built { build, bundles }: &Built) -> usize {
    let jobs = build.jobs.iter().map(|job| job.command.len());
    let entries = bundles.iter().flat_map(|bundle| &bundle.entries);
    let entries = entries.map(|entry| ROW_BYTES + entry.size as usize);
    weigh_run(&build.run) + jobs.chain(entries).sum::<usize>()
}

impl Weigh for Compiled {
    fn weigh(&self) -> Option<usize> {
        self.output.weigh()?;
        runs(&self.target)
            .all(is_repeatable)
            .then(|| weigh_compiled(self))
    }
}

impl Weigh for Answer {
    fn weigh(&self) -> Option<usize> {
        let Some(detail) = &self.0 else {
            return Some(0);
        };
        is_repeatable(&detail.step.run).then(|| weigh_detail(detail))
    }
}

impl Weigh for Built {
    fn weigh(&self) -> Option<usize> {
        is_repeatable(&self.build.run).then(|| weigh_built(self))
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
