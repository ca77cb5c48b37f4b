//! An installed toolchain, and the commands that it is given.

pub mod assembler;
pub mod bridge;
mod command;
mod driver;
pub mod jobs;
pub mod library;
pub mod probe;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use offload::target::Vendor;
use serde::{Deserialize, Serialize};

pub use command::{Compile, Product};
pub use driver::Driver;
pub use probe::trial;

/// The file that makes a folder a toolchain.
pub const MANIFEST: &str = "toolchain.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// A hash of everything installed; caches are keyed by it.
    pub identity: String,
    pub clang_version: String,
    pub cuda_version: Option<String>,
    pub hip_version: Option<String>,
    /// Why HIP is missing, and how to add it.
    pub hip_advice: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub id: String,
    pub root: PathBuf,
    pub manifest: Manifest,
}

impl Toolchain {
    pub fn open(root: &Path) -> Result<Self> {
        let root = root
            .canonicalize()
            .with_context(|| format!("opening {}", root.display()))?;
        let path = root.join(MANIFEST);
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&path)?)?);
        let manifest = read().with_context(|| format!("reading {}", path.display()))?;
        let id = root
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok(Self { id, root, manifest })
    }
}

impl Manifest {
    /// How to add `vendor`, if this toolchain cannot build for it.
    pub fn lacks(&self, vendor: Vendor) -> Option<&str> {
        match vendor {
            Vendor::Amd if self.hip_version.is_none() => Some(
                self.hip_advice
                    .as_deref()
                    .unwrap_or("This toolchain has no HIP headers."),
            ),
            Vendor::Nvidia if self.cuda_version.is_none() => Some("This toolchain has no CUDA."),
            _ => None,
        }
    }
}
