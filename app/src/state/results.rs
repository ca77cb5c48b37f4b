//! The server's answers. Each piece stays until a better one replaces it, and knows its age.

use std::sync::Arc;

use offload::container::Bundle;
use offload::event::{Built, Content, Detail};
use offload::report::{Build, FunctionDenormals, Kernel, Listing, OutputFile, Step, Target};
use offload::request::CompileRequest;
use offload::target::Vendor;

use super::Shared;

/// Counts changes to the request, from 1.
type Revision = u64;

#[derive(Default)]
pub struct Results {
    /// The revision that the user has now.
    pub wanted: Revision,
    /// The latest revision that will get no more answers.
    settled: Revision,
    pub trouble: Option<Trouble>,
    pub notes: Vec<String>,
    pub archs_from_flags: Vec<String>,
    /// In the order of the latest plan.
    pub targets: Vec<TargetResult>,
    pub builds: Vec<BuildResult>,
}

/// Why a request got no report.
#[derive(Clone, PartialEq)]
pub enum Trouble {
    Refused(String),
    ServerFailed(String),
    /// It is being tried again.
    Unavailable(String),
}

impl Trouble {
    pub fn detail(self) -> String {
        match self {
            Self::Refused(it) | Self::ServerFailed(it) | Self::Unavailable(it) => it,
        }
    }
}

pub struct Answer<T> {
    pub value: Option<Shared<T>>,
    pub revision: Revision,
}

#[derive(Default)]
pub struct TargetResult {
    pub arch: String,
    /// The latest compile, good or bad, without the pieces below.
    pub compile: Answer<Target>,
    pub steps: Vec<(Revision, Shared<Step>)>,
    pub asm: Answer<Listing>,
    pub ir: Answer<Listing>,
    pub denormals: Answer<Vec<FunctionDenormals>>,
    /// With their resources.
    pub kernels: Answer<Vec<Kernel>>,
}

pub struct BuildResult {
    pub vendor: Vendor,
    /// The latest build, good or bad.
    pub build: Answer<Build>,
    /// Of the latest good one.
    pub output: Answer<Output>,
}

pub struct Output {
    pub files: Vec<OutputFile>,
    pub bundles: Shared<Vec<Bundle>>,
    /// The server gives an entry's bytes for the request that built it.
    pub request: Shared<CompileRequest>,
    /// The columns at the time, with those from the flags.
    archs: Vec<String>,
}

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freshness {
    Fresh,
    /// A newer answer is on its way.
    Stale,
    /// None is coming: what shows is the last good one.
    Failed,
}

impl Freshness {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fresh => "fresh",
            Self::Stale => "stale",
            Self::Failed => "failed",
        }
    }
}

impl<T> Default for Answer<T> {
    fn default() -> Self {
        Self::new(0, None)
    }
}

impl<T> Answer<T> {
    fn new(revision: Revision, value: Option<T>) -> Self {
        let value = value.map(Shared::from);
        Self { value, revision }
    }

    fn clear_if_older(&mut self, revision: Revision) {
        if self.revision < revision {
            *self = Self::new(revision, None);
        }
    }
}

impl TargetResult {
    fn is_broken(&self) -> bool {
        self.compile.value.as_ref().is_some_and(|it| !it.run.ok)
    }

    fn add_step(&mut self, revision: Revision, step: Step) {
        // Sorted, so that the log does not depend on which step was ready first.
        let place = self.steps.binary_search_by(|it| it.1.name.cmp(&step.name));
        match place {
            Ok(index) => self.steps[index] = (revision, step.into()),
            Err(index) => self.steps.insert(index, (revision, step.into())),
        }
    }
}

impl Results {
    pub fn target(&self, arch: &str) -> Option<&TargetResult> {
        self.targets.iter().find(|target| target.arch == arch)
    }

    pub fn build(&self, vendor: Vendor) -> Option<&BuildResult> {
        self.builds.iter().find(|build| build.vendor == vendor)
    }

    /// The freshness of a piece that was last answered at `revision`.
    pub fn freshness(&self, revision: Revision) -> Freshness {
        if revision == self.wanted && revision > 0 {
            Freshness::Fresh
        } else if self.settled == self.wanted && self.settled > 0 {
            Freshness::Failed
        } else {
            Freshness::Stale
        }
    }

    /// Likewise for a piece of one target, which fails as soon as its compile does.
    pub fn target_freshness(&self, arch: &str, piece: fn(&TargetResult) -> Revision) -> Freshness {
        match self.target(arch) {
            Some(it) if it.compile.revision == self.wanted && it.is_broken() => Freshness::Failed,
            target => self.freshness(target.map_or(0, piece)),
        }
    }

    /// Likewise for a vendor's build.
    pub fn build_freshness(&self, vendor: Vendor) -> Freshness {
        match self.build(vendor) {
            Some(it) if it.build.revision == self.wanted && it.output.revision < self.wanted => {
                Freshness::Failed
            }
            result => self.freshness(result.map_or(0, |it| it.output.revision)),
        }
    }

    pub fn plan(&mut self, asked: &[String], archs: &[String], notes: Vec<String>) {
        self.trouble = None;
        self.notes = notes;
        self.archs_from_flags = archs.iter().skip(asked.len()).cloned().collect();
        let mut known = std::mem::take(&mut self.targets);
        for arch in archs {
            let kept = known.iter().position(|target| target.arch == *arch);
            self.targets.push(match kept {
                Some(index) => known.swap_remove(index),
                None => TargetResult {
                    arch: arch.clone(),
                    ..TargetResult::default()
                },
            });
        }
        let has_column = |vendor| archs.iter().any(|arch| Vendor::of(arch) == Some(vendor));
        self.builds.retain(|build| has_column(build.vendor));
    }

    pub fn add_target(&mut self, revision: Revision, index: usize, target: Arc<Target>) {
        let mut target = Arc::unwrap_or_clone(target);
        let Some(result) = self.targets.get_mut(index) else {
            return;
        };
        if target.run.ok {
            result.asm = Answer::new(revision, target.asm.take());
            // Without resources, they come again once ptxas has run.
            if target.kernels.iter().all(|it| it.resources.is_some()) {
                result.kernels = Answer::new(revision, Some(std::mem::take(&mut target.kernels)));
            }
        } else {
            result.steps.clear();
        }
        result.compile = Answer::new(revision, Some(target));
    }

    pub fn add_detail(&mut self, revision: Revision, index: usize, detail: Arc<Detail>) {
        let Detail { step, content } = Arc::unwrap_or_clone(detail);
        let Some(result) = self.targets.get_mut(index) else {
            return;
        };
        result.add_step(revision, step);
        match content {
            Some(Content::Ir(it)) => result.ir = Answer::new(revision, Some(it)),
            Some(Content::Denormals(it)) => result.denormals = Answer::new(revision, Some(it)),
            Some(Content::Kernels(it)) => result.kernels = Answer::new(revision, Some(it)),
            _ => {}
        }
    }

    pub fn add_build(
        &mut self,
        revision: Revision,
        built: Arc<Built>,
        request: Shared<CompileRequest>,
    ) {
        let Built { build, bundles } = Arc::unwrap_or_clone(built);
        let vendor = build.vendor;
        let known = self.builds.iter().position(|it| it.vendor == vendor);
        // The last good output outlives a typo, but must not pass for that of another mode or
        // of other architectures.
        let archs: Vec<_> = self.targets.iter().map(|it| it.arch.clone()).collect();
        let is_alike =
            |it: &Shared<Output>| it.request.output == request.output && it.archs == archs;
        let output = match known.map(|index| self.builds.swap_remove(index).output) {
            _ if build.run.ok => {
                let output = Output {
                    files: build.files.clone(),
                    bundles: bundles.into(),
                    request,
                    archs,
                };
                Answer::new(revision, Some(output))
            }
            Some(last) if last.value.as_ref().is_some_and(is_alike) => last,
            _ => Answer::default(),
        };
        self.builds.push(BuildResult {
            vendor,
            build: Answer::new(revision, Some(build)),
            output,
        });
    }

    /// Drops the pieces that a complete answer left out, though nothing kept it from giving them.
    pub fn finish(&mut self, revision: Revision) {
        self.settled = revision;
        for target in self.targets.iter_mut().filter(|it| !it.is_broken()) {
            target.steps.retain(|(answered, _)| *answered == revision);
            target.kernels.clear_if_older(revision);
            if target.steps.iter().all(|(_, step)| step.run.ok) {
                target.denormals.clear_if_older(revision);
            }
        }
        for result in &mut self.builds {
            result.build.clear_if_older(revision);
        }
    }

    pub fn give_up(&mut self, revision: Revision, trouble: Trouble) {
        self.settled = revision;
        self.trouble = Some(trouble);
    }
}
