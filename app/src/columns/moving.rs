//! Moving and closing columns, without the user losing their place.

use leptos::prelude::*;
use web_sys::{HtmlElement, PointerEvent};

use super::ColumnOf;
use crate::state::{ColumnId, Page};
use crate::widgets::{elements, focused_element};

/// A press that travels less is a click.
const LEAST_DRAG: i32 = 6;
/// How near an end of the strip a drag scrolls it, and by how much at each move.
const EDGE: i32 = 24;

/// Gives the column the keyboard, once what it shows is drawn.
pub fn enter(page: Page, id: ColumnId) {
    request_animation_frame(move || {
        let position = untrack(|| page.position(id));
        if let Some(column) = position.and_then(|it| elements(".column").into_iter().nth(it)) {
            crate::keyboard::enter(&column);
        }
    });
}

pub fn close(of: ColumnOf) {
    let ColumnOf { page, id, .. } = of;
    if !page.workspace.read_untracked().may_close(id) {
        return;
    }
    let position = untrack(|| page.position(id)).unwrap_or_default();
    page.rearrange(|workspace| workspace.close(id));
    if let Some(neighbour) = untrack(|| page.column_at(position.saturating_sub(1))) {
        enter(page, neighbour);
    }
}

pub fn step(of: ColumnOf, by: isize) {
    if let Some(position) = untrack(|| of.page.position(of.id)) {
        move_to(of, position.saturating_add_signed(by));
    }
}

/// The browser forgets the scrolling and the focus of an element that is moved.
fn move_to(of: ColumnOf, position: usize) {
    let offset = |it: HtmlElement| (it.scroll_left(), it.scroll_top(), it);
    let scrolled: Vec<_> = elements(".column .rows").into_iter().map(offset).collect();
    let focused = focused_element();
    of.page
        .rearrange(|workspace| workspace.move_column(of.id, position));
    request_animation_frame(move || {
        for (left, top, element) in scrolled {
            element.scroll_to_with_x_and_y(left.into(), top.into());
        }
        if let Some(focused) = focused {
            let _ = focused.focus();
            crate::keyboard::reveal(&focused);
        }
    });
}

/// A column that is dragged by its heading. It moves when it is dropped.
#[derive(Clone, Copy)]
pub struct Drag {
    of: ColumnOf,
    pressed_at: StoredValue<Option<i32>>,
    destination: StoredValue<Option<usize>>,
}

impl Drag {
    pub fn new(of: ColumnOf) -> Self {
        Self {
            of,
            pressed_at: StoredValue::new(None),
            destination: StoredValue::new(None),
        }
    }

    pub fn press(self, event: &PointerEvent) {
        let grip = event_target::<HtmlElement>(event);
        if event.button() == 0 && grip.closest("button, .badge") == Ok(None) {
            let _ = grip.set_pointer_capture(event.pointer_id());
            self.pressed_at.set_value(Some(event.client_x()));
        }
    }

    pub fn travel(self, event: &PointerEvent) {
        let x = event.client_x();
        if (self.pressed_at.get_value()).is_none_or(|start| (x - start).abs() < LEAST_DRAG) {
            return;
        }
        for strip in elements(".columns") {
            let bounds = strip.get_bounding_client_rect();
            let pull = i32::from(x > bounds.right() as i32 - EDGE)
                - i32::from(x < bounds.left() as i32 + EDGE);
            strip.set_scroll_left(strip.scroll_left() + pull * EDGE);
        }
        let starts_before = |it: &HtmlElement| it.get_bounding_client_rect().left() <= x.into();
        self.aim(Some(
            elements(".column")
                .iter()
                .rposition(starts_before)
                .unwrap_or(0),
        ));
    }

    pub fn release(self) {
        let destination = self.destination.get_value();
        self.cancel();
        if let Some(position) = destination {
            move_to(self.of, position);
        }
    }

    pub fn cancel(self) {
        self.pressed_at.set_value(None);
        self.aim(None);
    }

    /// Marks the edge that the column would land at.
    fn aim(self, destination: Option<usize>) {
        self.destination.set_value(destination);
        let own = untrack(|| self.of.page.position(self.of.id));
        for (position, column) in elements(".column").iter().enumerate() {
            let _ = match Some(position) {
                it if it != destination || it == own => column.remove_attribute("data-drop"),
                it if it < own => column.set_attribute("data-drop", "before"),
                _ => column.set_attribute("data-drop", "after"),
            };
        }
    }
}
