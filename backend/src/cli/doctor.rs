//! `offload-explorer doctor`: what works, and how to mend what does not.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use offload::target::Vendor;

use crate::install::{self, catalogue};
use crate::sandbox;
use crate::toolchain::{self, Toolchain};

const INSTALL: &str = "Run `offload-explorer toolchains install`.";

enum Finding {
    Works(String),
    /// Compiles can be served without it.
    Missing(String),
    Broken {
        cause: String,
        remedy: &'static str,
    },
}

pub fn run(cache: &Path) -> Result<ExitCode> {
    let healthy = examine(cache)?;
    let verdict = if healthy { "can" } else { "cannot" };
    writeln!(io::stdout(), "\nCompiles {verdict} be served.")?;
    Ok(if healthy {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// Stops where a fault would only make the later checks fail too.
fn examine(cache: &Path) -> Result<bool> {
    if !report("cache", cache_folder(cache))? {
        return Ok(false);
    }
    let confined = report("sandbox", confinement(cache))?;
    let toolchain = Toolchain::open(&Toolchain::root(cache, catalogue::DEFAULT)).ok();
    let intact = report("toolchain", files(toolchain.as_ref()))?;
    let Some(toolchain) = toolchain.filter(|_| confined && intact) else {
        return Ok(false);
    };
    let mut healthy = true;
    for vendor in Vendor::ALL {
        healthy &= report(vendor.name(), trial(cache, &toolchain, vendor))?;
    }
    Ok(healthy)
}

/// Prints the finding, and returns whether compiles can be served despite it.
fn report(subject: &str, finding: Finding) -> Result<bool> {
    let (mark, text) = match &finding {
        Finding::Works(text) => ("ok", text.clone()),
        Finding::Missing(advice) => ("missing", advice.clone()),
        Finding::Broken { cause, remedy } => ("broken", format!("{}\n{remedy}", cause.trim_end())),
    };
    let text = text.replace('\n', &format!("\n{:20}", ""));
    writeln!(io::stdout(), "{subject:11}{mark:9}{text}")?;
    Ok(!matches!(finding, Finding::Broken { .. }))
}

fn cache_folder(cache: &Path) -> Finding {
    let free_bytes = || {
        fs::create_dir_all(cache)?;
        tempfile::tempfile_in(cache)?.write_all(b"room")?;
        let disk = rustix::fs::statvfs(cache)?;
        io::Result::Ok(disk.f_bavail * disk.f_frsize)
    };
    match free_bytes() {
        Ok(free) => Finding::Works(format!(
            "{}, {:.1} GB free",
            cache.display(),
            free as f64 / 1e9
        )),
        Err(error) => Finding::Broken {
            cause: format!("cannot write to {}: {error}", cache.display()),
            remedy: "Set OFFLOAD_EXPLORER_CACHE to a folder of your own with 1 GB free.",
        },
    }
}

fn confinement(cache: &Path) -> Finding {
    match sandbox::check(cache) {
        Ok(confinement) => Finding::Works(confinement.to_string()),
        Err(error) => Finding::Broken {
            cause: format!("{error:#}"),
            remedy: "The kernel must offer Landlock (see /sys/kernel/security/lsm) and seccomp, \
                     and a container must allow both.",
        },
    }
}

fn files(toolchain: Option<&Toolchain>) -> Finding {
    let id = catalogue::DEFAULT;
    let cause = match toolchain {
        Some(toolchain) if install::is_intact(toolchain) => {
            return Finding::Works(format!("{id}: {}", install::versions(&toolchain.manifest)));
        }
        Some(_) => format!("the files of {id} have changed since it was installed"),
        None => format!("{id} is not installed"),
    };
    Finding::Broken {
        cause,
        remedy: INSTALL,
    }
}

fn trial(cache: &Path, toolchain: &Toolchain, vendor: Vendor) -> Finding {
    if let (Vendor::Amd, Some(advice)) = (vendor, &toolchain.manifest.hip_advice) {
        return Finding::Missing(advice.clone());
    }
    match toolchain::trial::run(cache, toolchain, vendor) {
        Ok(()) => Finding::Works("a trial compile succeeded".into()),
        Err(error) => Finding::Broken {
            cause: format!("{error:#}"),
            remedy: "Check that programs may run from the cache folder (no noexec mount), or run \
                     `offload-explorer toolchains install --force`.",
        },
    }
}
