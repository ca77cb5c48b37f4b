//! The selected cell's trail, beside the table.

use leptos::prelude::*;
use offload::denormals::{Chapter, explain};
use offload::report::{Listing, Role};
use offload::request::View;
use offload::scene::Pointer;

use super::board::Board;
use crate::state::{ColumnId, Freshness, Page};
use crate::widgets::count;

pub fn trail(board: Board) -> AnyView {
    let column = Memo::new(move |_| Some(board.selected.read().as_ref()?.0));
    let symbol = Memo::new(move |_| board.selected.get().map(|it| it.1).unwrap_or_default());
    // Asked for in every column, so that moving along a row costs no request.
    board.page.want(View::Trails);
    (move || column.get().map(|id| in_column(board, id, symbol))).into_any()
}

#[derive(Clone, PartialEq)]
struct Told {
    chapters: Vec<Chapter>,
    /// The symbol of the function whose code holds this one's.
    host: String,
}

fn in_column(board: Board, id: ColumnId, symbol: Memo<String>) -> AnyView {
    let page = board.page;
    let trails = page.target(id, |it| it.trails.value.clone());
    let freshness = page.result(move |it| it.view_freshness(id, View::Trails));
    let is_lacking = page.target(id, |it| it.lacks(View::Trails));
    let told = Memo::new(move |_| {
        let (trails, symbol) = (trails.get()?, symbol.get());
        let trail = trails.functions.iter().find(|it| it.row.symbol == symbol)?;
        let host = trail.host.and_then(|index| trails.functions.get(index));
        Some(Told {
            chapters: explain(&page.column(id).arch, &trails, trail),
            host: host.unwrap_or(trail).row.symbol.clone(),
        })
    });
    let title = move || {
        let (grid, symbol) = (board.grid.read(), symbol.get());
        let cell = grid.place(id, &symbol).and_then(|place| grid.cell(place));
        let name = cell.map_or(symbol, |it| it.function.clone());
        view! { <code>{name}</code>" on "{page.column(id).label} }
    };
    let chapter = |Chapter { title, lines }| {
        let line = |line: String| view! { <p>{prose(&line)}</p> };
        view! { <dt>{title}</dt><dd>{lines.into_iter().map(line).collect_view()}</dd> }
    };
    let body = move || {
        let excuse = match (told.get(), freshness.get()) {
            (Some(told), _) => {
                let chapters = told.chapters.into_iter().map(chapter).collect_view();
                return view! { <dl class="ages">{chapters}</dl> }.into_any();
            }
            _ if is_lacking.get() => {
                "This link was stored without trails. Run it again to get them."
            }
            (_, Freshness::Stale) => "Reading the trail…",
            (_, Freshness::Failed) => "There is no trail: see this column's messages.",
            (_, Freshness::Fresh) => "This column no longer defines the function.",
        };
        view! { <p class="empty">{excuse}</p> }.into_any()
    };
    let host = Memo::new(move |_| told.read().as_ref().map(|it| it.host.clone()));
    view! {
        <section class="aside trail" aria-label="Trail" data-state=move || freshness.get().name()>
            <div class="bar">
                <strong>{title}</strong>
                {move || host.get().map(|host| listing_link(page, id, host))}
                <button aria-label="Close the trail" on:click=move |_| board.close()>"×"</button>
            </div>
            <div class="text" role="group" aria-label="The trail's steps" tabindex="0">{body}</div>
        </section>
    }
    .into_any()
}

/// Each press goes to the next of the instructions that flush or switch the mode.
fn listing_link(page: Page, id: ColumnId, host: String) -> impl IntoView {
    let listing = page.target(id, |it| it.asm.value.clone());
    let lines = Memo::new(move |_| {
        listing
            .get()
            .map(|it| marked_lines(&it, &host))
            .unwrap_or_default()
    });
    let presses = RwSignal::new(0);
    let go = move |_| {
        let lines = lines.get_untracked();
        let (Some(column), false) = (untrack(|| page.position(id)), lines.is_empty()) else {
            return;
        };
        let line = lines[presses.get_untracked() % lines.len()];
        *presses.write() += 1;
        page.change_column(id, |column| {
            column.set_view(Some(View::Asm));
            column.raw = false;
        });
        page.pointer.set(Some(Pointer::Listing {
            column,
            first: line,
            last: line,
        }));
    };
    let label = move || match (presses.get(), lines.read().len()) {
        (0, total) | (_, total @ ..2) => format!("Show {}", count(total, "instruction")),
        (presses, total) => format!(
            "Next instruction ({} of {total})",
            (presses - 1) % total + 1
        ),
    };
    view! {
        <button class="to-listing" hidden=move || lines.read().is_empty() on:click=go>{label}</button>
    }
}

/// Counting from 1.
fn marked_lines(listing: &Listing, symbol: &str) -> Vec<u32> {
    let as_ptx = symbol.replace('.', "_$_");
    let function = listing
        .functions
        .iter()
        .find(|it| it.symbol == symbol || it.symbol == as_ptx);
    let role = |index: usize| listing.lines.get(index)?.role;
    let lines = function.into_iter().flat_map(|it| it.lines());
    let marked = lines.filter(|&index| matches!(role(index), Some(Role::Flush | Role::ModeSwitch)));
    marked.map(|index| index as u32 + 1).collect()
}

/// A sentence with code between backticks.
pub fn prose(text: &str) -> Vec<AnyView> {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned().into_any(),
        _ => view! { <code>{part.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(part).collect()
}
