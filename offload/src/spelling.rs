//! How the compiler spells strings and the user's files in its output.

use std::borrow::Cow;

/// Whether `path`, as the compiler prints it, is the user's file `name`.
pub fn is_file(path: &str, name: &str) -> bool {
    let name = name.trim_start_matches("./");
    path.ends_with(name.rsplit('/').next().unwrap_or(name)) && plain_path(path) == name
}

/// `include/a.h` for `./src/../include/a.h`. Paths outside the user's folder stay as they are.
pub fn plain_path(path: &str) -> Cow<'_, str> {
    let path = path.trim_prefix("$SCRATCH/");
    let path = path.trim_start_matches("./");
    if path.starts_with(['/', '$']) || !path.contains("./") {
        return path.into();
    }
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| *part != ".") {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/").into()
}

/// Splits at the end of a string whose opening quote has been read.
pub fn split_string(text: &str) -> (&str, &str) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        match bytes[at] {
            b'"' => return (&text[..at], &text[at + 1..]),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    (text, "")
}

/// Undoes the assembler's escapes, such as `\303`.
pub fn unescape_assembly(text: &str) -> Cow<'_, str> {
    unescape(text, 3, 8)
}

/// Undoes LLVM IR's escapes, such as `\C3`.
pub fn unescape_ir(text: &str) -> Cow<'_, str> {
    unescape(text, 2, 16)
}

fn unescape(text: &str, digits: usize, radix: u32) -> Cow<'_, str> {
    if !text.contains('\\') {
        return Cow::Borrowed(text);
    }
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let code = escape.get(..digits);
        rest = if let Some(byte) = code.and_then(|code| u8::from_str_radix(code, radix).ok()) {
            bytes.push(byte);
            &escape[digits..]
        } else if let Some(after) = escape.strip_prefix('\\') {
            bytes.push(b'\\');
            after
        } else {
            escape
        };
    }
    bytes.extend(rest.bytes());
    Cow::Owned(String::from_utf8_lossy_owned(bytes))
}

/// The number that `text` starts with, and what follows it.
pub fn split_number(text: &str) -> Option<(u32, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    Some((text[..digits].parse().ok()?, &text[digits..]))
}

/// The first word of `text`, and the rest without its leading blanks.
pub fn split_word(text: &str) -> (&str, &str) {
    let end = text.bytes().position(|byte| byte.is_ascii_whitespace());
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}
