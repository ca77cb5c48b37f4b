//! Columns that scroll together, by source line.

use leptos::prelude::*;
use offload::listing::Anchor;

use super::after_each;
use super::viewer::Viewer;
use crate::state::ColumnId;

/// Where the user scrolled a column to.
#[derive(Clone)]
pub struct Lead {
    column: ColumnId,
    /// `None` for the very top.
    anchor: Option<Anchor>,
    /// Rows between the top edge and the anchor. With `None` it need only be in sight.
    above: Option<usize>,
}

pub fn scroll_together(viewer: Viewer) {
    let on_scroll = move || {
        viewer.card.set(None);
        let (sheet, rows) = (viewer.sheet.get(), viewer.scroller.in_sight());
        let is_mapped = |&row: &usize| sheet.own(row).is_some_and(|it| it.1.source_line.is_some());
        let row = match rows.start {
            0 => 0,
            top => rows.clone().find(is_mapped).unwrap_or(top),
        };
        lead(viewer, row, Some(row - rows.start));
    };
    after_each(viewer.scroller.scrolled, on_scroll);

    let leads = viewer.page.mapping.lead;
    let on_lead = move || {
        let lead = leads.get().filter(|lead| lead.column != viewer.id)?;
        let sheet = viewer.sheet.get();
        let listing = sheet.listing()?;
        let row = match lead.anchor {
            Some(anchor) => sheet.row_of(anchor.find_in(listing)?),
            None => 0,
        };
        match lead.above {
            Some(above) => viewer.scroller.put_at_top(row.saturating_sub(above)),
            None => viewer.scroller.reveal(row),
        }
        Some(())
    };
    after_each(leads, on_lead);
}

/// Has the other columns follow a row that was just selected, and is being scrolled to if need be.
pub fn follow_selection(viewer: Viewer, row: usize) {
    if !viewer.scroller.in_sight().contains(&row) {
        let after_scrolling = move || {
            viewer.sheet.try_get()?;
            lead(
                viewer,
                row,
                row.checked_sub(viewer.scroller.in_sight().start),
            );
            Some(())
        };
        request_animation_frame(move || _ = untrack(after_scrolling));
    } else if (viewer.sheet.get().own(row)).is_some_and(|it| it.1.source_line.is_some()) {
        lead(viewer, row, None);
    }
}

/// Has the other columns put what answers to `row` as far below their top edge.
pub fn lead(viewer: Viewer, row: usize, above: Option<usize>) {
    let (page, sheet) = (viewer.page, viewer.sheet.get());
    let Some(listing) = sheet.listing() else {
        return;
    };
    let anchor = sheet.line_in(row).and_then(|it| Anchor::at(listing, it));
    if page.workspace.read().scroll_together && (anchor.is_some() || row == 0) {
        page.mapping.lead.set(Some(Lead {
            column: viewer.id,
            anchor,
            above,
        }));
    }
}
