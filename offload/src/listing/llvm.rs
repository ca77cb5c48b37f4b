//! LLVM IR.

use super::{Context, Filtered};
use crate::ir::{self, DebugInfo, split_name};
use crate::spelling::split_string;
use crate::symbols::{LINE_BYTES, Names};

const NOISE: [&str; 11] = [
    "!",
    "$",
    "; ModuleID = ",
    "; Function Attrs: ",
    "source_filename = ",
    "target datalayout = ",
    "@__hip_cuid_",
    "@llvm.compiler.used = ",
    "@llvm.used = ",
    "    #dbg_",
    "uselistorder",
];

pub fn filter<'a>(raw: &str, context: &Context<'a>) -> Filtered<'a> {
    let debug_info = DebugInfo::new(raw, &[context.main_file]);
    let mut filtered = Filtered::new(context);
    for line in raw.lines().map(str::trim_ascii_end) {
        if line.is_empty() {
            filtered.separate();
            continue;
        }
        if NOISE.iter().any(|start| line.starts_with(start)) {
            continue;
        }
        let names = filtered.names();
        let mut text = String::with_capacity(line.len());
        let mut location = None;
        if let Some(header) = line.strip_prefix("define ") {
            filtered.has_code = true;
            text.push_str("define ");
            let header = without_attachments(header.trim_end_matches(" {")).0;
            push_demangled(&mut text, header, names);
            text.push_str(" {");
        } else if let Some(header) = line.strip_prefix("declare ") {
            text.push_str("declare ");
            push_demangled(&mut text, after_attachments(header), names);
        } else if let Some((label, predecessors)) = block_label(line) {
            text.extend([label, " ; preds = ", predecessors]);
        } else {
            let code;
            (code, location) = without_attachments(line);
            push_demangled(&mut text, code, names);
        }
        filtered.push(text, location.and_then(|number| debug_info.line(number)));
    }
    filtered
}

fn block_label(line: &str) -> Option<(&str, &str)> {
    if line.starts_with([' ', '@']) {
        return None;
    }
    let (label, predecessors) = line.split_once("; preds = ")?;
    Some((label.trim_ascii_end(), predecessors))
}

/// Cuts a trailing `, !dbg !17, !tbaa !18`, and gives the number after `!dbg`.
fn without_attachments(mut code: &str) -> (&str, Option<u32>) {
    let mut location = None;
    while let Some((rest, number)) = code.rsplit_once('!')
        && let Ok(number) = number.parse()
        && let Some((rest, kind)) = rest.strip_suffix(' ').and_then(|r| r.rsplit_once(' '))
        && kind.starts_with('!')
    {
        if kind == "!dbg" {
            location = Some(number);
        }
        code = rest.trim_end_matches(',');
    }
    (code, location)
}

/// A declaration has its attachments first.
fn after_attachments(mut header: &str) -> &str {
    while header.starts_with('!')
        && let Some((_, rest)) = header.split_once(' ')
    {
        header = rest;
    }
    header
}

/// Demangles the names of globals, and quotes them as IR does any name with punctuation.
fn push_demangled(text: &mut String, code: &str, names: &Names) {
    let mut rest = code;
    let mut demangled = String::new();
    while let Some(at) = memchr::memchr3(b'"', b'@', b'$', rest.as_bytes()) {
        let (before, after) = rest.split_at(at + 1);
        text.push_str(before);
        let is_string = before.ends_with('"');
        let name;
        (name, rest) = if is_string {
            split_string(after)
        } else {
            split_name(after)
        };
        demangled.clear();
        names.demangle_into(&mut demangled, name);
        if is_string || demangled == name || text.len() > LINE_BYTES {
            text.push_str(&after[..after.len() - rest.len()]);
        } else {
            text.extend(["\"", &demangled, "\""]);
        }
    }
    text.push_str(rest);
}

pub fn kernels(raw: &str) -> impl Iterator<Item = String> {
    ir::definitions(raw)
        .into_iter()
        .filter(|definition| definition.kernel)
        .map(|definition| definition.symbol.into_owned())
}
