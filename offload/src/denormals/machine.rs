//! The instructions that flush denormals or switch the mode.

use std::collections::HashMap;

use crate::report::ModeInstruction;
use crate::spelling::split_word;

/// What an instruction has to do with denormals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    /// NVIDIA's `.ftz`.
    Flush,
    /// AMD's writes to the denormal fields of the mode register.
    Switch,
}

/// For a line of PTX, SASS or GCN that starts with its instruction or predicate.
pub fn bearing(instruction: &str) -> Option<Bearing> {
    let (mnemonic, operands) = split_instruction(instruction);
    if mnemonic
        .split('.')
        .skip(1)
        .any(|it| it.eq_ignore_ascii_case("ftz"))
    {
        return Some(Bearing::Flush);
    }
    written_fields(mnemonic, operands).map(|_| Bearing::Switch)
}

pub fn split_instruction(line: &str) -> (&str, &str) {
    // Inline assembly may open a block on the same line.
    let line = line.trim_start_matches([' ', '\t', '{']);
    let (mnemonic, operands) = match split_word(line) {
        (predicate, rest) if predicate.starts_with('@') => split_word(rest),
        unconditional => unconditional,
    };
    let operands = operands.split([';', '/']).next().unwrap_or_default();
    (mnemonic, operands.trim_ascii_end())
}

/// What a switch does to one of the register's two fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Write {
    Untouched,
    Value(u8),
    /// From a register, or only in part.
    Other,
}

/// What `instruction` writes to the field for f32, and to that for f64 and f16.
pub fn switch(instruction: &str) -> Option<[Write; 2]> {
    let (mnemonic, operands) = split_instruction(instruction);
    written_fields(mnemonic, operands)
}

fn written_fields(mnemonic: &str, operands: &str) -> Option<[Write; 2]> {
    /// Where the two fields start in the register. Each has two bits.
    const FIELDS: [u32; 2] = [4, 6];
    let (first, bits, value) = match mnemonic {
        "s_denorm_mode" => (FIELDS[0], 4, operands),
        "s_setreg_b32" | "s_setreg_imm32_b32" => {
            let (register, value) = operands.strip_prefix("hwreg(")?.split_once(')')?;
            let mut parts = register.split(',').map(str::trim_ascii);
            matches!(parts.next()?, "HW_REG_MODE" | "HW_REG_WAVE_MODE" | "1").then_some(())?;
            let first = parts.next().map_or(Some(0), number)?;
            let bits = parts.next().map_or(Some(32), number)?;
            (first, bits, value.trim_start_matches([',', ' ']))
        }
        _ => return None,
    };
    let end = first.saturating_add(bits);
    let writes = FIELDS.map(|field| match number(value) {
        _ if end <= field || field + 2 <= first => Write::Untouched,
        Some(value) if first <= field && field + 2 <= end => {
            Write::Value((value >> (field - first) & 3) as u8)
        }
        _ => Write::Other,
    });
    (writes != [Write::Untouched; 2]).then_some(writes)
}

fn number(text: &str) -> Option<u32> {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// The functions that have code of their own in a listing, with their instructions of that sort.
pub struct Code<'a>(HashMap<&'a str, Vec<ModeInstruction>>);

impl<'a> Code<'a> {
    pub fn read(asm: &'a str) -> Self {
        let mut functions = HashMap::new();
        let (mut lines, mut ptx_header) = (asm.lines(), None);
        while let Some(line) = lines.next() {
            let gcn_symbol = line.strip_prefix("\t.type\t");
            if let Some(symbol) = gcn_symbol.and_then(|it| it.strip_suffix(",@function")) {
                let body = (lines.by_ref()).take_while(|line| !line.starts_with(".Lfunc_end"));
                functions.insert(symbol.trim_matches('"'), tally(body));
            } else if let Some(symbol) = ptx_function(line) {
                ptx_header = Some(symbol);
            } else if line == "{"
                && let Some(symbol) = ptx_header.take()
            {
                // Inline assembly is indented only on its first line.
                let mut is_inline = false;
                let body = lines.by_ref().take_while(|line| {
                    match line.trim_ascii() {
                        "// begin inline asm" => is_inline = true,
                        "// end inline asm" => is_inline = false,
                        _ => {}
                    }
                    is_inline || *line != "}"
                });
                functions.insert(symbol, tally(body));
            }
        }
        Self(functions)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` if the function has no code of its own. `symbol` is as in the IR.
    pub fn of(&self, symbol: &str) -> Option<&[ModeInstruction]> {
        let as_ptx = || self.0.get(&*symbol.replace('.', "_$_"));
        self.0.get(symbol).or_else(as_ptx).map(Vec::as_slice)
    }
}

/// The symbol in `.visible .func  (.param .b32 func_retval0) scale(`.
pub fn ptx_function(line: &str) -> Option<&str> {
    line.starts_with('.').then_some(())?;
    let (_, rest) = line.split_once(".entry ").or(line.split_once(".func "))?;
    let rest = match rest.trim_ascii_start().strip_prefix('(') {
        Some(result) => result.split_once(')')?.1,
        None => rest,
    };
    rest.trim_ascii_start().split(['(', ' ', '\t']).next()
}

/// In the order of their first use.
fn tally<'a>(body: impl Iterator<Item = &'a str>) -> Vec<ModeInstruction> {
    let (mut found, mut places) = (Vec::new(), HashMap::new());
    for line in body {
        let Some(bearing) = bearing(line) else {
            continue;
        };
        let (mnemonic, operands) = split_instruction(line);
        let text = match bearing {
            Bearing::Flush => mnemonic.to_owned(),
            Bearing::Switch => format!("{mnemonic} {operands}"),
        };
        let place = *places.entry(text.clone()).or_insert_with(|| {
            found.push(ModeInstruction { text, count: 0 });
            found.len() - 1
        });
        found[place].count += 1;
    }
    found
}
