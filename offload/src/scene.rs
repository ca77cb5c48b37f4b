//! What is on screen, as links, exports and lessons speak of it.

use serde::{Deserialize, Serialize};

use crate::report::Report;
use crate::request::{CompileRequest, View};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Scene {
    /// The editor's first, then one for each further input: other flags, another toolchain, or a
    /// pinned source.
    pub requests: Vec<CompileRequest>,
    pub layout: Layout,
}

/// A scene with its results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Frozen {
    pub scene: Scene,
    /// One per request.
    pub reports: Vec<Report>,
    pub toolchains: Vec<ToolchainIdentity>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ToolchainIdentity {
    pub id: String,
    /// A hash of everything installed.
    pub identity: String,
    /// Empty for nvcc, whose version is its CUDA's.
    pub clang_version: String,
    pub cuda_version: Option<String>,
    pub hip_version: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// With none, each architecture of the first request has a column of assembly.
    pub columns: Vec<ColumnLayout>,
    pub panel: Option<Panel>,
    pub pointer: Option<Pointer>,
    /// The devices that the bundles are tried on, such as `sm_89 (RTX 4090)`.
    pub devices: Vec<String>,
    /// Whether the denormal table has the functions of headers and libraries too.
    pub library_functions: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ColumnLayout {
    /// An index into the scene's requests.
    pub request: usize,
    pub arch: String,
    /// The listing shown, or `None` for the log.
    pub view: Option<View>,
    #[serde(default)]
    pub raw: bool,
    #[serde(default)]
    pub pinned: bool,
    /// An index into the columns.
    #[serde(default)]
    pub diff_against: Option<usize>,
    /// Whether the diff overlooks the numbering of registers and labels.
    #[serde(default)]
    pub blind: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Panel {
    Denormals,
    Resources,
    Sides,
    /// The bundle panel, enlarged, on each of its tabs.
    Contents,
    Load,
    Jobs,
}

/// What the user selected. Lines count from 1, and include the last; a `column` is an index into
/// the layout's columns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Pointer {
    Source {
        /// `None` for the main file.
        file: Option<String>,
        first: u32,
        last: u32,
    },
    /// In the listing that the column shows.
    Listing {
        column: usize,
        first: u32,
        last: u32,
    },
    Cell {
        table: Panel,
        column: usize,
        symbol: String,
    },
    /// An entry of the first report's bundles, by their indices.
    Entry { bundle: usize, entry: usize },
}

impl ToolchainIdentity {
    /// Such as `clang 21.1.8, CUDA 12.9, HIP 6.4.3`.
    pub fn versions(&self) -> String {
        let mut text = match &*self.clang_version {
            "" => "nvcc".into(),
            version => format!("clang {version}"),
        };
        for (name, version) in [("CUDA", &self.cuda_version), ("HIP", &self.hip_version)] {
            text.extend(version.iter().map(|version| format!(", {name} {version}")));
        }
        text
    }
}
