//! A listing as Compiler Explorer's lines, with their sources and labels.

use std::collections::BTreeMap;

use offload::report::{Line, Listing};
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::explorer::filters::Chosen;

#[derive(Default)]
pub struct Assembly {
    pub lines: Vec<AssemblyLine>,
    /// The line that defines each label, from 1.
    pub definitions: BTreeMap<String, usize>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ExplorerLine)]
pub struct AssemblyLine {
    pub text: String,
    source: Option<Source>,
    /// Those that it branches to or calls.
    labels: Vec<Label>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ExplorerSource)]
struct Source {
    /// Null for the main file.
    file: Option<String>,
    line: u32,
    mainsource: bool,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ExplorerLabel)]
struct Label {
    name: String,
    range: Columns,
}

/// In UTF-16 units from 1, without the end.
#[derive(Serialize, ToSchema)]
#[schema(as = ExplorerColumns)]
#[serde(rename_all = "camelCase")]
struct Columns {
    start_col: usize,
    end_col: usize,
}

impl Assembly {
    /// One line that stands in for a listing.
    pub fn notice(text: String) -> Self {
        let line = AssemblyLine {
            text,
            source: None,
            labels: Vec::new(),
        };
        Self {
            lines: vec![line],
            ..Self::default()
        }
    }

    /// `files` are the names of the user's headers.
    pub fn of(listing: &Listing, filters: &Chosen, files: &[String]) -> Self {
        let (hides_libraries, trims) = (filters.has("libraryCode"), filters.has("trim"));
        let is_mangled = filters.kept().mangled;
        let is_hidden = |index: usize| {
            hides_libraries
                && (listing.function_at(index)).is_some_and(|it| it.library && !it.kernel)
        };
        let name = |index: usize| defined_name(listing, index, is_mangled);
        let mut assembly = Self::default();
        for (index, line) in listing.lines.iter().enumerate() {
            let is_gap_after_hidden = line.text.is_empty() && index > 0 && is_hidden(index - 1);
            if is_hidden(index) || is_gap_after_hidden {
                continue;
            }
            let text = match trims {
                true => trimmed(&line.text),
                false => line.text.clone(),
            };
            let targets = line.targets.iter().map(|&target| target as usize);
            let names = targets.filter(|&it| !is_hidden(it)).filter_map(name);
            assembly.lines.push(AssemblyLine {
                labels: labels(&text, names),
                source: source(listing, line, files),
                text,
            });
            if let Some(name) = name(index) {
                let first = assembly.definitions.entry(name.into());
                first.or_insert(assembly.lines.len());
            }
        }
        assembly
    }
}

/// Clients take any line number for one of the user's, so the toolchain's headers give none.
fn source(listing: &Listing, line: &Line, files: &[String]) -> Option<Source> {
    let (file, line) = match line.source_line {
        Some(line) => (None, line),
        None => {
            let mut chain = listing.chain(line);
            let (file, line) = chain.find(|(file, _)| files.iter().any(|it| it == file))?;
            (Some(file.to_owned()), line)
        }
    };
    let mainsource = file.is_none();
    Some(Source {
        file,
        line,
        mainsource,
    })
}

/// The label or function that a line defines, as other lines spell it.
fn defined_name(listing: &Listing, index: usize, is_mangled: bool) -> Option<&str> {
    let text = &listing.lines.get(index)?.text;
    let is_label = |name: &&str| !name.starts_with([' ', '\t', '/', ';', '#']);
    let function = (listing.function_at(index)).filter(|it| it.start as usize == index);
    let function = function.map(|it| if is_mangled { &*it.symbol } else { &*it.name });
    let name = text.strip_suffix(':').filter(is_label).or(function);
    name.filter(|name| !name.is_empty())
}

/// `names` are in the order that `text` has them. A call through registers does not have its name.
fn labels<'a>(text: &str, names: impl Iterator<Item = &'a str>) -> Vec<Label> {
    let is_word = |c: char| c.is_alphanumeric() || "_$.%".contains(c);
    let width = |text: &str| text.encode_utf16().count();
    let (mut rest, mut column) = (text, 1);
    let labels = names.map_while(|name| {
        let (at, _) = rest.match_indices(name).find(|&(at, _)| {
            !rest[..at].ends_with(is_word) && !rest[at + name.len()..].starts_with(is_word)
        })?;
        let start_col = column + width(&rest[..at]);
        (rest, column) = (&rest[at + name.len()..], start_col + width(name));
        Some(Label {
            name: name.into(),
            range: Columns {
                start_col,
                end_col: column,
            },
        })
    });
    labels.collect()
}

/// Without the padding that aligns operands. A string keeps its spaces.
fn trimmed(text: &str) -> String {
    let (code, string) = text.split_at(text.find('"').unwrap_or(text.len()));
    let mut trimmed = String::with_capacity(text.len());
    for c in code.chars() {
        match c {
            ' ' | '\t' if trimmed.is_empty() => trimmed.push_str("  "),
            ' ' | '\t' if trimmed.ends_with(' ') => {}
            '\t' => trimmed.push(' '),
            _ => trimmed.push(c),
        }
    }
    trimmed + string
}
