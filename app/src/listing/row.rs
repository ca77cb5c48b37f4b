//! How one row looks.

use leptos::prelude::*;
use offload::diff::Row;
use offload::report::Role;

use super::mapping;
use super::sheet::Sheet;
use super::viewer::Viewer;
use crate::widgets::{Piece, count, drawn, pieces};

pub fn row(viewer: Viewer, index: usize) -> AnyView {
    let pieces = Memo::new(move |_| content(viewer, index).unwrap_or_default());
    view! {
        <div
            class=move || classes(viewer, index)
            data-row=index
            data-gutter=move || gutter(&viewer.sheet.read(), index)
        >
            {drawn(pieces)}
        </div>
    }
    .into_any()
}

fn content(viewer: Viewer, row: usize) -> Option<Vec<Piece>> {
    let (sheet, sought) = (viewer.sheet.read(), viewer.sought.read());
    let (shown, line) = (sheet.shown(row)?, sheet.line_in(row));
    let found = (sought.iter()).flat_map(|it| it.within(line.unwrap_or(usize::MAX), shown));
    let mut pieces = pieces(shown.0, shown.1, found);
    if let Some(fold) = line.and_then(|line| sheet.fold_of(line).filter(|it| it.start == line)) {
        pieces.push(Piece::remark(format!(" … {}", count(fold.len(), "line"))));
    }
    Some(pieces)
}

/// The diff's sign, then the source line or a function's fold mark. It is drawn by the style
/// sheet, so that it is no part of a selection.
fn gutter(sheet: &Sheet, row: usize) -> String {
    let sign = match sheet.row(row) {
        Some(Row::Added(_)) => "+",
        Some(Row::Removed(_)) => "−",
        _ if sheet.diffed.is_some() => " ",
        _ => "",
    };
    let is_folded = || {
        sheet
            .line_in(row)
            .and_then(|it| sheet.fold_of(it))
            .is_some()
    };
    let mark = match sheet.own(row).map(|(_, it)| (it.role, it.source_line)) {
        Some((Some(Role::Definition), _)) => if is_folded() { "▸" } else { "▾" }.into(),
        Some((_, Some(line))) => line.to_string(),
        _ => String::new(),
    };
    format!("{sign}{mark:>0$}", sheet.digits.max(1))
}

fn classes(viewer: Viewer, row: usize) -> String {
    let sheet = viewer.sheet.read();
    let mut classes = String::from("line");
    let mut add = |class: &str, applies: bool| {
        if applies {
            classes.extend([" ", class]);
        }
    };
    let is_selected = |line| viewer.selected.read().contains(&line);
    add("selected", sheet.line_in(row).is_some_and(is_selected));
    add("caret", viewer.caret.get() == Some(row));
    add("added", matches!(sheet.row(row), Some(Row::Added(_))));
    add("removed", matches!(sheet.row(row), Some(Row::Removed(_))));
    if let Some((listing, line)) = sheet.own(row) {
        let is_tied = viewer.is_tied.get();
        if let Some(source_line) = line.source_line {
            // In a diff, colour says what changed.
            add(
                &mapping::tint(source_line),
                is_tied && sheet.diffed.is_none(),
            );
        }
        add(
            "lit",
            is_tied && mapping::is_lit(viewer.page, listing, line),
        );
        add("inlined", listing.chain(line).nth(1).is_some());
        add("jumps", !line.targets.is_empty());
        if let Some(role) = line.role {
            add(role_class(role), true);
        }
    }
    classes
}

fn role_class(role: Role) -> &'static str {
    match role {
        Role::Definition => "definition",
        Role::Declaration => "declaration",
        Role::Call => "call",
        Role::Binary => "binary",
        Role::Folded => "elided",
        Role::Flush => "flush",
        Role::ModeSwitch => "mode-switch",
    }
}

/// What a screen reader says of the row that the keys have moved to.
pub fn spoken(viewer: Viewer) -> Option<String> {
    let (row, sheet) = (viewer.caret.get()?, viewer.sheet.get_untracked());
    let text = sheet.shown(row)?.0;
    let text = &text[..text.floor_char_boundary(300)];
    Some(format!("{} {text}", gutter(&sheet, row)))
}
