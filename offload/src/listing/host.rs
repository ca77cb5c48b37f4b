//! The host's x86-64 assembly, with its launch stubs and registration.

use super::assembly::{Dialect, Kind, Rows, Scanned, Scanner, says_nothing};
use super::{Context, Filtered};
use crate::report::{Filters, LAUNCH_STUB, Role};
use crate::spelling::split_word;

const DIALECT: Dialect = Dialect {
    local_prefix: ".L",
    comment: "#",
    mnemonic_width: 7,
    inline_starts: ["#APP", "# Start of file scope inline assembly"],
    inline_ends: ["#NO_APP", "# End of file scope inline assembly"],
};

/// The comment on the line that stands for it.
pub const BINARY: &str = "the embedded device code";

/// What the unwinder and the linker read.
const METADATA_SECTIONS: [&str; 3] = [".gcc_except_table", ".note", ".linker-options"];

pub fn holds_binary(section: &str) -> bool {
    matches!(section, ".nv_fatbin" | "__nv_relfatbin" | ".hip_fatbin")
}

/// Whether clang wrote this function to launch or register device code. It may have no line
/// information, and yet is no library's.
pub fn is_glue(symbol: &str) -> bool {
    let rest = (symbol.strip_prefix("__cuda_")).or(symbol.strip_prefix("__hip_"));
    symbol.contains(LAUNCH_STUB)
        || matches!(
            rest,
            Some("module_ctor" | "module_dtor" | "register_globals")
        )
}

pub fn filter<'c>(raw: &str, context: &Context<'c>) -> Filtered<'c> {
    let mut reader = Reader {
        rows: Rows::new(&DIALECT, context),
        filters: context.filters,
        section: Section::Shown,
        symbol: "",
        is_function: false,
    };
    let mut scanner = Scanner::new(raw);
    while let Some(scanned) = scanner.advance(&mut reader.rows) {
        if let Scanned::Line(line) = scanned {
            reader.read_line(line);
        }
    }
    reader.rows.render()
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Shown,
    Hidden,
    /// Its label is shown, and none of its bytes.
    Binary,
}

struct Reader<'a, 'c> {
    rows: Rows<'a, 'c>,
    filters: Filters,
    section: Section,
    /// The function or variable that `.type` last announced.
    symbol: &'a str,
    is_function: bool,
}

impl<'a> Reader<'a, '_> {
    fn read_line(&mut self, line: &'a str) {
        let (code, mut comment) = DIALECT.split_comment(line);
        // Small numbers are their own hexadecimal.
        let is_noise = says_nothing(comment) || comment.len() == 3 && comment.starts_with("0x");
        if is_noise && !self.filters.comments {
            comment = "";
        }
        let kind = match code.as_bytes() {
            [] => (!comment.is_empty()).then_some(Kind::Inner),
            [.., b':'] => self.label(&code[..code.len() - 1]),
            [b'.', ..] => self.directive(code),
            _ => Some(Kind::Instruction),
        };
        // HIP's host code only names the binary, which the linker supplies.
        let is_binary = match self.section {
            Section::Binary => code.ends_with(':'),
            _ => code.starts_with(".quad\t__hip_fatbin") && !code.ends_with("_wrapper"),
        };
        let Some(kind) = kind.filter(|_| is_binary || self.section == Section::Shown) else {
            return;
        };
        (self.rows).keep(kind, code, if is_binary { BINARY } else { comment });
        let (mnemonic, operand) = split_word(code);
        let jumps_away = mnemonic.starts_with('j') && comment == "TAILCALL";
        if is_binary {
            self.rows.set_role(Role::Binary);
        } else if matches!(mnemonic, "call" | "callq") || jumps_away {
            self.rows.set_role(Role::Call);
            (self.rows).refer(operand.trim_end_matches("@PLT").trim_matches('"'));
        }
    }

    fn label(&mut self, name: &'a str) -> Option<Kind> {
        if name.starts_with(".Lfunc_end") {
            self.rows.end_function();
        }
        if name == self.symbol {
            self.rows.end_function();
            self.rows.gap();
            if self.is_function {
                self.rows.begin_function(name.trim_matches('"'), false);
            }
            let is_bookkeeping = name.starts_with("__hip_cuid_") || name.starts_with("DW.ref.");
            if is_bookkeeping && !self.filters.directives {
                self.section = Section::Hidden;
            }
        } else if name.starts_with(DIALECT.local_prefix) {
            // A position-independent executable's second name for a function.
            return (!name.ends_with("$local")).then_some(Kind::LocalLabel);
        }
        Some(Kind::Outer)
    }

    fn directive(&mut self, code: &'a str) -> Option<Kind> {
        let (directive, operands) = split_word(code);
        match directive {
            ".text" | ".data" | ".bss" | ".section" => {
                let name = operands.split(',').next().unwrap_or_default();
                let name = name.trim_matches('"');
                let is_metadata = METADATA_SECTIONS.iter().any(|it| name.starts_with(it));
                self.section = match name {
                    _ if holds_binary(name) => Section::Binary,
                    _ if name.starts_with(".debug") => Section::Hidden,
                    _ if is_metadata && !self.filters.metadata => Section::Hidden,
                    _ => Section::Shown,
                };
                // Its entries have no label, and are what makes registration run.
                if name.starts_with(".init_array") {
                    self.rows.gap();
                    return Some(Kind::Outer);
                }
            }
            ".type" if !operands.contains("$local,") => {
                let (symbol, kind) = operands.rsplit_once(',').unwrap_or_default();
                (self.symbol, self.is_function) = (symbol, kind == "@function");
                self.section = Section::Shown;
            }
            ".file" => return None,
            _ if directive.starts_with(".cfi_") => {}
            ".type" | ".ident" | ".size" | ".p2align" | ".globl" | ".weak" | ".local" => {}
            ".protected" | ".hidden" | ".addrsig" | ".addrsig_sym" | ".intel_syntax" => {}
            ".ascii" | ".asciz" | ".string" => return Some(Kind::Strings),
            ".comm" | ".set" => {
                self.rows.gap();
                return Some(Kind::Outer);
            }
            _ => return Some(Kind::Inner),
        }
        self.filters.directives.then_some(Kind::Strings)
    }
}
