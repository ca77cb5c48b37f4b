//! Finds a pairing for an architecture that a toolchain's CUDA does not have.

use super::{Toolchain, catalogue};

/// Advice on the driver's "GPU arch sm_35 is supported by CUDA versions between 7.0 and 11.8".
pub fn hint(toolchain: &Toolchain, stderr: &str) -> Option<String> {
    let (_, message) = stderr.split_once("error: GPU arch ")?;
    let (arch, range) = message.split_once(" is supported by CUDA versions between ")?;
    let (oldest, newest) = range.split_once(" (")?.0.split_once(" and ")?;
    let range = version(oldest)?..=version(newest).unwrap_or((u32::MAX, 0));
    let fitting = catalogue::entries().iter().filter(|entry| {
        entry.id != toolchain.id
            && version(&entry.cuda_version).is_some_and(|it| range.contains(&it))
    });
    let is_same_compiler =
        |entry: &&catalogue::Entry| entry.version == toolchain.manifest.clang_version;
    Some(match fitting.clone().find(is_same_compiler) {
        Some(entry) => format!(
            "The toolchain {0} has CUDA {1}, which has {arch}. `offload-explorer toolchains install {0}` installs it.",
            entry.id, entry.cuda_version
        ),
        None => format!(
            "The catalogue pairs this compiler with no CUDA from {oldest} to {newest}. `offload-explorer toolchains add NAME PATH` takes an installation of one."
        ),
    })
}

fn version(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.split_once('.')?;
    major.parse().ok().zip(minor.parse().ok())
}
