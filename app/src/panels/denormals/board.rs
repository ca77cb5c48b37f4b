//! What the table holds, and what is selected in it.

use leptos::prelude::*;
use offload::denormals::Table;
use offload::report::FunctionDenormals;
use offload::scene::{Panel, Pointer};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::state::{ColumnId, Page, Shared};

#[derive(Clone, Copy)]
pub struct Board {
    pub page: Page,
    pub grid: Memo<Grid>,
    pub unfolded: Memo<bool>,
    /// It outlasts the pointer, which a trail moves on to the listing.
    pub selected: RwSignal<Option<(ColumnId, String)>>,
    pub aside: RwSignal<Option<Aside>>,
    /// The one cell that the Tab key stops at.
    pub cursor: RwSignal<Place>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aside {
    Trail,
    Findings,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Place {
    pub row: usize,
    pub column: usize,
}

type Functions = Option<Shared<Vec<FunctionDenormals>>>;

#[derive(PartialEq)]
pub struct Grid {
    pub columns: Vec<(ColumnId, Functions)>,
    pub table: Table,
    /// Each finding of each row, in the first column that has it, by its index there.
    pub findings: Vec<(Place, usize)>,
}

impl Board {
    pub fn new(page: Page) -> Self {
        let columns = page.result(move |results| {
            let functions = |id| results.target(id)?.denormals.value.clone();
            let ids = page.device_columns.read();
            Vec::from_iter(ids.iter().map(|&id| (id, functions(id))))
        });
        let board = Self {
            page,
            grid: Memo::new(move |_| Grid::new(columns.get())),
            unfolded: page.setting(|workspace| workspace.library_functions_shown),
            selected: RwSignal::new(None),
            aside: RwSignal::new(None),
            cursor: RwSignal::default(),
        };
        page.follow_pointer(move |pointer| board.follow(pointer));
        board
    }

    fn follow(self, pointer: Option<Pointer>) {
        match pointer {
            Some(Pointer::Cell {
                table: Panel::Denormals,
                column,
                symbol,
            }) => {
                let id = untrack(|| self.page.column_at(column));
                self.selected.set(id.map(|id| (id, symbol)));
                self.show(id.map(|_| Aside::Trail));
            }
            Some(Pointer::Listing { .. } | Pointer::Source { .. }) => {}
            _ => {
                self.selected.set(None);
                self.show(None);
            }
        }
    }

    /// Leaves an aside that is open already as it is.
    fn show(self, aside: Option<Aside>) {
        if self.aside.get_untracked() != aside {
            self.aside.set(aside);
        }
    }

    pub fn shown_rows(self) -> usize {
        let table = &self.grid.read().table;
        if self.unfolded.get() {
            table.rows.len()
        } else {
            table.own_rows
        }
    }

    pub fn select(self, place: Place) {
        let cell = |grid: &Grid| {
            Some(Pointer::Cell {
                table: Panel::Denormals,
                column: self.page.position(grid.columns.get(place.column)?.0)?,
                symbol: grid.cell(place)?.symbol.clone(),
            })
        };
        if let Some(pointer) = untrack(|| self.grid.with(cell)) {
            self.page.pointer.set(Some(pointer));
        }
    }

    pub fn close(self) {
        self.selected.set(None);
        self.aside.set(None);
        if matches!(
            *self.page.pointer.read_untracked(),
            Some(Pointer::Cell { .. })
        ) {
            self.page.pointer.set(None);
        }
        if let Some(element) = find(".modes[tabindex='0']").or_else(|| find(".table")) {
            element.focus().ok();
        }
    }
}

/// An element of the panel.
pub fn find(selector: &str) -> Option<HtmlElement> {
    let found = document().query_selector(&format!(".denormals {selector}"));
    found.ok()??.dyn_into().ok()
}

impl Grid {
    pub fn is_from_ptx(&self, id: ColumnId) -> bool {
        let own = self.columns.iter().filter(|(column, _)| *column == id);
        own.filter_map(|(_, rows)| rows.as_ref()?.first())
            .any(|row| row.from_ptx)
    }

    fn new(columns: Vec<(ColumnId, Functions)>) -> Self {
        let functions = columns
            .iter()
            .map(|(_, it)| it.as_ref().map_or(&[][..], |it| it));
        let mut grid = Self {
            table: Table::new(&Vec::from_iter(functions)),
            columns,
            findings: Vec::new(),
        };
        grid.findings = (0..grid.table.rows.len())
            .flat_map(|row| grid.findings_of(row))
            .collect();
        grid
    }

    fn findings_of(&self, row: usize) -> Vec<(Place, usize)> {
        let (mut seen, mut places) = (Vec::new(), Vec::new());
        for (column, cell) in self.row(row).enumerate() {
            for (index, finding) in cell.iter().flat_map(|it| &it.findings).enumerate() {
                if !seen.contains(&finding) {
                    seen.push(finding);
                    places.push((Place { row, column }, index));
                }
            }
        }
        places
    }

    pub fn folded_rows(&self) -> usize {
        self.table.rows.len() - self.table.own_rows
    }

    pub fn cell(&self, Place { row, column }: Place) -> Option<&FunctionDenormals> {
        let index = (*self.table.rows.get(row)?.get(column)?)?;
        self.columns[column].1.as_ref()?.get(index)
    }

    /// One function in each column.
    pub fn row(&self, row: usize) -> impl Iterator<Item = Option<&FunctionDenormals>> {
        (0..self.columns.len()).map(move |column| self.cell(Place { row, column }))
    }

    pub fn place(&self, id: ColumnId, symbol: &str) -> Option<Place> {
        let column = self.columns.iter().position(|it| it.0 == id)?;
        let mut places = (0..self.table.rows.len()).map(|row| Place { row, column });
        places.find(|&place| self.cell(place).is_some_and(|it| it.symbol == symbol))
    }
}
