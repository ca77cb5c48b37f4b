//! Colours for listings, from syntect and the grammars beside this file.
//!
//! The grammars keep no state between lines and treat all digits alike. A listing has few
//! distinct lines once its digits are zeroed, and only those reach syntect.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::LazyLock;

use syntect::parsing::{
    ParseState, Scope, ScopeStackOp, SyntaxDefinition, SyntaxSet, SyntaxSetBuilder,
};

use crate::report::{Listing, Syntax, TOKENS};

/// The rest of a longer line, such as a large array, stays plain.
const LINE_BYTES: usize = 1024;

/// Rules for demangled names, which hold brackets, commas, blanks and numbers.
const NAMES: &str = include_str!("names.yaml");

static PTX: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(&[include_str!("ptx.yaml"), NAMES]));
static GCN: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(&[include_str!("gcn.yaml"), NAMES]));
static SASS: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(&[include_str!("sass.yaml"), NAMES]));
static LLVM: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(&[include_str!("llvm.yaml")]));
static X86: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(&[include_str!("x86.yaml"), NAMES]));
static CPP: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(&[include_str!("cpp.yaml")]));

/// Fills the `spans` of every line.
pub fn apply(listing: &mut Listing) {
    let grammar = match listing.syntax {
        Syntax::Ptx => &*PTX,
        Syntax::Disassembly if listing.raw.contains("\t.elftype\t") => &*SASS,
        Syntax::Gcn | Syntax::Disassembly => &*GCN,
        Syntax::Llvm => &*LLVM,
        Syntax::X86 => &*X86,
        Syntax::Cpp => &*CPP,
        Syntax::Text => return,
    };
    let mut known: HashMap<Vec<u8>, Vec<[u32; 3]>> = HashMap::new();
    let mut shape = Vec::new();
    for line in &mut listing.lines {
        let text = &line.text[..line.text.floor_char_boundary(LINE_BYTES)];
        shape.clear();
        shape.extend(
            text.bytes()
                .map(|b| if b.is_ascii_digit() { b'0' } else { b }),
        );
        // Every address and encoding differs, and is a comment whatever it holds.
        if listing.syntax == Syntax::Disassembly
            && let Some(note) = text.find(" // ")
        {
            shape[note + 3..].fill(b' ');
        }
        line.spans = match known.get(&shape) {
            Some(spans) => spans.clone(),
            None => {
                let spans = grammar.spans(&String::from_utf8_lossy(&shape));
                known.insert(shape.clone(), spans.clone());
                spans
            }
        };
    }
}

struct Grammar {
    set: SyntaxSet,
    /// The grammars name their scopes after `TOKENS`.
    tokens: [Scope; TOKENS.len()],
}

impl Grammar {
    fn new(parts: &[&str]) -> Self {
        let definition = SyntaxDefinition::load_from_str(&parts.concat(), false, None);
        let mut builder = SyntaxSetBuilder::new();
        builder.add(definition.expect("a built-in grammar is valid"));
        Self {
            set: builder.build(),
            tokens: TOKENS.map(|name| Scope::new(name).expect("a token's name is a scope")),
        }
    }

    fn spans(&self, line: &str) -> Vec<[u32; 3]> {
        let mut state = ParseState::new(&self.set.syntaxes()[0]);
        let changes = state.parse_line(line, &self.set).unwrap_or_default();
        let mut spans: Vec<[u32; 3]> = Vec::new();
        let mut open: Vec<Option<usize>> = Vec::new();
        let mut start = 0;
        for (end, change) in changes
            .into_iter()
            .chain([(line.len(), ScopeStackOp::Noop)])
        {
            if let Some(&Some(token)) = open.last().filter(|_| start < end) {
                let [start, end, token] = [start, end, token].map(|number| number as u32);
                match spans.last_mut() {
                    Some(last) if last[1..] == [start, token] => last[1] = end,
                    _ => spans.push([start, end, token]),
                }
            }
            start = end;
            match change {
                ScopeStackOp::Push(scope) => {
                    open.push(self.tokens.iter().position(|t| *t == scope))
                }
                ScopeStackOp::Pop(count) => open.truncate(open.len().saturating_sub(count)),
                _ => {}
            }
        }
        spans
    }
}
