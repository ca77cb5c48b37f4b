//! Lines up the functions of several columns.

use std::collections::HashMap;

use crate::report::{DenormalMode, FunctionDenormals};

/// The user's functions first, then those from the toolchain's headers and libraries.
#[derive(Debug, PartialEq, Eq)]
pub struct Table {
    /// For each column, an index into its functions.
    pub rows: Vec<Vec<Option<usize>>>,
    pub own_rows: usize,
}

impl Table {
    pub fn new(columns: &[&[FunctionDenormals]]) -> Self {
        let is_own = |row: &Vec<Option<usize>>| {
            let mut cells = row.iter().zip(columns);
            cells.any(|(index, column)| index.is_some_and(|index| column[index].is_own()))
        };
        let (mut rows, others): (Vec<_>, Vec<_>) = align(columns).into_iter().partition(is_own);
        let own_rows = rows.len();
        rows.extend(others);
        Self { rows, own_rows }
    }
}

/// Whether `mode` lacks a majority among the row's, its own included.
pub fn stands_out(mode: DenormalMode, row: impl IntoIterator<Item = DenormalMode>) -> bool {
    let votes = row.into_iter().map(|it| if it == mode { 1 } else { -1 });
    votes.sum::<i32>() <= 0
}

/// Matches by symbol, and what is left by name in order: vendors mangle types such as `float2`
/// differently, while overloads share a name.
fn align(columns: &[&[FunctionDenormals]]) -> Vec<Vec<Option<usize>>> {
    let mut rows: Vec<Vec<Option<usize>>> = Vec::new();
    let mut row_names = Vec::new();
    let mut by_symbol: HashMap<&str, usize> = HashMap::new();
    for (column, functions) in columns.iter().enumerate() {
        let mut unmatched = Vec::new();
        for (index, function) in functions.iter().enumerate() {
            match by_symbol.get(&*function.symbol) {
                Some(&row) if rows[row][column].is_none() => rows[row][column] = Some(index),
                _ => unmatched.push((index, function)),
            }
        }
        let mut vacant: HashMap<&str, Vec<usize>> = HashMap::new();
        for row in (0..rows.len())
            .rev()
            .filter(|&row| rows[row][column].is_none())
        {
            vacant.entry(row_names[row]).or_default().push(row);
        }
        for (index, function) in unmatched {
            let namesake = vacant.get_mut(&*function.function).and_then(Vec::pop);
            let row = namesake.unwrap_or_else(|| {
                rows.push(vec![None; columns.len()]);
                row_names.push(&*function.function);
                rows.len() - 1
            });
            rows[row][column] = Some(index);
            by_symbol.insert(&function.symbol, row);
        }
    }
    rows
}
