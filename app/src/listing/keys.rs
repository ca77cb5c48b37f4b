//! The keys of a listing that has the focus.

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::listing::search;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusEvent, KeyboardEvent};

use super::mouse::has_text_selection;
use super::seeking::Sought;
use super::tools;
use super::viewer::{Card, Viewer};
use crate::widgets::copy;

pub fn press(viewer: Viewer, event: &KeyboardEvent) {
    let key = event.key().to_ascii_lowercase();

    let is_command =
        (event.ctrl_key() || event.meta_key()) && !event.alt_key() && !event.shift_key();
    let target = event_target::<Element>(event);
    let is_handled = if target.tag_name() == "A" && key != "escape" {
        false
    } else if is_command {
        command(viewer, &key, &target)
    } else {
        // Many keyboards have their brackets under AltGr or Option.
        (!event.alt_key() || matches!(&*key, "[" | "]"))
            && plain(viewer, &key, event.shift_key(), &target)
    };
    if is_handled {
        event.prevent_default();
        event.stop_propagation();
    }
}

/// A card goes with the focus, unless that moves to its link.
pub fn leave(viewer: Viewer, event: &FocusEvent) {
    let next = event
        .related_target()
        .map(JsCast::unchecked_into::<Element>);
    if next.is_some_and(|it| it.tag_name() != "A") {
        viewer.card.try_set(None);
    }
}

fn command(viewer: Viewer, key: &str, target: &Element) -> bool {
    let (text, lines) = (viewer.sheet.read().text.clone(), viewer.selected.get());
    match key {
        "f" => tools::find(viewer, target),
        "a" => {
            _ = window()
                .get_selection()
                .map(|it| it.map(|it| it.remove_all_ranges()));
            viewer.select(0..text.line_count());
        }
        "c" if !has_text_selection() && !lines.is_empty() => {
            let lines = lines.map_while(|index| text.line(index));
            let text = lines.flat_map(|(line, _)| [line, "\n"]).collect();
            spawn_local(async move { _ = copy(text).await });
        }
        _ => return false,
    }
    true
}

fn plain(viewer: Viewer, key: &str, shift: bool, target: &Element) -> bool {
    let (in_sight, caret) = (viewer.scroller.in_sight(), viewer.caret.get());
    let row = caret.unwrap_or(in_sight.start);
    let step = |rows: isize| {
        let rows = if caret.is_some() { rows } else { 0 };
        viewer.move_to(row.saturating_add_signed(rows), shift);
    };
    match key {
        "arrowdown" => step(1),
        "arrowup" => step(-1),
        "pagedown" => viewer.move_to(row + in_sight.len(), shift),
        "pageup" => viewer.move_to(row.saturating_sub(in_sight.len()), shift),
        "home" => viewer.move_to(0, shift),
        "end" => viewer.move_to(usize::MAX, shift),
        "enter" => _ = viewer.activate(row, if shift { usize::MAX } else { 0 }),
        "backspace" => viewer.go_back(),
        "f" => tools::pick_function(target),
        "/" => tools::find(viewer, target),
        "r" => _ = next_register(viewer, row),
        "n" => viewer.go_to_found(!shift),
        "]" => viewer.go_to_change(true),
        "[" => viewer.go_to_change(false),
        "i" => {
            let explains = true;
            viewer.card.set(Some(Card { row, explains }));
        }
        "escape" if viewer.card.read().is_some() => {
            viewer.card.set(None);
            viewer.scroller.focus();
        }
        "escape" if viewer.sought.read().is_some() => viewer.sought.set(None),
        "escape" if caret.is_some() || !viewer.selected.read().is_empty() => viewer.deselect(),
        _ => return false,
    }
    true
}

/// Marks the row's first register, or the one after that which is marked.
fn next_register(viewer: Viewer, row: usize) -> Option<()> {
    let sheet = viewer.sheet.get();
    let (text, spans) = sheet.shown(row)?;
    let mut names = Vec::new();
    for (range, _) in search::registers(text, spans) {
        let name = text[range].trim_start_matches(['@', '!']);
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let marked = match viewer.sought.get() {
        Some(Sought::Register(marked, _)) => names.iter().position(|name| *name == marked),
        _ => None,
    };
    let next = marked.map_or(0, |index| (index + 1) % names.len());
    viewer.seek_register(row, names.get(next)?)
}
