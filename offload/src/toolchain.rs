//! What a toolchain says of itself.

use serde::{Deserialize, Serialize};

use crate::request::View;
use crate::target::Vendor;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ToolchainInfo {
    pub id: String,
    /// Whether a request that names no toolchain gets this one.
    pub default: bool,
    /// Changes whenever the toolchain does.
    pub identity: String,
    #[serde(default)]
    pub compiler: Compiler,
    /// The compiler's version, also if that is nvcc.
    pub clang_version: String,
    pub cuda_version: Option<String>,
    pub hip_version: Option<String>,
    /// Every processor that the driver accepts for a vendor that this toolchain can build for.
    pub archs: Vec<Architecture>,
    /// The columns that the page opens on.
    pub opening_archs: Vec<String>,
    /// Vendors that it cannot build for.
    pub missing: Vec<MissingVendor>,
    /// One for each vendor that it can build for.
    pub vendors: Vec<VendorFacts>,
    /// The programs that it has, such as `lld` and `nvdisasm`.
    pub tools: Vec<String>,
    /// The views that it cannot give.
    pub lacks: Vec<Lack>,
    /// What else a request cannot ask of it.
    #[serde(default)]
    pub lacking_features: Vec<FeatureLack>,
    /// What it has from another toolchain.
    pub lent: Vec<String>,
}

impl ToolchainInfo {
    /// Why it cannot give `view` for `vendor`.
    pub fn lack(&self, view: View, vendor: Vendor) -> Option<&str> {
        let mut lacks = self.lacks.iter();
        Some(
            &lacks
                .find(|it| it.view == view && it.vendor == vendor)?
                .reason,
        )
    }
}

/// What the driver does for one vendor when it is told nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct VendorFacts {
    pub vendor: Vendor,
    /// The architecture used when none is given.
    pub default_arch: Option<String>,
    /// The driver's message, if it refuses its own default.
    pub default_arch_error: Option<String>,
    pub cuda: Option<CudaFacts>,
    /// The values that `-mcode-object-version` takes.
    pub code_object_versions: Vec<u32>,
    pub default_code_object_version: Option<u32>,
    pub additions: Vec<Addition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct CudaFacts {
    /// The version that the driver says it found.
    pub found_version: Option<String>,
    pub support: CudaSupport,
    /// The driver's warning about that version.
    pub warning: Option<String>,
    /// The PTX version emitted for the first opening architecture.
    pub ptx_version: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum CudaSupport {
    Full,
    Partial,
    /// Newer than any that this compiler knows.
    Unknown,
}

/// Flags that we add to make the toolchain work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Addition {
    /// As for the first opening architecture.
    pub flags: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Lack {
    pub view: View,
    pub vendor: Vendor,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Architecture {
    pub name: String,
    pub vendor: Vendor,
    /// The target ID features that the driver accepts for it: `sramecc`, `xnack`.
    pub features: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct MissingVendor {
    pub vendor: Vendor,
    /// How to add it.
    pub advice: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Compiler {
    #[default]
    Clang,
    Nvcc,
}

impl Compiler {
    pub fn name(self) -> &'static str {
        match self {
            Self::Clang => "clang",
            Self::Nvcc => "nvcc",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct FeatureLack {
    pub feature: Feature,
    pub reason: String,
}

/// What a request can ask for, beside views and vendors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = RequestFeature))]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// The architecture `host`.
    Host,
    DeviceLibraries,
    HipSource,
    /// Some of them; the reason says which.
    OutputModes,
}

impl Feature {
    pub const ALL: [Self; 4] = [
        Self::Host,
        Self::DeviceLibraries,
        Self::HipSource,
        Self::OutputModes,
    ];
}
