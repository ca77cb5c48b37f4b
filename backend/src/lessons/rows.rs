//! The parts of a report as lines of text, which is all that a check looks at.

use offload::container::{Bundle, join};
use offload::lesson::Sight;
use offload::load::{self, Device};
use offload::report::{DenormalModes, Report, Run, Syntax, Target};
use offload::request::View;
use offload::resources::Figure;
use offload::scene::{Panel, Pointer, Scene};
use offload::target::Vendor;

use super::check::{BuildPart, Part, Subject};

pub struct Rows {
    /// For the reader, such as `sm_80 PTX`.
    pub title: String,
    pub sight: Option<Sight>,
    /// `None` if the report lacks this part.
    pub rows: Option<Vec<Row>>,
}

pub struct Row {
    pub text: String,
    pub pointer: Option<Pointer>,
}

fn row(text: &str, pointer: Option<Pointer>) -> Row {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    Row { text, pointer }
}

fn numbered<'a>(lines: impl Iterator<Item = &'a str>, at: impl Fn(u32) -> Pointer) -> Vec<Row> {
    let rows = (1..)
        .zip(lines)
        .map(|(line, text)| row(text, Some(at(line))));
    rows.collect()
}

/// `report` answers the scene's first request.
pub fn of(subject: &Subject, scene: &Scene, report: &Report) -> Rows {
    match subject {
        Subject::Source => Rows {
            title: "Source".into(),
            sight: None,
            rows: scene.requests.first().map(|request| {
                numbered(request.source.lines(), |line| Pointer::Source {
                    file: None,
                    first: line,
                    last: line,
                })
            }),
        },
        Subject::Column(arch, part) => of_column(arch, *part, scene, report),
        Subject::Build(vendor, part) => of_build(*vendor, *part, report),
        Subject::Load(device) => of_load(device, report),
    }
}

pub fn target<'a>(report: &'a Report, arch: &str) -> Option<&'a Target> {
    report.targets.iter().find(|target| target.arch == arch)
}

fn of_column(arch: &str, part: Part, scene: &Scene, report: &Report) -> Rows {
    let columns = &scene.layout.columns;
    let index = columns
        .iter()
        .position(|it| it.request == 0 && it.arch == arch);
    let Some((column, target)) = index.zip(target(report, arch)) else {
        return Rows {
            title: arch.into(),
            sight: None,
            rows: None,
        };
    };
    let table = |name, table, rows: Vec<(&String, String)>| {
        let cell = |(symbol, text): (&String, String)| {
            let symbol = symbol.clone();
            row(
                &text,
                Some(Pointer::Cell {
                    table,
                    column,
                    symbol,
                }),
            )
        };
        let rows = (!rows.is_empty()).then(|| rows.into_iter().map(cell).collect());
        (name, Sight::Panel(table), rows)
    };
    let (name, sight, rows) = match part {
        Part::Log => ("log", Sight::Column(column, None), Some(log(&target.run))),
        Part::Listing(view) => {
            let at = |line| Pointer::Listing {
                column,
                first: line,
                last: line,
            };
            let rows = target
                .listing(view)
                .map(|listing| match columns[column].raw {
                    true => numbered(listing.raw.lines(), at),
                    false => numbered(listing.lines.iter().map(|it| it.text.as_str()), at),
                });
            (
                listing_name(target, view),
                Sight::Column(column, Some(view)),
                rows,
            )
        }
        Part::Denormals => table("denormals", Panel::Denormals, denormals(target)),
        Part::Resources => table("resources", Panel::Resources, resources(target)),
        Part::Sides => table("host/device", Panel::Sides, sides(target)),
    };
    Rows {
        title: format!("{arch} {name}"),
        sight: Some(sight),
        rows,
    }
}

fn listing_name(target: &Target, view: View) -> &'static str {
    match (view, target.listing(view).map(|it| it.syntax)) {
        (View::Asm, Some(Syntax::Ptx)) => "PTX",
        (View::Asm, Some(Syntax::Gcn)) => "GCN",
        (View::Asm, _) => "assembly",
        (View::Machine, _) if target.vendor == Vendor::Nvidia => "SASS",
        (View::Machine, _) => "disassembly",
        (View::Ir, _) => "IR",
        (View::LinkedIr, _) => "linked IR",
        _ => view.name(),
    }
}

fn log(run: &Run) -> Vec<Row> {
    let outcome = if run.ok { "succeeded" } else { "failed" };
    let lines = [outcome].into_iter().chain(run.stderr.lines());
    lines.map(|line| row(line, None)).collect()
}

fn denormals(target: &Target) -> Vec<(&String, String)> {
    let pair = |it: DenormalModes| format!("{},{}", it.output.name(), it.input.name());
    let rows = target.denormals.iter().map(|it| {
        let (f32, f64) = (pair(it.f32), pair(it.f64));
        let text = format!("{}: {} f32={f32} f64={f64}", it.function, it.linkage);
        (&it.symbol, text)
    });
    rows.collect()
}

/// A row for each figure.
fn resources(target: &Target) -> Vec<(&String, String)> {
    let mut rows = Vec::new();
    for kernel in &target.kernels {
        let Some(resources) = &kernel.resources else {
            continue;
        };
        let figures = Figure::ALL.map(|it| format!("{} {}", it.key(), it.text(resources)));
        let occupancy = resources.occupancy.as_ref().map(|it| it.describe());
        let named = |figure| (&kernel.symbol, format!("{}: {figure}", kernel.name));
        rows.extend(figures.into_iter().chain(occupancy).map(named));
    }
    rows
}

fn sides(target: &Target) -> Vec<(&String, String)> {
    let functions = target.sides.iter().flat_map(|sides| &sides.functions);
    let rows = functions.map(|it| {
        let text = format!("{}: {}, {}", it.function, it.side.name(), it.reason.text);
        (&it.function, text)
    });
    rows.collect()
}

fn of_build(vendor: Vendor, part: BuildPart, report: &Report) -> Rows {
    let build = report.builds.iter().find(|it| it.vendor == vendor);
    let built = build.filter(|it| it.run.ok);
    let (name, rows) = match part {
        BuildPart::Log => ("build", build.map(|it| log(&it.run))),
        BuildPart::Files => {
            let files = built.map(|it| {
                let files = it
                    .files
                    .iter()
                    .map(|it| format!("{}: {}", it.name, it.format));
                files.map(|text| row(&text, None)).collect()
            });
            ("output", files)
        }
        BuildPart::Bundle => ("bundle", built.map(|_| entries(vendor, report))),
        BuildPart::Jobs => {
            let jobs = built.map(|it| {
                let jobs = it
                    .jobs
                    .iter()
                    .map(|it| join([Some(it.name.clone()), it.arch.clone()]));
                jobs.map(|text| row(&text, None)).collect()
            });
            ("jobs", jobs)
        }
    };
    let panel = match part {
        BuildPart::Jobs => Panel::Jobs,
        _ => Panel::Contents,
    };
    Rows {
        title: format!("{} {name}", vendor.name()),
        sight: Some(Sight::Panel(panel)),
        rows,
    }
}

/// The report's bundles that `vendor`'s build wrote, with their indices.
fn bundles(vendor: Vendor, report: &Report) -> impl Iterator<Item = (usize, &Bundle)> {
    let owners = report.builds.iter().flat_map(|build| {
        let count = build.files.iter().map(|file| file.bundles).sum();
        std::iter::repeat_n(build.vendor, count)
    });
    let all = report.bundles.iter().enumerate().zip(owners);
    all.filter_map(move |(bundle, owner)| (owner == vendor).then_some(bundle))
}

fn entries(vendor: Vendor, report: &Report) -> Vec<Row> {
    let mut rows = Vec::new();
    for (bundle, found) in bundles(vendor, report) {
        for (entry, it) in found.entries.iter().enumerate() {
            let elf = it.elf.as_ref().filter(|_| vendor == Vendor::Amd);
            let text = join([
                Some(format!("{}: {}", it.id, it.kind)),
                elf.and_then(|it| Some(format!("v{}", it.code_object_version?))),
                elf.map(|it| format!("e_flags {:#x}, {}", it.flags, it.flags_in_words())),
                it.ptx_version
                    .map(|[major, minor]| format!("version {major}.{minor}")),
                Some(format!("in {}", found.format)),
            ]);
            rows.push(row(&text, Some(Pointer::Entry { bundle, entry })));
        }
    }
    rows
}

fn of_load(device: &Device, report: &Report) -> Rows {
    let built = !report.builds.is_empty() && report.builds.iter().all(|it| it.run.ok);
    let load = load::judge(&report.bundles, &[], device);
    let text = format!("{}: {}", load.verdict, load.reason);
    Rows {
        title: format!("On {device}"),
        sight: Some(Sight::Panel(Panel::Load)),
        rows: built.then(|| vec![row(&text, None)]),
    }
}
