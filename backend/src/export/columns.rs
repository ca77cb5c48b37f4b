//! A scene's columns, each with its input and its results.

use std::borrow::Cow;

use offload::report::{Line, Listing, Report, Run, Syntax, Target};
use offload::request::{CompileRequest, View};
use offload::scene::{ColumnLayout, Frozen};
use offload::target::{self, Vendor};

/// In the order of the stages.
pub const LISTING_VIEWS: [View; 5] = [
    View::Preprocessed,
    View::LinkedIr,
    View::Ir,
    View::Asm,
    View::Machine,
];

pub struct Column<'a> {
    /// As pointers and diffs count the columns.
    pub index: usize,
    /// The architecture, and what sets its input apart from the editor's.
    pub label: String,
    pub layout: ColumnLayout,
    pub request: &'a CompileRequest,
    pub target: &'a Target,
}

pub fn of(frozen: &Frozen) -> Vec<Column<'_>> {
    let (scene, reports) = (&frozen.scene, &frozen.reports);
    let layouts = match (
        scene.layout.columns.as_slice(),
        &scene.requests[..],
        &reports[..],
    ) {
        ([], [request, ..], [report, ..]) => layouts(request, report),
        (given, ..) => given.to_vec(),
    };
    join(layouts, &scene.requests, reports)
}

/// A column for each listing that was asked of each architecture.
pub fn layouts(request: &CompileRequest, report: &Report) -> Vec<ColumnLayout> {
    let asked = LISTING_VIEWS.iter().filter(|v| request.views.contains(v));
    let mut layouts = Vec::new();
    for target in &report.targets {
        let layout = |view| ColumnLayout {
            request: 0,
            arch: target.arch.clone(),
            view,
            raw: false,
            pinned: false,
            diff_against: None,
            blind: false,
        };
        let before = layouts.len();
        let shown = asked.clone().filter(|&&v| target.listing(v).is_some());
        layouts.extend(shown.map(|&view| layout(Some(view))));
        if layouts.len() == before {
            layouts.push(layout(None));
        }
    }
    layouts
}

pub fn join<'a>(
    layouts: Vec<ColumnLayout>,
    requests: &'a [CompileRequest],
    reports: &'a [Report],
) -> Vec<Column<'a>> {
    let column = |(index, layout): (usize, ColumnLayout)| {
        let (request, report) = (requests.get(layout.request)?, reports.get(layout.request)?);
        let arch = target::normalize(&layout.arch);
        let own_flags = match request.flags.trim() {
            "" => "no flags",
            flags => flags,
        };
        let label = [
            Some(arch.as_str()),
            layout.pinned.then_some("pinned"),
            (report.toolchain != reports[0].toolchain).then_some(&*report.toolchain),
            (request.flags != requests[0].flags).then_some(own_flags),
        ];
        Some(Column {
            index,
            label: label.into_iter().flatten().collect::<Vec<_>>().join(" "),
            target: report.targets.iter().find(|target| target.arch == arch)?,
            layout,
            request,
        })
    };
    layouts.into_iter().enumerate().filter_map(column).collect()
}

/// The first column of each target: two views of one compile have the same figures and commands.
pub fn distinct<'c, 'a>(columns: &'c [Column<'a>]) -> Vec<&'c Column<'a>> {
    let mut kept: Vec<&Column> = Vec::new();
    for column in columns {
        if !kept.iter().any(|other| other.shares_target(column)) {
            kept.push(column);
        }
    }
    kept
}

/// The command behind a listing.
pub fn run_of(target: &Target, view: View) -> Option<&Run> {
    let step = target.steps.iter().find(|step| step.name == view.name());
    (step.map(|step| &step.run)).or((view == View::Asm).then_some(&target.run))
}

/// What a listing is called.
pub fn kind(target: &Target, view: View) -> &'static str {
    match (view, target.listing(view).map(|listing| listing.syntax)) {
        (View::Asm, Some(Syntax::Ptx)) => "PTX",
        (View::Asm, Some(Syntax::Gcn)) => "GCN",
        (View::Asm, Some(Syntax::Llvm)) | (View::Ir, _) => "IR",
        (View::LinkedIr, _) => "linked IR",
        (View::Preprocessed, _) => "preprocessed",
        (View::Machine, _) if target.vendor == Vendor::Nvidia => "SASS",
        (View::Machine, _) => "disassembly",
        _ => "assembly",
    }
}

/// What the compiler said, after what stopped it if that was not its own doing.
pub fn messages(run: &Run) -> String {
    let is_ours = run.command.is_empty() || run.limit.is_some() || run.crash.is_some();
    let ours = run.diagnostics.first().filter(|_| is_ours);
    // A pasted `-fcolor-diagnostics` brings escapes of its own.
    let theirs = anstream::adapter::strip_str(&run.stderr).to_string();
    ours.map_or(String::new(), |ours| format!("error: {}\n", ours.message)) + &theirs
}

impl<'a> Column<'a> {
    pub fn shares_target(&self, other: &Column) -> bool {
        std::ptr::eq(self.target, other.target)
    }

    pub fn heading(&self) -> String {
        match self.layout.view.filter(|_| self.target.run.ok) {
            Some(view) => format!("{} {}", self.label, kind(self.target, view)),
            None => self.label.clone(),
        }
    }

    /// The run that explains why there is no listing, or else the listing's own.
    pub fn run(&self) -> &'a Run {
        let target = self.target;
        let steps = target.steps.iter().map(|step| &step.run);
        let mut failed = [&target.run].into_iter().chain(steps).filter(|run| !run.ok);
        let own = match self.layout.view {
            Some(view) if target.listing(view).is_some() => run_of(target, view),
            _ => failed.next(),
        };
        own.unwrap_or(&target.run)
    }

    /// As the column shows it.
    pub fn listing(&self) -> Option<Cow<'a, Listing>> {
        let listing = self.target.listing(self.layout.view?)?;
        if !self.layout.raw {
            return Some(Cow::Borrowed(listing));
        }
        let line = |text: &str| Line {
            text: text.into(),
            ..Line::default()
        };
        Some(Cow::Owned(Listing {
            syntax: listing.syntax,
            lines: listing.raw.lines().map(line).collect(),
            ..Listing::default()
        }))
    }
}

pub fn same_files(one: &CompileRequest, other: &CompileRequest) -> bool {
    std::ptr::eq(one, other)
        || (one.main_file(), &one.source, &one.files)
            == (other.main_file(), &other.source, &other.files)
}
