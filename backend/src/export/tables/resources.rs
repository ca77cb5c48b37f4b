//! What each kernel needs of each architecture.

use offload::report::Kernel;
use offload::request::View;
use offload::resources::Figure;
use offload::scene::Panel;

use super::{Cell, Sheet, Table, Tone, align, gather};

pub fn table(sheet: &Sheet) -> Table {
    let columns = sheet.with(|column| {
        column.request.views.contains(&View::Resources) && !column.target.kernels.is_empty()
    });
    let mut table = Table::new("Resources", &["kernel", "figure"], &columns);
    let all: Vec<_> = columns.iter().map(|it| &*it.target.kernels).collect();
    // Not by symbol: vendors mangle types such as `float2` differently.
    for kernels in align(&all, |kernel| &kernel.name) {
        let name = kernels.iter().flatten().next().map_or("", |it| &it.name);
        let used = || {
            kernels
                .iter()
                .map(|it| it.and_then(|it| it.resources.as_ref()))
        };
        let mut is_first = true;
        for figure in Figure::ALL {
            if !is_first && used().flatten().all(|used| figure.value(used).is_none()) {
                continue;
            }
            let name = if is_first { name } else { "" };
            let mut row = vec![Cell::code(name), Cell::quiet(figure.label())];
            for (kernel, column) in kernels.iter().zip(&columns) {
                let cell = match kernel.map(|it| &it.resources) {
                    None => Cell::absent(),
                    Some(None) => Cell::quiet("unknown"),
                    Some(Some(used)) => Cell::plain(figure.text(used)).toned(
                        Tone::Alarm,
                        matches!(figure, Figure::Spills) && used.spilled(),
                    ),
                };
                let is_selected =
                    |it: &Kernel| sheet.is_selected(Panel::Resources, column, &it.symbol);
                row.push(cell.selected(is_first && kernel.is_some_and(is_selected)));
            }
            table.rows.push(row);
            is_first = false;
        }
        let known = used()
            .zip(&columns)
            .filter_map(|(used, column)| Some((used?, column)));
        let sentences = known.flat_map(|(used, column)| {
            let occupancy = used.occupancy.as_ref().map(|it| it.describe() + ".");
            let all = occupancy.into_iter().chain(used.caveats.iter().cloned());
            all.map(|sentence| (sentence, column.label.as_str()))
        });
        for (sentence, labels) in gather(sentences) {
            table.note(Tone::Plain, format!("`{name}` on {labels}: {sentence}"));
        }
    }
    table
}
