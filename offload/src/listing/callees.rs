//! Whom a GCN call goes to. Its address is put together in registers, some lines before.

use super::Register;
use crate::spelling::split_word;

/// More addresses than scalar registers can hold.
const MOST_HELD: usize = 64;

/// The registers that hold the address of a symbol, within one basic block.
#[derive(Default)]
pub struct Callees<'a>(Vec<(Register<'a>, &'a str)>);

impl<'a> Callees<'a> {
    /// Other paths may lead to a label, with other addresses.
    pub fn forget(&mut self) {
        self.0.clear();
    }

    /// Follows one instruction, and gives the symbol that it names or calls.
    pub fn follow(&mut self, code: &'a str) -> Option<&'a str> {
        if self.0.is_empty() && !code.contains('@') {
            return None;
        }
        let (mnemonic, operands) = split_word(code);
        let mut operands = operands.split(", ");
        let (first, second) = (Register::new(operands.next()?), operands.next());
        if let Some((symbol, relocation)) = operands.next().and_then(|it| it.split_once('@')) {
            let symbol = symbol.trim_matches('"');
            if relocation.contains("@lo") {
                self.hold(first.with_next(), Some(symbol));
            }
            return Some(symbol);
        }
        let held = |register: Register| self.0.iter().find(|it| it.0 == register).map(|it| it.1);
        let source = second.map(Register::new).and_then(held);
        match mnemonic {
            "s_setpc_b64" => return held(first),
            "s_swappc_b64" => {
                self.hold(first, None);
                return source;
            }
            // A copy, or a load from the table of addresses.
            "s_mov_b64" | "s_load_dwordx2" | "s_load_b64" => self.hold(first, source),
            _ => self.hold(first, None),
        }
        None
    }

    fn hold(&mut self, register: Register<'a>, symbol: Option<&'a str>) {
        self.0.retain(|(held, _)| !held.overlaps(register));
        self.0.truncate(MOST_HELD);
        self.0.extend(symbol.map(|symbol| (register, symbol)));
    }
}
