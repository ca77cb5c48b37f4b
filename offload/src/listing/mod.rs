//! Compiler output as people want to read it: filtered, demangled and tied to source lines.

mod assembly;
mod disassembly;
mod gcn;
mod llvm;
mod locations;
mod ptx;
#[cfg(test)]
mod tests;

pub use disassembly::disassembly;
pub(crate) use gcn::descriptors;

use std::sync::LazyLock;

use crate::report::{Kernel, Line, Listing, Syntax};
use crate::symbols::Names;
use crate::target::Vendor;

const DEMANGLED_BYTES: usize = 64 << 20;

/// Reads whatever a `-S` compile printed. A line that is not known to be noise stays.
pub fn read(raw: String, vendor: Vendor, main_file: &str, names: &Names) -> Listing {
    let syntax = detect(&raw);
    let filtered = match syntax {
        Syntax::Ptx => ptx::filter(&raw, main_file, names),
        Syntax::Gcn => gcn::filter(&raw, main_file, names),
        Syntax::Llvm => llvm::filter(&raw, main_file, names),
        Syntax::Disassembly | Syntax::Text => plain(&raw),
    };
    Listing {
        syntax,
        empty_reason: (!filtered.has_code).then(|| empty_reason(syntax, vendor).to_owned()),
        lines: filtered.lines,
        functions: Vec::new(),
        chains: Vec::new(),
        raw,
    }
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
        Syntax::Disassembly | Syntax::Text => Vec::new(),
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

#[derive(Default)]
struct Filtered {
    lines: Vec<Line>,
    bytes: usize,
    has_code: bool,
}

impl Filtered {
    /// `names`, or none once the listing is so large that it must not grow by demangling.
    fn affordable<'a>(&self, names: &'a Names) -> &'a Names {
        static NONE: LazyLock<Names> = LazyLock::new(Names::default);
        if self.bytes < DEMANGLED_BYTES {
            names
        } else {
            &NONE
        }
    }

    fn push(&mut self, text: String, source_line: Option<u32>) {
        self.bytes += text.len();
        self.lines.push(Line {
            text,
            source_line,
            ..Line::default()
        });
    }

    /// Sets the next line off from the last by one blank line.
    fn separate(&mut self) {
        if self.lines.last().is_some_and(|line| !line.text.is_empty()) {
            self.push(String::new(), None);
        }
    }

    fn finish(mut self) -> Self {
        self.lines.pop_if(|line| line.text.is_empty());
        self
    }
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
    } else {
        Syntax::Text
    }
}

fn plain(raw: &str) -> Filtered {
    let mut filtered = Filtered::default();
    for line in raw.lines().map(str::trim_ascii_end) {
        if line.is_empty() {
            filtered.separate();
        } else {
            filtered.has_code = true;
            filtered.push(line.to_owned(), None);
        }
    }
    filtered.finish()
}

fn empty_reason(syntax: Syntax, vendor: Vendor) -> &'static str {
    match (syntax, vendor) {
        (Syntax::Text, _) => "The compiler printed nothing with these flags.",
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
