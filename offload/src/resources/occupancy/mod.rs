//! How many blocks and waves fit on a GPU's multiprocessor at once.
//!
//! No tool says this for each block size, so the hardware's limits are tables here. The tests hold
//! them against NVIDIA's `cuda_occupancy.h` and ptxas, and against the AMD compiler's comments.

pub(super) mod amd;
pub mod nvidia;

use crate::report::Limiter;

/// In a block, for both vendors.
pub const MOST_THREADS: u32 = 1024;

/// The blocks that are resident at once, and what allows no more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Residency {
    pub blocks: u32,
    pub limits: Vec<Limiter>,
}

impl Residency {
    /// From how many blocks each resource has room for; `None` if a block takes none of it.
    fn tightest(room: &[(Limiter, Option<u32>)]) -> Self {
        let blocks = room.iter().filter_map(|(_, blocks)| *blocks).min();
        let limits = room.iter().filter(|(_, room)| *room == blocks);
        Self {
            blocks: blocks.unwrap_or(0),
            limits: limits.map(|(limit, _)| *limit).collect(),
        }
    }
}

fn blocks_in(bytes: u64, bytes_per_block: u64) -> Option<u32> {
    bytes.checked_div(bytes_per_block)?.try_into().ok()
}

/// The largest block size among those that give the most waves.
fn best_block_size(by_block_size: &[(u32, Option<Limiter>)], wave_size: u32) -> Option<u32> {
    let sizes = (1..).map(|waves| waves * wave_size).zip(by_block_size);
    Some(sizes.max_by_key(|(_, (waves, _))| *waves)?.0)
}
