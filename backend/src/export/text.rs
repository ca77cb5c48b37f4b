//! Users' text, made fit to be shown.

use std::borrow::Cow;
use std::fmt::Write;

use offload::report::{Line, TOKENS};

/// Whether a terminal would act on `c`, or it would reorder the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line, with such characters spelt as JSON spells them.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            write!(safe, "\\u{:04x}", c as u32).ok();
        } else {
            safe.push(c);
        }
    }
    safe.into()
}

/// With `…` in place of what is past `most` bytes.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.floor_char_boundary(most) {
        end if end == text.len() => text.into(),
        end => format!("{}…", &text[..end]).into(),
    }
}

/// A name that any file system and shell takes as it is.
pub fn slug(text: &str) -> String {
    let kept = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '+' | '-');
    let words: Vec<_> = text.split(|c| !kept(c)).filter(|w| !w.is_empty()).collect();
    match words.join("_").trim_start_matches('-') {
        "" => "source".into(),
        slug => slug[..slug.len().min(60)].into(),
    }
}

/// A line's text in pieces, each with the name of its token if it has one.
pub fn pieces(line: &Line) -> Vec<(Option<&'static str>, &str)> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for span in &line.spans {
        let [start, end, token] = span.map(|number| number as usize);
        if let Some((gap, text)) = line.text.get(done..start).zip(line.text.get(start..end)) {
            pieces.extend([(None, gap), (TOKENS.get(token).copied(), text)]);
            done = end;
        }
    }
    pieces.push((None, &line.text[done..]));
    pieces.retain(|(_, text)| !text.is_empty());
    pieces
}

/// A sentence of ours in pieces, each with whether it stood in backticks.
pub fn prose(text: &str) -> impl Iterator<Item = (bool, &str)> {
    let pieces = [false, true].into_iter().cycle().zip(text.split('`'));
    pieces.filter(|(_, text)| !text.is_empty())
}
