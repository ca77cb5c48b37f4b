//! The diagnostics of all compiles, merged for the editor.

use std::collections::HashMap;

use offload::report::{Diagnostic, Severity};
use serde::Serialize;

use crate::state::Results;

/// More than anyone reads; each column's log has them all.
const MOST_PER_COMPILE: usize = 500;

#[derive(PartialEq, Serialize)]
pub struct Mark {
    file: String,
    line: u32,
    column: Option<u32>,
    severity: Severity,
    message: String,
    reporters: String,
}

/// The marks for the text as it is now, or `None` while too little is known to replace the old.
pub fn current(results: &Results) -> Option<Vec<Mark>> {
    let mut merged = Merged::default();
    let (mut waiting, mut broken) = (false, false);
    for result in results.targets.iter().filter(|it| !it.pinned) {
        match &result.compile.value {
            Some(target) if result.compile.revision == result.wanted => {
                broken |= !target.run.ok;
                merged.add(&target.run.diagnostics, &result.arch, 0);
            }
            _ => waiting = true,
        }
    }
    // A build repeats the device compiles. What it alone reports comes from a later step.
    let from_devices = merged.marks.len();
    for result in &results.builds {
        if let Some(build) = &result.build.value
            && result.build.revision == results.wanted
        {
            let step = build.failed_step.as_deref().unwrap_or("build");
            let reporter = format!("{} {step}", build.vendor.name());
            merged.add(&build.run.diagnostics, &reporter, from_devices);
        }
    }
    (broken || !waiting).then_some(merged.marks)
}

#[derive(Default)]
struct Merged<'a> {
    marks: Vec<Mark>,
    places: HashMap<(u32, Option<u32>, &'a str), usize>,
}

impl<'a> Merged<'a> {
    /// Leaves the first `closed` marks as they are.
    fn add(&mut self, diagnostics: &'a [Diagnostic], reporter: &str, closed: usize) {
        let located = diagnostics.iter().filter_map(|it| Some((it.line?, it)));
        for (line, diagnostic) in located.take(MOST_PER_COMPILE) {
            let message = &diagnostic.message;
            let key = (line, diagnostic.column, message.as_str());
            let place = *self.places.entry(key).or_insert(self.marks.len());
            match self.marks.get_mut(place) {
                Some(mark) if place >= closed && !mark.reporters.ends_with(reporter) => {
                    mark.reporters += ", ";
                    mark.reporters += reporter;
                }
                Some(_) => {}
                None => self.marks.push(Mark {
                    file: String::new(),
                    line,
                    column: diagnostic.column,
                    severity: diagnostic.severity,
                    message: message.clone(),
                    reporters: reporter.into(),
                }),
            }
        }
    }
}
