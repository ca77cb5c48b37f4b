//! Each function's denormal modes, with the findings and the trails.

use std::borrow::Cow;
use std::collections::HashMap;

use offload::denormals::{self, stands_out};
use offload::number::count;
use offload::report::{DenormalModes, FunctionDenormals, Target};
use offload::scene::Panel;

use super::{Cell, Note, Sheet, Table, Tone, gather};
use crate::export::columns::Column;

/// One function, in each column.
type Row<'a> = Vec<Option<&'a FunctionDenormals>>;

pub fn table(sheet: &Sheet) -> Table {
    let columns = sheet.with(|column| !functions(column.target).is_empty());
    let functions: Vec<_> = columns.iter().map(|it| functions(it.target)).collect();
    let aligned = denormals::Table::new(&functions.iter().map(|it| &**it).collect::<Vec<_>>());
    let all = aligned.rows.iter().map(|places| -> Row {
        let cells = places.iter().zip(&functions);
        cells
            .map(|(place, column)| place.map(|at| &column[at]))
            .collect()
    });
    let all: Vec<_> = all.collect();
    let is_selected = |(function, column): (&Option<&FunctionDenormals>, &&Column)| {
        function.is_some_and(|it| sheet.is_selected(Panel::Denormals, column, &it.symbol))
    };
    let shown = all.iter().enumerate().filter(|&(index, row)| {
        index < aligned.own_rows
            || sheet.library_functions
            || row.iter().zip(&columns).any(is_selected)
    });
    let shown: Vec<_> = shown.map(|(_, row)| row).collect();

    let mut table = Table::new("Denormals", &["function", "linkage", "mode of"], &columns);
    for row in &shown {
        let present = || row.iter().flatten();
        let linkages = gather(present().map(|it| (&it.linkage, "")));
        let linkages: Vec<_> = linkages.iter().map(|(it, _)| it.as_str()).collect();
        let name = present().next().map_or("", |it| &it.function);
        let mut first = vec![
            Cell::code(name),
            Cell::quiet(linkages.join(", ")),
            Cell::quiet("f32"),
        ];
        let selected = row.iter().zip(&columns).map(is_selected);
        first.extend(
            modes(row, |it| it.f32)
                .zip(selected)
                .map(|(cell, is)| cell.selected(is)),
        );
        let continued = |what| [Cell::default(), Cell::default(), Cell::quiet(what)].into_iter();
        let second = continued("f64, f16").chain(modes(row, |it| it.f64));
        table.rows.extend([first, second.collect()]);
        if present().any(|it| it.descriptor.is_some()) {
            let fields = row.iter().map(|it| match it.and_then(|it| it.descriptor) {
                Some(fields) => Cell::plain(format!("{} / {}", fields.mode_32, fields.mode_16_64)),
                None => Cell::absent(),
            });
            table
                .rows
                .push(continued("descriptor").chain(fields).collect());
        }
    }

    let findings = columns
        .iter()
        .zip(&functions)
        .flat_map(|(column, functions)| {
            let each = functions.iter().flat_map(|it| {
                it.findings
                    .iter()
                    .map(move |finding| (&it.function, &finding.message))
            });
            each.map(|finding| (finding, column.label.as_str()))
        });
    for ((function, message), labels) in gather(findings) {
        table.note(Tone::Alarm, format!("`{function}` on {labels}: {message}"));
    }
    let from_ptx = columns
        .iter()
        .zip(&functions)
        .filter(|(_, rows)| rows.iter().any(|it| it.from_ptx));
    for (note, labels) in gather(from_ptx.map(|(it, _)| (denormals::FROM_PTX, it.label.as_str()))) {
        table.note(Tone::Plain, format!("{labels}: {note}"));
    }
    if shown.len() < all.len() {
        let folded = match all.len() - shown.len() {
            1 => "1 function is".into(),
            many => count(many, "function") + " are",
        };
        table.note(
            Tone::Quiet,
            format!("{folded} folded away: the toolchain's headers and libraries define them."),
        );
    }
    trails(&mut table, sheet, &columns, &shown);
    table
}

/// Trails have the rows too, so that view needs no other.
fn functions(target: &Target) -> Cow<'_, [FunctionDenormals]> {
    match &target.trails {
        Some(trails) if target.denormals.is_empty() => {
            trails.functions.iter().map(|it| it.row.clone()).collect()
        }
        _ => target.denormals.as_slice().into(),
    }
}

fn modes<'a>(
    row: &'a Row,
    of: fn(&FunctionDenormals) -> DenormalModes,
) -> impl Iterator<Item = Cell> + 'a {
    let all: Vec<_> = row.iter().map(|it| it.map(of)).collect();
    (0..all.len()).map(move |column| {
        let Some(own) = all[column] else {
            return Cell::absent();
        };
        let others = || all.iter().flatten();
        let differs = stands_out(own.output, others().map(|it| it.output))
            || stands_out(own.input, others().map(|it| it.input));
        Cell::plain(own.to_string()).toned(Tone::Differs, differs)
    })
}

/// The selected cell's, or else those of every cell that is shown.
fn trails(table: &mut Table, sheet: &Sheet, columns: &[&Column], rows: &[&Row]) {
    let by_symbol = columns.iter().map(|column| -> HashMap<_, _> {
        let all = column.target.trails.iter().flat_map(|it| &it.functions);
        all.map(|trail| (&trail.row.symbol, trail)).collect()
    });
    let by_symbol: Vec<_> = by_symbol.collect();
    for row in rows {
        for ((function, column), by_symbol) in row.iter().zip(columns).zip(&by_symbol) {
            let is_wanted = |it: &&FunctionDenormals| {
                sheet.selected.is_none() || sheet.is_selected(Panel::Denormals, column, &it.symbol)
            };
            let trail = function
                .filter(is_wanted)
                .and_then(|it| by_symbol.get(&it.symbol));
            let Some((trail, all)) = trail.zip(column.target.trails.as_ref()) else {
                continue;
            };
            let name = &trail.row.function;
            table.note(
                Tone::Plain,
                format!("The trail of `{name}` on {}", column.label),
            );
            let chapters = denormals::explain(&column.target.arch, all, trail);
            table.notes.extend(chapters.iter().map(|chapter| Note {
                text: format!("{}: {}", chapter.title, chapter.lines.join(" ")),
                tone: Tone::Plain,
                nested: true,
            }));
        }
    }
}
