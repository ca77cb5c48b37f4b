//! What `llvm-objdump` prints of a code object, and `nvdisasm` of a cubin.

use super::{Context, Filtered};
use crate::report::{Listing, Syntax};
use crate::symbols::Names;

const PADDING: [&str; 3] = ["s_nop 0", "s_code_end", "NOP;"];
/// A longer run of padding ends in `...`.
const PADDING_SHOWN: usize = 4;

pub fn disassembly(raw: String, names: &Names) -> Listing {
    let mut filtered = Filtered::new(&Context::new("", names));
    let mut padding = 0;
    for line in raw.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        // nvdisasm puts each instruction's offset first, and llvm-objdump last.
        let offset = code
            .trim_ascii()
            .strip_prefix("/*")
            .and_then(|rest| rest.split_once("*/"));
        let (code, comment) = offset.map_or((code, comment), |(offset, code)| (code, offset));
        if code.trim_ascii().is_empty() {
            filtered.separate();
            continue;
        }
        padding = if PADDING.contains(&code.trim_ascii()) {
            padding + 1
        } else {
            0
        };
        if padding > PADDING_SHOWN {
            if padding == PADDING_SHOWN + 1 {
                filtered.push("  ...".into(), None);
            }
            continue;
        }
        let is_label = !line.starts_with([' ', '\t']);
        let mut text = String::from(if is_label { "" } else { "  " });
        let words = code.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        filtered.names().demangle_into(&mut text, &words);
        if !comment.is_empty() {
            text = format!("{text:55} // ");
            filtered
                .names()
                .demangle_into(&mut text, comment.trim_ascii());
            filtered.has_code = true;
        }
        filtered.push(text, None);
    }
    filtered.into_listing(
        Syntax::Disassembly,
        raw,
        "This entry holds no instructions.",
    )
}
