//! AMD's compute units, as LLVM models them.

use super::{MOST_THREADS, Residency, best_block_size, blocks_in};
use crate::report::{Limiter, Occupancy, OccupancyUnit};

#[derive(Clone, Copy)]
pub struct Needs {
    /// As reserved, which may be more than are used.
    pub registers: u32,
    pub scalar_registers: u32,
    pub shared_bytes: u64,
    pub max_block_size: u32,
}

/// What one block's waves share: a compute unit, or from gfx10 on a pair of them.
pub struct Processor {
    wave_size: u32,
    simds: u32,
    /// Per SIMD, as are the registers.
    waves: u32,
    registers: u32,
    register_granule: u32,
    /// The most scalar registers that allow ten waves, nine, and so on.
    scalar_steps: &'static [u32],
    shared_bytes: u64,
    barriers: u32,
}

impl Processor {
    pub fn new(name: &str, wave_size: u32, is_paired: bool) -> Option<Self> {
        let model = name.strip_prefix("gfx")?;
        let is = |starts: &[&str]| starts.iter().any(|start| model.starts_with(start));
        let has_large_file = is(&["1100", "1101", "1151", "120", "12-generic"]);
        // For waves of 64.
        let (waves, registers, register_granule) = match () {
            () if is(&["90a", "94", "950", "9-4-"]) => (8, 512, 8),
            () if is(&["6", "7", "8", "90", "9-generic"]) => (10, 256, 4),
            () if is(&["101", "10-1-"]) => (20, 512, 4),
            () if has_large_file => (16, 768, 12),
            () if is(&["103", "10-3-", "110", "115", "11-generic"]) => (16, 512, 8),
            () => return None,
        };
        let is_rdna = is(&["1"]);
        let units = if is_rdna && is_paired { 2 } else { 1 };
        let per_register = match wave_size {
            32 => 2,
            64 => 1,
            _ => return None,
        };
        let shared_kib = match () {
            () if is(&["6"]) => 32,
            () if is(&["950"]) => 160,
            () => 64,
        };
        Some(Self {
            wave_size,
            simds: if is_rdna { 2 * units } else { 4 },
            waves,
            registers: registers * per_register,
            register_granule: register_granule * per_register,
            scalar_steps: match () {
                () if is_rdna => &[],
                () if is(&["6", "7"]) => &[48, 56, 64, 72, 80],
                () => &[80, 88, 100],
            },
            shared_bytes: u64::from(units * shared_kib) << 10,
            barriers: 16 * units,
        })
    }

    /// The waves per SIMD that each register file has room for, if it is a limit.
    fn register_room(&self, needs: Needs) -> [(Limiter, Option<u32>); 2] {
        let granules = needs.registers.div_ceil(self.register_granule).max(1);
        let vector = (self.registers / self.register_granule / granules).max(1);
        let steps = self.scalar_steps.iter();
        let passed = steps.filter(|most| needs.scalar_registers > **most).count() as u32;
        [
            (Limiter::Registers, Some(vector)),
            (Limiter::ScalarRegisters, (passed > 0).then(|| 10 - passed)),
        ]
    }

    /// The waves on the fullest SIMD with blocks of `waves`, and what allows no more.
    fn at(&self, needs: Needs, waves: u32) -> (u32, Vec<Limiter>) {
        let blocks = |per_simd: u32| per_simd * self.simds / waves;
        let [vector, scalar] = self.register_room(needs);
        let Residency { blocks, mut limits } = Residency::tightest(&[
            // First, since the compiler reserves the registers that shared memory leaves idle.
            (
                Limiter::SharedMemory,
                blocks_in(self.shared_bytes, needs.shared_bytes),
            ),
            (vector.0, vector.1.filter(|it| *it < self.waves).map(blocks)),
            (scalar.0, scalar.1.filter(|it| *it < self.waves).map(blocks)),
            (Limiter::Barriers, (waves > 1).then_some(self.barriers)),
            (Limiter::BlockSize, Some(blocks(self.waves))),
        ]);
        let waves = (blocks * waves).div_ceil(self.simds);
        limits.retain(|_| waves < self.waves);
        (waves, limits)
    }

    /// `waves` is the compiler's figure, which this only explains.
    pub fn occupancy(&self, needs: Needs, waves: u32) -> Occupancy {
        let max_block_size = needs.max_block_size.min(MOST_THREADS);
        let by_block_size: Vec<_> = (1..=max_block_size.div_ceil(self.wave_size))
            .map(|waves| self.at(needs, waves))
            .map(|(waves, limits)| (waves, limits.first().copied()))
            .collect();
        let best = best_block_size(&by_block_size, self.wave_size);
        let explained = best
            .map(|size| (size, self.at(needs, size / self.wave_size)))
            .filter(|(_, (found, _))| *found == waves);
        let (block_size, limits) = explained
            .map_or_else(Default::default, |(size, (_, limits))| {
                (Some(size.min(max_block_size)), limits)
            });
        Occupancy {
            waves,
            most_waves: self.waves,
            unit: OccupancyUnit::Simd,
            block_size,
            limits,
            by_block_size,
        }
    }
}
