//! The lines that `nvdisasm` and `llvm-objdump` print.

use crate::spelling::split_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row<'a> {
    Blank,
    Symbol(&'a str),
    /// nvdisasm's `.L_x_3`, or llvm-objdump's `L3`.
    Label(&'a str),
    Instruction {
        code: &'a str,
        /// Its address, and on AMD its encoding.
        note: &'a str,
    },
    /// The line of the PTX that the following instructions come from.
    Position(Option<u32>),
    Directive(&'a str),
    Comment(&'a str),
    Other(&'a str),
}

pub fn row(line: &str) -> Row<'_> {
    let text = line.trim_ascii();
    let at_margin = !line.starts_with([' ', '\t']);
    if let Some((note, code)) = text.strip_prefix("/*").and_then(|it| it.split_once("*/")) {
        let code = code.trim_ascii().trim_end_matches([' ', ';']);
        Row::Instruction { code, note }
    } else if let Some(position) = text.strip_prefix("//## File \"") {
        let ptx = position.strip_prefix(".nv_debug_ptx_txt");
        Row::Position(ptx.and_then(|it| Some(split_number(it.split_once(", line ")?.1)?.0)))
    } else if text.is_empty() {
        Row::Blank
    } else if text.starts_with("//") {
        Row::Comment(text)
    } else if at_margin {
        heading(text)
    } else if text.starts_with('.') && text != "..." {
        Row::Directive(text)
    } else if let Some((code, note)) = text.split_once("//") {
        Row::Instruction {
            code: code.trim_ascii_end(),
            note: note.trim_ascii_start(),
        }
    } else {
        Row::Other(text)
    }
}

fn heading(text: &str) -> Row<'_> {
    let bracketed = text.strip_suffix(">:").and_then(|it| it.split_once('<'));
    match (bracketed, text.strip_suffix(':')) {
        (Some((_, name)), _) if is_numbered_label(name) => Row::Label(name),
        (Some((_, name)), _) => Row::Symbol(name),
        (_, Some(name)) if name.starts_with(".L_") => Row::Label(name),
        (_, Some(name)) if name.starts_with(".text.") => Row::Directive(text),
        (_, Some(name)) if !name.contains(' ') => Row::Symbol(name),
        _ => Row::Comment(text),
    }
}

/// As `llvm-objdump --symbolize-operands` makes them up.
pub fn is_numbered_label(name: &str) -> bool {
    (name.strip_prefix('L').and_then(split_number)).is_some_and(|(_, rest)| rest.is_empty())
}

/// Whether this is what tools fill the space after a function with.
pub fn is_padding(code: &str) -> bool {
    matches!(code, "s_nop 0" | "s_code_end" | "NOP")
}
