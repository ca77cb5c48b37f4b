//! What is host code, device code or both.

use serde::{Deserialize, Serialize};

use super::Diagnostic;

/// The functions that the user wrote or called, as one device pass and the host pass see them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Sides {
    pub device: Pass,
    pub host: Pass,
    /// The user's own in source order, then the headers' in the order that they are called.
    pub functions: Vec<FunctionSides>,
}

impl Sides {
    /// Which side refused the source, if any did.
    pub fn refusal(&self) -> Option<String> {
        let device = &self.device.arch;
        Some(match (self.device.ok, self.host.ok) {
            (true, true) => return None,
            (false, true) => format!("The device side ({device}) refused it; the host accepts it"),
            (true, false) => format!("The host side refused it; {device} accepts it"),
            (false, false) => format!("Both {device} and the host refused it"),
        })
    }
}

/// The compiler's reading of the source for one side.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Pass {
    /// An architecture, or `host`.
    pub arch: String,
    pub ok: bool,
    /// Why it refused the source.
    pub errors: Vec<Diagnostic>,
}

/// A template stands for all of its instantiations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct FunctionSides {
    /// Qualified, without return type or parameters.
    pub function: String,
    /// Its type, as the compiler prints it.
    pub signature: String,
    /// For a function that the user only called, the header that has it, or `<built-in>`.
    pub header: Option<String>,
    /// The user's file in which it is written, or else first called.
    pub file: String,
    pub line: u32,
    pub side: Side,
    /// The compiler's word.
    pub attributes: Vec<SideAttribute>,
    pub reason: SideReason,
    pub on_device: Emission,
    pub on_host: Emission,
}

impl FunctionSides {
    /// As in `__host__ __device__ (implicit)`.
    pub fn attribute_words(&self) -> String {
        let group = |implicit: bool| {
            let attributes = self.attributes.iter().filter(|it| it.implicit == implicit);
            Vec::from_iter(attributes.map(|it| &*it.name)).join(" ")
        };
        match (&*group(false), &*group(true)) {
            ("", "") => "none".into(),
            (written, "") => written.into(),
            ("", implicit) => format!("{implicit} (implicit)"),
            (written, implicit) => format!("{written}, {implicit} (implicit)"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = FunctionSide))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Host,
    Device,
    Both,
    Kernel,
}

impl Side {
    pub fn name(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Device => "device",
            Self::Both => "both",
            Self::Kernel => "kernel",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct SideAttribute {
    /// `__host__`, `__device__` or `__global__`.
    pub name: String,
    /// Added by the compiler, not written.
    pub implicit: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct SideReason {
    pub cause: SideCause,
    /// Worked out by us; the compiler does not say why it adds an attribute.
    pub derived: bool,
    /// A few words, such as `forced by clang's cuda_wrappers/complex:76`.
    pub text: String,
}

impl SideReason {
    pub fn words(&self) -> String {
        let mark = if self.derived { "derived: " } else { "" };
        format!("{mark}{}", self.text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum SideCause {
    Written,
    /// No attribute, which means host.
    Unmarked,
    Constexpr,
    Lambda,
    /// `#pragma clang force_cuda_host_device`
    Pragma,
    /// The same pragma, in one of clang's own headers.
    WrapperHeader,
    /// `-foffload-implicit-host-device-templates`
    Template,
    Builtin,
    /// A defaulted or implicit member takes the side of what it has to call.
    Defaulted,
    Unknown,
}

/// Whether a pass emitted code for a function, before any inlining or optimisation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "emitted", content = "as", rename_all = "lowercase")]
pub enum Emission {
    /// Under these demangled names. A kernel's code on the host is its launch stub.
    Yes(Vec<String>),
    No,
    /// The pass refused the source.
    Refused,
    /// Something was emitted that is either this function or another of its name.
    Unknown,
}

impl Emission {
    /// For a table's cell.
    pub fn words(&self) -> String {
        match self {
            Self::Yes(names) => {
                let is_stub = names.iter().all(|name| name.contains(LAUNCH_STUB));
                let word = if is_stub { "stub" } else { "yes" };
                match names.len() {
                    1 => word.into(),
                    count => format!("{word} \u{d7}{count}"),
                }
            }
            Self::No => "no".into(),
            Self::Refused => "refused".into(),
            Self::Unknown => "unknown".into(),
        }
    }
}

/// What the host's stand-in for a kernel has before the kernel's name.
pub(crate) const LAUNCH_STUB: &str = "__device_stub__";

/// Lines that a pass's preprocessor passes over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct SkippedLines {
    pub file: String,
    pub first: u32,
    pub last: u32,
}
