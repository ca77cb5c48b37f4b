//! What a compile gave.

mod denormals;
mod kernel;
mod listing;
mod remarks;
mod sides;

use serde::{Deserialize, Serialize};

pub use self::denormals::*;
pub use self::kernel::*;
pub use self::listing::*;
pub use self::remarks::*;
pub use self::sides::*;

use crate::container::Bundle;
use crate::request::View;
use crate::target::Vendor;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Report {
    pub toolchain: String,
    /// What became of pasted flags such as `-o`.
    pub notes: Vec<String>,
    /// One per architecture, in the order asked.
    pub targets: Vec<Target>,
    pub bundles: Vec<Bundle>,
    /// The builds that `bundles` were read from, one per vendor.
    pub builds: Vec<Build>,
}

/// One command and how it ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Run {
    pub ok: bool,
    /// Empty when nothing could be run; `diagnostics` then says why.
    pub command: String,
    pub stderr: String,
    pub path: CompilePath,
    /// The limit that stopped the command.
    pub limit: Option<Limit>,
    /// How the compiler crashed, such as `SIGSEGV`.
    pub crash: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum CompilePath {
    #[default]
    Plain,
    Preamble,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    Time,
    Memory,
    /// Bytes printed, or written to disk.
    Output,
    Processes,
}

/// One architecture's device compile, or the host's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Target {
    pub arch: String,
    pub vendor: Vendor,
    /// Whether the source reaches this vendor through the bridge headers.
    pub bridged: bool,
    #[serde(flatten)]
    pub run: Run,
    /// Advice of ours on the compiler's errors, such as clang's spelling of an nvcc flag.
    pub hints: Vec<String>,
    pub asm: Option<Listing>,
    pub ir: Option<Listing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub linked_ir: Option<Listing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preprocessed: Option<Listing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<Listing>,

    pub kernels: Vec<Kernel>,
    pub denormals: Vec<FunctionDenormals>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trails: Option<Trails>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sides: Option<Sides>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<SkippedLines>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
    /// The further commands: those that build device libraries, and those behind the other views.
    pub steps: Vec<Step>,
}

impl Target {
    /// With nothing run yet.
    pub fn new(arch: String, vendor: Vendor, bridged: bool) -> Self {
        Self {
            arch,
            vendor,
            bridged,
            run: Run::default(),
            hints: Vec::new(),
            asm: None,
            ir: None,
            linked_ir: None,
            preprocessed: None,
            machine: None,
            kernels: Vec::new(),
            denormals: Vec::new(),
            trails: None,
            sides: None,
            skipped: Vec::new(),
            remarks: Vec::new(),
            steps: Vec::new(),
        }
    }

    pub fn listing(&self, view: View) -> Option<&Listing> {
        match view {
            View::Asm => self.asm.as_ref(),
            View::Ir => self.ir.as_ref(),
            View::LinkedIr => self.linked_ir.as_ref(),
            View::Preprocessed => self.preprocessed.as_ref(),
            View::Machine => self.machine.as_ref(),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Step {
    /// `library FILE`, `ptxas`, or the name of the view that it is behind.
    pub name: String,
    #[serde(flatten)]
    pub run: Run,
}

/// One vendor's build: `-c`, unless the request has another output mode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Build {
    pub vendor: Vendor,
    pub archs: Vec<String>,
    #[serde(flatten)]
    pub run: Run,
    /// The step that failed, such as `ptxas`, `assembler`, `host pass` or `bundler`.
    pub failed_step: Option<String>,
    /// Why an architecture was left out, or why there is no bundle.
    pub notes: Vec<String>,
    /// What the driver wrote.
    pub files: Vec<OutputFile>,
    /// With the `jobs` view, in the order that the driver runs them.
    pub jobs: Vec<DriverJob>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct OutputFile {
    pub name: String,
    /// Such as `host object with fatbin`, `text bundle` or `ptx`.
    pub format: String,
    /// How many of the build's bundles, taken in order, are this file's.
    pub bundles: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct DriverJob {
    /// Such as `device compile`, `ptxas`, `linker`, `bundler` or `host compile`.
    pub name: String,
    pub arch: Option<String>,
    pub command: String,
    /// The indices of the jobs whose output it reads.
    pub inputs: Vec<usize>,
}

/// A bundle's entry as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Disassembly {
    /// An entry that is text already needs no command.
    #[serde(flatten)]
    pub run: Run,
    pub listing: Option<Listing>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The user's file that `line` counts in. A diagnostic inside one of the toolchain's headers
    /// stands at the user's line that led there, and has no `column`.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// In bytes from 1, as the compiler counts.
    pub column: Option<u32>,
    /// The option that controls it, such as `-Wunused-variable`.
    pub option: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Remark,
    Note,
}

impl Step {
    const LIBRARY: &str = "library ";

    /// The build of the device library in `file`.
    pub fn library(file: &str, run: Run) -> Self {
        let name = format!("{}{file}", Self::LIBRARY);
        Self { name, run }
    }

    pub fn library_file(&self) -> Option<&str> {
        self.name.strip_prefix(Self::LIBRARY)
    }
}
