//! Occupancy against block size: a bar for each size up to the hardware's largest block.

use leptos::prelude::*;
use offload::report::{Occupancy, Resources};
use offload::resources::occupancy::MOST_THREADS;

/// The threads of the block with this index in `by_block_size`.
pub fn block_size(resources: &Resources, index: usize) -> u32 {
    let threads = (index as u32 + 1).saturating_mul(resources.wave_size.unwrap_or(1));
    threads.min(resources.max_block_size.unwrap_or(MOST_THREADS))
}

/// Each unit across is a thread, and each unit up a wave. Beyond the launch bound it is empty.
pub fn plot(resources: &Resources, occupancy: &Occupancy, marked: Option<usize>) -> AnyView {
    let (width, height) = (resources.wave_size.unwrap_or(1), occupancy.most_waves);
    let bars = |is_marked: bool| {
        let points = (0u32..).zip(&occupancy.by_block_size);
        let points = points.filter(|(index, _)| (marked == Some(*index as usize)) == is_marked);
        let bar = |(index, (waves, _)): (u32, &(u32, _))| {
            let left = index.saturating_mul(width);
            format!("M{left} {height}v-{waves}h{}v{waves}z", width - width / 8)
        };
        points.map(bar).collect::<String>()
    };
    view! {
        <svg
            class="plot"
            viewBox=format!("0 0 {MOST_THREADS} {height}")
            preserveAspectRatio="none"
            aria-hidden="true"
        >
            <path d=bars(false) />
            <path class="marked" d=bars(true) />
        </svg>
    }
    .into_any()
}
