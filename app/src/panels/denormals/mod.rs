//! Denormal modes: a row for each function, a cell for each column, and a trail behind each cell.

mod board;
mod control;
mod findings;
mod table;
mod trail;

use leptos::prelude::*;
use offload::request::View;

use crate::state::{Freshness, Page};
use crate::widgets::{Loaded, count, lazy, wasm_split};
use board::{Aside, Board};

#[component]
pub fn Denormals(page: Page) -> impl IntoView {
    let board = Board::new(page);
    // One failed column ages only its own cells.
    let freshness = page.result(move |results| {
        let columns = page.device_columns.read();
        let ages = columns
            .iter()
            .map(|id| results.view_freshness(*id, View::Denormals));
        let waiting = ages.clone().find(|age| *age == Freshness::Stale);
        waiting.or(ages.min()).unwrap_or(Freshness::Fresh)
    });

    let folded = Memo::new(move |_| board.grid.read().folded_rows());
    let fold_label = move || {
        let verb = if board.unfolded.get() { "Hide" } else { "Show" };
        format!("{verb} {}", count(folded.get(), "library function"))
    };
    let findings = Memo::new(move |_| board.grid.read().findings.len());
    let lists_findings = move || *board.aside.read() == Some(Aside::Findings);
    let about = move || {
        let grid = board.grid.read();
        match grid.columns.iter().any(|(id, _)| grid.is_from_ptx(*id)) {
            true => "nvcc has no IR: its cells say what the PTX shows",
            false => "after linking, before optimisation",
        }
    };
    let has_control = RwSignal::new(false);

    let aside = move || {
        Some(match board.aside.get()? {
            Aside::Findings => lazy(move || findings_list(board)),
            Aside::Trail => lazy(move || cell_trail(board)),
        })
    };
    let emptiness = move || match page.device_columns.read().is_empty() {
        true => Some("Add a column for a GPU to see its denormal modes."),
        false => (board.shown_rows() == 0 && freshness.get() == Freshness::Fresh)
            .then_some("The source defines no device function."),
    };
    let on_key = move |event: leptos::ev::KeyboardEvent| {
        if event.key() == "Escape" && board.aside.get_untracked().is_some() {
            event.stop_propagation();
            board.close();
        }
    };
    view! {
        <section
            class="panel denormals"
            class:with-aside=move || board.aside.get().is_some()
            data-state=move || freshness.get().name()
            on:keydown=on_key
        >
            <header>
                <span class="about">{about}</span>
                <span class="stale-mark">"stale"</span>
                <button
                    class="findings-switch"
                    hidden=move || findings.get() == 0
                    aria-expanded=move || lists_findings().to_string()
                    on:click=move |_| board.aside.set((!lists_findings()).then_some(Aside::Findings))
                >
                    {move || count(findings.get(), "finding")}
                </button>
                <button
                    class="fold"
                    title="Those from the toolchain's headers and device libraries"
                    hidden=move || folded.get() == 0
                    on:click=move |_| page.workspace.write().library_functions_shown ^= true
                >
                    {fold_label}
                </button>
                <button
                    class="mode-switch"
                    aria-expanded=move || has_control.get().to_string()
                    on:click=move |_| *has_control.write() ^= true
                >
                    "Set mode"
                </button>
            </header>
            {move || has_control.get().then(|| lazy(move || mode_control(page)))}
            <div class="functions">
                {table::table(board)}
                {move || emptiness().map(|text| view! { <p class="empty">{text}</p> })}
            </div>
            {aside}
        </section>
    }
}

#[wasm_split(denormals, fallible)]
fn cell_trail(board: Board) -> Loaded {
    Ok(trail::trail(board))
}

#[wasm_split(denormals, fallible)]
fn findings_list(board: Board) -> Loaded {
    Ok(findings::findings(board))
}

#[wasm_split(denormals, fallible)]
fn mode_control(page: Page) -> Loaded {
    Ok(control::control(page))
}
