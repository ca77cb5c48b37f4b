//! The server's answers to all requests.

use std::sync::Arc;

use offload::container::Bundle;
use offload::event::{Built, Detail};
use offload::report::{Build, OutputFile, Report, Target};
use offload::request::{CompileRequest, View};
use offload::target::Vendor;

use super::{Answer, ColumnId, Order, OrderId, Revision, Shared, TargetResult, Workspace};

#[derive(Default)]
pub struct Results {
    /// Why a request that belongs to no column waits.
    pub pause: Option<String>,
    /// How many orders have long waited for their listings.
    pub overdue: usize,
    /// One for each column.
    pub targets: Vec<TargetResult>,
    latest: Revision,
    /// The rest is of the editor's own request. This is the revision that the user has now.
    pub wanted: Revision,
    /// The latest revision that will get no more answers.
    settled: Revision,
    pub trouble: Option<Trouble>,
    pub notes: Vec<String>,
    pub builds: Vec<BuildResult>,
}

/// A request whose answers are coming in.
#[derive(Clone)]
pub struct Sent {
    pub order: OrderId,
    pub revision: Revision,
    pub request: Shared<CompileRequest>,
}

/// Why a request got no report.
#[derive(Clone, PartialEq)]
pub enum Trouble {
    Refused(String),
    ServerFailed(String),
    /// This and those below may pass, so a compile is tried again.
    Unavailable(String),
    /// The server has asked for a pause.
    Busy(String),
    /// The server's access token has changed.
    SignedOut,
}

impl Trouble {
    pub fn detail(self) -> String {
        match self {
            Self::Refused(it) | Self::ServerFailed(it) | Self::Unavailable(it) | Self::Busy(it) => {
                it
            }
            Self::SignedOut => {
                "You are signed out. Reload the page to sign in; your work is kept.".into()
            }
        }
    }

    pub fn may_pass(&self) -> bool {
        !matches!(self, Self::Refused(_) | Self::ServerFailed(_))
    }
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
    /// Of a piece that was last answered at `revision`.
    pub(super) fn of(revision: Revision, wanted: Revision, settled: Revision) -> Self {
        if revision == wanted && revision > 0 {
            Self::Fresh
        } else if settled == wanted && settled > 0 {
            Self::Failed
        } else {
            Self::Stale
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Fresh => "fresh",
            Self::Stale => "stale",
            Self::Failed => "failed",
        }
    }
}

impl Results {
    pub fn target(&self, id: ColumnId) -> Option<&TargetResult> {
        self.targets.iter().find(|target| target.id == id)
    }

    pub fn build(&self, vendor: Vendor) -> Option<&BuildResult> {
        self.builds.iter().find(|build| build.vendor == vendor)
    }

    pub fn view_freshness(&self, id: ColumnId, view: View) -> Freshness {
        self.target(id)
            .map_or(Freshness::Stale, |it| it.freshness(view))
    }

    pub fn build_freshness(&self, vendor: Vendor) -> Freshness {
        match self.build(vendor) {
            Some(it) if it.build.revision == self.wanted && it.output.revision < self.wanted => {
                Freshness::Failed
            }
            result => Freshness::of(
                result.map_or(0, |it| it.output.revision),
                self.wanted,
                self.settled,
            ),
        }
    }

    /// Gives each column a result, and says whether that changed any.
    ///
    /// A column that joins another of its order and architecture takes its answers, so it needs no
    /// request. Any other newcomer starts from a column of its architecture, rather than blank.
    pub fn follow(&mut self, workspace: &Workspace, orders: &[Order]) -> bool {
        let mut targets = Vec::new();
        for column in &workspace.columns {
            let order = orders.iter().find(|it| it.columns.contains(&column.id));
            let order = order.and_then(|it| it.id);
            let alike = self.targets.iter().filter(|it| it.arch == column.arch);
            let nearest = alike.min_by_key(|it| (it.order != order, it.id != column.id));
            let mut target = nearest.cloned().unwrap_or_default();
            if nearest.is_none_or(|it| it.order != order) && order.is_none() {
                target.wanted = self.wanted;
            }
            (target.id, target.order) = (column.id, order);
            (target.arch, target.pinned) = (column.arch.clone(), column.pin.is_some());
            targets.push(target);
        }
        let place = |it: &TargetResult| (it.id, it.order);
        let changed = !targets.iter().map(place).eq(self.targets.iter().map(place));
        self.targets = targets;
        changed
    }

    /// Makes all the order's answers stale.
    pub fn ask(&mut self, order: OrderId, request: Shared<CompileRequest>) -> Sent {
        self.latest += 1;
        let revision = self.latest;
        for target in self.of_order(order) {
            (target.wanted, target.stored) = (revision, false);
        }
        if order.is_none() {
            self.wanted = revision;
        }
        Sent {
            order,
            revision,
            request,
        }
    }

    pub fn plan(&mut self, sent: &Sent, archs: &[String], notes: Vec<String>) {
        self.set_trouble(sent.order, None);
        let own_notes = sent.order.map_or(&[][..], |_| &notes);
        for target in self.of_order(sent.order) {
            target.notes = own_notes.to_vec();
        }
        if sent.order.is_none() {
            self.notes = notes;
            let has_column = |vendor| archs.iter().any(|arch| Vendor::of(arch) == Some(vendor));
            self.builds.retain(|build| has_column(build.vendor));
        }
    }

    pub fn add_target(&mut self, sent: &Sent, target: Arc<Target>) {
        let arch = target.arch.clone();
        self.hand_out(sent.order, &arch, target, |result, target| {
            result.add_target(sent.revision, &sent.request, target)
        });
    }

    pub fn add_detail(&mut self, sent: &Sent, arch: &str, detail: Arc<Detail>) {
        self.hand_out(sent.order, arch, detail, |result, detail| {
            result.add_detail(sent.revision, &sent.request, detail)
        });
    }

    pub fn add_build(&mut self, sent: &Sent, archs: &[String], built: Arc<Built>) {
        let Built { build, bundles } = Arc::unwrap_or_clone(built);
        let vendor = build.vendor;
        let known = self.builds.iter().position(|it| it.vendor == vendor);
        // The last good output outlives a typo, but must not pass for that of another mode or
        // of other architectures.
        let is_alike =
            |it: &Shared<Output>| it.request.output == sent.request.output && it.archs == archs;
        let output = match known.map(|index| self.builds.swap_remove(index).output) {
            _ if build.run.ok => {
                let output = Output {
                    files: build.files.clone(),
                    bundles: bundles.into(),
                    request: sent.request.clone(),
                    archs: archs.to_vec(),
                };
                Answer::new(sent.revision, Some(output))
            }
            Some(last) if last.value.as_ref().is_some_and(is_alike) => last,
            _ => Answer::default(),
        };
        self.builds.push(BuildResult {
            vendor,
            build: Answer::new(sent.revision, Some(build)),
            output,
        });
    }

    /// Answers `sent` from a stored report, and with nothing else.
    pub fn restore(&mut self, sent: &Sent, report: &Report) {
        for result in self.of_order(sent.order) {
            if let Some(target) = report.targets.iter().find(|it| it.arch == result.arch) {
                result.restore(&sent.request, target.clone());
            }
        }
        let archs: Vec<_> = report.targets.iter().map(|it| it.arch.clone()).collect();
        self.plan(sent, &archs, report.notes.clone());
        if sent.order.is_none() {
            self.builds.clear();
            let mut rest = report.bundles.iter().cloned();
            for build in report.builds.iter().cloned() {
                let count = build.files.iter().map(|file| file.bundles).sum();
                let bundles = rest.by_ref().take(count).collect();
                self.add_build(sent, &archs, Arc::new(Built { build, bundles }));
            }
        }
        self.finish(sent);
    }

    pub fn finish(&mut self, sent: &Sent) {
        for target in self.of_order(sent.order) {
            target.finish(sent.revision, &sent.request.views);
        }
        if sent.order.is_none() {
            self.settled = sent.revision;
            for result in &mut self.builds {
                result.build.clear_if_older(sent.revision);
            }
        }
    }

    pub fn give_up(&mut self, sent: &Sent, trouble: Trouble) {
        for target in self.of_order(sent.order) {
            target.settled = sent.revision;
        }
        if sent.order.is_none() {
            self.settled = sent.revision;
        }
        self.set_trouble(sent.order, Some(trouble));
    }

    pub fn set_trouble(&mut self, order: OrderId, trouble: Option<Trouble>) {
        for target in self.of_order(order) {
            target.trouble = order.and(trouble.clone());
        }
        if order.is_none() {
            self.trouble = trouble;
        }
    }

    fn of_order(&mut self, order: OrderId) -> impl Iterator<Item = &mut TargetResult> {
        self.targets.iter_mut().filter(move |it| it.order == order)
    }

    /// Adds a piece to one column of the order and architecture, and has any others share it.
    fn hand_out<T: Clone>(
        &mut self,
        order: OrderId,
        arch: &str,
        piece: Arc<T>,
        add: impl FnOnce(&mut TargetResult, T),
    ) {
        let mut alike = self.of_order(order).filter(|it| it.arch == arch);
        let Some(first) = alike.next() else {
            return;
        };
        add(first, Arc::unwrap_or_clone(piece));
        for other in alike {
            let id = other.id;
            *other = first.clone();
            other.id = id;
        }
    }
}
