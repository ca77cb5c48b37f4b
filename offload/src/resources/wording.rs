//! Resources in words, for the page, the terminal and the exports alike.

use crate::number::grouped;
use crate::report::{InstructionClass, Limiter, Mix, Occupancy, OccupancyUnit, Resources, Spills};

/// One number of a kernel's resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Registers,
    ScalarRegisters,
    AccumulatorRegisters,
    Shared,
    Scratch,
    Spills,
    Code,
    Instructions,
    WaveSize,
    /// In percent.
    Occupancy,
}

impl Figure {
    pub const ALL: [Self; 10] = [
        Self::Registers,
        Self::ScalarRegisters,
        Self::AccumulatorRegisters,
        Self::Shared,
        Self::Scratch,
        Self::Spills,
        Self::Code,
        Self::Instructions,
        Self::WaveSize,
        Self::Occupancy,
    ];

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Registers => ("registers", "Registers"),
            Self::ScalarRegisters => ("scalar_registers", "SGPRs"),
            Self::AccumulatorRegisters => ("accumulator_registers", "AGPRs"),
            Self::Shared => ("shared", "Shared"),
            Self::Scratch => ("scratch", "Scratch"),
            Self::Spills => ("spills", "Spills"),
            Self::Code => ("code", "Code"),
            Self::Instructions => ("instructions", "Instructions"),
            Self::WaveSize => ("wave_size", "Wave"),
            Self::Occupancy => ("occupancy", "Occupancy"),
        }
    }

    /// Its name for programs.
    pub fn key(self) -> &'static str {
        self.names().0
    }

    pub fn label(self) -> &'static str {
        self.names().1
    }

    /// Spills count the bytes stored, or the registers of both kinds.
    pub fn value(self, of: &Resources) -> Option<u64> {
        match self {
            Self::Registers => Some(of.registers.into()),
            Self::ScalarRegisters => of.scalar_registers.map(u64::from),
            Self::AccumulatorRegisters => of.accumulator_registers.map(u64::from),
            Self::Shared => Some(of.shared_bytes),
            Self::Scratch => Some(of.scratch_bytes),
            Self::Spills => of.spills.map(|spills| match spills {
                Spills::Bytes { stores: 0, loads } => loads,
                Spills::Bytes { stores, .. } => stores,
                Spills::Registers { vector, scalar } => vector.saturating_add(scalar),
            }),
            Self::Code => of.code_bytes,
            Self::Instructions => of.mix.as_ref().map(Mix::total),
            Self::WaveSize => of.wave_size.map(u64::from),
            Self::Occupancy => of.occupancy.as_ref().map(|it| it.percent(it.waves).into()),
        }
    }

    pub fn text(self, of: &Resources) -> String {
        let Some(value) = self.value(of) else {
            let is_lacking = matches!(self, Self::ScalarRegisters | Self::AccumulatorRegisters);
            return if is_lacking { "–" } else { "unknown" }.into();
        };
        let number = grouped(value);
        match (self, of.spills) {
            (Self::Spills, _) if value == 0 => "none".into(),
            (Self::Spills, Some(Spills::Registers { .. })) => number + " regs",
            (Self::Scratch, _) if of.scratch_is_open => format!("≥ {number} B"),
            (Self::Shared | Self::Scratch | Self::Spills | Self::Code, _) => number + " B",
            (Self::Occupancy, _) => number + "%",
            (Self::Instructions, _) if of.mix.as_ref().is_some_and(|it| it.of == "PTX") => {
                number + " PTX"
            }
            _ => number,
        }
    }

    /// `+8`, or `None` if nothing changed or the two count different things.
    pub fn change(self, before: &Resources, after: &Resources) -> Option<String> {
        let [old_set, new_set] = [before, after].map(|it| it.mix.as_ref().map(|mix| &mix.of));
        let (old, new) = (self.value(before)?, self.value(after)?);
        let sign = if new > old { '+' } else { '−' };
        (old != new && (self != Self::Instructions || old_set == new_set))
            .then(|| format!("{sign}{}", grouped(old.abs_diff(new))))
    }
}

impl Resources {
    pub fn spilled(&self) -> bool {
        Figure::Spills.value(self).is_some_and(|amount| amount > 0)
    }
}

impl Spills {
    pub fn describe(self) -> String {
        match self {
            Self::Bytes { stores, loads } => format!(
                "{} B of spill stores, {} B of spill loads",
                grouped(stores),
                grouped(loads)
            ),
            Self::Registers { vector, scalar } => format!(
                "{} VGPRs and {} SGPRs spilled",
                grouped(vector),
                grouped(scalar)
            ),
        }
    }
}

impl Mix {
    pub fn total(&self) -> u64 {
        self.counts.iter().map(|it| u64::from(it.count)).sum()
    }

    /// `SASS: 12 float, 3 memory`
    pub fn describe(&self) -> String {
        let counts = self.counts.iter();
        let parts = counts.map(|it| format!("{} {}", grouped(it.count.into()), it.class.name()));
        format!("{}: {}", self.of, parts.collect::<Vec<_>>().join(", "))
    }
}

impl InstructionClass {
    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Matrix => "matrix",
            Self::Float => "float",
            Self::Integer => "integer",
            Self::Move => "move",
            Self::Scalar => "scalar",
            Self::Memory => "memory",
            Self::Shared => "shared",
            Self::Scratch => "scratch",
            Self::Control => "control",
            Self::Sync => "sync",
            Self::Other => "other",
        }
    }
}

impl Occupancy {
    pub fn percent(&self, waves: u32) -> u32 {
        let most = self.most_waves.max(1);
        waves.saturating_mul(100).saturating_add(most / 2) / most
    }

    /// `32 of 64 warps per SM at 256 threads, limited by registers`
    pub fn describe(&self) -> String {
        self.describe_at(self.block_size, self.waves, &self.limits)
    }

    /// The same for any point of `by_block_size`.
    pub fn describe_at(&self, block_size: Option<u32>, waves: u32, limits: &[Limiter]) -> String {
        let unit = match self.unit {
            OccupancyUnit::Sm => "warps per SM",
            OccupancyUnit::Simd => "waves per SIMD",
        };
        let mut text = format!("{waves} of {} {unit}", self.most_waves);
        if let Some(threads) = block_size {
            text += &format!(" at {} threads", grouped(threads.into()));
        }
        for (index, limit) in limits.iter().enumerate() {
            text += if index == 0 { ", limited by " } else { " and " };
            text += limit.name();
        }
        text
    }
}

impl Limiter {
    pub fn name(self) -> &'static str {
        match self {
            Self::Registers => "registers",
            Self::ScalarRegisters => "scalar registers",
            Self::SharedMemory => "shared memory",
            Self::Barriers => "barriers",
            Self::Blocks => "resident blocks",
            Self::BlockSize => "block size",
        }
    }
}
