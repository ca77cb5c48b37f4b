//! Where machine instructions come from. An object's line table knows only the innermost line of
//! inlined code, so each instruction is traced to the assembly, whose `.loc` comments know the rest.

use std::collections::HashMap;

use super::callees::Callees;
use super::dump;
use crate::spelling::split_word;

/// The operands of a `.loc`.
pub type Loc<'a> = &'a str;

/// The `.loc` in force from each of some lines of PTX on.
pub struct PtxLocs<'a>(Vec<(u32, Option<Loc<'a>>)>);

impl<'a> PtxLocs<'a> {
    pub fn new(ptx: &'a str) -> Self {
        let mut locs: Vec<(u32, Option<Loc>)> = Vec::new();
        for (number, line) in (1..).zip(ptx.lines()) {
            if let Some(loc) = line.strip_prefix("\t.loc\t") {
                match locs.last_mut() {
                    // ptxas puts a function's prologue at its opening brace.
                    Some((_, first @ None)) => *first = Some(loc),
                    _ => locs.push((number, Some(loc))),
                }
            } else if line.starts_with('.') && (line.contains(".entry ") || line.contains(".func "))
            {
                locs.push((number, None));
            }
        }
        Self(locs)
    }

    pub fn at(&self, line: u32) -> Option<Loc<'a>> {
        let begun = self.0.partition_point(|(first, _)| *first <= line);
        self.0[..begun].last()?.1
    }
}

#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    pub loc: Option<Loc<'a>>,
    pub callee: Option<&'a str>,
}

struct Written<'a> {
    mnemonic: &'a str,
    origin: Origin<'a>,
    /// For the user's own assembly, the index of the first instruction after it.
    inline_end: Option<usize>,
}

/// A function of a GCN listing, which is followed through its disassembly.
#[derive(Default)]
pub struct GcnFunction<'a> {
    pub is_kernel: bool,
    written: Vec<Written<'a>>,
    next: usize,
}

impl<'a> GcnFunction<'a> {
    /// By symbol.
    pub fn all(gcn: &'a str) -> HashMap<&'a str, Self> {
        let mut functions = HashMap::new();
        let mut lines = gcn.lines();
        while let Some(symbol) = lines.find_map(|line| {
            let symbol = line.strip_circumfix("\t.type\t", ",@function")?;
            Some(symbol.trim_matches('"'))
        }) {
            let body = lines
                .by_ref()
                .take_while(|it| !it.starts_with(".Lfunc_end"));
            functions.insert(symbol, Self::new(body));
        }
        functions
    }

    fn new(lines: impl Iterator<Item = &'a str>) -> Self {
        let (mut this, mut callees) = (Self::default(), Callees::default());
        let (mut loc, mut inline_start) = (None, 0);
        for line in lines.map(str::trim_ascii) {
            let code = line.split(';').next().unwrap_or(line).trim_ascii_end();
            let (mnemonic, _) = split_word(code);
            if let Some(operands) = line.strip_prefix(".loc\t") {
                loc = Some(operands);
            } else if line == ";;#ASMSTART" {
                inline_start = this.written.len();
            } else if line == ";;#ASMEND" {
                let end = this.written.len();
                for inline in &mut this.written[inline_start..] {
                    inline.inline_end = Some(end);
                }
                inline_start = end;
            } else if mnemonic == ".amdhsa_kernel" {
                this.is_kernel = true;
            } else if mnemonic.ends_with(':') && !mnemonic.starts_with(".Ltmp") {
                callees.forget();
            } else if mnemonic.starts_with(|c: char| c.is_ascii_alphabetic()) {
                let callee = callees.follow(code);
                this.written.push(Written {
                    mnemonic: stem(mnemonic),
                    origin: Origin { loc, callee },
                    inline_end: None,
                });
            }
        }
        this
    }

    /// The origin of the next instruction of the disassembly. The two run in step but for the
    /// assembler's padding, and what it makes of macros, repeats and aliases in inline assembly.
    pub fn follow(&mut self, code: &str) -> Origin<'a> {
        let mnemonic = stem(split_word(code).0);
        let is_it = |index: &usize| {
            self.written
                .get(*index)
                .is_some_and(|it| it.mnemonic == mnemonic)
        };
        let expected = self.written.get(self.next);
        let after_inline = expected.and_then(|it| it.inline_end);
        let found = [self.next].into_iter().chain(after_inline).find(is_it);
        let nearby = expected.into_iter().chain(self.written[..self.next].last());
        let inline = nearby.into_iter().find(|it| it.inline_end.is_some());
        let index = match (found, inline) {
            (Some(index), _) => index,
            (None, Some(inline)) => return inline.origin,
            (None, None) if expected.is_none() || dump::is_padding(code) => {
                return Origin::default();
            }
            // Spelled differently.
            (None, None) => self.next,
        };
        self.next = index + 1;
        self.written[index].origin
    }
}

/// Inline assembly may leave the encoding to the assembler.
fn stem(mnemonic: &str) -> &str {
    mnemonic.trim_end_matches("_e32").trim_end_matches("_e64")
}
