//! The selected kernel on one architecture: occupancy at any block size, and its instructions.

use leptos::prelude::*;
use offload::report::{Mix, Occupancy, Resources};
use offload::resources::occupancy::MOST_THREADS;

use super::grid::{Board, Row};
use super::plot::{block_size, plot};
use crate::widgets::grouped;

pub fn pane(board: Board) -> AnyView {
    let selected = Memo::new(
        move |_| match board.grid.read().row(board.selected_row.get()?)? {
            Row::Cell(cell) => Some((cell.id, cell.kernel?)),
            Row::Name(_) => None,
        },
    );
    let title = move || {
        let (id, kernel) = selected.get()?;
        Some(format!(
            "{} on {}",
            kernel.name,
            board.page.column(id).label
        ))
    };
    // It stays as the user edits, and as they go from one architecture to the next.
    let threads = RwSignal::new(None);
    let body = move || {
        let resources = selected.get()?.1.resources?;
        let spills = resources.spills.filter(|_| resources.spilled());
        let caveats = resources.caveats.iter();
        let caveats = caveats.map(|it| view! { <li>{it.clone()}</li> });
        Some(view! {
            {spills.map(|it| view! { <p class="spill">{it.describe()}</p> })}
            <div class="halves">
                {resources.occupancy.clone().map(|it| occupancy(resources.clone(), it, threads))}
                {resources.mix.as_ref().map(mix)}
            </div>
            <ul class="caveats">{caveats.collect_view()}</ul>
        })
    };
    view! {
        <section class="aside" aria-label="The selected kernel">
            <header>
                <h3 aria-live="polite">{title}</h3>
                <button class="close" aria-label="Close the kernel" on:click=move |_| board.close()>
                    "×"
                </button>
            </header>
            <div class="particulars" tabindex="0" role="group" aria-label="Occupancy and instructions">
                {body}
            </div>
        </section>
    }
    .into_any()
}

fn occupancy(
    resources: Resources,
    occupancy: Occupancy,
    threads: RwSignal<Option<u32>>,
) -> AnyView {
    let (wave, bound) = (
        resources.wave_size.unwrap_or(1).max(1),
        resources.max_block_size,
    );
    let bound = bound.filter(|it| *it < MOST_THREADS);
    let (last, own) = (
        occupancy.by_block_size.len().saturating_sub(1),
        occupancy.block_size,
    );
    let index = Memo::new(move |_| {
        let threads = threads.get().or(own).unwrap_or(MOST_THREADS);
        (threads.div_ceil(wave).saturating_sub(1) as usize).min(last)
    });
    let both = StoredValue::new((resources, occupancy));
    let reading = Memo::new(move |_| {
        let (resources, occupancy) = &*both.read_value();
        let size = Some(block_size(resources, index.get()));
        let (waves, text) = match occupancy.by_block_size.get(index.get()) {
            Some((waves, limit)) if size != own => (
                *waves,
                occupancy.describe_at(size, *waves, limit.as_slice()),
            ),
            _ => (occupancy.waves, occupancy.describe()),
        };
        format!("{}%: {text}", occupancy.percent(waves))
    });
    let bars = move || both.with_value(|(all, it)| plot(all, it, Some(index.get())));
    let most = bound.unwrap_or(MOST_THREADS).next_multiple_of(wave);
    view! {
        <div class="occupancy">
            <h4>"Occupancy by block size"</h4>
            <div class="chart">
                {bars}
                <input
                    type="range"
                    aria-label="Threads in a block"
                    aria-valuetext=reading
                    style=format!("width: {}%", most.saturating_mul(100) / MOST_THREADS)
                    min=wave
                    max=most
                    step=wave
                    prop:value=move || (index.get() as u32 + 1) * wave
                    on:input:target=move |event| threads.set(event.target().value().parse().ok())
                />
            </div>
            <div class="axis" aria-hidden="true">
                <span>"0"</span>
                <span>{bound.map(|it| format!("launch bound {it}"))}</span>
                <span>{grouped(MOST_THREADS.into())} " threads"</span>
            </div>
            <p class="reading">{reading}</p>
        </div>
    }
    .into_any()
}

fn mix(mix: &Mix) -> AnyView {
    let most = mix
        .counts
        .iter()
        .map(|it| it.count)
        .max()
        .unwrap_or(0)
        .max(1);
    let rows = mix.counts.iter().map(|it| {
        let share = u64::from(it.count) * 100 / u64::from(most);
        view! {
            <li>
                <span>{it.class.name()}</span>
                <span>{grouped(it.count.into())}</span>
                <i style=format!("width: {share}%")></i>
            </li>
        }
    });
    view! {
        <div class="mix">
            <h4>{format!("{} {} instructions", grouped(mix.total()), mix.of)}</h4>
            <ul>{rows.collect_view()}</ul>
        </div>
    }
    .into_any()
}
