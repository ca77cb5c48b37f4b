//! The attribute groups of LLVM IR, to be read where they are used and not at the module's end.

use std::collections::HashMap;

use crate::spelling::split_number;

/// One long group may be used by every call. Past this much, groups stay at the end.
const IN_PLACE_BYTES: usize = 64 << 20;

pub struct AttributeGroups<'a> {
    by_number: HashMap<u32, &'a str>,
    bytes: usize,
}

impl<'a> AttributeGroups<'a> {
    pub fn new(module: &'a str) -> Self {
        let groups = module.lines().filter_map(|line| {
            let (number, rest) = split_number(line.strip_prefix("attributes #")?)?;
            Some((number, rest.strip_circumfix(" = { ", " }")?))
        });
        Self {
            by_number: groups.collect(),
            bytes: 0,
        }
    }

    pub fn are_all_in_place(&self) -> bool {
        self.bytes <= IN_PLACE_BYTES
    }

    /// The number and the attributes of the group that a function's header or a call names.
    pub fn used_by(&mut self, code: &str) -> Option<(u32, &'a str)> {
        let (before, after) = code.rsplit_once(" #")?;
        let is_in_string = before.matches('"').count() % 2 == 1;
        let number = split_number(after).filter(|_| !is_in_string)?.0;
        let attributes = *self.by_number.get(&number)?;
        self.bytes += attributes.len();
        self.are_all_in_place().then_some((number, attributes))
    }

    /// Comments to stand below a definition's header. The denormal mode has a row of its own,
    /// since a column seldom shows a long line's end.
    pub fn rows(&mut self, header: &str) -> Vec<String> {
        let Some((number, attributes)) = self.used_by(header) else {
            return Vec::new();
        };
        let mut rows = [const { String::new() }; 3];
        for attribute in split_attributes(attributes) {
            let row = match attribute {
                _ if attribute.trim_start_matches('"').starts_with("denormal") => 0,
                _ if attribute.starts_with('"') => 2,
                _ => 1,
            };
            rows[row].extend([" ", attribute]);
        }
        let filled = rows.iter().filter(|row| !row.is_empty());
        filled.map(|row| format!("  ; #{number}:{row}")).collect()
    }
}

/// Splits at the spaces outside of quotes and parentheses.
fn split_attributes(text: &str) -> impl Iterator<Item = &str> {
    let (mut quoted, mut depth) = (false, 0);
    text.split(move |c| {
        match c {
            '"' => quoted = !quoted,
            '(' if !quoted => depth += 1,
            ')' if !quoted => depth -= 1,
            _ => {}
        }
        c == ' ' && !quoted && depth == 0
    })
}
