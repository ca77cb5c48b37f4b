//! Splits C and C++ into tokens, as far as comments, literals and directives go.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Comment,
    /// `#` with the word after it.
    Directive,
    /// With its quotes or brackets.
    HeaderName,
    Literal,
    Number,
    Word,
    Other,
}

/// In order, and without the blanks between them.
pub fn tokens(text: &str) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let (mut at, mut starts_line, mut wants_header) = (0, true, false);
    std::iter::from_fn(move || {
        loop {
            let rest = &text[at..];
            let first = rest.chars().next()?;
            if let Some(length) = splice(rest) {
                at += length;
            } else if first.is_whitespace() || first == '\u{feff}' {
                at += first.len_utf8();
                if matches!(first, '\n' | '\r') {
                    (starts_line, wants_header) = (true, false);
                }
            } else {
                let header = wants_header.then(|| header_name(rest)).flatten();
                let (kind, length) = header.unwrap_or_else(|| token(rest, first, starts_line));
                if kind != Kind::Comment {
                    starts_line = false;
                    wants_header = match (kind, &rest[..length]) {
                        (Kind::Directive, directive) => matches!(
                            directive[1..].trim_start(),
                            "include" | "include_next" | "import" | "embed"
                        ),
                        (_, "(") => wants_header,
                        (_, word) => word == "__has_include",
                    };
                }
                at += length;
                return Some((kind, at - length..at));
            }
        }
    })
}

/// The length of a backslash that continues the line, with the line's end.
fn splice(text: &str) -> Option<usize> {
    let splice = ["\\\n", "\\\r\n"].into_iter().find(|s| text.starts_with(s));
    splice.map(str::len)
}

fn header_name(text: &str) -> Option<(Kind, usize)> {
    let closer = match text.as_bytes()[0] {
        b'<' => '>',
        b'"' => '"',
        _ => return None,
    };
    // Stopping at a further `<` keeps a line full of them linear.
    let end = 1 + text[1..].find([closer, '<', '\n'])?;
    (text[end..].starts_with(closer)).then_some((Kind::HeaderName, end + 1))
}

fn token(text: &str, first: char, starts_line: bool) -> (Kind, usize) {
    match first {
        '/' if text.starts_with("//") => (Kind::Comment, line_comment(text)),
        '/' if text.starts_with("/*") => (Kind::Comment, through(text, 2, "*/")),
        '"' | '\'' => (Kind::Literal, quoted(text, first)),
        '#' if starts_line => {
            let name = text[1..].trim_start_matches([' ', '\t']);
            (Kind::Directive, text.len() - name.len() + word(name))
        }
        '0'..='9' => {
            let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '\'' | '_');
            let length = text.find(|c| !is_part(c));
            (Kind::Number, length.unwrap_or(text.len()))
        }
        _ => match word(text) {
            0 => (Kind::Other, first.len_utf8()),
            length => raw_string(text, length).map_or((Kind::Word, length), |n| (Kind::Literal, n)),
        },
    }
}

fn word(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(text.len())
}

/// The length up to and with the first `closer` after `from`; everything, if there is none.
fn through(text: &str, from: usize, closer: &str) -> usize {
    (text[from..].find(closer)).map_or(text.len(), |at| from + at + closer.len())
}

fn line_comment(text: &str) -> usize {
    let mut ends = text.match_indices('\n').map(|(at, _)| at);
    ends.find(|&at| !text[..at].trim_end_matches('\r').ends_with('\\'))
        .unwrap_or(text.len())
}

/// A quote that is never closed, as in `#error can't`, ends with its line.
fn quoted(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' if text[at..].starts_with("\\\r\n") => drop(characters.nth(1)),
            '\\' => drop(characters.next()),
            '\n' => return at,
            _ if character == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

fn raw_string(text: &str, prefix: usize) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    matches!(&text[..prefix], "R" | "LR" | "uR" | "UR" | "u8R").then_some(())?;
    let inside = text[prefix..].strip_prefix('"')?;
    let open = (inside.bytes().take(LONGEST_DELIMITER + 1)).position(|byte| byte == b'(')?;
    let closer = format!("){}\"", &inside[..open]);
    Some(through(text, prefix + 1 + open, &closer))
}
