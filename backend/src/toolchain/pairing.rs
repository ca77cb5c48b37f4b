//! Finds a pairing for an architecture that a toolchain's CUDA does not have.

use std::ops::RangeInclusive;

use offload::toolchain::Compiler;

use super::{Toolchain, catalogue};

type Version = (u32, u32);

/// Advice on a refusal by the driver or by ptxas.
pub fn hint(toolchain: &Toolchain, stderr: &str) -> Option<String> {
    let range = range_of_driver(stderr);
    // A driver that is older than its CUDA lets ptxas find out.
    let ptxas_refuses = [
        "is not defined for option 'gpu-name'",
        "Unsupported gpu architecture",
    ];
    if range.is_none() && !ptxas_refuses.iter().any(|words| stderr.contains(words)) {
        return None;
    }
    let manifest = &toolchain.manifest;
    let pairings = catalogue::entries().iter().filter(|entry| {
        let is_in_range = |range: &RangeInclusive<_>| {
            version(&entry.cuda_version).is_some_and(|it| range.contains(&it))
        };
        entry.kind == manifest.compiler
            && (entry.kind == Compiler::Nvcc || entry.version == manifest.clang_version)
            && Some(&entry.cuda_version) != manifest.cuda_version.as_ref()
            && range.as_ref().is_none_or(is_in_range)
    });
    let names: Vec<_> = pairings
        .map(|it| format!("{} (CUDA {})", it.id, it.cuda_version))
        .collect();
    Some(match names.is_empty() {
        true => "The catalogue pairs this compiler with no CUDA that has this architecture. \
            `offload-explorer toolchains add NAME PATH` takes an installation of your own."
            .into(),
        false => format!(
            "This CUDA does not have the architecture. Try the toolchain {}; \
             `offload-explorer toolchains install ID` adds one.",
            names.join(" or ")
        ),
    })
}

/// From "GPU arch sm_35 is supported by CUDA versions between 7.0 and 11.8 (inclusive)".
fn range_of_driver(stderr: &str) -> Option<RangeInclusive<Version>> {
    let (_, range) = stderr.split_once(" is supported by CUDA versions between ")?;
    let (oldest, newest) = range.split_once("(inclusive)")?.0.split_once(" and ")?;
    Some(version(oldest)?..=version(newest).unwrap_or((u32::MAX, 0)))
}

fn version(text: &str) -> Option<Version> {
    let (major, minor) = text.trim().split_once('.')?;
    major.parse().ok().zip(minor.parse().ok())
}
