//! AMD's GCN assembly, with its kernel descriptors and metadata.

use std::collections::{HashMap, HashSet};

use memchr::memmem;

use super::assembly::{Dialect, Kind, Rows, Scanned, Scanner, says_nothing};
use super::callees::Callees;
use super::{Context, Filtered};
use crate::report::{DescriptorModes, Filters, Resources};
use crate::spelling::split_word;

const DIALECT: Dialect = Dialect {
    local_prefix: ".L",
    comment: ";",
    mnemonic_width: 17,
    inline_starts: [";;#ASMSTART", "; Start of file scope inline assembly"],
    inline_ends: [";;#ASMEND", "; End of file scope inline assembly"],
};

const METADATA_SECTIONS: [&str; 3] = [".AMDGPU.", ".note", ".stack_sizes"];

pub fn filter<'c>(raw: &str, context: &Context<'c>) -> Filtered<'c> {
    let mut reader = Reader {
        rows: Rows::new(&DIALECT, context),
        filters: context.filters,
        kernels: descriptor_blocks(raw).map(|(symbol, _)| symbol).collect(),
        callees: Callees::default(),
        hidden: false,
        symbol: "",
        is_function: false,
    };
    let mut scanner = Scanner::new(raw);
    while let Some(scanned) = scanner.advance(&mut reader.rows) {
        let Scanned::Line(line) = scanned else {
            reader.callees.forget();
            continue;
        };
        let (trimmed, lines) = (line.trim_ascii(), &mut scanner.lines);
        if trimmed.starts_with(".amdhsa_kernel ") {
            reader.read_metadata(line, lines, ".end_amdhsa_kernel");
        } else if trimmed == ".amdgpu_metadata" {
            reader.read_metadata(line, lines, ".end_amdgpu_metadata");
        } else if trimmed.starts_with(".p2alignl ") && !context.filters.directives {
            // The `.fill` that pads the end of the code.
            if lines.clone().next().is_some_and(|l| l.contains(".fill ")) {
                lines.next();
            }
        } else {
            reader.read_line(line);
        }
    }
    reader.rows.render()
}

struct Reader<'a, 'c> {
    rows: Rows<'a, 'c>,
    filters: Filters,
    kernels: HashSet<&'a str>,
    callees: Callees<'a>,
    /// Whether the current section or symbol is bookkeeping.
    hidden: bool,
    /// The function or variable that `.type` last announced.
    symbol: &'a str,
    is_function: bool,
}

impl<'a> Reader<'a, '_> {
    fn read_metadata(&mut self, first: &'a str, lines: &mut std::str::Lines<'a>, last: &str) {
        for line in std::iter::once(first).chain(lines) {
            if self.filters.metadata {
                self.rows.keep(Kind::Verbatim, line.trim_ascii_end(), "");
            }
            if line.trim_ascii() == last {
                break;
            }
        }
    }

    fn read_line(&mut self, line: &'a str) {
        let (code, mut comment) = DIALECT.split_comment(line);
        // Small numbers are their own hexadecimal.
        let is_noise = says_nothing(comment) || (comment.len() == 3 && comment.starts_with("0x"));
        if is_noise && !self.filters.comments {
            comment = "";
        }
        let kind = match code.as_bytes() {
            [] if comment.is_empty() => None,
            [] => Some(Kind::Inner),
            [.., b':'] => Some(self.label(&code[..code.len() - 1])),
            [b'.', ..] => self.directive(code),
            // A text bundle's markers.
            [b'#', ..] => {
                self.hidden = false;
                Some(Kind::Outer)
            }
            _ => Some(Kind::Instruction),
        };
        if let Some(kind) = kind.filter(|_| !self.hidden) {
            self.rows.keep(kind, code, comment);
            if kind == Kind::Instruction
                && let Some(symbol) = self.callees.follow(code)
            {
                self.rows.refer(symbol);
            }
        }
    }

    fn label(&mut self, name: &'a str) -> Kind {
        if !name.starts_with(".Ltmp") {
            self.callees.forget();
        }
        if name.starts_with(".Lfunc_end") {
            self.rows.end_function();
        }
        if name.starts_with(DIALECT.local_prefix) && name != self.symbol {
            return Kind::LocalLabel;
        }
        if name == self.symbol {
            self.rows.end_function();
            self.rows.gap();
            if self.is_function {
                let symbol = name.trim_matches('"');
                (self.rows).begin_function(symbol, self.kernels.contains(symbol));
            }
        }
        Kind::Outer
    }

    fn directive(&mut self, code: &'a str) -> Option<Kind> {
        let (directive, operands) = split_word(code);
        match directive {
            ".text" | ".data" | ".bss" | ".section" => {
                let section = operands.trim_start_matches('"');
                let is_metadata = METADATA_SECTIONS.iter().any(|it| section.starts_with(it));
                self.hidden =
                    section.starts_with(".debug") || is_metadata && !self.filters.metadata;
            }
            ".type" => {
                let (symbol, kind) = operands.rsplit_once(',').unwrap_or_default();
                (self.symbol, self.is_function) = (symbol, kind == "@function");
                self.hidden = false;
            }
            ".file" => return None,
            _ if directive.starts_with(".cfi_") => return None,
            ".ident" | ".size" | ".p2align" | ".globl" | ".weak" | ".local" => {}
            ".protected" | ".hidden" | ".addrsig" | ".addrsig_sym" => {}
            ".amdhsa_code_object_version" => {}
            ".set" if is_resource_symbol(operands) => {}
            ".ascii" | ".asciz" | ".string" => return Some(Kind::Strings),
            // These belong to no section.
            ".amdgcn_target" | ".comm" | ".amdgpu_lds" | ".set" => {
                self.hidden = false;
                return Some(Kind::Outer);
            }
            _ => return Some(Kind::Inner),
        }
        self.hidden |= self.symbol.starts_with("__hip_cuid_") && !self.filters.directives;
        self.filters.directives.then_some(Kind::Strings)
    }
}

/// Whether a `.set` computes resource usage, as in `.set f.num_vgpr, 1`, rather than an alias.
fn is_resource_symbol(operands: &str) -> bool {
    const FIELDS: [&str; 6] = [
        "num_",
        "numbered_",
        "private_seg_size",
        "uses_",
        "has_",
        "max_num_",
    ];
    let symbol = operands.split(',').next().unwrap_or_default();
    (symbol.rsplit_once('.'))
        .is_some_and(|(_, field)| FIELDS.iter().any(|start| field.starts_with(start)))
}

/// Each kernel's symbol and the lines of its descriptor.
fn descriptor_blocks(raw: &str) -> impl Iterator<Item = (&str, &str)> {
    const START: &str = "\n\t.amdhsa_kernel ";
    let mut starts = memmem::find_iter(raw.as_bytes(), START).peekable();
    std::iter::from_fn(move || {
        let start = starts.next()? + START.len();
        let block = &raw[start..starts.peek().copied().unwrap_or(raw.len())];
        let (symbol, fields) = block.split_once('\n').unwrap_or((block, ""));
        Some((symbol.trim_ascii().trim_matches('"'), fields))
    })
}

/// The denormal fields of each kernel's descriptor, by symbol.
pub fn descriptors(raw: &str) -> HashMap<&str, DescriptorModes> {
    descriptor_blocks(raw)
        .filter_map(|(symbol, block)| {
            let field = |name: &str| {
                let mut fields = block.lines().map(|line| split_word(line.trim_ascii()));
                fields.find(|(key, _)| *key == name)?.1.parse().ok()
            };
            let modes = DescriptorModes {
                mode_32: field(".amdhsa_float_denorm_mode_32")?,
                mode_16_64: field(".amdhsa_float_denorm_mode_16_64")?,
            };
            Some((symbol, modes))
        })
        .collect()
}

pub fn kernels(raw: &str) -> Vec<(String, Option<Resources>)> {
    let mut resources = crate::resources::from_gcn(raw);
    descriptor_blocks(raw)
        .map(|(symbol, _)| (symbol.to_owned(), resources.remove(symbol)))
        .collect()
}
