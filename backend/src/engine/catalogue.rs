//! What each installed toolchain says of itself.

use std::sync::Arc;

use anyhow::Result;
use futures_util::future::{join_all, try_join_all};
use offload::request::View;
use offload::scene::ToolchainIdentity;
use offload::target::Vendor;
use offload::toolchain::{Architecture, Compiler, Lack, MissingVendor, ToolchainInfo, VendorFacts};
use serde::{Deserialize, Serialize};

use super::Engine;
use super::lanes::Lane;
use super::memo::{Key, Weigh};
use crate::toolchain::{Driver, Toolchain, defaults, nvcc, probe};

pub fn identity(toolchain: &Toolchain) -> ToolchainIdentity {
    let manifest = toolchain.manifest.clone();
    ToolchainIdentity {
        id: toolchain.id.clone(),
        identity: manifest.identity,
        clang_version: match manifest.compiler {
            Compiler::Clang => manifest.clang_version,
            Compiler::Nvcc => String::new(),
        },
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

/// Changes when the questions do, or [`Probed`].
const PROBE_VERSION: u32 = 3;

/// What only running the toolchain tells.
#[derive(Default, Serialize, Deserialize)]
struct Probed {
    archs: Vec<Architecture>,
    vendors: Vec<VendorFacts>,
    lacks: Vec<Lack>,
}

impl Engine {
    /// One that does not answer, such as a build in progress, is left out.
    pub async fn toolchains(self: &Arc<Self>) -> Result<Vec<ToolchainInfo>> {
        let described = self
            .drivers
            .all()
            .into_iter()
            .map(|driver| self.describe(driver));
        let mut described = join_all(described).await.into_iter();
        let default = described.next().transpose()?;
        let others = described.filter_map(|it| it.map_err(|cause| super::publish(&cause)).ok());
        Ok(default.into_iter().chain(others).collect())
    }

    /// Fails with a [`super::Refusal`] if it is not installed.
    pub async fn toolchain(self: &Arc<Self>, id: &str) -> Result<ToolchainInfo> {
        self.describe(self.drivers.find(Some(id))?).await
    }

    async fn describe(self: &Arc<Self>, driver: Arc<Driver>) -> Result<ToolchainInfo> {
        let probed = self.probed(driver.clone()).await?;
        let Toolchain { id, manifest, .. } = &driver.toolchain;
        let missing = |vendor| {
            let advice = manifest.lacks(vendor)?.into();
            Some(MissingVendor { vendor, advice })
        };
        let demangler = driver
            .demangler
            .iter()
            .map(|it| format!("the demangler of {}", it.toolchain.id));
        Ok(ToolchainInfo {
            id: id.clone(),
            default: id == self.drivers.default,
            identity: manifest.identity.clone(),
            compiler: manifest.compiler,
            clang_version: manifest.clang_version.clone(),
            cuda_version: manifest.cuda_version.clone(),
            hip_version: manifest.hip_version.clone(),
            archs: probed.archs.clone(),
            opening_archs: opening_archs(&driver.toolchain),
            missing: Vendor::ALL.into_iter().filter_map(missing).collect(),
            vendors: probed.vendors.clone(),
            tools: driver.tools(),
            lacks: probed.lacks.clone(),
            lacking_features: match manifest.compiler {
                Compiler::Clang => Vec::new(),
                Compiler::Nvcc => nvcc::lacks::features(),
            },
            lent: manifest.lent.iter().cloned().chain(demangler).collect(),
        })
    }

    /// Asking takes seconds, so the answer is kept on disk.
    async fn probed(self: &Arc<Self>, driver: Arc<Driver>) -> Result<Arc<Probed>> {
        let Toolchain { id, manifest, .. } = &driver.toolchain;
        let (this, key) = (
            self.clone(),
            Key::of(&(PROBE_VERSION, id, &manifest.identity)),
        );
        let work = async move {
            if let Some(probed) = this.probes.read(key) {
                return Ok(probed);
            }
            let (engine, driver) = (&this, &driver);
            let asked = vendors(&driver.toolchain).map(|vendor| {
                (engine.runner.lanes).run(Lane::Detail, move |_| engine.probe(driver, vendor))
            });
            let mut all = Probed::default();
            for probed in try_join_all(asked.collect::<Vec<_>>()).await? {
                all.archs.extend(probed.archs);
                all.vendors.extend(probed.vendors);
                all.lacks.extend(probed.lacks);
            }
            this.probes.write(key, &all).ok();
            this.probes.trim();
            Ok(all)
        };
        self.runner.memo.get(key, work).await
    }

    async fn probe(&self, driver: &Driver, vendor: Vendor) -> Result<Probed> {
        let sandbox = &self.runner.sandbox;
        let no_object = probe::tool_missing_for_object(driver, sandbox, vendor).await?;
        let lack = |view| {
            let reason = match view {
                View::Bundle => no_object.clone(),
                _ => driver.lacks(view, vendor),
            }?;
            Some(Lack {
                view,
                vendor,
                reason,
            })
        };
        Ok(Probed {
            archs: probe::architectures(driver, sandbox, vendor).await?,
            vendors: vec![defaults::facts(driver, sandbox, vendor).await?],
            lacks: View::ALL.into_iter().filter_map(lack).collect(),
        })
    }
}

impl Weigh for Probed {
    fn weigh(&self) -> usize {
        4096 + 2 * size_of_val(self.archs.as_slice())
    }
}
