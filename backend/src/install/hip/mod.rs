//! HIP's headers. Nobody keeps one version at a lasting address, so the best source that works wins.

pub mod apt;
mod source;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub use self::source::{Source, packages_in};
use super::progress;
use super::sources::{Mirrors, Origin};

const HOW_TO_ADD: &str = "To add HIP, run `offload-explorer toolchains install` with one of \
    --apt-mirror URL (a Debian or Ubuntu mirror), --rocm DIR (a ROCm installation) or \
    --packages DIR (a folder made by `toolchains download`).";

/// The sources of HIP's Debian packages, best first.
pub fn packaged(mirrors: &Mirrors) -> Vec<Source> {
    let mut sources = Vec::new();
    if let Origin::Folder(folder) = mirrors.origin()
        && packages_in(&folder).is_ok_and(|files| !files.is_empty())
    {
        sources.push(Source::Packages(folder));
    }
    match apt::suites(mirrors) {
        Ok(suites) => sources.extend(suites.into_iter().map(Source::Apt)),
        Err(error) => eprintln!("  HIP's headers cannot come from apt: {error:#}"),
    }
    sources
}

/// The machine's ROCm, then the headers of the toolchain that is being replaced.
pub fn installed(replaced_root: &Path) -> impl Iterator<Item = Source> {
    let rocm = env::var_os("ROCM_PATH").map_or_else(|| "/opt/rocm".into(), PathBuf::from);
    [rocm, replaced_root.join("rocm")]
        .into_iter()
        .filter(|installation| installation.join("include/hip").is_dir())
        .map(Source::Installation)
}

/// The result of the first source that `attempt` accepts. The error is advice fit for the page.
pub fn first_working<T>(
    sources: impl IntoIterator<Item = Source>,
    mut attempt: impl FnMut(&Source) -> Result<T>,
) -> Result<T> {
    let mut tried = Vec::new();
    for source in sources {
        let name = source.name();
        match progress::step(&format!("HIP's headers from {name}"), || attempt(&source)) {
            Ok(result) => return Ok(result),
            Err(error) => eprintln!("    not usable: {error:#}"),
        }
        tried.push(name);
    }
    if tried.is_empty() {
        bail!("This machine has no source of HIP's headers. {HOW_TO_ADD}");
    }
    bail!(
        "No source of HIP's headers worked (tried {}). {HOW_TO_ADD}",
        tried.join(", ")
    )
}
