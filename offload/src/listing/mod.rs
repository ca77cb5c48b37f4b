//! Compiler output as people want to read it: filtered, demangled and tied to source lines.

mod anchor;
mod assembly;
mod attribute_groups;
mod callees;
mod disassembly;
pub(crate) mod dump;
mod filtered;
mod gcn;
mod host;
mod llvm;
mod locations;
#[cfg(test)]
mod machine_tests;
mod origins;
mod preprocessed;
mod ptx;
mod register;
mod roles;
pub mod search;
#[cfg(test)]
mod stage_tests;
#[cfg(test)]
mod tests;

pub use disassembly::{disassembly, machine};
pub(crate) use gcn::descriptors;

pub use anchor::Anchor;
pub use register::Register;

use crate::report::{Filters, Kernel, Line, Listing, Syntax};
use crate::symbols::Names;
use crate::target::Vendor;
use filtered::Filtered;

/// What reading an output takes, beside its text.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub main_file: &'a str,
    /// The user's headers and libraries.
    pub user_files: &'a [&'a str],
    pub names: &'a Names,
    pub filters: Filters,
}

impl<'a> Context<'a> {
    /// For one file, with the default filters.
    pub fn new(main_file: &'a str, names: &'a Names) -> Self {
        Self {
            main_file,
            user_files: &[],
            names,
            filters: Filters::default(),
        }
    }
}

/// Reads whatever a `-S` compile printed. A line that is not known to be noise stays.
pub fn read(raw: String, vendor: Vendor, context: &Context) -> Listing {
    let syntax = detect(&raw);
    let filtered = match syntax {
        Syntax::Ptx => ptx::filter(&raw, context),
        Syntax::Gcn => gcn::filter(&raw, context),
        Syntax::Llvm => llvm::filter(&raw, context),
        Syntax::X86 => host::filter(&raw, context),
        Syntax::Cpp => preprocessed::filter(&raw, context),
        Syntax::Disassembly | Syntax::Text => plain(&raw, context),
    };
    let why_empty = empty_reason(&raw, syntax, vendor);
    filtered.into_listing(syntax, raw, why_empty)
}

/// Whether two listings hold code, and differ at most in the lines that name their target. It
/// stops at the first difference.
pub fn same_code(one: &Listing, other: &Listing) -> bool {
    let names_target = |line: &Line| {
        let starts = [".amdgcn_target ", ".target ", ".version "];
        starts.iter().any(|start| line.text.starts_with(start))
    };
    let agree = |(a, b): (&Line, &Line)| a.text == b.text || names_target(a) && names_target(b);
    one.empty_reason.is_none()
        && one.lines.len() == other.lines.len()
        && one.lines.iter().zip(&other.lines).all(agree)
}

/// The kernels that `raw` defines, in order.
pub fn kernels(raw: &str, names: &Names) -> Vec<Kernel> {
    let found = match detect(raw) {
        Syntax::Ptx => ptx::kernels(raw).map(|name| (name.into(), None)).collect(),
        Syntax::Gcn => gcn::kernels(raw),
        Syntax::Llvm => llvm::kernels(raw).map(|name| (name, None)).collect(),
        Syntax::X86 | Syntax::Cpp | Syntax::Disassembly | Syntax::Text => Vec::new(),
    };
    found
        .into_iter()
        .map(|(symbol, resources)| Kernel {
            name: names.bare(&symbol),
            symbol,
            resources,
        })
        .collect()
}

fn detect(raw: &str) -> Syntax {
    // Below at most a banner, or a text bundle's host entry.
    let opens_with = |start: &str| raw.lines().take(16).any(|line| line.starts_with(start));
    if opens_with("; ModuleID = ") {
        Syntax::Llvm
    } else if opens_with(".version ") {
        Syntax::Ptx
    } else if opens_with("\t.") && raw.contains("\t.amdgcn_target \"") {
        // A module without functions names its target late.
        Syntax::Gcn
    } else if raw.starts_with("\t.") && raw.contains("\t\".note.GNU-stack\"") {
        Syntax::X86
    } else if raw.starts_with("# 1 \"") || raw.starts_with(preprocessed::GCC_OPENING) {
        Syntax::Cpp
    } else {
        Syntax::Text
    }
}

fn plain<'a>(raw: &str, context: &Context<'a>) -> Filtered<'a> {
    let mut filtered = Filtered::new(context);
    for line in raw.lines().map(str::trim_ascii_end) {
        if line.is_empty() {
            filtered.separate();
        } else {
            filtered.has_code = true;
            filtered.push(line.to_owned(), None);
        }
    }
    filtered
}

fn empty_reason(raw: &str, syntax: Syntax, vendor: Vendor) -> &'static str {
    let mut opening = raw.lines().take(16);
    let is_host =
        syntax == Syntax::X86 || opening.any(|line| line.starts_with("target triple = \"x86_64"));
    match (syntax, vendor) {
        (Syntax::Text | Syntax::Cpp, _) => "The compiler printed nothing with these flags.",
        _ if is_host => "The source has no kernel to launch and no host function with code.",
        (_, Vendor::Amd) => {
            "No kernel was emitted. For AMD, clang drops device functions that no __global__ \
             function uses, and a template gives code only once it is instantiated or launched."
        }
        (_, Vendor::Nvidia) => {
            "No kernel or device function was emitted. Host code is not shown here, inline and \
             static device functions give code only when used, and a template only once it is \
             instantiated or launched."
        }
    }
}
