//! The installed toolchains, and what each says of itself.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use offload::scene::ToolchainIdentity;
use offload::target::Vendor;
use offload::toolchain::{Architecture, MissingVendor, ToolchainInfo};

use super::Engine;
use super::memo::{Key, Weigh};
use crate::toolchain::{Driver, MANIFEST, Toolchain, probe};

/// The toolchains under `cache`, with `default` first.
pub fn open(cache: &Path, default: &str) -> Result<Vec<Arc<Driver>>> {
    let mut drivers = Vec::new();
    for entry in fs::read_dir(cache.join("toolchains"))? {
        let entry = entry?;
        if entry.path().join(MANIFEST).exists()
            && !entry.file_name().as_encoded_bytes().starts_with(b".")
        {
            drivers.push(Arc::new(Driver::new(
                Toolchain::open(&entry.path())?,
                cache,
            )?));
        }
    }
    ensure!(!drivers.is_empty(), "no toolchain is installed");
    drivers.sort_by_key(|driver| (driver.toolchain.id != default, driver.toolchain.id.clone()));
    Ok(drivers)
}

pub fn identity(toolchain: &Toolchain) -> ToolchainIdentity {
    let manifest = toolchain.manifest.clone();
    ToolchainIdentity {
        id: toolchain.id.clone(),
        identity: manifest.identity,
        clang_version: manifest.clang_version,
        cuda_version: manifest.cuda_version,
        hip_version: manifest.hip_version,
    }
}

/// The columns that the page opens on.
pub fn opening_archs(toolchain: &Toolchain) -> Vec<String> {
    vendors(toolchain)
        .flat_map(|vendor| probe::opening_archs(toolchain, vendor))
        .collect()
}

fn vendors(toolchain: &Toolchain) -> impl Iterator<Item = Vendor> {
    Vendor::ALL
        .into_iter()
        .filter(|&vendor| toolchain.manifest.lacks(vendor).is_none())
}

impl Engine {
    pub async fn toolchains(self: &Arc<Self>) -> Result<Vec<ToolchainInfo>> {
        try_join_all(
            self.drivers
                .iter()
                .enumerate()
                .map(async |(index, driver)| {
                    let Toolchain { id, manifest, .. } = &driver.toolchain;
                    let missing = |vendor| {
                        Some(MissingVendor {
                            vendor,
                            advice: manifest.lacks(vendor)?.into(),
                        })
                    };
                    Ok(ToolchainInfo {
                        id: id.clone(),
                        default: index == 0,
                        clang_version: manifest.clang_version.clone(),
                        cuda_version: manifest.cuda_version.clone(),
                        hip_version: manifest.hip_version.clone(),
                        archs: self.architectures(driver.clone()).await?.to_vec(),
                        opening_archs: opening_archs(&driver.toolchain),
                        missing: Vendor::ALL.into_iter().filter_map(missing).collect(),
                    })
                }),
        )
        .await
    }

    /// Asking takes a second, so the answer is kept on disk.
    async fn architectures(
        self: &Arc<Self>,
        driver: Arc<Driver>,
    ) -> Result<Arc<Vec<Architecture>>> {
        let (this, key) = (
            self.clone(),
            Key::of(&("architectures", &driver.toolchain.manifest.identity)),
        );
        self.runner
            .memo
            .get(key, async move {
                if let Some(archs) = this.store.read(key) {
                    return Ok(archs);
                }
                let asked = vendors(&driver.toolchain)
                    .map(|vendor| probe::architectures(&driver, &this.runner.sandbox, vendor));
                let archs = try_join_all(asked.collect::<Vec<_>>()).await?.concat();
                this.store.write(key, &archs).ok();
                Ok(archs)
            })
            .await
    }
}

impl Weigh for Vec<Architecture> {
    fn weigh(&self) -> Option<usize> {
        Some(2 * size_of_val(self.as_slice()))
    }
}
