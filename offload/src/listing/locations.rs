//! The `.file` and `.loc` directives of assembly.

use std::collections::HashMap;

use memchr::memmem;

use crate::spelling::{split_number, split_string, unescape_assembly};

pub struct Locations {
    /// The paths of the file table, by number.
    files: HashMap<u32, String>,
    /// PTX names an inlined position's caller, as `inlined_at 1 12 20`, and means the last `.loc`
    /// of that position. Each has the index of its caller here.
    inlined: Vec<(Position, Option<usize>)>,
    /// Equal text can mean different callers, so a `.loc` is known by where its [`INLINED`] lies.
    by_address: HashMap<usize, usize>,
}

/// File number, line and column.
type Position = [u32; 3];

const INLINED: &str = ", inlined_at ";
const DEEPEST_CHAIN: usize = 256;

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
        let mut locations = Self {
            files: files.collect(),
            inlined: Vec::new(),
            by_address: HashMap::new(),
        };
        if memmem::find(raw.as_bytes(), INLINED.as_bytes()).is_some() {
            locations.read_inlining(raw);
        }
        locations
    }

    fn read_inlining(&mut self, raw: &str) {
        let mut latest = HashMap::new();
        for operands in raw
            .lines()
            .filter_map(|line| line.trim_ascii_start().strip_prefix(".loc"))
        {
            let Some(own) = numbers(operands.trim_ascii_start()) else {
                continue;
            };
            let Some((address, caller)) = caller(operands) else {
                latest.remove(&own);
                continue;
            };
            let caller = latest.get(&caller).copied().unwrap_or_else(|| {
                self.inlined.push((caller, None));
                self.inlined.len() - 1
            });
            self.by_address.insert(address, self.inlined.len());
            latest.insert(own, self.inlined.len());
            self.inlined.push((own, Some(caller)));
        }
    }

    /// The files and lines, innermost first, for the operands of a `.loc`, such as
    /// `2 1 51 // ./util.h:1:51 @[ source.cu:12:20 ]`. They are a part of the text given to `new`.
    pub fn frames<'a>(&'a self, operands: &'a str) -> Vec<(&'a str, u32)> {
        if let Some(frames) = self.inlined(operands) {
            return frames;
        }
        let comment = operands.find([';', '/', '#']).map(|at| &operands[at..]);
        let positions = comment.unwrap_or_default().split(" @[ ");
        let mut frames = Vec::from_iter(positions.map_while(position));
        if frames.is_empty() {
            frames.extend(self.numbered(operands));
        }
        frames
    }

    fn inlined(&self, operands: &str) -> Option<Vec<(&str, u32)>> {
        let first = *self.by_address.get(&caller(operands)?.0)?;
        let chain = std::iter::successors(Some(first), |&inner| self.inlined[inner].1);
        let chain = chain.map(|index| self.inlined[index].0);
        let frame = |[file, line, _]: Position| Some((self.files.get(&file)?.as_str(), line));
        chain.take(DEEPEST_CHAIN).map(frame).collect()
    }

    fn numbered(&self, operands: &str) -> Option<(&str, u32)> {
        let (file, rest) = split_number(operands)?;
        Some((
            self.files.get(&file)?,
            split_number(rest.trim_ascii_start())?.0,
        ))
    }
}

fn caller(operands: &str) -> Option<(usize, Position)> {
    let (_, caller) = operands.split_once(INLINED)?;
    Some((caller.as_ptr().addr(), numbers(caller)?))
}

fn numbers(operands: &str) -> Option<Position> {
    let (file, rest) = split_number(operands)?;
    let (line, rest) = split_number(rest.trim_ascii_start())?;
    Some([file, line, split_number(rest.trim_ascii_start())?.0])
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
