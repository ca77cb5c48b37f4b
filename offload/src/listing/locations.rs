//! The `.file` and `.loc` directives of assembly.

use std::collections::HashMap;

use memchr::memmem;

use crate::spelling::{split_number, split_string, unescape_assembly};

/// The paths of the file table, by number.
pub struct Locations(HashMap<u32, String>);

impl Locations {
    /// Reads the file table first, since PTX has it at the end.
    pub fn new(raw: &str) -> Self {
        const DIRECTIVE: &str = "\t.file\t";
        let files = memmem::find_iter(raw.as_bytes(), DIRECTIVE).filter_map(|at| {
            let (number, rest) = split_number(&raw[at + DIRECTIVE.len()..])?;
            let (first, rest) = split_string(rest.strip_prefix(" \"")?);
            let path = match rest.strip_prefix(" \"") {
                Some(second) => format!("{first}/{}", split_string(second).0),
                None => first.into(),
            };
            Some((number, unescape_assembly(&path).into_owned()))
        });
        Self(files.collect())
    }

    /// The files and lines, innermost first, for the operands of a `.loc`, such as
    /// `2 1 51 // ./util.h:1:51 @[ source.cu:12:20 ]`. Only the comment tells of inlining.
    pub fn frames<'a>(&'a self, operands: &'a str) -> Vec<(&'a str, u32)> {
        let comment = operands.find([';', '/', '#']).map(|at| &operands[at..]);
        let positions = comment.unwrap_or_default().split(" @[ ");
        let mut frames = Vec::from_iter(positions.map_while(position));
        if frames.is_empty() {
            frames.extend(self.numbered(operands));
        }
        frames
    }

    fn numbered(&self, operands: &str) -> Option<(&str, u32)> {
        let (file, rest) = split_number(operands)?;
        Some((self.0.get(&file)?, split_number(rest.trim_ascii_start())?.0))
    }
}

/// Reads `path:line:column`, in which a column of 0 may be left out.
fn position(text: &str) -> Option<(&str, u32)> {
    fn without_number(text: &str) -> Option<(&str, u32)> {
        let (rest, number) = text.rsplit_once(':')?;
        Some((rest, number.parse().ok()?))
    }
    let marked = ["// ", "; ", "# "]
        .iter()
        .find_map(|it| text.strip_prefix(it));
    let last = without_number(marked.unwrap_or(text).trim_end_matches([' ', ']']))?;
    Some(without_number(last.0).unwrap_or(last))
}
