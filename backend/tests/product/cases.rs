//! The cases of `tests/cases.json`, through HTTP. `OFFLOAD_EXPLORER_CASES` may name a further file.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use offload::report::{DenormalMode, Listing, Report, Severity, Target};
use offload::request::{Language, View};
use serde::Deserialize;
use serde_json::json;

use crate::support::Server;

#[derive(Deserialize)]
pub struct Case {
    pub id: String,
    pub language: Language,
    pub source: String,
    pub archs: Vec<String>,
    pub flags: String,
    pub expect: Vec<Expected>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expected {
    pub arch: String,
    ok: bool,
    /// In the raw output under `-g0`.
    asm_has: Vec<String>,
    asm_lacks: Vec<String>,
    /// In the filtered listing, where a run of blanks and line ends counts as one space.
    listing_has: Vec<String>,
    /// In stderr.
    diagnostic_has: Vec<String>,
    /// Of the first error in the source, else of the first warning.
    diagnostic_line: Option<u32>,
    /// All of them, in any order.
    kernels: Option<Vec<String>>,
    /// The output mode, by function.
    denormal_f32: BTreeMap<String, DenormalMode>,
}

impl Case {
    /// Those that its expectations are about.
    pub fn views(&self) -> Vec<View> {
        let wants_modes = self.expect.iter().any(|it| !it.denormal_f32.is_empty());
        [View::Asm]
            .into_iter()
            .chain(wants_modes.then_some(View::Denormals))
            .collect()
    }
}

pub fn all() -> Vec<Case> {
    #[derive(Deserialize)]
    struct File {
        cases: Vec<Case>,
    }
    let further = std::env::var_os("OFFLOAD_EXPLORER_CASES")
        .map(|path| std::fs::read_to_string(path).expect("OFFLOAD_EXPLORER_CASES names a file"));
    std::iter::once(include_str!("../cases.json"))
        .chain(further.as_deref())
        .flat_map(|text| serde_json::from_str::<File>(text).unwrap().cases)
        .collect()
}

pub struct Compiled {
    pub case: Case,
    pub report: Report,
    under_g0: Report,
}

pub static COMPILED: LazyLock<Vec<Compiled>> = LazyLock::new(|| {
    let server = Server::plain();
    let compile = |case: &Case, flags: &str, views: &[View]| {
        let report = server.compile(json!({
            "language": case.language,
            "source": case.source,
            "archs": case.archs,
            "flags": flags,
            "views": views,
        }));
        serde_json::from_value(report).unwrap()
    };
    let compiled = all().into_iter().map(|case| Compiled {
        report: compile(
            &case,
            &case.flags,
            &[case.views(), vec![View::Machine]].concat(),
        ),
        under_g0: compile(
            &case,
            &format!("{} -g0", case.flags),
            &[View::Asm, View::Machine],
        ),
        case,
    });
    compiled.collect()
});

#[test]
fn every_case_holds() {
    let mut failures = Vec::new();
    for Compiled {
        case,
        report,
        under_g0,
    } in &*COMPILED
    {
        let archs = Vec::from_iter(report.targets.iter().map(|target| target.arch.clone()));
        assert_eq!(archs, case.archs, "{}", case.id);
        for expected in &case.expect {
            let column = archs
                .iter()
                .position(|arch| *arch == expected.arch)
                .unwrap();
            let raw = under_g0.targets[column]
                .asm
                .as_ref()
                .map_or("", |listing| &listing.raw);
            let faults = faults(expected, &report.targets[column], raw);
            let place = format!("{} on {}", case.id, expected.arch);
            failures.extend(faults.iter().map(|fault| format!("{place}: {fault}")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// `raw` is the assembly without line information.
pub fn faults(expected: &Expected, target: &Target, raw: &str) -> Vec<String> {
    let stderr = &target.run.stderr;
    if target.run.ok != expected.ok {
        return vec![format!("ok is {}\n{stderr}", target.run.ok)];
    }
    let mut faults = Vec::new();
    let listing = squeeze(&lines(target.asm.as_ref()).join("\n"));
    for (field, text, pieces, wanted) in [
        ("asm_has", raw, &expected.asm_has, true),
        ("asm_lacks", raw, &expected.asm_lacks, false),
        ("listing_has", &listing, &expected.listing_has, true),
        ("diagnostic_has", stderr, &expected.diagnostic_has, true),
    ] {
        let wrong = pieces
            .iter()
            .filter(|piece| text.contains(*piece) != wanted);
        faults.extend(wrong.map(|piece| format!("{field} {piece:?}")));
    }

    let first = |severity| {
        let diagnostics = target.run.diagnostics.iter();
        diagnostics
            .filter(|d| d.severity == severity)
            .find_map(|d| d.line)
    };
    let line = first(Severity::Error).or(first(Severity::Warning));
    if expected.diagnostic_line.is_some() && line != expected.diagnostic_line {
        faults.push(format!("diagnostic_line is {line:?}"));
    }

    if let Some(mut wanted) = expected.kernels.clone() {
        let mut found = Vec::from_iter(target.kernels.iter().map(|kernel| kernel.name.clone()));
        wanted.sort();
        found.sort();
        if found != wanted {
            faults.push(format!("kernels are {found:?}"));
        }
    }

    for (function, mode) in &expected.denormal_f32 {
        let row = target
            .denormals
            .iter()
            .find(|row| row.function == *function);
        let found = row.map(|row| row.f32.output);
        if found != Some(*mode) {
            faults.push(format!("denormal_f32 of {function} is {found:?}"));
        }
    }
    faults
}

#[test]
fn our_line_information_changes_no_instruction() {
    // A user's own `-g` may.
    let own_debug_flag = |case: &Case| case.flags.split(' ').any(|flag| flag.starts_with("-g"));
    for compiled in COMPILED.iter().filter(|c| !own_debug_flag(&c.case)) {
        for (ours, bare) in compiled
            .report
            .targets
            .iter()
            .zip(&compiled.under_g0.targets)
        {
            let place = format!("{} on {}", compiled.case.id, ours.arch);
            for view in [View::Asm, View::Machine] {
                let [with, without] = [ours, bare].map(|target| {
                    Vec::from_iter(lines(target.listing(view)).into_iter().map(without_hashes))
                });
                assert_eq!(with, without, "{place}");
                let mut targets = with.iter().filter(|line| line.starts_with(".target "));
                assert!(targets.all(|line| !line.contains("debug")), "{place}");
            }
            let mut unmapped = bare.asm.iter().flat_map(|listing| &listing.lines);
            assert!(unmapped.all(|line| line.source_line.is_none()));
        }
    }
}

fn lines(listing: Option<&Listing>) -> Vec<&str> {
    let lines = listing.into_iter().flat_map(|listing| &listing.lines);
    lines.map(|line| line.text.as_str()).collect()
}

fn squeeze(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Under `-fgpu-rdc` a static name ends in a hash of the command line.
fn without_hashes(line: &str) -> String {
    let is_hash = |c: char| c.is_ascii_hexdigit() || c == '.' || c == '_';
    let mut pieces = line.split("intern");
    let first = pieces.next().unwrap_or_default();
    (std::iter::once(first).chain(pieces.map(|piece| piece.trim_start_matches(is_hash)))).collect()
}
