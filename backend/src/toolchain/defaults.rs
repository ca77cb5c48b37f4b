//! What the driver does when it is told nothing, read from the commands that it would run.

use anyhow::Result;
use futures_util::future::try_join_all;
use offload::diagnostics;
use offload::output_mode::{OutputMode, Side};
use offload::target::Vendor;
use offload::toolchain::{Addition, CudaFacts, CudaSupport, VendorFacts};

use super::fittings::Use;
use super::probe::{self, MAIN_FILE};
use super::{Driver, jobs};
use crate::sandbox::{End, File, Sandbox};

/// Code object v2 is the oldest that a driver has offered; the rest is room for new ones.
const CODE_OBJECT_VERSIONS: std::ops::RangeInclusive<u32> = 2..=9;

pub async fn facts(driver: &Driver, sandbox: &Sandbox, vendor: Vendor) -> Result<VendorFacts> {
    if driver.is_nvcc() {
        return super::nvcc::probe::facts(driver, sandbox).await;
    }
    let arch = &probe::opening_archs(&driver.toolchain, vendor)[..1];
    let listing = OutputMode {
        side: Side::Device,
        assembly: true,
        ..OutputMode::default()
    };
    let run = async |archs: &[String], flags: &[&str]| {
        let command = probe::command(driver, vendor, archs, listing, flags);
        let outcome = sandbox
            .run(driver.job(command, vec![File::new(MAIN_FILE, KERNEL)]))
            .await?;
        let written = outcome
            .files
            .first()
            .map(|file| String::from_utf8_lossy(&file.bytes).into_owned());
        let ok = outcome.end == End::Exit(0);
        anyhow::Ok((
            ok,
            driver.redact(outcome.stderr, &outcome.scratch),
            written.unwrap_or_default(),
        ))
    };
    let (_, unasked, _) = run(&[], &["-###"]).await?;
    let (_, said, assembly) = run(arch, &["-v"]).await?;
    let mut facts = VendorFacts {
        vendor,
        default_arch: after(&unasked, "\"-target-cpu\" \"", '"')
            .or_else(|| after(&unasked, "GPU arch ", ' ')),
        default_arch_error: jobs::first_error(&unasked),
        cuda: None,
        code_object_versions: Vec::new(),
        default_code_object_version: None,
        additions: additions(driver, vendor),
    };
    match vendor {
        Vendor::Nvidia => facts.cuda = Some(cuda_support(&said, &assembly)),
        Vendor::Amd => {
            let accepts = async |version| {
                let flag = format!("-mcode-object-version={version}");
                let (ok, said, _) = run(arch, &["-###", &flag]).await?;
                anyhow::Ok((ok && jobs::first_error(&said).is_none()).then_some(version))
            };
            let versions =
                try_join_all(CODE_OBJECT_VERSIONS.map(accepts).collect::<Vec<_>>()).await?;
            facts.code_object_versions = versions.into_iter().flatten().collect();
            facts.default_code_object_version = code_object_version(&assembly);
        }
    }
    Ok(facts)
}

/// Its fittings, as for the first opening architecture.
pub(super) fn additions(driver: &Driver, vendor: Vendor) -> Vec<Addition> {
    let case = Use {
        vendor: Some(vendor),
        archs: &probe::opening_archs(&driver.toolchain, vendor)[..1],
        flags: &[],
    };
    let fittings = driver.toolchain.manifest.fittings.iter();
    fittings
        .filter(|it| it.vendor().is_none_or(|own| own == vendor))
        .map(|&it| Addition {
            flags: driver.show(&driver.fitting_flags(it, case)),
            reason: it.reason().into(),
        })
        .collect()
}

const KERNEL: &str = "__attribute__((global)) void k() {}";

/// The text between `start` and the next `end`.
pub(super) fn after(text: &str, start: &str, end: char) -> Option<String> {
    Some(
        text.split_once(start)?
            .1
            .split(end)
            .next()?
            .trim()
            .to_owned(),
    )
}

fn cuda_support(said: &str, assembly: &str) -> CudaFacts {
    let mut warnings = diagnostics::parse(said, &[]).into_iter();
    let warning = warnings.find(|it| it.option.as_deref() == Some("-Wunknown-cuda-version"));
    let warning = warning.map(|it| it.message);
    let found = said
        .lines()
        .find(|line| line.starts_with("Found CUDA installation: "));
    CudaFacts {
        // A driver that does not know the version prints none.
        found_version: found
            .and_then(|line| after(line, ", version ", '\n'))
            .filter(|it| it.starts_with(|c: char| c.is_ascii_digit())),
        support: match &warning {
            None => CudaSupport::Full,
            Some(warning) if warning.contains("only partially supported") => CudaSupport::Partial,
            Some(_) => CudaSupport::Unknown,
        },
        warning,
        ptx_version: after(assembly, "\n.version ", '\n'),
    }
}

/// From the directive, or before there was one from the version of the metadata.
fn code_object_version(assembly: &str) -> Option<u32> {
    let stated =
        after(assembly, ".amdhsa_code_object_version ", '\n').and_then(|it| it.parse().ok());
    stated.or(
        match after(assembly, "amdhsa.version:\n  - 1\n  - ", '\n').as_deref() {
            Some("0") => Some(3),
            Some("1") => Some(4),
            _ => None,
        },
    )
}
