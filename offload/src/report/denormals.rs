//! Denormal modes, and how each function came by them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::request::Link;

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
    /// The user's device library that it was linked from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
    pub f32: DenormalModes,
    /// Also holds for f16.
    pub f64: DenormalModes,
    /// An AMD kernel's descriptor fields.
    pub descriptor: Option<DescriptorModes>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// Whether the modes are only what its PTX shows, since the compiler has no IR to read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub from_ptx: bool,
}

impl FunctionDenormals {
    /// Whether it is not known to be the toolchain's.
    pub fn is_own(&self) -> bool {
        self.library.is_some() || matches!(self.origin, Origin::Source | Origin::Unknown)
    }
}

/// Something about a function that a reviewer would point out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Finding {
    pub kind: FindingKind,
    /// With code between backticks.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// It calls a function that states another mode than its own.
    IncompatibleCall,
    CallSiteAttribute,
    /// Linking changed its mode and left it visible to other modules.
    Specialised,
    /// Library code that it uses flushes, while it does not.
    LibraryFlushes,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct DenormalModes {
    pub output: DenormalMode,
    pub input: DenormalMode,
}

impl DenormalModes {
    pub const fn both(mode: DenormalMode) -> Self {
        Self {
            output: mode,
            input: mode,
        }
    }

    /// Whether either side does.
    pub fn flushes(self) -> bool {
        self.output.flushes() || self.input.flushes()
    }
}

/// The output mode, then the input mode if that is another.
impl fmt::Display for DenormalModes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.output.name())?;
        match self.input == self.output {
            true => Ok(()),
            false => write!(formatter, ",{}", self.input.name()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum DenormalMode {
    #[default]
    Ieee,
    PreserveSign,
    PositiveZero,
    Dynamic,
    Unknown,
}

impl DenormalMode {
    pub const KNOWN: [Self; 4] = [
        Self::Ieee,
        Self::PreserveSign,
        Self::PositiveZero,
        Self::Dynamic,
    ];

    pub fn flushes(self) -> bool {
        matches!(self, Self::PreserveSign | Self::PositiveZero)
    }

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

impl DescriptorModes {
    /// Of either field's value.
    pub fn meaning(field: u8) -> &'static str {
        match field {
            0 => "the hardware flushes inputs and results",
            1 => "the hardware keeps inputs and flushes results",
            2 => "the hardware flushes inputs and keeps results",
            _ => "the hardware keeps inputs and results",
        }
    }
}

/// How each function came by its modes, and how they reach the machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Trails {
    /// Absent if the driver lists no compile.
    pub cause: Option<Cause>,
    /// The module flag `nvvm-reflect-ftz`, by which libdevice chooses its variants.
    pub reflect_ftz: Option<u32>,
    /// Whether the listing has any function as PTX or GCN.
    pub has_machine_code: bool,
    /// In the order of `denormals`.
    pub functions: Vec<Trail>,
}

/// What set the module's mode, as the driver's `-cc1` commands show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Cause {
    /// The denormal options that the front end gets.
    pub options: Vec<String>,
    /// Those that it gets without any of the user's flags.
    pub default_options: Vec<String>,
    /// The user's flags that it takes to get `options`.
    pub deciding_flags: Vec<String>,
    /// Flags such as `-ffast-math` that might be thought to matter, and do not.
    pub idle_flags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Trail {
    pub row: FunctionDenormals,
    /// As spelled in the linked IR.
    pub attribute: Option<String>,
    /// For a function that came from a library.
    pub before: Option<BeforeLinking>,
    /// Those that flush or switch the mode. Absent if it has no code of its own in the listing.
    pub instructions: Option<Vec<ModeInstruction>>,
    /// Without code of its own: the nearest caller that has some, as an index into the trails.
    pub host: Option<usize>,
    /// The nearest kernel that leads to it, likewise.
    pub kernel: Option<usize>,
}

/// A function as its library's own bitcode has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct BeforeLinking {
    /// The user's file, or one such as `ocml.bc`.
    pub library: String,
    pub link: Link,
    pub linkage: String,
    pub attribute: Option<String>,
    pub f32: DenormalModes,
    pub f64: DenormalModes,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ModeInstruction {
    /// Such as `mul.ftz.f32` or `s_denorm_mode 15`.
    pub text: String,
    pub count: u32,
}
