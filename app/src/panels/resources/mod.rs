//! Resources: each kernel on each architecture, and the occupancy and instructions of one of them.

mod grid;
mod pane;
mod plot;
mod table;

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use offload::request::View;
use offload::target::Vendor;

use self::grid::Board;
use crate::state::{Freshness, Page};
use crate::widgets::{Loaded, lazy, wasm_split};

pub fn resources(page: Page) -> AnyView {
    lazy(move || resources_panel(page))
}

#[wasm_split(resources, fallible)]
fn resources_panel(page: Page) -> Loaded {
    let board = Board::new(page);
    // With this view the instructions counted are those of the SASS rather than the PTX.
    Effect::new(move || {
        for id in page.device_columns.get() {
            if Vendor::of(&untrack(|| page.column(id).arch)) == Some(Vendor::Nvidia) {
                page.want_in(id, View::Machine);
            }
        }
    });
    // One failed column ages only its own rows.
    let freshness = page.result(move |results| {
        let columns = page.device_columns.read();
        let ages = (columns.iter()).map(|id| results.view_freshness(*id, View::Resources));
        let waiting = ages.clone().find(|age| *age == Freshness::Stale);
        waiting.or(ages.min()).unwrap_or(Freshness::Fresh)
    });
    let emptiness = move || match page.device_columns.read().is_empty() {
        true => Some("Add a column for a GPU to see what kernels need of it."),
        false => (board.grid.read().rows() == 0 && freshness.get() == Freshness::Fresh)
            .then_some("The source defines no kernel."),
    };
    let has_pane = Memo::new(move |_| board.selected_row.get().is_some());
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" && has_pane.get_untracked() {
            event.stop_propagation();
            board.close();
        }
    };
    let panel = view! {
        <section
            class="panel resources"
            class:with-aside=has_pane
            data-state=move || freshness.get().name()
            on:keydown=on_key
        >
            <header>
                <span class="about">"select a row for its occupancy and instructions"</span>
                <span class="stale-mark">"stale"</span>
            </header>
            <div class="beside">
                {table::table(board)}
                {move || has_pane.get().then(|| pane::pane(board))}
                {move || emptiness().map(|text| view! { <p class="empty">{text}</p> })}
            </div>
        </section>
    };
    Ok(panel.into_any())
}
