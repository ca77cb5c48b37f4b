//! The table. Only the rows in sight exist, and the arrow keys move the selection.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use offload::report::Resources;
use offload::request::View;
use offload::resources::Figure;

use super::grid::{Board, Cell, Row};
use super::plot::plot;
use crate::widgets::{Change, Rows, elements};

const ROW_HEIGHT: u8 = 22;

/// What a tuner looks at first comes first, with what each counts.
const FIGURES: [(Figure, &str); 10] = [
    (Figure::Registers, "Per thread; VGPRs on AMD"),
    (Figure::Spills, "Bytes stored on NVIDIA, registers on AMD"),
    (
        Figure::Occupancy,
        "Of the waves that could be resident; plotted against block size",
    ),
    (Figure::Shared, "Per block, without what a launch adds"),
    (Figure::Scratch, "Per thread: its stack, with the spills"),
    (Figure::ScalarRegisters, "AMD's scalar registers, per wave"),
    (Figure::AccumulatorRegisters, "AMD's accumulator registers"),
    (Figure::Code, "The size of the machine code"),
    (
        Figure::Instructions,
        "As they stand in the code, however often each runs",
    ),
    (Figure::WaveSize, "Threads in a wave or warp"),
];

pub fn table(board: Board) -> AnyView {
    Effect::new(move || {
        if let Some(row) = board.selected_row.get() {
            // By then the table has its rows.
            request_animation_frame(move || reveal(row));
        }
    });
    let row = move |index: usize| {
        let row = Memo::new(move |_| board.grid.read().row(index));
        let content = move || {
            Some(match row.get()? {
                Row::Name(name) => view! { <h3 title=name.clone()>{name.clone()}</h3> }.into_any(),
                Row::Cell(cell) => figures(board, index, &cell),
            })
        };
        view! { <div>{content}</div> }.into_any()
    };
    let headings = FIGURES.map(|(figure, about)| {
        view! { <span data-figure=figure.key() title=about>{figure.label()}</span> }
    });
    let head = view! { <div class="head"><b>"Kernel"</b>{headings}</div> };
    view! {
        <Rows
            class="table"
            label="Resources of each kernel; the arrow keys select a row"
            count=Signal::derive(move || board.grid.read().rows())
            row_height=ROW_HEIGHT
            row
            head=head.into_any()
            on:keydown=move |event| step(board, &event)
        />
    }
    .into_any()
}

fn reveal(row: usize) {
    let height = i32::from(ROW_HEIGHT);
    let top = row as i32 * height;
    for table in elements(".resources .table") {
        // The head covers one row, and the one above may be the kernel's name.
        let least = top + 2 * height - table.client_height();
        table.set_scroll_top(table.scroll_top().min(top - height).max(least));
    }
}

fn step(board: Board, event: &KeyboardEvent) {
    let (at, rows) = (
        board.selected_row.get_untracked(),
        board.grid.read_untracked().rows(),
    );
    let select = |row| board.select(row);
    match &*event.key() {
        _ if event.alt_key() || event.ctrl_key() || event.meta_key() => return,
        "ArrowDown" => (at.map_or(0, |at| at + 1)..rows).find_map(select),
        "ArrowUp" => (0..at.unwrap_or(0)).rev().find_map(select),
        "Home" => (0..rows).find_map(select),
        "End" => (0..rows).rev().find_map(select),
        _ => return,
    };
    event.prevent_default();
    // A row that has the focus may soon be out of sight, and gone.
    for table in elements(".resources .table") {
        table.focus().ok();
    }
}

fn figures(board: Board, row: usize, cell: &Cell) -> AnyView {
    let (page, id) = (board.page, cell.id);
    let column = page.column(id);
    let age = page.result(move |results| results.view_freshness(id, View::Resources));
    let resources = cell.kernel.as_ref().map(|it| it.resources.as_ref());
    let absence = match resources {
        None if cell.is_answered => "not defined in this column",
        _ => "unknown",
    };
    let values = match resources.flatten() {
        Some(now) => FIGURES
            .map(|(it, _)| value(it, now, cell.before.as_ref()))
            .into_any(),
        None => view! { <span class="absent">{absence}</span> }.into_any(),
    };
    let is_selected = move || board.selected_row.get() == Some(row);
    view! {
        <button
            class="needs ages"
            tabindex="-1"
            data-arch=column.arch
            data-state=move || age.get().name()
            aria-pressed=move || is_selected().to_string()
            on:click=move |_| match untrack(is_selected) {
                true => board.close(),
                false => _ = board.select(row),
            }
        >
            <b title=column.label.clone()>{column.label.clone()}</b>
            {values}
        </button>
    }
    .into_any()
}

fn value(figure: Figure, now: &Resources, before: Option<&Resources>) -> AnyView {
    let change = before.and_then(|before| figure.change(before, now));
    let occupancy = now
        .occupancy
        .as_ref()
        .filter(|_| figure == Figure::Occupancy);
    let title = match figure {
        Figure::Occupancy => occupancy.map(|it| it.describe()),
        Figure::Spills => now.spills.map(|it| it.describe()),
        Figure::Instructions => now.mix.as_ref().map(|it| it.describe()),
        _ => None,
    };
    let class = match figure.value(now) {
        Some(1..) if figure == Figure::Spills => "spill",
        Some(1..) => "amount",
        _ => "absent",
    };
    let beside = occupancy.map(|occupancy| {
        let limit = occupancy.limits.first().map(|it| it.name());
        view! { {plot(now, occupancy, None)} <span class="limit">{limit}</span> }
    });
    view! {
        <span data-figure=figure.key() title=title>
            <span class="number">
                {change.map(|text| view! { <Change figure text /> })}
                <span class="spoken">{figure.label()} " "</span>
                <span class=class>{figure.text(now)}</span>
            </span>
            {beside}
        </span>
    }
    .into_any()
}
