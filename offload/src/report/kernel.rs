//! Kernels, and what they need of a GPU.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Kernel {
    /// Demangled, without return type or parameters.
    pub name: String,
    pub symbol: String,
    /// On AMD, read from the listing. On NVIDIA only ptxas knows, so it takes the `resources` view.
    pub resources: Option<Resources>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Resources {
    /// VGPRs on AMD, with the accumulators where the two share one register file.
    pub registers: u32,
    /// Per block, without what a launch adds.
    pub shared_bytes: u64,
    /// Per thread.
    pub scratch_bytes: u64,
    /// Whether calls may take more scratch than `scratch_bytes`.
    pub scratch_is_open: bool,
    /// AMD's SGPRs.
    pub scalar_registers: Option<u32>,
    /// AMD's AGPRs, on the processors that have them.
    pub accumulator_registers: Option<u32>,
    pub spills: Option<Spills>,
    pub code_bytes: Option<u64>,
    pub wave_size: Option<u32>,
    /// The most threads that a block may have: the launch bound, or else the hardware's limit.
    pub max_block_size: Option<u32>,
    pub mix: Option<Mix>,
    pub occupancy: Option<Occupancy>,
    /// What the figures leave out, and why one is unknown.
    pub caveats: Vec<String>,
}

/// As each vendor's tool counts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Spills {
    Bytes { stores: u64, loads: u64 },
    Registers { vector: u64, scalar: u64 },
}

/// Instructions as they stand in the code, however often each runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Mix {
    /// `GCN`, or on NVIDIA `SASS` if the `machine` view is asked for too, and otherwise `PTX`.
    pub of: String,
    /// The classes that occur.
    pub counts: Vec<ClassCount>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ClassCount {
    pub class: InstructionClass,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum InstructionClass {
    Matrix,
    Float,
    /// Logic and comparisons of integers too.
    Integer,
    /// Copies, selections, conversions and exchanges between lanes.
    Move,
    /// Computed once for a whole wave.
    Scalar,
    /// Global, constant and generic memory.
    Memory,
    Shared,
    Scratch,
    Control,
    /// Barriers, fences and waits.
    Sync,
    Other,
}

/// How many waves can be resident at once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Occupancy {
    /// On AMD, the compiler's figure, which is for the best block size. On NVIDIA, at the launch
    /// bound, or without one at the best block size.
    pub waves: u32,
    /// The hardware's limit.
    pub most_waves: u32,
    pub unit: OccupancyUnit,
    /// A block size that gives `waves`.
    pub block_size: Option<u32>,
    /// What keeps `waves` below `most_waves`.
    pub limits: Vec<Limiter>,
    /// The waves, and the first thing that limits them, for blocks of one wave, two waves and so on
    /// up to `max_block_size`.
    pub by_block_size: Vec<(u32, Option<Limiter>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum OccupancyUnit {
    Sm,
    Simd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Limiter {
    Registers,
    ScalarRegisters,
    SharedMemory,
    Barriers,
    /// The number of blocks that can be resident.
    Blocks,
    /// No further whole block fits among the resident waves.
    BlockSize,
}
