//! Denormal modes, and how each function came by them.

use serde::{Deserialize, Serialize};

/// The modes of one function that is defined after linking and before optimisation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct FunctionDenormals {
    /// Demangled, without return type or parameters.
    pub function: String,
    pub symbol: String,
    pub linkage: String,
    pub kernel: bool,
    pub origin: Origin,
    pub f32: DenormalModes,
    /// Also holds for f16.
    pub f64: DenormalModes,
    /// An AMD kernel's descriptor fields.
    pub descriptor: Option<DescriptorModes>,
}

/// Where a function was defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// One of the user's files.
    Source,
    /// A header of the toolchain or the bridge.
    Header,
    /// Linked bitcode.
    Library,
    /// The flags turned line information off.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct DenormalModes {
    pub output: DenormalMode,
    pub input: DenormalMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum DenormalMode {
    Ieee,
    PreserveSign,
    PositiveZero,
    Dynamic,
    Unknown,
}

impl DenormalMode {
    /// As in JSON and in the IR.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ieee => "ieee",
            Self::PreserveSign => "preserve-sign",
            Self::PositiveZero => "positive-zero",
            Self::Dynamic => "dynamic",
            Self::Unknown => "unknown",
        }
    }
}

/// `.amdhsa_float_denorm_mode_32` and `_16_64`: bit 0 keeps denormal inputs, bit 1 outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct DescriptorModes {
    pub mode_32: u8,
    pub mode_16_64: u8,
}

/// How each function came by its modes, and how they reach the machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Trails {}
