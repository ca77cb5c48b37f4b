//! What a user asks for.

use serde::{Deserialize, Serialize};

use crate::output_mode::OutputMode;
use crate::report::Filters;
use crate::target::Vendor;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct CompileRequest {
    pub language: Language,
    pub source: String,
    /// The main file's name in commands and diagnostics. Default: `source.cu` or `source.hip`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filename: Option<String>,
    /// `host` is the host side.
    ///
    /// Any `--offload-arch` in `flags` is added. With neither, the toolchain's opening
    /// architectures for the language's own vendor.
    #[serde(default)]
    pub archs: Vec<String>,
    /// Typed as in a shell.
    #[serde(default)]
    pub flags: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toolchain: Option<String>,
    #[serde(default = "default_views")]
    pub views: Vec<View>,
    /// Headers and device libraries beside the main file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<SourceFile>,
    /// Whether listing lines carry `spans`.
    #[serde(default)]
    pub highlight: bool,
    #[serde(default, skip_serializing_if = "Filters::is_default")]
    pub filters: Filters,
    /// What the `bundle` and `jobs` views ask of the driver.
    #[serde(default, skip_serializing_if = "OutputMode::is_default")]
    pub output: OutputMode,
}

fn default_views() -> Vec<View> {
    vec![View::Asm]
}

impl CompileRequest {
    pub fn new(language: Language, source: impl Into<String>) -> Self {
        Self {
            language,
            source: source.into(),
            filename: None,
            archs: Vec::new(),
            flags: String::new(),
            toolchain: None,
            views: default_views(),
            files: Vec::new(),
            highlight: false,
            filters: Filters::default(),
            output: OutputMode::default(),
        }
    }

    pub fn main_file(&self) -> &str {
        self.filename
            .as_deref()
            .unwrap_or(self.language.main_file())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[serde(alias = "CUDA")]
    Cuda,
    #[serde(alias = "HIP")]
    Hip,
}

impl Language {
    /// The name of a main file that has none of its own.
    pub fn main_file(self) -> &'static str {
        match self {
            Self::Cuda => "source.cu",
            Self::Hip => "source.hip",
        }
    }

    /// The vendor that this language reaches without a bridge.
    pub fn vendor(self) -> Vendor {
        match self {
            Self::Cuda => Vendor::Nvidia,
            Self::Hip => Vendor::Amd,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum View {
    Asm,
    Ir,
    Denormals,
    Bundle,
    Resources,
    /// The `bundle` view, with the driver's jobs in each build.
    Jobs,
    /// The IR after linking, before any optimisation.
    LinkedIr,
    Preprocessed,
    /// SASS, or the disassembly of AMD's object.
    Machine,
    Remarks,
    /// Which functions are host, device or both.
    Sides,
    /// The lines that the preprocessor passes over.
    Skipped,
    /// How each function came by its denormal modes.
    Trails,
}

impl View {
    /// In the order that the engine starts on them.
    pub const ALL: [Self; 13] = [
        Self::Asm,
        Self::Denormals,
        Self::Skipped,
        Self::Ir,
        Self::LinkedIr,
        Self::Preprocessed,
        Self::Machine,
        Self::Resources,
        Self::Trails,
        Self::Sides,
        Self::Remarks,
        Self::Bundle,
        Self::Jobs,
    ];

    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Asm => "asm",
            Self::Ir => "ir",
            Self::Denormals => "denormals",
            Self::Bundle => "bundle",
            Self::Resources => "resources",
            Self::Jobs => "jobs",
            Self::LinkedIr => "linked-ir",
            Self::Preprocessed => "preprocessed",
            Self::Machine => "machine",
            Self::Remarks => "remarks",
            Self::Sides => "sides",
            Self::Skipped => "skipped",
            Self::Trails => "trails",
        }
    }

    /// Whether the host side has this view.
    pub fn is_for_host(self) -> bool {
        matches!(
            self,
            Self::Asm
                | Self::Ir
                | Self::LinkedIr
                | Self::Preprocessed
                | Self::Sides
                | Self::Skipped
        )
    }

    /// Whether it is given for a source that does not compile, where it helps to explain the error.
    pub fn survives_errors(self) -> bool {
        matches!(self, Self::Preprocessed | Self::Sides | Self::Skipped)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct SourceFile {
    pub name: String,
    pub source: String,
    /// A library's own flags.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub flags: String,
    /// Set for a device library; a file without it is a header.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Link {
    /// `-mlink-builtin-bitcode`
    Builtin,
    /// `-mlink-bitcode-file`
    File,
}
