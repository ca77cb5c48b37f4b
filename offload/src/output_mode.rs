//! What a build asks of the driver.

use serde::{Deserialize, Serialize};

/// The default is `-c -o a.o`. It changes only the build that bundles are read from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct OutputMode {
    pub side: Side,
    /// `-S` in place of `-c`.
    pub assembly: bool,
    pub bundling: Bundling,
    /// Leaves out `-o`.
    pub unnamed: bool,
    /// `-fgpu-rdc`
    pub relocatable: bool,
    /// `--offload-compress`
    pub compressed: bool,
    pub driver: OffloadDriver,
    /// Leaves out `--offload-arch`, so that the driver picks its default.
    pub default_arch: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    #[default]
    Whole,
    Device,
    Host,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Bundling {
    #[default]
    Default,
    Bundled,
    Unbundled,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum OffloadDriver {
    #[default]
    Default,
    Old,
    New,
}

/// What `-o` names under `-c`.
pub const OBJECT_FILE: &str = "a.o";
/// What `-o` names under `-S`.
pub const ASSEMBLY_FILE: &str = "a.s";

impl OutputMode {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// The driver's flags for it.
    pub fn flags(self) -> Vec<&'static str> {
        let (stage, file) = if self.assembly {
            ("-S", ASSEMBLY_FILE)
        } else {
            ("-c", OBJECT_FILE)
        };
        let flags = [
            match self.side {
                Side::Whole => None,
                Side::Device => Some("--cuda-device-only"),
                Side::Host => Some("--cuda-host-only"),
            },
            match self.bundling {
                Bundling::Default => None,
                Bundling::Bundled => Some("--gpu-bundle-output"),
                Bundling::Unbundled => Some("--no-gpu-bundle-output"),
            },
            match self.driver {
                OffloadDriver::Default => None,
                OffloadDriver::Old => Some("--no-offload-new-driver"),
                OffloadDriver::New => Some("--offload-new-driver"),
            },
            self.relocatable.then_some("-fgpu-rdc"),
            self.compressed.then_some("--offload-compress"),
            Some(stage),
        ];
        let name = ["-o", file].into_iter().filter(|_| !self.unnamed);
        flags.into_iter().flatten().chain(name).collect()
    }
}
