//! What nvcc says of itself.

use anyhow::{Context, Result, ensure};
use offload::output_mode::{OutputMode, Side};
use offload::target::{Sm, Vendor};
use offload::toolchain::{Addition, Architecture, CudaFacts, CudaSupport, VendorFacts};

use super::{FIXED_PATH, HOST_COMPILER, PROGRAM};
use crate::sandbox::{End, File, Sandbox};
use crate::toolchain::defaults::{self, after};
use crate::toolchain::fittings::Fitting;
use crate::toolchain::probe::{self, MAIN_FILE};
use crate::toolchain::{Driver, Manifest};

/// The manifest with nvcc's version, and with the fitting that only later versions take.
pub async fn complete(driver: &Driver, sandbox: &Sandbox) -> Result<Manifest> {
    let mut manifest = driver.toolchain.manifest.clone();
    let said = ask(driver, sandbox, "--version").await?;
    manifest.clang_version = after(&said, ", V", '\n').context("nvcc tells no version")?;
    let help = ask(driver, sandbox, "--help").await?;
    let has_seed = help.contains("\n--frandom-seed ");
    manifest.fittings = Vec::from_iter(has_seed.then_some(Fitting::RandomSeed));
    Ok(manifest)
}

pub async fn architectures(driver: &Driver, sandbox: &Sandbox) -> Result<Vec<Architecture>> {
    let listed = ask(driver, sandbox, "--list-gpu-code").await?;
    // Only the help names those with a suffix, such as 'sm_90a'.
    let help = ask(driver, sandbox, "--help").await?;
    let is_variant = |name: &&str| {
        let plain = name.strip_suffix(['a', 'f']);
        listed.lines().any(|listed| Some(listed) == plain)
    };
    let variants = help.split('\'').filter(is_variant);
    let mut names = Vec::from_iter(listed.lines().chain(variants));
    names.sort_by_key(|name| Sm::parse(name));
    names.dedup();
    let architecture = |name: &str| Architecture {
        name: name.into(),
        vendor: Vendor::Nvidia,
        features: Vec::new(),
    };
    Ok(names.into_iter().map(architecture).collect())
}

pub async fn facts(driver: &Driver, sandbox: &Sandbox) -> Result<VendorFacts> {
    let vendor = Vendor::Nvidia;
    // The PTX version is the same for every architecture, so one compile tells both.
    let mode = OutputMode {
        side: Side::Device,
        assembly: true,
        default_arch: true,
        ..OutputMode::default()
    };
    let command = probe::command(driver, vendor, &[], mode, &[]);
    let files = vec![File::new(MAIN_FILE, "")];
    let outcome = sandbox.run(driver.job(command, files)).await?;
    let written = outcome.files.first().context("nvcc wrote no PTX")?;
    let ptx = String::from_utf8_lossy(&written.bytes);
    let addition = |words: &[&str], reason: &str| Addition {
        flags: driver.show(&Vec::from_iter(words.iter().map(|it| driver.expand(it)))),
        reason: reason.into(),
    };
    let mut additions = vec![
        addition(
            &[HOST_COMPILER],
            "nvcc needs a host compiler, even to preprocess device code.",
        ),
        addition(
            &FIXED_PATH,
            "Names in an anonymous namespace would hold a hash of the source's folder.",
        ),
    ];
    additions.extend(defaults::additions(driver, vendor));
    Ok(VendorFacts {
        vendor,
        default_arch: after(&ptx, "\n.target ", '\n'),
        default_arch_error: None,
        cuda: Some(CudaFacts {
            found_version: after(&ptx, "Cuda compilation tools, release ", ','),
            support: CudaSupport::Full,
            warning: None,
            ptx_version: after(&ptx, "\n.version ", '\n'),
        }),
        code_object_versions: Vec::new(),
        default_code_object_version: None,
        additions,
    })
}

async fn ask(driver: &Driver, sandbox: &Sandbox, option: &str) -> Result<String> {
    let command = vec![driver.expand(PROGRAM), option.into()];
    let outcome = sandbox.run(driver.job(command, Vec::new())).await?;
    ensure!(
        outcome.end == End::Exit(0),
        "`nvcc {option}` failed: {}",
        driver.redact(outcome.stderr, &outcome.scratch)
    );
    Ok(String::from_utf8_lossy_owned(outcome.stdout))
}
