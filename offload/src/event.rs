//! A report in pieces, in the order that they become ready.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::container::Bundle;
use crate::report::{
    Build, FunctionDenormals, Kernel, Listing, Remark, Report, Sides, SkippedLines, Step, Target,
    Trails,
};

/// `plan` comes first, and `done` or `failed` last. A `target` precedes the other events with its
/// `index`; a target that did not compile has no others but `sides`, `skipped` and `preprocessed`,
/// and may come again, from the plain driver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Plan {
        toolchain: String,
        archs: Vec<String>,
        notes: Vec<String>,
    },
    Target {
        index: usize,
        target: Arc<Target>,
    },
    Detail {
        index: usize,
        detail: Arc<Detail>,
    },
    Built(Arc<Built>),
    Failed(Failure),
    Done {},
}

/// A failure of the server, or results that are more than it can hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Failure {
    pub detail: String,
    /// The request is past a limit, and asking again will not help.
    #[serde(default)]
    pub refused: bool,
    /// The server is busy. Ask again after this many seconds.
    pub retry_after: Option<u32>,
}

impl Failure {
    pub fn of(detail: String) -> Self {
        Self {
            detail,
            refused: false,
            retry_after: None,
        }
    }
}

/// A slower view of one target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Detail {
    pub step: Step,
    /// Absent when the step failed.
    pub content: Option<Content>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Ir(Listing),
    LinkedIr(Listing),
    Preprocessed(Listing),
    Machine(Listing),
    Trails(Trails),
    Sides(Sides),
    Skipped(Vec<SkippedLines>),
    Remarks(Vec<Remark>),
    Denormals(Vec<FunctionDenormals>),
    /// The target's kernels again, with their resources.
    Kernels(Vec<Kernel>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Built {
    pub build: Build,
    pub bundles: Vec<Bundle>,
}

impl Target {
    pub fn add(&mut self, detail: Detail) {
        match detail.content {
            Some(Content::Ir(listing)) => self.ir = Some(listing),
            Some(Content::LinkedIr(listing)) => self.linked_ir = Some(listing),
            Some(Content::Preprocessed(listing)) => self.preprocessed = Some(listing),
            Some(Content::Machine(listing)) => self.machine = Some(listing),
            Some(Content::Trails(trails)) => self.trails = Some(trails),
            Some(Content::Sides(sides)) => self.sides = Some(sides),
            Some(Content::Skipped(lines)) => self.skipped = lines,
            Some(Content::Remarks(remarks)) => self.remarks = remarks,
            Some(Content::Denormals(rows)) => self.denormals = rows,
            Some(Content::Kernels(kernels)) => self.kernels = kernels,
            None => {}
        }
        self.steps.retain(|step| step.name != detail.step.name);
        self.steps.push(detail.step);
        // Libraries stay first, in the order that they are linked.
        let own = self
            .steps
            .partition_point(|step| step.library_file().is_some());
        self.steps[own..].sort_by(|a, b| a.name.cmp(&b.name));
    }
}

impl FromIterator<Event> for Report {
    /// The result does not depend on which piece was ready first.
    fn from_iter<I: IntoIterator<Item = Event>>(events: I) -> Self {
        let mut report = Report::default();
        let mut targets = std::collections::BTreeMap::new();
        let mut builds = Vec::new();
        for event in events {
            match event {
                Event::Plan {
                    toolchain, notes, ..
                } => {
                    (report.toolchain, report.notes) = (toolchain, notes);
                }
                Event::Target { index, target } => {
                    targets.insert(index, Arc::unwrap_or_clone(target));
                }
                Event::Detail { index, detail } => {
                    if let Some(target) = targets.get_mut(&index) {
                        target.add(Arc::unwrap_or_clone(detail));
                    }
                }
                Event::Built(built) => builds.push(Arc::unwrap_or_clone(built)),
                Event::Failed(_) | Event::Done {} => {}
            }
        }
        report.targets = targets.into_values().collect();
        builds.sort_by_key(|built| built.build.vendor);
        for built in builds {
            report.builds.push(built.build);
            report.bundles.extend(built.bundles);
        }
        report
    }
}
