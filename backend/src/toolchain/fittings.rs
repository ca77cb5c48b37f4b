//! What we add to a command so that one version of clang works with another's headers.
//!
//! None is tied to a version: an install adds each when a trial compile shows its symptom.

use offload::target::{Vendor, processors};
use serde::{Deserialize, Serialize};

use super::Driver;
use super::command::GCC_FOLDER;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fitting {
    OwnPaths,
    OldDriver,
    NoDeviceLibraries,
    HipVersion,
    WaveSize,
    ProcessorFamily,
    OldClang,
    Ocml,
    NoTextureReferences,
    NoinlineMacro,
    VariadicFunctions,
    RsqrtSpecifier,
    CcclFolder,
    /// For an nvcc that has the option.
    RandomSeed,
}

const SYMPTOMS: [(&str, Fitting); 14] = [
    (
        "unsupported option '--no-default-config'",
        Fitting::OldDriver,
    ),
    (
        "cannot find ROCm device library",
        Fitting::NoDeviceLibraries,
    ),
    ("Reader: 'LLVM", Fitting::NoDeviceLibraries),
    ("undeclared identifier 'max'", Fitting::HipVersion),
    (
        "undeclared identifier '__AMDGCN_WAVEFRONT_SIZE'",
        Fitting::WaveSize,
    ),
    ("GPU ARCH with wavefront size 64", Fitting::ProcessorFamily),
    (
        "undeclared identifier '__builtin_amdgcn_ballot_w64'",
        Fitting::OldClang,
    ),
    ("undeclared identifier 'noinline'", Fitting::OldClang),
    ("undeclared identifier '__ocml_floor_f64'", Fitting::Ocml),
    ("no template named 'texture'", Fitting::NoTextureReferences),
    ("undeclared identifier 'noinline'", Fitting::NoinlineMacro),
    (
        "does not support variadic functions",
        Fitting::VariadicFunctions,
    ),
    ("_NV_RSQRT_SPECIFIER", Fitting::RsqrtSpecifier),
    ("'cuda/std/version' file not found", Fitting::CcclFolder),
];

impl Fitting {
    /// Those whose symptom is in `stderr`, the likeliest cause first.
    pub fn suggested_by(stderr: &str) -> impl Iterator<Item = Self> {
        let shown = SYMPTOMS
            .into_iter()
            .filter(|(symptom, _)| stderr.contains(symptom));
        shown.map(|(_, fitting)| fitting)
    }

    /// `None` if it is for every command.
    pub fn vendor(self) -> Option<Vendor> {
        match self {
            Self::OwnPaths | Self::OldDriver => None,
            Self::NoTextureReferences
            | Self::NoinlineMacro
            | Self::VariadicFunctions
            | Self::RsqrtSpecifier
            | Self::CcclFolder
            | Self::RandomSeed => Some(Vendor::Nvidia),
            _ => Some(Vendor::Amd),
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::OwnPaths => {
                "The compiler lives elsewhere, and its output should not name that folder."
            }
            Self::OldDriver => {
                "This driver has no --gcc-install-dir, so the C++ library's folders are named."
            }
            Self::NoDeviceLibraries => {
                "It has no AMD device libraries that it can read. Thread indices and mathematics stay calls to undefined functions."
            }
            Self::HipVersion => "This driver does not find the version of these HIP headers.",
            Self::WaveSize => {
                "HIP's headers need a macro for the wave size, which this clang no longer defines."
            }
            Self::ProcessorFamily => {
                "HIP's headers need a macro for the processor's family, which this clang does not define."
            }
            Self::OldClang => {
                "HIP's headers need a builtin and a keyword that this clang lacks, and its libraries need C++14."
            }
            Self::Ocml => "HIP's headers call functions that this clang no longer declares.",
            Self::NoTextureReferences => {
                "This clang's texture support needs a template that CUDA 12 removed, so textures are left out."
            }
            Self::NoinlineMacro => {
                "The C++ library uses a name that this clang leaves to CUDA's macro."
            }
            Self::VariadicFunctions => {
                "CUB and libcu++ declare variadic device functions, which this clang refuses unless asked."
            }
            Self::RsqrtSpecifier => {
                "This CUDA's headers need a macro that this clang does not define."
            }
            Self::RandomSeed => "Some symbols would hold the number of the compiler's process.",
            Self::CcclFolder => {
                "This CUDA keeps CUB, Thrust and libcu++ in a folder that the driver does not search."
            }
        }
    }
}

/// What a fitting's flags depend on.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    /// `None` for a compile that is neither CUDA nor HIP.
    pub vendor: Option<Vendor>,
    pub archs: &'a [String],
    pub flags: &'a [String],
}

impl Driver {
    /// Adds the toolchain's fittings to a command that has none of the user's words yet.
    pub(super) fn fit(&self, command: &mut Vec<String>, case: Use) {
        let fittings = &self.toolchain.manifest.fittings;
        if fittings.contains(&Fitting::OldDriver) {
            command.retain(|word| {
                word != "--no-default-config" && !word.starts_with("--gcc-install-dir=")
            });
        }
        let applies = |it: &&Fitting| it.vendor().is_none() || it.vendor() == case.vendor;
        let added = fittings
            .iter()
            .filter(applies)
            .flat_map(|&it| self.fitting_flags(it, case));
        command.splice(1..1, added);
    }

    pub fn fitting_flags(&self, fitting: Fitting, case: Use) -> Vec<String> {
        let words = |words: &[&str]| words.iter().map(|word| self.expand(word)).collect();
        match fitting {
            Fitting::OwnPaths => words(&[
                "-no-canonical-prefixes",
                "-resource-dir=$TOOLCHAIN/llvm/resources",
            ]),
            Fitting::OldDriver => ["", "/x86_64-conda-linux-gnu", "/backward"]
                .iter()
                .filter(|_| case.vendor.is_some())
                .map(|folder| {
                    self.expand(&format!(
                        "-stdlib++-isystem{GCC_FOLDER}/include/c++{folder}"
                    ))
                })
                .collect(),
            Fitting::NoDeviceLibraries => words(&["-nogpulib"]),
            Fitting::HipVersion => {
                let version = self.toolchain.manifest.hip_version.iter();
                version.map(|it| format!("--hip-version={it}.0")).collect()
            }
            Fitting::WaveSize => {
                let mut choices = case
                    .flags
                    .iter()
                    .filter(|it| it.ends_with("wavefrontsize64"));
                let is_wide = choices
                    .next_back()
                    .is_some_and(|it| it == "-mwavefrontsize64");
                per_family(case.archs, |family| {
                    let lanes = if is_wide || family < 10 { 64 } else { 32 };
                    format!("-D__AMDGCN_WAVEFRONT_SIZE={lanes}")
                })
            }
            Fitting::ProcessorFamily => {
                per_family(case.archs, |family| format!("-D__GFX{family}__"))
            }
            Fitting::VariadicFunctions => words(&["-Xclang", "-fcuda-allow-variadic-functions"]),
            // Its HIP is C++11 unless told otherwise.
            Fitting::OldClang => words(&["-std=c++14", "-include", "$BRIDGE/fittings/old-clang.h"]),
            Fitting::NoinlineMacro => words(&["-include", "$BRIDGE/fittings/old-clang.h"]),
            Fitting::Ocml => words(&["-include", "$BRIDGE/fittings/ocml.h"]),
            Fitting::NoTextureReferences => words(&["-D__CLANG_CUDA_TEXTURE_INTRINSICS_H__"]),
            Fitting::RsqrtSpecifier => words(&["-D_NV_RSQRT_SPECIFIER="]),
            Fitting::RandomSeed => words(&["-frandom-seed=source"]),
            Fitting::CcclFolder => words(&["-isystem", "$TOOLCHAIN/cuda/include/cccl"]),
        }
    }
}

/// The family of the driver's default architecture, and what the host pass takes itself for.
const DEFAULT_FAMILY: u32 = 9;

/// One flag for all passes where that is right, and otherwise one for each.
fn per_family(archs: &[String], flag: impl Fn(u32) -> String) -> Vec<String> {
    let flags: Vec<_> = archs.iter().map(|arch| flag(family(arch))).collect();
    if flags.iter().all(|it| *it == flags[0]) {
        return vec![
            flags
                .into_iter()
                .next()
                .unwrap_or_else(|| flag(DEFAULT_FAMILY)),
        ];
    }
    let devices = archs
        .iter()
        .map(|arch| super::command::only_for(arch))
        .zip(flags);
    let passes = devices.chain([("-Xarch_host".into(), flag(DEFAULT_FAMILY))]);
    passes.flat_map(<[String; 2]>::from).collect()
}

/// 9 for `gfx90a` and `gfx9-4-generic`, 11 for `gfx1100`.
fn family(arch: &str) -> u32 {
    let processor = processors::resolve_alias(arch.split(':').next().unwrap_or(arch));
    let number = processor.strip_prefix("gfx").unwrap_or_default();
    let major = match number.split_once('-') {
        Some((major, _)) => Some(major),
        None => number.get(..number.len().saturating_sub(2)),
    };
    major
        .and_then(|it| it.parse().ok())
        .unwrap_or(DEFAULT_FAMILY)
}
