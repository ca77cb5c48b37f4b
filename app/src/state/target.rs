//! One column's answers. Each piece stays until a better one replaces it, and knows its age.

use offload::event::{Content, Detail};
use offload::report::{
    FunctionDenormals, Kernel, Listing, Remark, Sides, SkippedLines, Step, Target, Trails,
};
use offload::request::{CompileRequest, View};

use super::{ColumnId, Freshness, OrderId, Shared, Trouble, same_input};

/// Counts the requests of all columns together, from 1.
pub type Revision = u64;

pub struct Answer<T> {
    pub value: Option<Shared<T>>,
    pub revision: Revision,
}

#[derive(Clone, Default)]
pub struct TargetResult {
    pub id: ColumnId,
    pub arch: String,
    pub(super) order: OrderId,
    /// Whether its lines and diagnostics are of a source other than the editor's.
    pub pinned: bool,
    /// Whether all of it is from a stored report.
    pub stored: bool,
    /// The revision that the user has now.
    pub wanted: Revision,
    /// The latest revision that will get no more answers.
    pub(super) settled: Revision,
    /// Of a request other than the editor's own, which `Results` tells of.
    pub trouble: Option<Trouble>,
    pub notes: Vec<String>,
    /// The latest compile, good or bad, without the pieces below.
    pub compile: Answer<Target>,
    pub steps: Vec<(Revision, Shared<Step>)>,
    pub asm: Answer<Listing>,
    pub ir: Answer<Listing>,
    pub linked_ir: Answer<Listing>,
    pub preprocessed: Answer<Listing>,
    pub machine: Answer<Listing>,
    pub denormals: Answer<Vec<FunctionDenormals>>,
    pub trails: Answer<Trails>,
    pub sides: Answer<Sides>,
    pub skipped: Answer<Vec<SkippedLines>>,
    pub remarks: Answer<Vec<Remark>>,
    /// With their resources.
    pub kernels: Answer<Vec<Kernel>>,
    /// As they were before the last edit that compiled.
    pub previous_kernels: Option<Shared<Vec<Kernel>>>,
    kernels_request: Option<Shared<CompileRequest>>,
}

/// Evaluates `$body` with `$answer` bound to the view's answer, which has a type of its own.
macro_rules! with_answer {
    ($target:ident, $view:expr, $answer:pat => $body:expr) => {
        match $view {
            View::Asm => match $target.asm {
                $answer => $body,
            },
            View::Ir => match $target.ir {
                $answer => $body,
            },
            View::LinkedIr => match $target.linked_ir {
                $answer => $body,
            },
            View::Preprocessed => match $target.preprocessed {
                $answer => $body,
            },
            View::Machine => match $target.machine {
                $answer => $body,
            },
            View::Denormals => match $target.denormals {
                $answer => $body,
            },
            View::Trails => match $target.trails {
                $answer => $body,
            },
            View::Sides => match $target.sides {
                $answer => $body,
            },
            View::Skipped => match $target.skipped {
                $answer => $body,
            },
            View::Remarks => match $target.remarks {
                $answer => $body,
            },
            View::Resources => match $target.kernels {
                $answer => $body,
            },
            View::Bundle | View::Jobs => match $target.compile {
                $answer => $body,
            },
        }
    };
}

impl<T> Default for Answer<T> {
    fn default() -> Self {
        Self::new(0, None)
    }
}

impl<T> Clone for Answer<T> {
    fn clone(&self) -> Self {
        Self {
            value: self.value.clone(),
            revision: self.revision,
        }
    }
}

impl<T> Answer<T> {
    pub(super) fn new(revision: Revision, value: Option<T>) -> Self {
        let value = value.map(Shared::from);
        Self { value, revision }
    }

    pub(super) fn clear_if_older(&mut self, revision: Revision) {
        if self.revision < revision {
            *self = Self::new(revision, None);
        }
    }
}

impl TargetResult {
    pub fn listing(&self, view: View) -> Option<Shared<Listing>> {
        let answer = match view {
            View::Asm => &self.asm,
            View::Ir => &self.ir,
            View::LinkedIr => &self.linked_ir,
            View::Preprocessed => &self.preprocessed,
            View::Machine => &self.machine,
            _ => return None,
        };
        answer.value.clone()
    }

    pub fn freshness(&self, view: View) -> Freshness {
        let revision = with_answer!(self, view, ref it => it.revision);
        let freshness = Freshness::of(revision, self.wanted, self.settled);
        match !view.survives_errors() && self.compile.revision == self.wanted && self.is_broken() {
            true => Freshness::Failed,
            false => freshness,
        }
    }

    /// Whether the stored report was made without this view.
    pub fn lacks(&self, view: View) -> bool {
        self.stored
            && !self.is_broken()
            && self.freshness(view) == Freshness::Failed
            && self.steps_succeeded()
    }

    fn is_broken(&self) -> bool {
        self.compile.value.as_ref().is_some_and(|it| !it.run.ok)
    }

    fn steps_succeeded(&self) -> bool {
        self.steps.iter().all(|(_, step)| step.run.ok)
    }

    pub(super) fn add_target(
        &mut self,
        revision: Revision,
        request: &Shared<CompileRequest>,
        mut target: Target,
    ) {
        if target.run.ok {
            self.asm = Answer::new(revision, target.asm.take());
            // Without resources, they come again once ptxas has run.
            if target.kernels.iter().all(|it| it.resources.is_some()) {
                self.set_kernels(revision, request, std::mem::take(&mut target.kernels));
            }
        } else {
            self.steps.retain(|(answered, _)| *answered == revision);
        }
        for step in std::mem::take(&mut target.steps) {
            self.add_step(revision, step);
        }
        self.compile = Answer::new(revision, Some(target));
    }

    pub(super) fn add_detail(
        &mut self,
        revision: Revision,
        request: &Shared<CompileRequest>,
        detail: Detail,
    ) {
        self.add_step(revision, detail.step);
        if let Some(content) = detail.content {
            self.add_content(revision, request, content);
        }
    }

    /// Replaces all by a stored report's target.
    pub(super) fn restore(&mut self, request: &Shared<CompileRequest>, mut target: Target) {
        use std::mem::take;

        let revision = self.wanted;
        *self = Self {
            id: self.id,
            arch: take(&mut self.arch),
            order: self.order,
            pinned: self.pinned,
            stored: true,
            wanted: revision,
            ..Self::default()
        };
        let has = |view| target.run.ok && request.views.contains(&view);
        let contents = [
            has(View::Resources).then(|| Content::Kernels(target.kernels.clone())),
            has(View::Denormals).then(|| Content::Denormals(take(&mut target.denormals))),
            has(View::Remarks).then(|| Content::Remarks(take(&mut target.remarks))),
            target.ir.take().map(Content::Ir),
            target.linked_ir.take().map(Content::LinkedIr),
            target.preprocessed.take().map(Content::Preprocessed),
            target.machine.take().map(Content::Machine),
            target.trails.take().map(Content::Trails),
            target.sides.take().map(Content::Sides),
            Some(Content::Skipped(take(&mut target.skipped))),
        ];
        self.add_target(revision, request, target);
        for content in contents.into_iter().flatten() {
            self.add_content(revision, request, content);
        }
        if self.asm.value.is_none() {
            self.asm = Answer::default();
        }
    }

    /// Drops the pieces that a complete answer left out, though nothing kept it from giving them.
    pub(super) fn finish(&mut self, revision: Revision, views: &[View]) {
        self.settled = revision;
        if self.is_broken() {
            return;
        }
        self.steps.retain(|(answered, _)| *answered == revision);
        if !self.stored || views.contains(&View::Resources) {
            self.kernels.clear_if_older(revision);
        }
        if self.steps_succeeded() {
            for view in views {
                with_answer!(self, view, ref mut it => it.clear_if_older(revision));
            }
        }
    }

    fn add_content(
        &mut self,
        revision: Revision,
        request: &Shared<CompileRequest>,
        content: Content,
    ) {
        match content {
            Content::Ir(it) => self.ir = Answer::new(revision, Some(it)),
            Content::LinkedIr(it) => self.linked_ir = Answer::new(revision, Some(it)),
            Content::Preprocessed(it) => self.preprocessed = Answer::new(revision, Some(it)),
            Content::Machine(it) => self.machine = Answer::new(revision, Some(it)),
            Content::Denormals(it) => self.denormals = Answer::new(revision, Some(it)),
            Content::Trails(it) => self.trails = Answer::new(revision, Some(it)),
            Content::Sides(it) => self.sides = Answer::new(revision, Some(it)),
            Content::Skipped(it) => self.skipped = Answer::new(revision, Some(it)),
            Content::Remarks(it) => self.remarks = Answer::new(revision, Some(it)),
            Content::Kernels(it) => self.set_kernels(revision, request, it),
        }
    }

    fn set_kernels(
        &mut self,
        revision: Revision,
        request: &Shared<CompileRequest>,
        kernels: Vec<Kernel>,
    ) {
        // Opening a view asks again, but is no edit.
        let last = self.kernels_request.replace(request.clone());
        if last.is_some_and(|last| !same_input(&last, request)) && self.kernels.value.is_some() {
            self.previous_kernels = self.kernels.value.take();
        }
        self.kernels = Answer::new(revision, Some(kernels));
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
