//! The instructions that a reader looks for: calls, and those that decide what denormals become.

use crate::denormals::{self, Bearing};
use crate::report::{Line, Role, Syntax};
use crate::spelling::split_word;

pub fn assign(syntax: Syntax, lines: &mut [Line]) {
    if matches!(syntax, Syntax::Ptx | Syntax::Gcn | Syntax::Disassembly) {
        for line in lines.iter_mut().filter(|line| line.role.is_none()) {
            line.role = line.text.strip_prefix("  ").and_then(of_instruction);
        }
    }
}

fn of_instruction(code: &str) -> Option<Role> {
    let (mnemonic, _) = match split_word(code.trim_ascii_start()) {
        (predicate, rest) if predicate.starts_with('@') => split_word(rest),
        plain => plain,
    };
    match mnemonic.split('.').next()? {
        "call" | "CALL" | "s_swappc_b64" | "s_call_b64" => Some(Role::Call),
        _ => denormals::bearing(code).map(|bearing| match bearing {
            Bearing::Flush => Role::Flush,
            Bearing::Switch => Role::ModeSwitch,
        }),
    }
}
