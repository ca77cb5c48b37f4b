//! A column's listing: tied to the source, searchable, foldable, and comparable with another.
//!
//! What only some users open (`card`, `compare`, `find`, `menu`) is fetched on first use.

mod card;
mod compare;
mod find;
mod keys;
mod mapping;
mod menu;
mod mouse;
mod row;
mod seeking;
mod selection;
mod sheet;
mod together;
mod tools;
mod viewer;

use leptos::prelude::*;
use offload::request::View;

pub use self::compare::compare;
pub use self::mapping::{Mapping, colour_source};
use self::tools::Tools;
use self::viewer::Viewer;
use crate::state::{ColumnId, Page};
use crate::widgets::{LINE_HEIGHT, Rows, lazy};

#[component]
pub fn ColumnListing(page: Page, id: ColumnId, view: View) -> impl IntoView {
    let viewer = Viewer::new(page, id, view);
    viewer.follow_pointer();
    mapping::follow_source(viewer);
    together::scroll_together(viewer);

    let Viewer {
        listing, scroller, ..
    } = viewer;
    let reason = Memo::new(move |_| listing.get().and_then(|it| it.empty_reason.clone()));
    let against = page.column_setting(id, |column| column.diff_against);
    let comparison = move || {
        let other = against.get()?;
        Some(lazy(move || compare::bar(viewer, other)))
    };
    let has_card = Memo::new(move |_| viewer.card.read().is_some());
    let card = move || has_card.get().then(|| lazy(move || card::card(viewer)));
    let row = move |index| row::row(viewer, index);
    view! {
        <Tools viewer />
        {comparison}
        <div class="body ages" class:unanswered=move || listing.read().is_none()>
            {move || reason.get().map(|reason| view! { <p class="empty">{reason}</p> })}
            <div
                class="lines"
                on:keydown=move |event| keys::press(viewer, &event)
                on:focusout=move |event| keys::leave(viewer, &event)
                on:mousedown=move |event| mouse::press(viewer, &event)
                on:click=move |event| _ = mouse::click(viewer, &event)
                on:mouseover=move |event| mouse::hover(viewer, Some(&event))
                on:mouseleave=move |_| mouse::hover(viewer, None)
            >
                <Rows
                    class="listing"
                    label="Listing"
                    count=viewer.row_count
                    row_height=LINE_HEIGHT
                    row
                    scroller
                />
                {card}
            </div>
            <p class="spoken" role="status">{move || row::spoken(viewer)}</p>
        </div>
    }
}

/// Acts whenever `source` has changed, but not at first, nor when what `act` reads changes.
fn after_each<T>(source: impl Track + 'static, act: impl Fn() -> T + 'static) {
    let act = move |_: &(), _: Option<&()>, _| _ = untrack(&act);
    Effect::watch(move || source.track(), act, false);
}
