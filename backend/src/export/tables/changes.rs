//! What two toolchains differ in, beside the code.

use offload::changes::{Aspect, Change};

use super::{Cell, Table};

/// One for each aspect that changed.
pub fn changes(changes: &[Change], toolchains: [&str; 2]) -> Vec<Table> {
    let kinds = [
        (Aspect::Outcome, "Outcome", ""),
        (Aspect::Resources, "Resources", "Kernel"),
        (Aspect::Denormals, "Denormal modes", "Function"),
        (Aspect::Bundles, "Bundles", "Part"),
    ];
    let tables = kinds.map(|(aspect, title, subject)| {
        let has_subject = !subject.is_empty();
        let row = |change: &Change| {
            let mut row = vec![Cell::plain(&change.place)];
            row.extend(has_subject.then(|| Cell::code(&change.subject)));
            row.push(Cell::plain(&change.property));
            row.extend(change.values.iter().map(Cell::plain));
            row
        };
        let leading = Vec::from_iter(
            ["For", subject, "What"]
                .into_iter()
                .filter(|it| !it.is_empty()),
        );
        let mut table = Table::new(title, &leading, &[]);
        table.head.extend(toolchains.map(Cell::code));
        let own = changes.iter().filter(|it| it.aspect == aspect);
        table.rows.extend(own.map(row));
        table
    });
    tables.into_iter().filter(|it| !it.is_empty()).collect()
}
