//! What the table holds, and what is selected in it.

use std::collections::HashMap;

use leptos::prelude::*;
use offload::report::{Kernel, Resources};
use offload::scene::{Panel, Pointer};

use crate::state::{ColumnId, Page, Shared};
use crate::widgets::elements;

type Kernels = Option<Shared<Vec<Kernel>>>;

#[derive(Clone, PartialEq)]
struct Column {
    id: ColumnId,
    now: Kernels,
    before: Kernels,
}

/// Each kernel has a row for its name, and then one for each column.
#[derive(PartialEq)]
pub struct Grid {
    columns: Vec<Column>,
    /// For each kernel and column, its index there now and before the last edit.
    kernels: Vec<Vec<[Option<usize>; 2]>>,
}

#[derive(Clone, PartialEq)]
pub enum Row {
    Name(String),
    Cell(Box<Cell>),
}

#[derive(Clone, PartialEq)]
pub struct Cell {
    pub id: ColumnId,
    /// `None` if the column does not have it.
    pub kernel: Option<Kernel>,
    pub is_answered: bool,
    pub before: Option<Resources>,
}

impl Grid {
    fn new(columns: Vec<Column>) -> Self {
        let (mut kernels, mut places) = (Vec::new(), HashMap::new());
        for (index, column) in columns.iter().enumerate() {
            for (at, kernel) in column.now.iter().flat_map(|it| it.iter()).enumerate() {
                let place = *places.entry(&*kernel.symbol).or_insert_with(|| {
                    kernels.push(vec![[None; 2]; columns.len()]);
                    kernels.len() - 1
                });
                kernels[place][index][0] = Some(at);
            }
            for (at, kernel) in column.before.iter().flat_map(|it| it.iter()).enumerate() {
                if let Some(&place) = places.get(&*kernel.symbol) {
                    kernels[place][index][1] = Some(at);
                }
            }
        }
        Self { columns, kernels }
    }

    pub fn rows(&self) -> usize {
        self.kernels.len() * (self.columns.len() + 1)
    }

    fn kernel(&self, place: usize, column: usize) -> Option<&Kernel> {
        let [at, _] = self.kernels.get(place)?.get(column)?;
        self.columns[column].now.as_ref()?.get((*at)?)
    }

    pub fn row(&self, row: usize) -> Option<Row> {
        let height = self.columns.len() + 1;
        let place = row / height;
        let Some(index) = (row % height).checked_sub(1) else {
            let kernel = (0..self.columns.len()).find_map(|it| self.kernel(place, it))?;
            return Some(Row::Name(kernel.name.clone()));
        };
        let (column, [_, before]) = (&self.columns[index], self.kernels.get(place)?[index]);
        let before = before.and_then(|at| column.before.as_ref()?.get(at)?.resources.clone());
        Some(Row::Cell(Box::new(Cell {
            id: column.id,
            kernel: self.kernel(place, index).cloned(),
            is_answered: column.now.is_some(),
            before,
        })))
    }

    fn find(&self, id: ColumnId, symbol: &str) -> Option<usize> {
        let column = self.columns.iter().position(|it| it.id == id)?;
        let is_it = |place: &usize| {
            self.kernel(*place, column)
                .is_some_and(|it| it.symbol == symbol)
        };
        Some((0..self.kernels.len()).find(is_it)? * (self.columns.len() + 1) + column + 1)
    }
}

#[derive(Clone, Copy)]
pub struct Board {
    pub page: Page,
    pub grid: Memo<Grid>,
    /// It outlasts the pointer, which moves on when the user looks at a listing.
    selected: RwSignal<Option<(ColumnId, String)>>,
    pub selected_row: Memo<Option<usize>>,
}

impl Board {
    pub fn new(page: Page) -> Self {
        let columns = page.result(move |results| {
            let column = |&id| Column {
                id,
                now: results.target(id).and_then(|it| it.kernels.value.clone()),
                before: results
                    .target(id)
                    .and_then(|it| it.previous_kernels.clone()),
            };
            Vec::from_iter(page.device_columns.read().iter().map(column))
        });
        let grid = Memo::new(move |_| Grid::new(columns.get()));
        let selected = RwSignal::new(None::<(ColumnId, String)>);
        page.follow_pointer(move |pointer| match pointer {
            Some(Pointer::Cell {
                table: Panel::Resources,
                column,
                symbol,
            }) => selected.set(untrack(|| page.column_at(column)).map(|id| (id, symbol))),
            Some(Pointer::Listing { .. } | Pointer::Source { .. }) => {}
            _ => selected.set(None),
        });
        let selected_row = Memo::new(move |_| {
            let (id, symbol) = selected.get()?;
            grid.read().find(id, &symbol)
        });
        Self {
            page,
            grid,
            selected,
            selected_row,
        }
    }

    /// `None` if the row is no kernel's in any column.
    pub fn select(self, row: usize) -> Option<()> {
        let Row::Cell(cell) = self.grid.read_untracked().row(row)? else {
            return None;
        };
        self.page.pointer.set(Some(Pointer::Cell {
            table: Panel::Resources,
            column: untrack(|| self.page.position(cell.id))?,
            symbol: cell.kernel?.symbol,
        }));
        Some(())
    }

    pub fn close(self) {
        self.selected.set(None);
        if let Some(Pointer::Cell { .. }) = self.page.pointer.get_untracked() {
            self.page.pointer.set(None);
        }
        for table in elements(".resources .table") {
            table.focus().ok();
        }
    }
}
