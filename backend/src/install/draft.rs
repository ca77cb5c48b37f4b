//! Puts a toolchain together on the stage, and proves each vendor's half by compiling with it.

use std::fs;
use std::path::Path;

use anyhow::Result;
use offload::target::Vendor;

use super::catalogue::Part;
use super::donors::Donors;
use super::sources::{Origin, Sources};
use super::stage::Stage;
use super::{cuda, fetch, hip, progress, tree, unpack};
use crate::toolchain::{MANIFEST, Manifest, Toolchain, trial};

pub struct Draft<'a> {
    pub cache: &'a Path,
    pub stage: &'a Stage,
    pub donors: Donors,
    pub manifest: Manifest,
}

impl Draft<'_> {
    /// Downloads those that no installed toolchain has.
    pub fn add_parts<'p>(
        &mut self,
        parts: impl IntoIterator<Item = &'p Part>,
        origin: &Origin,
    ) -> Result<()> {
        let (root, mut packages) = (&self.stage.root, Vec::new());
        for part in parts {
            self.manifest.parts.push(part.fingerprint());
            if !self.donors.give(part, root)? {
                packages.extend(&part.packages);
            }
        }
        fetch::each(&packages, origin, &self.stage.downloads, |package, file| {
            unpack::conda(package, file, root)
        })
    }

    pub fn copy_cuda(&self, installation: &Path) -> Result<()> {
        let name = format!("CUDA from {}", installation.display());
        progress::step(&name, || {
            cuda::copy(installation, &self.stage.root.join("cuda"))
        })
    }

    pub fn prove_cuda(&mut self) -> Result<()> {
        self.manifest.cuda_version = Some(cuda::version(&self.stage.root.join("cuda"))?);
        progress::step("a trial compile for NVIDIA", || self.prove(Vendor::Nvidia))
    }

    /// The headers that the user names, or else the best that work. `replaced` is where the
    /// toolchain is going. Unless they are `required`, it may end up without.
    pub fn add_best_hip(
        &mut self,
        sources: &Sources,
        replaced: &Path,
        required: bool,
    ) -> Result<()> {
        if let Some(installation) = &sources.rocm {
            let name = format!("HIP's headers from {}", installation.display());
            return progress::step(&name, || {
                self.add_hip(&hip::Source::Installation(installation.clone()))
            });
        }
        let donor = self
            .donors
            .find(|it| it.manifest.hip_version.is_some() && it.manifest.outside.is_none());
        let candidates = (donor
            .cloned()
            .map(Box::new)
            .map(hip::Source::Shared)
            .into_iter())
        .chain(std::iter::once_with(|| hip::packaged(&sources.mirrors)).flatten())
        .chain(hip::installed(replaced));
        match hip::first_working(candidates, |source| self.add_hip(source)) {
            Err(advice) if !required => {
                tree::remove(&self.stage.root.join("rocm"))?;
                self.manifest.hip_advice = Some(advice.to_string());
                Ok(())
            }
            result => result,
        }
    }

    /// Adds the headers of `source`, or fails and leaves `rocm/` unfit for use.
    fn add_hip(&mut self, source: &hip::Source) -> Result<()> {
        let headers = source.lay_out(&self.stage.root.join("rocm"), &self.stage.scratch())?;
        let before = self.manifest.clone();
        (self.manifest.hip_version, self.manifest.hip_advice) = (Some(headers.version), None);
        self.prove(Vendor::Amd)
            .inspect_err(|_| self.manifest = before)
    }

    fn prove(&mut self, vendor: Vendor) -> Result<()> {
        let mut toolchain = Toolchain {
            id: String::new(),
            root: self.stage.root.canonicalize()?,
            manifest: self.manifest.clone(),
        };
        trial::fit(self.cache, &mut toolchain, vendor)?;
        self.manifest = toolchain.manifest;
        Ok(())
    }

    /// Writes the manifest of what is on the stage now.
    pub fn finish(mut self) -> Result<Manifest> {
        let root = &self.stage.root;
        // The file may be shared with the installed toolchain, so it is replaced, not rewritten.
        tree::remove(&root.join(MANIFEST))?;
        self.manifest.identity = tree::identity(root)?;
        fs::write(
            root.join(MANIFEST),
            serde_json::to_vec_pretty(&self.manifest)?,
        )?;
        Ok(self.manifest)
    }
}
