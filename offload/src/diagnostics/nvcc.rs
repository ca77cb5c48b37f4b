//! The messages of nvcc's front end, which have the form `file(line): severity #number: text`.

use super::message::{Heading, Position};
use crate::report::Severity;
use crate::spelling::split_number;

pub fn heading(line: &str) -> Option<Heading<'_>> {
    let (place, rest) = line.split_once(": ")?;
    let position = position(place)?;
    let (kind, text) = rest.split_once(": ")?;
    let (kind, number) = kind.split_once(" #").unwrap_or((kind, ""));
    let severity = match &*kind.to_ascii_lowercase() {
        "error" | "catastrophic error" | "internal error" => Severity::Error,
        "warning" => Severity::Warning,
        "remark" => Severity::Remark,
        "note" => Severity::Note,
        _ => return None,
    };
    // The `-D` marks one that can be turned off.
    let text = match number.strip_suffix("-D") {
        Some(number) if severity != Severity::Note => format!("{text} [-diag-suppress={number}]"),
        _ => text.to_owned(),
    };
    Some((severity, text, Some(position)))
}

/// What the front end adds below a message.
pub enum Addition<'a> {
    Text(&'a str),
    /// What led to the message, and where.
    Context(&'a str, Position<'a>),
}

/// `path` is that of the message. `next` is the line below, where CUDA 12.0 has the place.
pub fn addition<'a>(line: &'a str, next: Option<&'a str>, path: &'a str) -> Option<Addition<'a>> {
    let text = line.strip_prefix("          ")?.trim_ascii();
    let below = next.and_then(|next| position(next.strip_suffix(": here")?));
    let context = below.map(|place| (text, place)).or_else(|| {
        let (text, place) = text.rsplit_once(" at line ")?;
        let (line, file) = split_number(place)?;
        let path = file.strip_prefix(" of ").unwrap_or(path);
        let column = None;
        Some((text, Position { path, line, column }))
    });
    match context {
        Some((text, place)) => Some(Addition::Context(text, place)),
        None if text == "detected during:" || text.bytes().all(|byte| byte == b'^') => None,
        None => Some(Addition::Text(text)),
    }
}

fn position(text: &str) -> Option<Position<'_>> {
    let (path, line) = text.strip_suffix(')')?.rsplit_once('(')?;
    Some(Position {
        path,
        line: line.parse().ok()?,
        column: None,
    })
}

/// Of a build whose device code has compiled.
pub fn failed_step(stderr: &str) -> Option<&'static str> {
    let last = stderr.lines().next_back()?;
    if last.starts_with("ptxas ") {
        Some("ptxas")
    } else {
        last.contains(" detected in the compilation of ")
            .then_some("host pass")
    }
}

/// From `nvcc error   : 'cicc' died due to signal 11 (Invalid memory reference)`.
pub fn signal(line: &str) -> Option<u32> {
    let (_, rest) = (line.strip_prefix("nvcc error ")?).split_once(" died due to signal ")?;
    Some(split_number(rest)?.0)
}
