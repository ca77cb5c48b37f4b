//! The optimiser's remarks on the user's own lines.

#[cfg(test)]
mod tests;

use std::collections::HashMap;

use crate::diagnostics;
use crate::report::{Diagnostic, Kernel, Remark, RemarkKind, Severity};
use crate::spelling::{is_file, split_number};
use crate::symbols::Names;

/// What makes clang print the remarks that [`read`] takes.
pub const FLAGS: [&str; 4] = [
    "-Rpass=^(inline|loop-unroll)$",
    "-Rpass-missed=^(inline|loop-unroll|regalloc)$",
    "-fno-caret-diagnostics",
    "-fdiagnostics-show-option",
];

/// What clang printed of `user_files`, with its names still mangled.
pub fn read(stderr: &str, user_files: &[&str]) -> Vec<Remark> {
    let diagnostics = diagnostics::parse(stderr, user_files);
    let followers = diagnostics.iter().skip(1).map(Some).chain([None]);
    (diagnostics.iter().zip(followers))
        .filter(|(this, next)| !next.is_some_and(|next| is_misplaced(this, next)))
        .filter_map(|(this, _)| remark(this))
        .collect()
}

/// Where clang cannot open a header, it puts the remark at the enclosing function and says so.
fn is_misplaced(remark: &Diagnostic, next: &Diagnostic) -> bool {
    next.severity == Severity::Note
        && (next.line, next.column) == (remark.line, remark.column)
        && (next.message).starts_with("could not determine the original source location")
}

fn remark(diagnostic: &Diagnostic) -> Option<Remark> {
    let text = diagnostic.message.as_str();
    let (kind, message) = match diagnostic.option.as_deref()? {
        "-Rpass=loop-unroll" => (RemarkKind::Unrolled, text.into()),
        "-Rpass-missed=loop-unroll" => (RemarkKind::NotUnrolled, text.into()),
        "-Rpass=inline" => (RemarkKind::Inlined, without_call_site(text).into()),
        "-Rpass-missed=inline" => (RemarkKind::NotInlined, text.into()),
        "-Rpass-missed=regalloc" => (RemarkKind::Spill, spills(text)?),
        _ => return None,
    };
    Some(Remark {
        file: diagnostic.file.clone()?,
        line: diagnostic.line?,
        // Without one, the line is that of an `#include`.
        column: Some(diagnostic.column?),
        kind,
        message,
    })
}

fn without_call_site(text: &str) -> &str {
    text.split(" at callsite ").next().unwrap_or(text)
}

/// From `28 spills 5.6e+02 total spills cost 28 reloads … generated in loop`.
fn spills(text: &str) -> Option<String> {
    let words: Vec<_> = text.split(' ').collect();
    let counts = words
        .windows(2)
        .filter(|pair| pair[0].parse::<u64>().is_ok() && matches!(pair[1], "spills" | "reloads"));
    let counts: Vec<_> = counts.map(|pair| pair.join(" ")).collect();
    let scope = words.last()?;
    (!counts.is_empty()).then(|| format!("{} in this {scope}", counts.join(" and ")))
}

/// ptxas tells only which kernels spill, so each remark stands where the PTX says that one starts.
pub fn of_spilling_kernels(ptx: &str, kernels: &[Kernel], user_files: &[&str]) -> Vec<Remark> {
    let spilling = kernels.iter().filter_map(|kernel| {
        let resources = kernel.resources.as_ref().filter(|it| it.spilled())?;
        Some((kernel.symbol.as_str(), (&kernel.name, resources.spills?)))
    });
    let spilling: HashMap<_, _> = spilling.collect();
    let remarks = ptx.split(".entry ").skip(1).filter_map(|entry| {
        let (name, spills) = spilling.get(entry.split('(').next()?)?;
        // As in `.loc 1 9 0 // source.cu:9:0`.
        let first = entry.lines().find(|line| line.starts_with("\t.loc\t"))?;
        let (path, position) = first.split_once("// ")?.1.split_once(':')?;
        Some(Remark {
            file: (*user_files.iter().find(|name| is_file(path, name))?).into(),
            line: split_number(position)?.0,
            column: None,
            kind: RemarkKind::Spill,
            message: format!("{} in '{name}'", spills.describe()),
        })
    });
    remarks.collect()
}

/// Demangled and in the order of the source, without repeats. That the implementation's own
/// helpers were inlined, such as the one behind `threadIdx.x`, is no news.
pub fn finish(mut remarks: Vec<Remark>, names: &Names) -> Vec<Remark> {
    for remark in &mut remarks {
        let pieces = remark.message.split('\'').enumerate();
        let pieces = pieces.map(|(index, piece)| match index % 2 {
            1 => names.bare(piece),
            _ => piece.into(),
        });
        remark.message = pieces.collect::<Vec<_>>().join("'");
    }
    remarks.retain(|it| it.kind != RemarkKind::Inlined || !it.message.starts_with("'__"));
    remarks.sort_unstable();
    remarks.dedup();
    remarks
}
