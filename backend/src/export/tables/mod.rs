//! Each table once, as rows of cells, for the terminal, Markdown and HTML to render.

mod builds;
mod changes;
mod denormals;

mod remarks;
mod resources;
mod sides;

use std::collections::HashMap;
use std::hash::Hash;

use offload::scene::{Frozen, Panel, Pointer};

pub use self::builds::jobs;
pub use self::changes::changes;
use super::columns::{self, Column};

pub struct Table {
    pub title: &'static str,
    pub head: Vec<Cell>,
    /// One whose first cell is empty continues the row above.
    pub rows: Vec<Vec<Cell>>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// A name from the source, or a command.
    pub is_code: bool,
    pub tone: Tone,
    pub selected: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tone {
    #[default]
    Plain,
    Quiet,
    /// Unlike the other columns.
    Differs,
    Alarm,
}

/// A sentence under a table, with code between backticks.
pub struct Note {
    pub text: String,
    pub tone: Tone,
    /// Whether it belongs to the last note that is not.
    pub nested: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    All,
    Panel(Panel),
}

/// What tables are made from.
pub struct Sheet<'a> {
    /// One for each target.
    pub columns: Vec<&'a Column<'a>>,
    /// Whether the toolchain's functions are shown too.
    pub library_functions: bool,
    /// The table, the column and the symbol.
    pub selected: Option<(Panel, &'a Column<'a>, &'a str)>,
}

/// Those that have something to show.
pub fn of(frozen: &Frozen, columns: &[Column], wanted: Wanted) -> Vec<Table> {
    let layout = &frozen.scene.layout;
    let sheet = Sheet {
        columns: columns::distinct(columns),
        library_functions: layout.library_functions,
        selected: match &layout.pointer {
            Some(Pointer::Cell {
                table,
                column,
                symbol,
            }) => {
                let column = columns.iter().find(|it| it.index == *column);
                column.map(|column| (*table, column, symbol.as_str()))
            }
            _ => None,
        },
    };
    let mut tables = sheet.tables(wanted);
    if let Some(report) = frozen.reports.first() {
        if matches!(
            wanted,
            Wanted::All | Wanted::Panel(Panel::Contents | Panel::Load)
        ) {
            tables.push(builds::bundles(report, layout.pointer.as_ref()));
        }
        if matches!(wanted, Wanted::All | Wanted::Panel(Panel::Jobs)) {
            tables.extend(report.builds.iter().map(jobs));
        }
    }
    tables.retain(|table| !table.is_empty());
    tables
}

impl<'a> Sheet<'a> {
    /// Those with a column for each target.
    pub fn tables(&self, wanted: Wanted) -> Vec<Table> {
        let wants = |panel| [Wanted::All, Wanted::Panel(panel)].contains(&wanted);
        let tables = [
            wants(Panel::Resources).then(|| resources::table(self)),
            wants(Panel::Denormals).then(|| denormals::table(self)),
            wants(Panel::Sides).then(|| sides::table(self)),
            (wanted == Wanted::All).then(|| sides::skipped(self)),
            (wanted == Wanted::All).then(|| remarks::table(self)),
        ];
        let tables = tables.into_iter().flatten();
        tables.filter(|table| !table.is_empty()).collect()
    }

    fn with(&self, has: impl Fn(&Column) -> bool) -> Vec<&'a Column<'a>> {
        let all = self.columns.iter().copied();
        all.filter(|column| has(column)).collect()
    }

    fn is_selected(&self, table: Panel, column: &Column, symbol: &str) -> bool {
        (self.selected)
            .is_some_and(|it| (it.0, it.2) == (table, symbol) && it.1.shares_target(column))
    }
}

impl Table {
    fn new(title: &'static str, leading: &[&str], columns: &[&Column]) -> Self {
        let labels = columns.iter().map(|column| Cell::code(&column.label));
        Self {
            title,
            head: leading
                .iter()
                .map(|&it| Cell::plain(it))
                .chain(labels)
                .collect(),
            rows: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.notes.is_empty()
    }

    /// At most `most` rows, with the selected cell among them.
    pub fn window(&self, most: usize) -> &[Vec<Cell>] {
        let selected = (self.rows.iter()).position(|row| row.iter().any(|cell| cell.selected));
        let start = selected.filter(|&row| row >= most / 2 && self.rows.len() > most);
        let rest = &self.rows[start.unwrap_or(0)..];
        &rest[..rest.len().min(most)]
    }

    fn note(&mut self, tone: Tone, text: String) {
        let nested = false;
        self.notes.push(Note { text, tone, nested });
    }
}

impl Cell {
    fn plain(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    fn code(text: impl Into<String>) -> Self {
        Self {
            is_code: true,
            ..Self::plain(text)
        }
    }

    fn quiet(text: impl Into<String>) -> Self {
        Self::plain(text).toned(Tone::Quiet, true)
    }

    fn absent() -> Self {
        Self::quiet("–")
    }

    fn toned(self, tone: Tone, applies: bool) -> Self {
        if applies { Self { tone, ..self } } else { self }
    }

    fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }
}

impl Tone {
    /// Follows the text, so that colour is not the only signal.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Differs => " ≠",
            Self::Alarm => " (!)",
            Self::Plain | Self::Quiet => "",
        }
    }
}

/// Each distinct item once, in order, with the labels of the columns that have it.
fn gather<'a, T: Clone + Eq + Hash>(
    items: impl IntoIterator<Item = (T, &'a str)>,
) -> Vec<(T, String)> {
    let (mut places, mut gathered) = (HashMap::new(), Vec::<(T, Vec<&str>)>::new());
    for (item, label) in items {
        let place = *places.entry(item.clone()).or_insert_with(|| {
            gathered.push((item, Vec::new()));
            gathered.len() - 1
        });
        let labels = &mut gathered[place].1;
        if labels.last() != Some(&label) {
            labels.push(label);
        }
    }
    let join = |(item, labels): (T, Vec<&str>)| (item, labels.join(", "));
    gathered.into_iter().map(join).collect()
}

/// Rows with one item of each column. Those of a column that share a key are taken in order.
fn align<'a, T, K: Copy + Eq + Hash>(
    columns: &[&'a [T]],
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<Option<&'a T>>> {
    let (mut rows, mut places) = (Vec::new(), HashMap::new());
    for (index, &items) in columns.iter().enumerate() {
        let mut seen: HashMap<K, usize> = HashMap::new();
        for item in items {
            let namesake = *seen.entry(key(item)).and_modify(|it| *it += 1).or_default();
            let place = *places.entry((key(item), namesake)).or_insert_with(|| {
                rows.push(vec![None; columns.len()]);
                rows.len() - 1
            });
            rows[place][index] = Some(item);
        }
    }
    rows
}
