//! Which functions and lines a test checks.

use std::collections::HashSet;

use offload::checks::{self, Picks};
use offload::report::Listing;
use offload::request::View;
use offload::scene::{Frozen, Pointer};

use crate::export::columns::Column;
use crate::export::selection::{self, SourceLines};

/// Checked when nothing is selected.
const FUNCTIONS: usize = 16;

pub struct Subject<'a> {
    frozen: &'a Frozen,
    columns: &'a [Column<'a>],
    source: SourceLines<'a>,
    /// Empty for the user's own functions.
    symbols: HashSet<String>,
    /// Of the same functions: vendors mangle types such as `float2` differently.
    names: HashSet<&'a str>,
}

impl<'a> Subject<'a> {
    pub fn of(frozen: &'a Frozen, columns: &'a [Column<'a>]) -> Self {
        let mut subject = Self {
            frozen,
            columns,
            source: SourceLines::of(frozen, columns),
            symbols: HashSet::new(),
            names: HashSet::new(),
        };
        let mut symbols = HashSet::new();
        if let Some(Pointer::Cell { symbol, .. }) = &frozen.scene.layout.pointer {
            symbols.insert(symbol.clone());
        }
        for column in columns {
            for (view, listing) in listings(column) {
                symbols.extend(subject.picks(column, view, listing).symbols);
            }
        }
        let all = columns.iter().flat_map(|column| functions(column));
        let chosen = all.filter(|function| symbols.contains(function.symbol));
        subject.names = chosen.map(|function| function.name).collect();
        subject.symbols = symbols;
        subject
    }

    /// Lines that are selected in this very listing, or else came from selected source lines.
    pub fn picks(&self, column: &Column, view: View, listing: &Listing) -> Picks {
        let pointed = match self.frozen.scene.layout.pointer {
            Some(Pointer::Listing { column, .. }) => {
                self.columns.iter().find(|it| it.index == column)
            }
            _ => None,
        };
        let same = pointed.filter(|it| it.shares_target(column) && it.layout.view == Some(view));
        match same.and_then(|it| Some((it, it.listing()?))) {
            Some((pointed, shown)) => {
                let selected = selection::in_listing(self.frozen, pointed, &shown);
                checks::pick(listing, &selected, pointed.layout.raw)
            }
            None => checks::pick(listing, &self.source.gave(column, listing), false),
        }
    }

    pub fn symbols_in<'c>(&self, column: &Column<'c>) -> HashSet<&'c str> {
        let all = functions(column);
        let mut chosen = HashSet::new();
        if self.symbols.is_empty() {
            for function in all.iter().filter(|function| function.is_own) {
                chosen.extend((chosen.len() < FUNCTIONS).then_some(function.symbol));
            }
            return chosen;
        }
        let exact = all.iter().filter(|it| self.symbols.contains(it.symbol));
        let found: HashSet<_> = exact.clone().map(|it| it.name).collect();
        let namesakes =
            (all.iter()).filter(|it| self.names.contains(it.name) && !found.contains(it.name));
        chosen.extend(exact.chain(namesakes).map(|it| it.symbol));
        chosen
    }
}

struct Function<'a> {
    symbol: &'a str,
    name: &'a str,
    is_own: bool,
}

/// Some are there twice.
fn functions<'a>(column: &Column<'a>) -> Vec<Function<'a>> {
    let listed = listings(column).flat_map(|(_, listing)| &listing.functions);
    let rows = column.target.denormals.iter();
    let known: HashSet<_> = rows.clone().map(|row| &row.symbol).collect();
    let listed = listed
        .filter(|it| !known.contains(&it.symbol))
        .map(|it| Function {
            symbol: &it.symbol,
            name: &it.name,
            is_own: it.kernel || !it.library,
        });
    let rows = rows.map(|row| Function {
        symbol: &row.symbol,
        name: &row.function,
        is_own: row.kernel || row.is_own(),
    });
    rows.chain(listed).collect()
}

/// Those that one run of the driver prints.
pub fn listings<'a>(column: &Column<'a>) -> impl Iterator<Item = (View, &'a Listing)> + use<'a> {
    let target = column.target;
    let views = [View::LinkedIr, View::Ir, View::Asm].into_iter();
    views.filter_map(move |view| Some((view, target.listing(view)?)))
}
