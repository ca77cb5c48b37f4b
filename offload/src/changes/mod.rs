//! What counts as a change between two toolchains' results for one input.

mod bundles;
mod sweep;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

pub use self::bundles::of_builds;
pub use self::sweep::{Stretch, Sweep, Verdict};
use crate::diff::{Diff, Row};
use crate::report::{DenormalMode, FunctionDenormals, Listing, Run, Severity, Target};
use crate::resources::Figure;

/// How the lines start that name the compiler, its version of PTX or the target, and are no code.
const SIGNATURES: [&str; 8] = [
    ".version ",
    ".amdgcn_target ",
    ".ident",
    "target triple ",
    "target datalayout ",
    "// Compiler Build ID",
    "// Cuda compilation tools",
    "// Based on NVVM",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// Whether a command succeeds, and which version of PTX it writes.
    Outcome,
    Resources,
    Denormals,
    Bundles,
}

/// Something other than the code that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub aspect: Aspect,
    /// The architecture, or for a build its vendor.
    pub place: String,
    /// The function or entry, if it concerns one.
    pub subject: String,
    pub property: String,
    pub values: [String; 2],
}

impl Change {
    /// `saxpy: Registers 8 → 10`
    pub fn describe(&self) -> String {
        let [old, new] = &self.values;
        let colon = if self.subject.is_empty() { "" } else { ": " };
        format!("{}{colon}{} {old} → {new}", self.subject, self.property)
    }
}

#[derive(Debug, Default)]
pub struct Changes {
    pub found: Vec<Change>,
    /// Why something was not compared.
    pub gaps: Vec<String>,
}

impl Changes {
    fn note(&mut self, aspect: Aspect, [place, subject, property]: [&str; 3], values: [String; 2]) {
        if values[0] != values[1] {
            self.found.push(Change {
                aspect,
                place: place.into(),
                subject: subject.into(),
                property: property.into(),
                values,
            });
        }
    }

    /// Whether both succeeded. That one alone fails is a change, unless it never came to an answer.
    fn outcome(&mut self, place: &str, name: &str, runs: [&Run; 2]) -> bool {
        let failed = runs.into_iter().find(|run| !run.ok);
        let hindered = runs.into_iter().find(|run| is_hindered(run));
        match hindered.or(failed.filter(|_| runs[0].ok == runs[1].ok)) {
            Some(run) => {
                let gap = format!("{place}, {name}: {}", failure(run));
                self.gaps.push(gap);
            }
            None => {
                let words = runs.map(|run| match run.ok {
                    true => "succeeds".into(),
                    false => format!("fails: {}", failure(run)),
                });
                self.note(Aspect::Outcome, [place, "", name], words);
            }
        }
        failed.is_none()
    }
}

/// Whether a missing tool or a limit ended it, rather than the compiler's judgement.
fn is_hindered(run: &Run) -> bool {
    let is_silent = run.stderr.is_empty() && run.crash.is_none();
    !run.ok && (run.command.is_empty() || run.limit.is_some() || is_silent)
}

/// Why `run` failed, in a line.
pub fn failure(run: &Run) -> String {
    let error = (run.diagnostics.iter()).find(|it| it.severity == Severity::Error);
    let said = error.and_then(|it| it.message.lines().next());
    let said = said.or(run.stderr.lines().rfind(|line| !line.trim().is_empty()));
    said.unwrap_or("it failed without a message").into()
}

/// `diff`, which compares `old` with `new`, without the changes that are not to code.
pub fn in_code(mut diff: Diff, old: &Listing, new: &Listing) -> Diff {
    let is_code = |listing: &Listing, index: u32| {
        let text = listing.lines[index as usize].text.trim_start();
        let is_metadata = text.starts_with('!') && text.contains("clang version ");
        !text.is_empty() && !is_metadata && !SIGNATURES.iter().any(|it| text.starts_with(it))
    };
    let (mut added, mut removed) = (0, 0);
    diff.rows.retain(|&row| {
        let (count, counts) = match row {
            Row::Same { .. } => return true,
            Row::Removed(index) => (&mut removed, is_code(old, index)),
            Row::Added(index) => (&mut added, is_code(new, index)),
        };
        *count += usize::from(counts);
        counts
    });
    Diff {
        added,
        removed,
        ..diff
    }
}

/// All but the code. A function that only one of them has shows in that.
pub fn of_targets(old: &Target, new: &Target) -> Changes {
    let (mut changes, arch) = (Changes::default(), &*new.arch);
    if !changes.outcome(arch, "compile", [&old.run, &new.run]) {
        return changes;
    }
    for step in &new.steps {
        if let Some(before) = old.steps.iter().find(|it| it.name == step.name) {
            changes.outcome(arch, &step.name, [&before.run, &step.run]);
        }
    }
    if let [Some(old), Some(new)] = [old, new].map(ptx_version) {
        changes.note(Aspect::Outcome, [arch, "", "PTX version"], [old, new]);
    }

    let kernels = old.kernels.iter();
    let kernels: HashMap<_, _> = kernels.map(|it| (&it.symbol, &it.resources)).collect();
    for kernel in &new.kernels {
        if let (Some(Some(old)), Some(new)) = (kernels.get(&kernel.symbol), &kernel.resources) {
            let differs = |figure: &Figure| figure.change(old, new).is_some();
            for figure in Figure::ALL.into_iter().filter(differs) {
                let values = [figure.text(old), figure.text(new)];
                changes.note(
                    Aspect::Resources,
                    [arch, &kernel.name, figure.label()],
                    values,
                );
            }
        }
    }

    let rows: HashMap<_, _> = old.denormals.iter().map(|it| (&it.symbol, it)).collect();
    for row in &new.denormals {
        let before = rows.get(&row.symbol).into_iter().flat_map(|it| modes(it));
        for ((property, old), (_, new)) in before.zip(modes(row)) {
            if let Some(values) = old.zip(new) {
                changes.note(
                    Aspect::Denormals,
                    [arch, &row.function, property],
                    values.into(),
                );
            }
        }
    }
    changes
}

fn ptx_version(target: &Target) -> Option<String> {
    let mut head = target.asm.as_ref()?.raw.lines().take(32);
    Some(head.find_map(|line| line.strip_prefix(".version "))?.into())
}

/// Those that are known.
fn modes(row: &FunctionDenormals) -> [(&'static str, Option<String>); 4] {
    let [single, double] = [row.f32, row.f64].map(|it| {
        let is_known = ![it.output, it.input].contains(&DenormalMode::Unknown);
        is_known.then(|| it.to_string())
    });
    let fields = row.descriptor;
    [
        ("f32 denormals", single),
        ("f64 denormals", double),
        ("denorm_mode_32", fields.map(|it| it.mode_32.to_string())),
        (
            "denorm_mode_16_64",
            fields.map(|it| it.mode_16_64.to_string()),
        ),
    ]
}
