//! What a toolchain can do, found by asking it.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use offload::request::Language;
use offload::target::Vendor;
use offload::toolchain::Architecture;

use super::{Compile, Driver, Product, Toolchain};
use crate::sandbox::{End, File, Limits, Sandbox};

const FEATURES: [&str; 2] = ["sramecc", "xnack"];
const MAIN_FILE: &str = "probe";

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
    archs.iter().map(|&arch| arch.into()).collect()
}

/// Builds an object for `vendor` from a kernel that uses its runtime and device library.
pub fn trial(cache: &Path, toolchain: &Toolchain, vendor: Vendor) -> Result<()> {
    let header = match vendor {
        Vendor::Nvidia => "cuda_runtime.h",
        Vendor::Amd => "hip/hip_runtime.h",
    };
    let source = format!(
        "#include <{header}>\n\
         __global__ void wave(float *v) {{ v[threadIdx.x] = sinf(v[blockIdx.x]); }}\n\
         void launch(float *v) {{ wave<<<1, 32>>>(v); }}\n"
    );
    let driver = Driver::new(toolchain.clone(), cache)?;
    let command = object_command(
        &driver,
        vendor,
        &opening_archs(toolchain, vendor)[..1],
        "-O1",
    );
    let job = driver.job(command, vec![File::new(MAIN_FILE, source)]);
    let outcome = crate::block_on(Sandbox::new(cache, Limits::default())?.run(job))?;
    let stderr = driver.redact(outcome.stderr, &outcome.scratch);
    let error = stderr
        .lines()
        .find(|line| line.contains("error"))
        .unwrap_or(stderr.trim());
    ensure!(
        outcome.end == End::Exit(0),
        "a trial compile failed: {error}"
    );
    Ok(())
}

fn object_command(driver: &Driver, vendor: Vendor, archs: &[String], flag: &str) -> Vec<String> {
    let language = match vendor {
        Vendor::Nvidia => Language::Cuda,
        Vendor::Amd => Language::Hip,
    };
    let flags = &[flag.to_owned()];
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
        Product::Build(Default::default()),
    )
}

/// The processors that the back end lists and the driver accepts, with their features.
pub async fn architectures(
    driver: &Driver,
    sandbox: &Sandbox,
    vendor: Vendor,
) -> Result<Vec<Architecture>> {
    let triple = match vendor {
        Vendor::Nvidia => "--target=nvptx64-nvidia-cuda",
        Vendor::Amd => "--target=amdgcn-amd-amdhsa",
    };
    let mut command = vec![driver.llvm_tool("clang++")];
    command.extend(
        [
            "--no-default-config",
            triple,
            "-nogpulib",
            "--print-supported-cpus",
        ]
        .map(String::from),
    );
    let outcome = sandbox.run(driver.job(command, Vec::new())).await?;
    let printed = String::from_utf8_lossy(&[outcome.stdout, outcome.stderr].concat()).into_owned();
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
        let ids = futures_util::future::try_join_all(FEATURES.map(with_feature))
            .await?
            .concat();
        for arch in &mut archs {
            let has = |feature: &&str| ids.contains(&format!("{}:{feature}+", arch.name));
            arch.features = FEATURES.into_iter().filter(has).map(String::from).collect();
        }
    }
    Ok(archs)
}

/// Asks about all at once, and again without those that the errors name.
async fn accepted(
    driver: &Driver,
    sandbox: &Sandbox,
    vendor: Vendor,
    mut archs: Vec<String>,
) -> Result<Vec<String>> {
    while !archs.is_empty() {
        let command = object_command(driver, vendor, &archs, "-###");
        let outcome = sandbox
            .run(driver.job(command, vec![File::new(MAIN_FILE, "")]))
            .await?;
        if outcome.end == End::Exit(0) {
            break;
        }
        let stderr = driver.redact(outcome.stderr, &outcome.scratch);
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
