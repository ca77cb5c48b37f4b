//! An edge that resizes its parent, by pointer or by arrow keys.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{KeyboardEvent, PointerEvent};

const STEP: i32 = 24;
const MOST: i32 = 4000;

#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Right,
    Top,
}

#[component]
pub fn Splitter(
    #[prop(into)] label: Signal<String>,
    edge: Edge,
    /// In pixels, like the size.
    least: i32,
    /// `None` leaves it to the style sheet.
    size: Memo<Option<u32>>,
    #[prop(into)] on_resize: Callback<(Option<u32>,)>,
) -> impl IntoView {
    let grip = NodeRef::<Div>::new();
    let measured = RwSignal::new(least);
    let measure = move || {
        let parent = grip.get_untracked().and_then(|grip| grip.parent_element());
        let bounds = parent.map(|parent| parent.get_bounding_client_rect());
        let length = bounds.map(|it| {
            if edge == Edge::Right {
                it.width()
            } else {
                it.height()
            }
        });
        measured.set(length.map_or(least, |it| it.round() as i32));
        measured.get_untracked()
    };
    let resize = move |length: i32| on_resize.run((Some(length.clamp(least, MOST) as u32),));
    let outward = move |event: &PointerEvent| match edge {
        Edge::Right => event.client_x(),
        Edge::Top => -event.client_y(),
    };
    // The size, less how far out the pointer was when it was pressed.
    let origin = StoredValue::new(None);
    let press = move |event: PointerEvent| {
        if let Some(grip) = grip.get_untracked().filter(|_| event.button() == 0) {
            let _ = grip.set_pointer_capture(event.pointer_id());
            origin.set_value(Some(measure() - outward(&event)));
        }
    };
    let travel = move |event: PointerEvent| {
        if let Some(origin) = origin.get_value() {
            resize(origin + outward(&event));
        }
    };
    let on_key = move |event: KeyboardEvent| {
        match (edge, event.key().as_str()) {
            (Edge::Right, "ArrowRight") | (Edge::Top, "ArrowUp") => resize(measure() + STEP),
            (Edge::Right, "ArrowLeft") | (Edge::Top, "ArrowDown") => resize(measure() - STEP),
            (_, "Enter") => on_resize.run((None,)),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <div
            class="splitter"
            node_ref=grip
            role="separator"
            tabindex="0"
            title="Drag to resize, double-click to reset"
            aria-label=label
            aria-orientation=if edge == Edge::Right { "vertical" } else { "horizontal" }
            aria-valuemin=least
            aria-valuemax=MOST
            aria-valuenow=move || size.get().map_or_else(|| measured.get(), |it| it as i32)
            on:focus=move |_| _ = measure()
            on:pointerdown=press
            on:pointermove=travel
            on:lostpointercapture=move |_| origin.set_value(None)
            on:dblclick=move |_| on_resize.run((None,))
            on:keydown=on_key
        ></div>
    }
}
