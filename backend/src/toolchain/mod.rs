//! An installed toolchain, and the commands that it is given.

pub mod assembler;
pub mod bridge;
pub mod catalogue;
mod command;
pub mod defaults;
mod driver;
pub mod fittings;
pub mod jobs;
pub mod library;
pub mod nvcc;
pub mod outside;
pub mod pairing;
pub mod probe;
pub mod tools;
pub mod trial;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use offload::target::Vendor;
use offload::toolchain::Compiler;
use serde::{Deserialize, Serialize};

pub use command::{Compile, Product};
pub use driver::{Driver, quote};

use self::fittings::Fitting;
use self::outside::Outside;

/// The file that makes a folder a toolchain.
pub const MANIFEST: &str = "toolchain.json";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// A hash of everything installed; caches are keyed by it.
    pub identity: String,
    #[serde(default)]
    pub compiler: Compiler,
    /// The compiler's version, also if that is nvcc.
    pub clang_version: String,
    pub cuda_version: Option<String>,
    pub hip_version: Option<String>,
    /// Why HIP is missing, and how to add it.
    pub hip_advice: Option<String>,
    /// The fingerprints of the catalogue's parts that it has.
    #[serde(default)]
    pub parts: Vec<String>,
    #[serde(default)]
    pub fittings: Vec<Fitting>,
    /// Those of the opening architectures that the compiler refuses.
    #[serde(default)]
    pub unknown_archs: Vec<String>,
    #[serde(default)]
    pub outside: Option<Outside>,
    /// What an operator's own toolchain has from ours.
    #[serde(default)]
    pub lent: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub id: String,
    pub root: PathBuf,
    pub manifest: Manifest,
}

impl Toolchain {
    pub fn root(cache: &Path, id: &str) -> PathBuf {
        cache.join("toolchains").join(id)
    }

    /// Of those installed, in order.
    pub fn ids(cache: &Path) -> Vec<String> {
        let entries = fs::read_dir(cache.join("toolchains"))
            .into_iter()
            .flatten()
            .flatten();
        let complete = entries.filter(|entry| entry.path().join(MANIFEST).exists());
        let mut ids: Vec<_> = complete
            .filter_map(|it| it.file_name().into_string().ok())
            .collect();
        ids.retain(|id| !id.starts_with('.'));
        ids.sort();
        ids
    }

    pub fn installed(cache: &Path) -> Vec<Self> {
        let open = |id: &String| Self::open(&Self::root(cache, id)).ok();
        Self::ids(cache).iter().filter_map(open).collect()
    }

    /// With an identity that also covers the state of an outside build.
    pub fn as_built(mut self) -> Result<Self> {
        if let Some(outside) = &self.manifest.outside {
            let stamp = outside.stamp(&self.root).with_context(|| {
                format!("the toolchain {} needs `toolchains add` again", self.id)
            })?;
            let both = self.manifest.identity + &stamp;
            self.manifest.identity = blake3::hash(both.as_bytes()).to_hex().to_string();
        }
        Ok(self)
    }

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
