//! The preprocessor's output, with the place that each line came from.

use crate::spelling::{split_number, split_string};

/// `#line` can give any name, and it is looked at again for each line under it.
const LONGEST_NAME: usize = 1024;

pub struct Marked<'a> {
    /// With the assembler's escapes.
    pub file: &'a str,
    pub line: u32,
    pub text: &'a str,
    /// Whether it is a marker such as `# 12 "util.h" 2`, which gives the place of the next line.
    pub is_marker: bool,
}

pub fn lines(preprocessed: &str) -> impl Iterator<Item = Marked<'_>> {
    let (mut file, mut next) = ("", 1_u32);
    preprocessed.lines().map(move |text| {
        let place = marker(text);
        (file, next) = place.unwrap_or((file, next));
        let line = next;
        next = next.saturating_add(place.is_none().into());
        Marked {
            file,
            line,
            text,
            is_marker: place.is_some(),
        }
    })
}

pub fn marker(text: &str) -> Option<(&str, u32)> {
    let (line, rest) = split_number(text.strip_prefix("# ")?)?;
    let (file, _) = split_string(rest.strip_prefix(" \"")?);
    Some((&file[..file.floor_char_boundary(LONGEST_NAME)], line))
}
