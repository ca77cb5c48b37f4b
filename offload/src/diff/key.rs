//! What of a line counts in a comparison.

use std::hash::{DefaultHasher, Hasher};

use crate::report::Syntax;

/// What stands before the number in the names of machine registers.
const BANKS: [&str; 9] = ["v", "s", "a", "ttmp", "R", "UR", "P", "UP", "B"];
const LABEL_STARTS: [&str; 3] = ["$L", ".L", "prototype_"];

/// A hash of the line's words, since the padding between them follows their lengths.
pub fn of(text: &str, syntax: Syntax, blind: bool) -> u64 {
    // One more instruction moves the address of every later one.
    let code = match text.split_once(" //") {
        Some((code, _)) if syntax == Syntax::Disassembly => code,
        _ => text,
    };
    let mut hasher = DefaultHasher::new();
    if code.contains('"') && !blind {
        hasher.write(code.as_bytes());
        return hasher.finish();
    }
    for word in code.split_ascii_whitespace() {
        match blind {
            true => write_blindly(&mut hasher, word, word.as_ptr() == code.as_ptr()),
            false => hasher.write(word.as_bytes()),
        }
        hasher.write_u8(b' ');
    }
    hasher.finish()
}

fn write_blindly(hasher: &mut DefaultHasher, word: &str, at_margin: bool) {
    let is_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '%' | '.' | '#');
    // A block of IR.
    let is_label = at_margin && word.strip_suffix(':').is_some_and(is_number);
    let mut rest = word;
    while let Some(start) = rest.find(is_name) {
        hasher.write(&rest.as_bytes()[..start]);
        let length = rest[start..].find(|c| !is_name(c));
        let name;
        (name, rest) = rest[start..].split_at(length.unwrap_or(rest.len() - start));
        // `v[4:7]` and `%r<9>`
        let is_bank = BANKS.contains(&name) || name.starts_with('%');
        if let Some(range) = rest.strip_prefix(['[', '<']).filter(|_| is_bank) {
            rest = range.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':');
        }
        // A suffix such as `.64` is no part of the numbering.
        let stem = name.split('.').next().unwrap_or_default();
        let bank = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        if BANKS.contains(&bank) {
            hasher.write(bank.as_bytes());
            hasher.write(&name.as_bytes()[stem.len()..]);
        } else if is_label
            || name.starts_with(['%', '#'])
            || LABEL_STARTS.iter().any(|start| name.starts_with(start))
        {
            (name.split(|c: char| c.is_ascii_digit())).for_each(|it| hasher.write(it.as_bytes()));
        } else {
            hasher.write(name.as_bytes());
        }
    }
    hasher.write(rest.as_bytes());
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
