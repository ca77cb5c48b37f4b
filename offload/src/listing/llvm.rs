//! LLVM IR.

use std::collections::{HashMap, HashSet};

use super::attribute_groups::AttributeGroups;
use super::filtered::Place;
use super::{Context, Filtered, host};
use crate::ir::{self, DebugInfo, split_name};
use crate::report::{Filters, Role};
use crate::spelling::{split_string, split_word, unescape_ir};
use crate::symbols::{LINE_BYTES, Names};

const METADATA: [&str; 2] = ["!", "    #dbg_"];
const COMMENTS: [&str; 2] = ["; ModuleID = ", "; Function Attrs: "];
const DIRECTIVES: [&str; 7] = [
    "$",
    "source_filename = ",
    "target datalayout = ",
    "@__hip_cuid_",
    "@llvm.compiler.used = ",
    "@llvm.used = ",
    "uselistorder",
];

pub fn filter<'a>(raw: &str, context: &Context<'a>) -> Filtered<'a> {
    let mut reader = Reader {
        filtered: Filtered::new(context),
        filters: context.filters,
        debug_info: DebugInfo::new(raw, &[]),
        groups: AttributeGroups::new(raw),
        kernels: kernels(raw).collect(),
        places: HashMap::new(),
    };
    let mut has_folded = false;
    for line in raw.lines().map(str::trim_ascii_end) {
        let is_one_of = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        let is_metadata = is_one_of(&METADATA);
        if line.is_empty() {
            reader.filtered.separate();
        } else if is_metadata && !context.filters.metadata {
            has_folded = true;
        } else if is_metadata || is_one_of(&COMMENTS) && context.filters.comments {
            reader.push(line, Place::default());
        } else if !is_one_of(&COMMENTS) && (context.filters.directives || !is_one_of(&DIRECTIVES)) {
            reader.read(line);
        }
    }
    let mut filtered = reader.filtered;
    if has_folded {
        filtered.end_function();
        filtered.separate();
        filtered.push("; metadata is folded".into(), None).role = Some(Role::Folded);
    }
    filtered
}

struct Reader<'r, 'c> {
    filtered: Filtered<'c>,
    filters: Filters,
    debug_info: DebugInfo,
    groups: AttributeGroups<'r>,
    kernels: HashSet<String>,
    /// By the number of a `DILocation`.
    places: HashMap<u32, Place>,
}

impl Reader<'_, '_> {
    fn read(&mut self, line: &str) {
        if let Some(header) = line.strip_prefix("define ") {
            self.definition(header);
        } else if let Some(header) = line.strip_prefix("declare ") {
            let header = if self.filters.metadata {
                header
            } else {
                after_attachments(header)
            };
            self.push(&format!("declare {header}"), Place::default());
            self.explain_group(header);
            self.set_role(Role::Declaration);
            self.filtered.label(&first_symbol(header));
        } else if line.starts_with("attributes #") {
            if self.filters.directives || !self.groups.are_all_in_place() {
                self.push(line, Place::default());
            }
        } else if let Some(short) = embedded_binary(line) {
            self.push(&short, Place::default());
            self.set_role(Role::Binary);
        } else if let Some((label, predecessors)) = block_label(line) {
            let text = match predecessors {
                "" => format!("{label}:"),
                _ => format!("{label}: ; preds = {predecessors}"),
            };
            self.filtered.push(text, None);
            self.filtered.label(&format!("%{label}"));
        } else {
            self.statement(line);
        }
    }

    fn definition(&mut self, header: &str) {
        let header = header.trim_end_matches(" {");
        let (code, subprogram) = without_attachments(header);
        let start = subprogram.and_then(|number| self.debug_info.start(number));
        let place = self.filtered.place(start.as_slice());
        let symbol = first_symbol(code);
        self.filtered.has_code = true;
        (self.filtered).begin_function(&symbol, self.kernels.contains(&symbol));
        let shown = if self.filters.metadata { header } else { code };
        self.push(&format!("define {shown} {{"), place);
        for row in self.groups.rows(code) {
            self.filtered.push(row, None);
        }
    }

    fn statement(&mut self, line: &str) {
        let (code, location) = without_attachments(line);
        let place = location.map_or_else(Place::default, |number| {
            let place = || self.filtered.place(&self.debug_info.frames(number));
            *self.places.entry(number).or_insert_with(place)
        });
        self.push(if self.filters.metadata { line } else { code }, place);
        if code == "}" {
            return self.filtered.end_function();
        }
        if let Some(operands) = call_operands(code) {
            self.explain_group(operands);
            let is_assembly = operands
                .split('"')
                .next()
                .is_some_and(|it| it.contains(" asm "));
            let callee = direct_callee(operands);
            // An intrinsic is an instruction by another name.
            if is_assembly || callee.is_some_and(|name| name.starts_with("llvm.")) {
                return;
            }
            self.set_role(Role::Call);
            if let Some(callee) = callee {
                self.filtered.refer(&unescape_ir(callee));
            }
        } else if code.starts_with(' ') {
            for after in code.split("label %").skip(1) {
                self.filtered.refer(&format!("%{}", split_name(after).0));
            }
        }
    }

    fn push(&mut self, code: &str, place: Place) {
        let mut text = String::with_capacity(code.len());
        push_demangled(&mut text, code, self.filtered.names());
        self.filtered.push_at(text, place);
    }

    fn set_role(&mut self, role: Role) {
        if let Some(line) = self.filtered.lines.last_mut() {
            line.role = Some(role);
        }
    }

    /// Says at the end of the last line what the attribute group in `code` holds.
    fn explain_group(&mut self, code: &str) {
        if let Some(line) = self.filtered.lines.last_mut()
            && let Some((_, attributes)) = self.groups.used_by(code)
        {
            line.text.extend([" ; ", attributes]);
        }
    }
}

fn first_symbol(code: &str) -> String {
    let name = code.split_once('@').map_or("", |(_, name)| name);
    unescape_ir(split_name(name).0).into_owned()
}

/// What follows `call` or `invoke`.
fn call_operands(code: &str) -> Option<&str> {
    let code = code.strip_prefix("  ")?;
    let operation = match code.starts_with('%') {
        true => code.split_once(" = ")?.1,
        false => code,
    };
    let (opcode, operands) = match split_word(operation) {
        ("tail" | "musttail" | "notail", rest) => split_word(rest),
        plain => plain,
    };
    matches!(opcode, "call" | "invoke").then_some(operands)
}

/// A global that is only an argument has no parenthesis after it.
fn direct_callee(operands: &str) -> Option<&str> {
    let (name, rest) = split_name(operands.split_once('@')?.1);
    rest.starts_with('(').then_some(name)
}

/// The global that holds the device code, without its bytes.
fn embedded_binary(line: &str) -> Option<String> {
    let (name, rest) = line.strip_prefix('@')?.split_once(" = ")?;
    let section = split_string(rest.rsplit_once(", section \"")?.1).0;
    host::holds_binary(section)
        .then(|| format!("@{name} = ..., section \"{section}\" ; {}", host::BINARY))
}

/// The name without its colon, and the predecessors.
fn block_label(line: &str) -> Option<(&str, &str)> {
    if line.starts_with([' ', '@']) {
        return None;
    }
    let (label, predecessors) = line.split_once("; preds = ").unwrap_or((line, ""));
    Some((label.trim_ascii_end().strip_suffix(':')?, predecessors))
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
