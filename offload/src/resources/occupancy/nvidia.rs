//! NVIDIA's multiprocessors, with all of their shared memory available to blocks.

use super::{MOST_THREADS, Residency, best_block_size, blocks_in};
use crate::report::{Limiter, Occupancy, OccupancyUnit};
use crate::target::Sm;

pub const WARP: u32 = 32;

pub const REGISTERS: u32 = 65536;
/// A warp's registers come in multiples of this.
const REGISTER_GRANULE: u32 = 256;

#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub registers: u32,
    pub shared_bytes: u64,
    pub barriers: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Multiprocessor {
    pub warps: u32,
    pub blocks: u32,
    pub shared_bytes: u64,
    /// What the driver takes of the shared memory for each block.
    pub reserved_bytes: u64,
    pub registers_per_block: u32,
    shared_granule: u64,
    /// A warp's registers all lie in one of these.
    partitions: u32,
    /// Where they can run out.
    barriers: Option<u32>,
}

impl Multiprocessor {
    pub fn of(sm: Sm) -> Option<Self> {
        let (warps, blocks, shared_kib) = match sm.number {
            50 | 53 | 60 | 62 => (64, 32, 64),
            52 | 61 | 70 | 72 => (64, 32, 96),
            75 => (32, 16, 64),
            80 => (64, 32, 164),
            86 => (48, 16, 100),
            87 => (48, 16, 164),
            89 | 120 | 121 => (48, 24, 100),
            90 | 100 | 103 => (64, 32, 228),
            101 => (48, 24, 228),
            _ => return None,
        };
        Some(Self {
            warps,
            blocks,
            shared_bytes: shared_kib << 10,
            reserved_bytes: if sm.major() >= 8 { 1024 } else { 0 },
            registers_per_block: match sm.number {
                53 | 62 => REGISTERS / 2,
                _ => REGISTERS,
            },
            shared_granule: if sm.major() >= 8 { 128 } else { 256 },
            partitions: if sm.number == 60 { 2 } else { 4 },
            barriers: match sm.number {
                ..90 => None,
                90 | 100 | 103 => Some(2 * blocks),
                _ => Some(blocks),
            },
        })
    }

    /// `block_size` is at least 1.
    pub fn residency(&self, needs: Needs, block_size: u32) -> Residency {
        let warps = block_size.div_ceil(WARP);
        let shared_bytes = (needs.shared_bytes.saturating_add(self.reserved_bytes))
            .checked_next_multiple_of(self.shared_granule)
            .unwrap_or(u64::MAX);
        let by_barriers = self.barriers.and_then(|it| it.checked_div(needs.barriers));
        Residency::tightest(&[
            (Limiter::Registers, self.room(needs.registers, warps)),
            (
                Limiter::SharedMemory,
                blocks_in(self.shared_bytes, shared_bytes),
            ),
            (Limiter::Blocks, Some(self.blocks)),
            (Limiter::Barriers, by_barriers),
            (Limiter::BlockSize, Some(self.warps / warps)),
        ])
    }

    /// The blocks of `warps` that the register file has room for.
    fn room(&self, registers: u32, warps: u32) -> Option<u32> {
        let per_warp = (registers.min(REGISTERS) * WARP).next_multiple_of(REGISTER_GRANULE);
        let per_partition = (REGISTERS / self.partitions).checked_div(per_warp)?;
        // A launch is checked as if each of four partitions got as many warps as the fullest.
        let launches = per_warp * warps.next_multiple_of(4) <= self.registers_per_block;
        Some(u32::from(launches) * per_partition * self.partitions / warps)
    }

    pub(in crate::resources) fn occupancy(&self, needs: Needs, bound: Option<u32>) -> Occupancy {
        let at = |block_size: u32| {
            let Residency { blocks, mut limits } = self.residency(needs, block_size);
            let warps = blocks * block_size.div_ceil(WARP);
            limits.retain(|_| warps < self.warps);
            (warps, limits)
        };
        let by_block_size: Vec<_> = (1..=bound.unwrap_or(MOST_THREADS).div_ceil(WARP))
            .map(|warps| at(warps * WARP))
            .map(|(warps, limits)| (warps, limits.first().copied()))
            .collect();
        let block_size = bound.or(best_block_size(&by_block_size, WARP));
        let (waves, limits) = block_size.map(at).unwrap_or_default();
        Occupancy {
            waves,
            most_waves: self.warps,
            unit: OccupancyUnit::Sm,
            block_size,
            limits,
            by_block_size,
        }
    }
}
