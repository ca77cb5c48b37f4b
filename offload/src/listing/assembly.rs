//! What assembly listings share: source positions, inline assembly, labels that stay only if
//! something names them, and the layout.

use std::collections::HashSet;
use std::str::Lines;

use super::filtered::Place;
use super::locations::Locations;
use super::{Context, Filtered};
use crate::report::{Filters, Role};
use crate::spelling::{split_string, split_word};
use crate::symbols::Names;

const INDENT: &str = "  ";

pub struct Dialect {
    /// What the compiler's own labels start with.
    pub local_prefix: &'static str,
    pub comment: &'static str,
    /// Most mnemonics fit in this many columns.
    pub mnemonic_width: usize,
    /// The comments around inline assembly: in a function, and outside any.
    pub inline_starts: [&'static str; 2],
    pub inline_ends: [&'static str; 2],
}

impl Dialect {
    /// A line's code and its comment without the marker, both trimmed.
    pub fn split_comment<'a>(&self, line: &'a str) -> (&'a str, &'a str) {
        let mut rest = line;
        while let Some(at) = memchr::memchr2(b'"', self.comment.as_bytes()[0], rest.as_bytes()) {
            if let Some(comment) = rest[at..].strip_prefix(self.comment) {
                let code = &line[..line.len() - rest.len() + at];
                return (code.trim_ascii(), comment.trim_ascii());
            }
            rest = match rest[at..].strip_prefix('"') {
                Some(string) => split_string(string).1,
                None => &rest[at + 1..],
            };
        }
        (line.trim_ascii(), "")
    }
}

/// Goes through a listing, dealing with what is alike in every dialect.
pub struct Scanner<'a> {
    /// For a dialect to take a block of its own.
    pub lines: Lines<'a>,
    locations: Locations,
    is_inline: bool,
}

pub enum Scanned<'a> {
    /// The compiler's own, for the dialect to read.
    Line(&'a str),
    /// Of inline assembly, and kept already.
    Inline(&'a str),
}

impl<'a> Scanner<'a> {
    pub fn new(raw: &'a str) -> Self {
        Self {
            lines: raw.lines(),
            locations: Locations::new(raw),
            is_inline: false,
        }
    }

    pub fn advance(&mut self, rows: &mut Rows<'a, '_>) -> Option<Scanned<'a>> {
        for line in &mut self.lines {
            let trimmed = line.trim_ascii();
            if self.is_inline {
                self.is_inline = !rows.dialect.inline_ends.contains(&trimmed);
                if self.is_inline {
                    rows.keep_inline(line);
                    return Some(Scanned::Inline(trimmed));
                }
            } else if let Some(operands) = trimmed.strip_prefix(".loc\t") {
                rows.locate(&self.locations.frames(operands));
            } else if rows.dialect.inline_starts.contains(&trimmed) {
                self.is_inline = true;
            } else {
                return Some(Scanned::Line(line));
            }
        }
        None
    }
}

/// Whether a comment is the code generator's bookkeeping.
pub fn says_nothing(comment: &str) -> bool {
    const STARTS: [&str; 15] = [
        "%",
        "@",
        "-- Begin function",
        "-- End function",
        "=>",
        "in Loop:",
        "Parent Loop",
        "Child Loop",
        "implicit-def:",
        "kill:",
        "DEBUG_",
        "Label of block must be emitted",
        "Block address taken",
        "fake_use:",
        "meta instruction",
    ];
    comment.is_empty() || STARTS.iter().any(|start| comment.starts_with(start))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A blank line.
    Gap,
    /// Starts at the margin.
    Outer,
    /// One of the compiler's labels.
    LocalLabel,
    /// Indented: a declaration, data, a brace.
    Inner,
    /// Indented, and holds strings, which stay as they are.
    Strings,
    /// Metadata, which has a layout of its own.
    Verbatim,
    Instruction,
}

struct Row<'a> {
    kind: Kind,
    code: &'a str,
    comment: &'a str,
    place: Place,
}

/// What a row means for finding one's way.
enum Mark<'a> {
    Begin { symbol: &'a str, kernel: bool },
    End,
    Refer(&'a str),
    Role(Role),
}

/// The lines that a filter kept.
pub struct Rows<'a, 'c> {
    dialect: &'static Dialect,
    filtered: Filtered<'c>,
    filters: Filters,
    rows: Vec<Row<'a>>,
    /// Each with the number of rows that came before it.
    marks: Vec<(usize, Mark<'a>)>,
    named_labels: HashSet<&'a str>,
    /// Where the following instructions come from.
    place: Place,
}

impl<'a, 'c> Rows<'a, 'c> {
    pub fn new(dialect: &'static Dialect, context: &Context<'c>) -> Self {
        Self {
            dialect,
            filtered: Filtered::new(context),
            filters: context.filters,
            rows: Vec::new(),
            marks: Vec::new(),
            named_labels: HashSet::new(),
            place: Place::default(),
        }
    }

    /// Says where the following instructions come from.
    fn locate(&mut self, frames: &[(&str, u32)]) {
        self.place = self.filtered.place(frames);
    }

    /// The next row is the function's first.
    pub fn begin_function(&mut self, symbol: &'a str, kernel: bool) {
        self.place = Place::default();
        self.mark(Mark::Begin { symbol, kernel });
    }

    pub fn end_function(&mut self) {
        self.place = Place::default();
        self.mark(Mark::End);
    }

    /// The last row names this symbol. The compiler's own labels are found without being told.
    pub fn refer(&mut self, name: &'a str) {
        self.mark(Mark::Refer(name));
    }

    /// Gives the last row a role.
    pub fn set_role(&mut self, role: Role) {
        self.mark(Mark::Role(role));
    }

    fn mark(&mut self, mark: Mark<'a>) {
        self.marks.push((self.rows.len(), mark));
    }

    pub fn gap(&mut self) {
        self.keep(Kind::Gap, "", "");
    }

    pub fn keep(&mut self, kind: Kind, code: &'a str, comment: &'a str) {
        let is_code = matches!(kind, Kind::Inner | Kind::Strings | Kind::Instruction);
        self.rows.push(Row {
            kind,
            code,
            comment,
            place: if is_code {
                self.place
            } else {
                Place::default()
            },
        });
        if !matches!(kind, Kind::LocalLabel | Kind::Strings) && !code.ends_with(':') {
            self.note_labels(code);
        }
    }

    /// Keeps a line of the user's own assembly, whatever it holds.
    fn keep_inline(&mut self, line: &'a str) {
        let code = line.trim_ascii();
        let kind = match code.as_bytes() {
            [] => return,
            _ if code.contains('"') => Kind::Strings,
            _ if split_word(code).0.ends_with(':') => Kind::Outer,
            [b'a'..=b'z' | b'@', ..] => Kind::Instruction,
            _ => Kind::Inner,
        };
        self.keep(kind, code, "");
    }

    fn note_labels(&mut self, code: &'a str) {
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$.".contains(byte);
        let mut rest = code;
        while let Some(at) = memchr::memchr(b'L', rest.as_bytes()) {
            let length = rest.as_bytes()[at..].iter().take_while(|b| is_name(b));
            let end = at + length.count();
            if let Some(label) = rest.get(at.saturating_sub(1)..end)
                && label.starts_with(self.dialect.local_prefix)
            {
                self.named_labels.insert(label);
                self.refer(label);
            }
            rest = &rest[end..];
        }
    }

    pub fn render(self) -> Filtered<'c> {
        let mut filtered = self.filtered;
        filtered.lines.reserve(self.rows.len());
        let mut marks = self.marks.into_iter().peekable();
        for done in 0..=self.rows.len() {
            while let Some((_, mark)) = marks.next_if(|(after, _)| *after == done) {
                mark.apply(&mut filtered);
            }
            let Some(row) = self.rows.get(done) else {
                break;
            };
            let label = row.code.strip_suffix(':').map(|it| it.trim_matches('"'));
            let is_used = || label.is_some_and(|label| self.named_labels.contains(label));
            match row.kind {
                Kind::Gap => filtered.separate(),
                Kind::LocalLabel if !self.filters.labels && !is_used() => {}
                _ => {
                    let text = row.lay_out(self.dialect, filtered.names());
                    let is_function = filtered.push_at(text, row.place).role.is_some();
                    if let Some(label) = label.filter(|_| !is_function) {
                        filtered.label(label);
                    }
                }
            }
            filtered.has_code |= row.kind == Kind::Instruction;
        }
        filtered
    }
}

impl Mark<'_> {
    fn apply(self, filtered: &mut Filtered) {
        match self {
            Self::Begin { symbol, kernel } => _ = filtered.begin_function(symbol, kernel),
            Self::End => filtered.end_function(),
            Self::Refer(name) => filtered.refer(name),
            Self::Role(role) => {
                if let Some(line) = filtered.lines.last_mut() {
                    line.role = Some(role);
                }
            }
        }
    }
}

impl Row<'_> {
    fn lay_out(&self, dialect: &Dialect, names: &Names) -> String {
        let column = INDENT.len() + dialect.mnemonic_width;
        let mut text = String::with_capacity(column + self.code.len());
        if !matches!(self.kind, Kind::Outer | Kind::LocalLabel | Kind::Verbatim) {
            text.push_str(INDENT);
        }
        let mut rest = self.code;
        if matches!(self.kind, Kind::Instruction | Kind::Strings) {
            rest = push_mnemonic(&mut text, rest);
            if !rest.is_empty() {
                let column = if self.kind == Kind::Strings {
                    0
                } else {
                    column
                };
                let padding = column.saturating_sub(text.len()) + 1;
                text.extend(std::iter::repeat_n(' ', padding));
            }
        }
        if matches!(self.kind, Kind::Strings | Kind::Verbatim) {
            text.push_str(rest);
        } else {
            push_tidily(&mut text, rest, names);
        }
        if !self.comment.is_empty() {
            if !self.code.is_empty() {
                text.push(' ');
            }
            text.push_str(dialect.comment);
            text.push(' ');
            push_tidily(&mut text, self.comment, names);
        }
        text
    }
}

/// Appends the mnemonic with its predicate, and returns the operands.
fn push_mnemonic<'a>(text: &mut String, code: &'a str) -> &'a str {
    let (word, rest) = split_word(code);
    text.push_str(word);
    if !word.starts_with('@') || rest.is_empty() {
        return rest;
    }
    let (mnemonic, operands) = split_word(rest);
    text.push(' ');
    text.push_str(mnemonic);
    operands
}

/// Appends `code` demangled, with one space for each run of blanks.
fn push_tidily(text: &mut String, code: &str, names: &Names) {
    let is_untidy = |pair: &[u8]| pair[0] == b'\t' || pair == b"  ";
    if !code.as_bytes().windows(2).any(is_untidy) {
        return names.demangle_into(text, code);
    }
    for (index, word) in code.split_ascii_whitespace().enumerate() {
        if index > 0 {
            text.push(' ');
        }
        names.demangle_into(text, word);
    }
}
