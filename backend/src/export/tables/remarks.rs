//! What the optimiser said, by source line.

use offload::report::RemarkKind;

use super::{Cell, Sheet, Table, Tone, gather};

pub fn table(sheet: &Sheet) -> Table {
    let mut table = Table::new("Remarks", &["line", "kind", "on", "remark"], &[]);
    let all = sheet.columns.iter().flat_map(|column| {
        column.target.remarks.iter().map(|it| {
            let is_spill = matches!(it.kind, RemarkKind::Spill);
            let remark = (&it.file, it.line, it.kind.name(), is_spill, &it.message);
            (remark, column.label.as_str())
        })
    });
    let mut remarks = gather(all);
    remarks.sort_by_key(|&((file, line, ..), _)| (file, line));
    for ((file, line, kind, is_spill, message), labels) in remarks {
        table.rows.push(vec![
            Cell::code(format!("{file}:{line}")),
            Cell::plain(kind).toned(Tone::Alarm, is_spill),
            Cell::quiet(labels),
            Cell::plain(message),
        ]);
    }
    table
}
