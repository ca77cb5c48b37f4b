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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Resources {
    /// VGPRs on AMD.
    pub registers: u32,
    pub shared_bytes: u64,
    pub scratch_bytes: u64,
}
