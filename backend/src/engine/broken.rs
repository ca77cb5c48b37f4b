//! Finds the architectures that a driver accepts and its back end then fails on.

use std::sync::Arc;

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use offload::request::Language;
use offload::target::Vendor;
use offload::toolchain::{Architecture, ToolchainInfo};
use serde::{Deserialize, Serialize};

use super::Engine;
use super::lanes::Lane;
use super::memo::{Key, Weigh};
use crate::sandbox::File;
use crate::toolchain::{Compile, Driver, Product};

/// It needs no header, which would take most of the time.
const KERNEL: &str = "__attribute__((global)) void twice(float *x) { x[0] = 2 * x[1]; }\n";
const MAIN_FILE: &str = "trial";
const AT_ONCE: usize = 4;

#[derive(Default, Serialize, Deserialize)]
struct Broken(Vec<String>);

impl Engine {
    /// Leaves only the architectures that a kernel compiles for with no flags. Trying each takes
    /// seconds, so the answer is kept on disk.
    pub async fn drop_broken_archs(self: &Arc<Self>, toolchain: &mut ToolchainInfo) -> Result<()> {
        let driver = self.drivers.find(Some(&toolchain.id))?;
        // It lists only what it has code generators for, and cannot do without its headers.
        if driver.is_nvcc() {
            return Ok(());
        }
        let (this, archs) = (self.clone(), toolchain.archs.clone());
        let names = Vec::from_iter(archs.iter().map(|it| it.name.clone()));
        let key = Key::of(&(KERNEL, &toolchain.identity, names));
        let work = async move {
            if let Some(broken) = this.probes.read(key) {
                return Ok(broken);
            }
            let mut broken = Broken::default();
            for some in archs.chunks(AT_ONCE) {
                let trials = Vec::from_iter(some.iter().map(|it| this.name_if_broken(&driver, it)));
                let names = try_join_all(trials).await?;
                broken.0.extend(names.into_iter().flatten());
            }
            this.probes.write(key, &broken).ok();
            Ok(broken)
        };
        let broken: Arc<Broken> = self.runner.memo.get(key, work).await?;
        toolchain.archs.retain(|it| !broken.0.contains(&it.name));
        Ok(())
    }

    async fn name_if_broken(&self, driver: &Driver, arch: &Architecture) -> Result<Option<String>> {
        let compile = Compile {
            language: match arch.vendor {
                Vendor::Nvidia => Language::Cuda,
                Vendor::Amd => Language::Hip,
            },
            vendor: arch.vendor,
            archs: std::slice::from_ref(&arch.name),
            host: false,
            main_file: MAIN_FILE,
            flags: &["-nogpuinc".into()],
            libraries: &[],
        };
        let command = driver.command(compile, Product::Assembly);
        let job = driver.job(command, vec![File::new(MAIN_FILE, KERNEL)]);
        let output = self.runner.run(driver, job, Lane::Detail).await?;
        ensure!(
            output.limit().is_none(),
            "a trial compile was stopped at a limit"
        );
        Ok((!output.ok()).then(|| arch.name.clone()))
    }
}

impl Weigh for Broken {
    fn weigh(&self) -> usize {
        1024
    }
}
