//! Which functions are host, device or both, why, and where code was emitted for them.

use offload::report::{Emission, Sides};
use offload::scene::Panel;
use offload::target::HOST;

use super::{Cell, Sheet, Table, Tone, align, gather};

pub fn table(sheet: &Sheet) -> Table {
    let mut columns = sheet.with(|column| column.target.sides.is_some());
    // Each device's view has the host's too.
    if columns.iter().any(|column| column.target.arch != HOST) {
        columns.retain(|column| column.target.arch != HOST);
    }
    let all: Vec<&Sides> = columns.iter().flat_map(|it| &it.target.sides).collect();
    let mut table = Table::new(
        "Host and device",
        &["function", "line", "side", "attributes", "why"],
        &[],
    );
    let emitted = |side: &str| Cell::plain(format!("code on {side}"));
    table.head.push(emitted(HOST));
    table
        .head
        .extend(columns.iter().zip(&all).map(|(column, sides)| {
            emitted(if column.target.arch == HOST {
                &sides.device.arch
            } else {
                &column.label
            })
        }));

    let functions: Vec<_> = all.iter().map(|sides| &*sides.functions).collect();
    for row in align(&functions, |it| (&it.function, &it.file, it.line)) {
        let Some(function) = row.iter().flatten().next() else {
            continue;
        };

        let called = if function.header.is_some() {
            "called at "
        } else {
            ""
        };
        let sides = gather(row.iter().flatten().map(|it| (it.side.name(), "")));
        let sides: Vec<_> = sides.into_iter().map(|(side, _)| side).collect();
        let mut cells = vec![
            Cell::code(&function.function),
            Cell::quiet(format!("{called}{}:{}", function.file, function.line)),
            Cell::plain(sides.join(", ")).toned(Tone::Differs, sides.len() > 1),
            Cell::plain(function.attribute_words()),
            Cell::plain(function.reason.words()),
            emission(&function.on_host),
        ];
        cells.extend(
            row.iter()
                .zip(&columns)
                .map(|(function, column)| match function {
                    Some(it) => emission(&it.on_device).selected(sheet.is_selected(
                        Panel::Sides,
                        column,
                        &it.function,
                    )),
                    None => Cell::absent(),
                }),
        );
        table.rows.push(cells);
    }

    let passes = all.iter().flat_map(|sides| [&sides.host, &sides.device]);
    let mut passes: Vec<_> = passes.filter(|pass| !pass.ok).collect();
    passes.sort_by_key(|pass| &pass.arch);
    let errors = passes.iter().flat_map(|pass| {
        let errors = pass.errors.iter().take(1);
        errors.map(|error| {
            (
                (&error.file, error.line, &error.message),
                pass.arch.as_str(),
            )
        })
    });
    for ((file, line, message), archs) in gather(errors) {
        let place = file.as_ref().zip(line);
        let place = place.map_or(String::new(), |(file, line)| format!(" at `{file}:{line}`"));
        table.note(Tone::Alarm, format!("Refused by {archs}{place}: {message}"));
    }
    table
}

/// The lines that each pass's preprocessor passes over.
pub fn skipped(sheet: &Sheet) -> Table {
    let mut table = Table::new("Skipped lines", &["lines", "not seen by"], &[]);
    let all = sheet.columns.iter().flat_map(|column| {
        let ranges = column.target.skipped.iter();
        ranges.map(|it| ((&it.file, it.first, it.last), column.label.as_str()))
    });
    let mut ranges = gather(all);
    ranges.sort();
    for ((file, first, last), labels) in ranges {
        let lines = Cell::code(format!("{file}:{first}-{last}"));
        table.rows.push(vec![lines, Cell::plain(labels)]);
    }
    table
}

fn emission(emission: &Emission) -> Cell {
    Cell::plain(emission.words())
        .toned(Tone::Quiet, *emission == Emission::No)
        .toned(Tone::Alarm, *emission == Emission::Refused)
}
