//! Finding text or a register in a listing's lines.

use std::ops::Range;

use super::Register;
use crate::report::TOKENS;

/// Where `query` stands in `text`, whatever its letter case and the padding between its words.
pub fn occurrences<'a>(text: &'a str, query: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let (text, query) = (text.as_bytes(), query.trim_ascii().as_bytes());
    let mut from = 0;
    std::iter::from_fn(move || {
        let first = query.first()?;
        let (lower, upper) = (first.to_ascii_lowercase(), first.to_ascii_uppercase());
        loop {
            let start = from + memchr::memchr2(lower, upper, &text[from..])?;
            from = start + 1;
            if let Some(rest) = after(&text[start..], query) {
                from = text.len() - rest.len();
                return Some(start..from);
            }
        }
    })
}

fn after<'a>(mut text: &'a [u8], mut query: &[u8]) -> Option<&'a [u8]> {
    while let Some((wanted, rest)) = query.split_first() {
        let found = text.first()?;
        if wanted.is_ascii_whitespace() && found.is_ascii_whitespace() {
            (text, query) = (text.trim_ascii_start(), rest.trim_ascii_start());
        } else if wanted.eq_ignore_ascii_case(found) {
            (text, query) = (&text[1..], rest);
        } else {
            return None;
        }
    }
    Some(text)
}

/// The registers in a highlighted line, with their places.
pub fn registers<'a>(
    text: &'a str,
    spans: &'a [[u32; 3]],
) -> impl Iterator<Item = (Range<usize>, Register<'a>)> {
    let is_register = |span: &&[u32; 3]| TOKENS.get(span[2] as usize) == Some(&"register");
    spans.iter().filter(is_register).filter_map(|span| {
        let range = span[0] as usize..span[1] as usize;
        Some((range.clone(), Register::new(text.get(range)?)))
    })
}
