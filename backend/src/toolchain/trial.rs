//! Trial compiles, which prove a toolchain and find the fittings that it needs.

use std::path::Path;

use anyhow::{Result, bail};
use offload::output_mode::{OutputMode, Side};
use offload::target::Vendor;
use offload::toolchain::Compiler;

use super::fittings::Fitting;
use super::probe::{self, MAIN_FILE};
use super::{Driver, Toolchain, nvcc};
use crate::sandbox::{End, File, Limits, Sandbox};

/// Compiles a kernel that uses `vendor`'s runtime and device library.
pub fn run(cache: &Path, toolchain: &Toolchain, vendor: Vendor) -> Result<()> {
    match attempt(cache, toolchain, vendor)? {
        Some(stderr) => fail(&stderr),
        None => Ok(()),
    }
}

/// Adds fittings to the manifest until the trial succeeds.
pub fn fit(cache: &Path, toolchain: &mut Toolchain, vendor: Vendor) -> Result<()> {
    if toolchain.manifest.compiler == Compiler::Nvcc {
        let driver = Driver::new(toolchain.clone(), cache)?;
        let sandbox = Sandbox::new(cache, Limits::default())?;
        toolchain.manifest = crate::block_on(nvcc::probe::complete(&driver, &sandbox))?;
        return run(cache, toolchain, vendor);
    }
    toolchain
        .manifest
        .fittings
        .retain(|it| it.vendor() != Some(vendor));
    while let Some(stderr) = attempt(cache, toolchain, vendor)? {
        let fittings = &mut toolchain.manifest.fittings;
        match Fitting::suggested_by(&stderr)
            .find(|it| !fittings.contains(it) && it.vendor().is_none_or(|own| own == vendor))
        {
            Some(fitting) => fittings.push(fitting),
            None => return fail(&stderr),
        }
    }
    let (driver, sandbox) = (
        Driver::new(toolchain.clone(), cache)?,
        Sandbox::new(cache, Limits::default())?,
    );
    let mut opening = probe::opening_archs(toolchain, vendor);
    let accepted = crate::block_on(probe::accepted(&driver, &sandbox, vendor, opening.clone()))?;
    opening.retain(|arch| !accepted.contains(arch));
    toolchain.manifest.unknown_archs.extend(opening);
    Ok(())
}

fn fail(stderr: &str) -> Result<()> {
    let error = stderr.lines().find(|line| line.contains("error"));
    bail!("a trial compile failed: {}", error.unwrap_or(stderr.trim()))
}

/// What the compiler said, if it failed.
fn attempt(cache: &Path, toolchain: &Toolchain, vendor: Vendor) -> Result<Option<String>> {
    let includes = match vendor {
        Vendor::Nvidia => {
            "#include <cuda_runtime.h>\n#include <cuda/std/version>\n#include <cuda/std/type_traits>\n#include <string>"
        }
        Vendor::Amd => "#include <hip/hip_runtime.h>",
    };
    let source = format!(
        "{includes}\n\
         __global__ void wave(float *v) {{ v[threadIdx.x] = sinf(v[blockIdx.x]); }}\n\
         void launch(float *v) {{ wave<<<1, 32>>>(v); }}\n"
    );
    let (driver, sandbox) = (
        Driver::new(toolchain.clone(), cache)?,
        Sandbox::new(cache, Limits::default())?,
    );
    let arch = &probe::opening_archs(toolchain, vendor)[..1];
    crate::block_on(async {
        let mut mode = OutputMode::default();
        // Without the tools for an object, a toolchain is still good for listings.
        if probe::tool_missing_for_object(&driver, &sandbox, vendor)
            .await?
            .is_some()
        {
            (mode.side, mode.assembly) = (Side::Device, true);
        }
        let command = probe::command(&driver, vendor, arch, mode, &["-O1"]);
        let outcome = sandbox
            .run(driver.job(command, vec![File::new(MAIN_FILE, source)]))
            .await?;
        let failed = outcome.end != End::Exit(0);
        Ok(failed.then(|| driver.redact(outcome.stderr, &outcome.scratch)))
    })
}
