//! Splits stderr into messages, leaving out the source that it quotes.

use std::borrow::Cow;
use std::rc::Rc;

use super::nvcc::{self, Addition};
use crate::report::Severity;
use crate::spelling::split_number;

#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub path: &'a str,
    pub line: u32,
    pub column: Option<u32>,
}

pub struct Message<'a> {
    pub severity: Severity,
    pub text: String,
    pub position: Option<Position<'a>>,
    /// The `#include` lines that led to `position`, outermost first.
    pub includes: Rc<[Position<'a>]>,
}

pub fn read(stderr: &str) -> Vec<Message<'_>> {
    let lines: Vec<&str> = stderr.lines().collect();
    let mut messages: Vec<Message> = Vec::new();
    // clang prints an include stack only when it changes.
    let (mut includes, mut new_includes) = (Rc::default(), Vec::new());
    // The messages since the last excerpt, as (index in `messages`, index in `lines`).
    let mut unquoted = Vec::new();
    // The file of the message of nvcc's that is being read. An empty line ends it.
    let mut nvcc_path = None;
    for (index, &line) in lines.iter().enumerate() {
        let opened = nvcc::heading(line)
            .and_then(|(.., at)| at)
            .map(|at| at.path);
        nvcc_path = opened.or(nvcc_path.filter(|_| !line.is_empty()));
        let addition = |path| nvcc::addition(line, lines.get(index + 1).copied(), path);
        if is_excerpt(line) || lines.get(index + 1).is_some_and(|next| is_carets(next)) {
            join_quoted_text(&mut messages, &unquoted, &lines, index);
            unquoted.clear();
        } else if let Some(addition) = nvcc_path.and_then(addition) {
            add(&mut messages, addition);
        } else if let Some(includer) = line.strip_prefix("In file included from ") {
            new_includes.extend(position(includer.trim_end_matches(':')));
        } else if let Some(reference) = line.strip_prefix(">>> referenced by ") {
            if let Some(message) = messages.last_mut().filter(|m| m.position.is_none()) {
                message.position = reference.split(" (").next().and_then(position);
            }
        } else if let Some((severity, text, position)) = heading(line) {
            if !new_includes.is_empty() {
                includes = std::mem::take(&mut new_includes).into();
            }
            // `<inline asm>` and `<command line>` are included by nothing.
            let in_file = position.is_some_and(|at| !at.path.starts_with('<'));
            unquoted.push((messages.len(), index));
            messages.push(Message {
                severity,
                text,
                position,
                includes: if in_file {
                    Rc::clone(&includes)
                } else {
                    Rc::default()
                },
            });
        }
    }
    messages
}

fn add<'a>(messages: &mut Vec<Message<'a>>, addition: Addition<'a>) {
    match (addition, messages.last_mut()) {
        (Addition::Text(text), Some(last)) => last.text.extend(["\n", text]),
        (Addition::Text(_), None) => {}
        (Addition::Context(text, position), _) => messages.push(Message {
            severity: Severity::Note,
            text: text.into(),
            position: Some(position),
            includes: Rc::default(),
        }),
    }
}

/// `static_assert` and `#pragma message` print the user's text, which may have lines that look
/// like anything. All that stands between a heading and its own excerpt is one message.
fn join_quoted_text(
    messages: &mut Vec<Message>,
    unquoted: &[(usize, usize)],
    lines: &[&str],
    excerpt: usize,
) {
    if unquoted.is_empty() {
        return;
    }
    let shown: Vec<u32> = (lines[excerpt..].iter())
        .take_while(|line| is_excerpt(line))
        .filter_map(|line| Some(split_number(line.trim_ascii_start())?.0))
        .take(64)
        .collect();
    let owner = unquoted.iter().rfind(|(message, _)| {
        (messages[*message].position).is_some_and(|at| shown.contains(&at.line))
    });
    if let Some(&(message, heading)) = owner {
        messages.truncate(message + 1);
        for line in &lines[heading + 1..excerpt] {
            messages[message].text.extend(["\n", line]);
        }
    }
}

/// `   12 | source`, or the `      | ^~~` below it.
pub fn is_excerpt(line: &str) -> bool {
    let gutter = line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
    line.starts_with(' ') && gutter.starts_with('|')
}

/// What marks an excerpt under `-fno-diagnostics-show-line-numbers`.
pub fn is_carets(line: &str) -> bool {
    line.bytes().all(|byte| b" ~^".contains(&byte)) && line.contains('^')
}

pub type Heading<'a> = (Severity, String, Option<Position<'a>>);

fn heading(line: &str) -> Option<Heading<'_>> {
    if line.starts_with([' ', '\t']) {
        return None;
    }
    if let Some(text) = line.strip_prefix("LLVM ERROR: ") {
        return Some((Severity::Error, text.to_owned(), None));
    }
    if let Some((program, text)) = line.split_once(" (LLVM option parsing): ")
        && !program.contains(' ')
    {
        let is_advice = text.starts_with("Did you mean");
        let severity = if is_advice {
            Severity::Note
        } else {
            Severity::Error
        };
        return Some((severity, text.to_owned(), None));
    }
    (nvcc::heading(line))
        .or_else(|| nvidia_heading(line))
        .or_else(|| llvm_heading(line))
}

/// `source.cu:2:7: error: text`, `clang++: warning: text` or `error: text`.
fn llvm_heading(line: &str) -> Option<Heading<'_>> {
    let (first, rest) = line.split_once(": ")?;
    if let Some(severity) = severity(first) {
        // The back end puts its position second.
        let placed = rest
            .split_once(": ")
            .and_then(|(at, text)| Some((position(at)?, text)));
        let text = placed.map_or(rest, |(_, text)| text);
        return Some((severity, text.to_owned(), placed.map(|(at, _)| at)));
    }
    let (second, text) = rest
        .split_once(": ")
        .or_else(|| Some((rest.strip_suffix(':')?, "")))?;
    let severity = severity(second)?;
    if let Some(position) = position(first) {
        return Some((severity, text.to_owned(), Some(position)));
    }
    // The notes after a crash are about files for a bug report, which went with the sandbox.
    if first.contains(' ') || text.starts_with("diagnostic msg:") {
        return None;
    }
    let text = match first.rsplit('/').next()? {
        tool @ ("lld" | "ld.lld" | "clang-offload-bundler") => format!("{tool}: {text}"),
        _ => text.to_owned(),
    };
    Some((severity, text, None))
}

/// `ptxas k.s, line 17; error   : text` or `fatbinary warning : text`.
fn nvidia_heading(line: &str) -> Option<Heading<'_>> {
    let (tool, rest) = line.split_once(' ')?;
    if !matches!(tool, "ptxas" | "fatbinary" | "nvlink" | "nvcc") {
        return None;
    }
    let (before, text) = rest.split_once(" : ")?;
    let severity = severity(before.split_ascii_whitespace().next_back()?)?;
    Some((severity, format!("{tool}: {text}"), None))
}

fn severity(word: &str) -> Option<Severity> {
    match word {
        "error" | "fatal error" | "fatal" => Some(Severity::Error),
        "warning" => Some(Severity::Warning),
        "remark" => Some(Severity::Remark),
        "note" => Some(Severity::Note),
        _ => None,
    }
}

/// `path:line:column` or `path:line`.
fn position(text: &str) -> Option<Position<'_>> {
    fn split_last(text: &str) -> Option<(&str, u32)> {
        let (rest, number) = text.rsplit_once(':')?;
        Some((rest, number.parse().ok()?))
    }
    // `-fdiagnostics-print-source-range-info` appends `:{2:7-2:9}`.
    let (rest, last) = split_last(text.split(":{").next()?)?;
    let (path, line, column) = match split_last(rest) {
        Some((path, line)) => (path, line, Some(last)),
        None => (rest, last, None),
    };
    Some(Position { path, line, column })
}

/// Removes what `-fcolor-diagnostics` adds.
pub fn without_colours(stderr: &str) -> Cow<'_, str> {
    let Some((plain, coloured)) = stderr.split_once("\x1b[") else {
        return Cow::Borrowed(stderr);
    };
    let pieces = coloured.split("\x1b[").map(|piece| {
        let rest = piece.trim_start_matches(|c: char| c == ';' || c.is_ascii_digit());
        rest.strip_prefix('m').unwrap_or(piece)
    });
    Cow::Owned(std::iter::once(plain).chain(pieces).collect())
}
