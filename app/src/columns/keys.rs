//! The keys that work while the focus is in a column.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::ColumnOf;
use super::moving::{close, enter, step};
use super::tabs::{lack, tabs};
use crate::keyboard::typed_key;

pub fn handle(of: ColumnOf, options_open: RwSignal<bool>, event: &KeyboardEvent) {
    let ColumnOf { page, id, .. } = of;
    if event.key() == "Escape" && !event.default_prevented() && options_open.get_untracked() {
        options_open.set(false);
        return enter(page, id);
    }
    match typed_key(event) {
        Some(digit @ '1'..='9') => {
            if let Some(other) = page.column_at(digit as usize - '1' as usize) {
                enter(page, other);
            }
        }
        Some('T') => turn_tab(of, -1),
        Some('t') => turn_tab(of, 1),
        Some('<') => step(of, -1),
        Some('>') => step(of, 1),
        Some('o') => *options_open.write() ^= true,
        Some('b') => page.rearrange(|workspace| _ = workspace.add_baseline(id)),
        Some('X') => close(of),
        _ => return,
    }
    event.prevent_default();
}

fn turn_tab(of: ColumnOf, by: isize) {
    let mut tabs = tabs(of);
    tabs.retain(|it| lack(of, it.0).is_none());
    of.page.change_column(of.id, |column| {
        let at = tabs.iter().position(|it| it.0 == column.tab).unwrap_or(0);
        column.tab = tabs[(at + tabs.len()).saturating_add_signed(by) % tabs.len()].0;
    });
    // The focused listing is about to be replaced.
    enter(of.page, of.id);
}
