//! What a toolchain can do, found by asking it.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use offload::output_mode::OutputMode;
use offload::request::Language;
use offload::target::{Feature, Vendor};
use offload::toolchain::Architecture;

use super::{Compile, Driver, Product, Toolchain, jobs};
use crate::sandbox::{End, File, Sandbox};

pub(super) const MAIN_FILE: &str = "probe";

/// The columns that the page opens on.
pub fn opening_archs(toolchain: &Toolchain, vendor: Vendor) -> Vec<String> {
    let alone = Vendor::ALL
        .iter()
        .any(|&other| toolchain.manifest.lacks(other).is_some());
    let archs: &[&str] = match vendor {
        Vendor::Nvidia if alone => &["sm_80", "sm_89", "sm_90"],
        Vendor::Nvidia => &["sm_80"],
        Vendor::Amd => &["gfx90a", "gfx1100"],
    };
    let mut archs: Vec<String> = archs.iter().map(|&arch| arch.into()).collect();
    archs.retain(|arch| !toolchain.manifest.unknown_archs.contains(arch));
    archs
}

/// Why the toolchain cannot build `vendor`'s object, if it lacks a tool for that.
pub async fn tool_missing_for_object(
    driver: &Driver,
    sandbox: &Sandbox,
    vendor: Vendor,
) -> Result<Option<String>> {
    if driver.can_always_build() {
        return Ok(None);
    }
    let archs = opening_archs(&driver.toolchain, vendor);
    let command = command(driver, vendor, &archs[..1], OutputMode::default(), &[]);
    let jobs = jobs::ask(
        driver,
        sandbox,
        driver.job(command, vec![File::new(MAIN_FILE, "")]),
    )
    .await?;
    Ok(jobs.and_then(|jobs| driver.lacks_for(&jobs)))
}

/// For the file [`MAIN_FILE`], in the vendor's own language.
pub(super) fn command(
    driver: &Driver,
    vendor: Vendor,
    archs: &[String],
    mode: OutputMode,
    flags: &[&str],
) -> Vec<String> {
    let language = match vendor {
        Vendor::Nvidia => Language::Cuda,
        Vendor::Amd => Language::Hip,
    };
    let flags = &flags.iter().map(|&flag| flag.into()).collect::<Vec<_>>();
    driver.command(
        Compile {
            host: false,
            libraries: &[],
            language,
            vendor,
            archs,
            main_file: MAIN_FILE,
            flags,
        },
        Product::Build(mode),
    )
}

/// The processors that the back end lists and the driver accepts, with their features.
pub async fn architectures(
    driver: &Driver,
    sandbox: &Sandbox,
    vendor: Vendor,
) -> Result<Vec<Architecture>> {
    if driver.is_nvcc() {
        return super::nvcc::probe::architectures(driver, sandbox).await;
    }
    let triple = match vendor {
        Vendor::Nvidia => "--target=nvptx64-nvidia-cuda",
        Vendor::Amd => "--target=amdgcn-amd-amdhsa",
    };
    let mut command = vec![driver.llvm_tool("clang++"), "--no-default-config".into()];
    driver.fit(
        &mut command,
        super::fittings::Use {
            vendor: None,
            archs: &[],
            flags: &[],
        },
    );
    command.extend([triple, "-nogpulib", "--print-supported-cpus"].map(String::from));
    let outcome = sandbox.run(driver.job(command, Vec::new())).await?;
    let printed = String::from_utf8_lossy_owned([outcome.stdout, outcome.stderr].concat());
    let listed = printed.lines().filter_map(|line| line.strip_prefix('\t'));
    // Aliases such as `fiji` name processors that are listed anyway.
    let listed = listed.filter(|name| name.starts_with("sm_") || name.starts_with("gfx"));
    let names = accepted(driver, sandbox, vendor, listed.map(String::from).collect()).await?;
    ensure!(
        !names.is_empty(),
        "the compiler accepts no {} architecture",
        vendor.name()
    );

    let mut archs: Vec<_> = names
        .iter()
        .map(|name| Architecture {
            name: name.clone(),
            vendor,
            features: Vec::new(),
        })
        .collect();
    if vendor == Vendor::Amd {
        let features = Feature::ALL.map(Feature::name);
        let with_feature = |feature| {
            accepted(
                driver,
                sandbox,
                vendor,
                names
                    .iter()
                    .map(|name| format!("{name}:{feature}+"))
                    .collect(),
            )
        };
        let ids = futures_util::future::try_join_all(features.map(with_feature))
            .await?
            .concat();
        for arch in &mut archs {
            let has = |feature: &&str| ids.contains(&format!("{}:{feature}+", arch.name));
            arch.features = features.into_iter().filter(has).map(String::from).collect();
        }
    }
    Ok(archs)
}

/// Asks about all at once, and again without those that the errors name.
pub(super) async fn accepted(
    driver: &Driver,
    sandbox: &Sandbox,
    vendor: Vendor,
    mut archs: Vec<String>,
) -> Result<Vec<String>> {
    while !archs.is_empty() {
        let command = command(driver, vendor, &archs, OutputMode::default(), &["-###"]);
        let outcome = sandbox
            .run(driver.job(command, vec![File::new(MAIN_FILE, "")]))
            .await?;
        let stderr = driver.redact(outcome.stderr, &outcome.scratch);
        if outcome.end == End::Exit(0) && jobs::first_error(&stderr).is_none() {
            break;
        }
        let errors = stderr.lines().filter(|line| line.contains("error: "));
        let words = errors.flat_map(|line| line.split([' ', '\'', ';', ',']));
        let named: HashSet<_> = words.collect();
        let before = archs.len();
        archs.retain(|arch| !named.contains(arch.as_str()));
        ensure!(
            archs.len() < before,
            "asking the compiler for its architectures failed: {stderr}"
        );
    }
    Ok(archs)
}
