//! The findings of all columns, those about folded functions too.

use leptos::prelude::*;

use super::board::{Board, Place, find};
use super::trail::prose;
use crate::widgets::count;

/// How many more are listed at a time.
const BATCH: usize = 50;

pub fn findings(board: Board) -> AnyView {
    let most = RwSignal::new(BATCH);
    let listed = Memo::new(move |_| {
        let grid = board.grid.read();
        let entry = |&(first, index): &(Place, usize)| {
            let finding = grid.cell(first)?.findings.get(index)?;
            let cells = grid.row(first.row).zip(&grid.columns).enumerate();
            let places = cells.filter_map(|(column, (cell, (id, _)))| {
                let label = || (Place { column, ..first }, board.page.column(*id).label);
                cell?.findings.contains(finding).then(label)
            });
            Some((finding.message.clone(), Vec::from_iter(places)))
        };
        Vec::from_iter(grid.findings.iter().take(most.get()).filter_map(entry))
    });
    let link = move |(place, label): (Place, String)| {
        let open = move |_| {
            board.select(place);
            // This button is about to give way to the trail.
            find(".table").map(|table| table.focus());
        };
        view! { <button on:click=open>"Trail on "{label}</button> }
    };
    let entry = move |(message, places): (String, Vec<_>)| {
        view! { <li>{prose(&message)}" "{places.into_iter().map(link).collect_view()}</li> }
    };
    let total = Memo::new(move |_| board.grid.read().findings.len());
    view! {
        <section class="aside findings" aria-label="Findings">
            <div class="bar">
                <strong>{move || count(total.get(), "finding")}</strong>
                <button aria-label="Close the findings" on:click=move |_| board.close()>"×"</button>
            </div>
            <div class="text">
                <ul>{move || listed.get().into_iter().map(entry).collect_view()}</ul>
                <button hidden=move || { total.get() <= most.get() } on:click=move |_| *most.write() += BATCH>
                    "List more"
                </button>
            </div>
        </section>
    }
    .into_any()
}
