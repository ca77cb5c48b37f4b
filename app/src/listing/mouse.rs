//! What the mouse does in a listing.

use std::time::Duration;

use leptos::prelude::*;
use offload::report::Role;
use web_sys::{Element, MouseEvent};

use super::mapping;
use super::seeking::Sought;
use super::viewer::{Card, Viewer};

/// The mouse rests this long before a card opens, and may be away this long on its way into it.
const CARD_DELAY: Duration = Duration::from_millis(400);

pub fn has_text_selection() -> bool {
    matches!(window().get_selection(), Ok(Some(selection)) if !selection.is_collapsed())
}

fn row_of(element: &Element) -> Option<usize> {
    let row = element.closest("[data-row]").ok()??;
    row.get_attribute("data-row")?.parse().ok()
}

/// With Shift the browser would select text, where we select lines.
pub fn press(viewer: Viewer, event: &MouseEvent) {
    if event.shift_key() {
        event.prevent_default();
        viewer.scroller.focus();
    }
}

pub fn click(viewer: Viewer, event: &MouseEvent) -> Option<()> {
    let target = event_target::<Element>(event);
    let row = row_of(&target).filter(|_| event.shift_key() || !has_text_selection())?;
    let token = target.class_name();
    viewer.move_to(row, event.shift_key());
    if event.shift_key() {
        return None;
    }
    if token == "register" {
        return viewer.seek_register(row, &target.text_content()?);
    }
    if matches!(*viewer.sought.read(), Some(Sought::Register(..))) {
        viewer.sought.set(None);
    }
    let sheet = viewer.sheet.get();
    let is_offer = match sheet.own(row)?.1.role {
        Some(Role::Binary) => true,
        // The mark in the gutter, or anywhere on a folded function.
        Some(Role::Definition) => {
            let is_in_gutter = token.starts_with("line") && event.offset_x() < 40;
            is_in_gutter || sheet.fold_of(sheet.line_in(row)?).is_some()
        }
        // A GCN call names only registers.
        Some(Role::Call) => matches!(&*token, "opcode" | "symbol" | "label"),
        _ => matches!(&*token, "symbol" | "label"),
    };
    let before = std::iter::successors(Some(target), Element::previous_element_sibling).skip(1);
    let labels_before = before.filter(|it| it.class_name() == "label").count();
    is_offer.then(|| viewer.activate(row, labels_before))?
}

/// `None` when the mouse has left.
pub fn hover(viewer: Viewer, event: Option<&MouseEvent>) {
    let target = event.map(|event| event_target::<Element>(event));
    viewer.card_timer.get_value().inspect(|timer| timer.clear());
    if (target.iter()).any(|it| matches!(it.closest(".card"), Ok(Some(_)))) {
        return;
    }
    let row = target.as_ref().and_then(row_of);
    let (hovered, place) = (
        viewer.page.mapping.hovered,
        row.and_then(|it| mapping::source_of(viewer, it)),
    );
    if hovered.get() != place {
        hovered.set(place);
    }

    let explains = target.is_some_and(|it| matches!(&*it.class_name(), "opcode" | "directive"));
    let has_chain = |row| {
        viewer
            .sheet
            .read()
            .own(row)
            .is_some_and(|it| it.1.chain.is_some())
    };
    let row = row.filter(|&row| explains || has_chain(row));
    let card = row.map(|row| Card { row, explains });
    // Only a card with a link is worth moving into.
    if viewer
        .card
        .get()
        .is_some_and(|open| !open.explains && Some(open.row) != row)
    {
        viewer.card.set(None);
    }
    let timer = set_timeout_with_handle(move || _ = viewer.card.try_set(card), CARD_DELAY);
    viewer.card_timer.set_value(timer.ok());
}
