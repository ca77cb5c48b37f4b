//! The programs that a toolchain may have, and what it cannot show without them.

use std::path::Path;

use offload::request::View;
use offload::target::Vendor;

use super::Driver;
use super::jobs::Jobs;

/// In `llvm/bin`.
pub const LLVM: [&str; 15] = [
    "clang",
    "lld",
    "clang-offload-bundler",
    "clang-offload-packager",
    "clang-linker-wrapper",
    "clang-nvlink-wrapper",
    "llvm-offload-binary",
    "llc",
    "opt",
    "llvm-cxxfilt",
    "llvm-dis",
    "llvm-link",
    "llvm-mc",
    "llvm-objcopy",
    "llvm-objdump",
];
/// In `cuda/bin`.
const CUDA: [&str; 6] = [
    "nvcc",
    "ptxas",
    "fatbinary",
    "nvlink",
    "nvdisasm",
    "cuobjdump",
];

impl Driver {
    pub fn has_tool(&self, name: &str) -> bool {
        let folder = if CUDA.contains(&name) {
            "cuda/bin"
        } else {
            "llvm/bin"
        };
        self.toolchain.root.join(folder).join(name).exists()
    }

    pub fn tools(&self) -> Vec<String> {
        let present = LLVM
            .into_iter()
            .chain(CUDA)
            .filter(|name| self.has_tool(name));
        present.map(String::from).collect()
    }

    /// Whether it has all that the driver may call on for a build.
    pub fn can_always_build(&self) -> bool {
        if self.is_nvcc() {
            return true;
        }
        let has_any = |names: &[&str]| names.iter().any(|name| self.has_tool(name));
        LLVM[..3].iter().all(|name| self.has_tool(name))
            && has_any(&["clang-offload-packager", "llvm-offload-binary"])
    }

    /// Why the toolchain cannot give a view of one target.
    pub fn lacks(&self, view: View, vendor: Vendor) -> Option<String> {
        if let Some(reason) = super::nvcc::lacks::view(view).filter(|_| self.is_nvcc()) {
            return Some(reason.into());
        }
        let mut tools = match (view, vendor) {
            (View::Machine, Vendor::Nvidia) => vec!["nvdisasm"],
            (View::Machine, Vendor::Amd) => vec!["lld", "llvm-objdump"],
            _ => return None,
        };
        tools.retain(|tool| !self.has_tool(tool));
        (!tools.is_empty()).then(|| self.no_such(&tools))
    }

    /// Why the toolchain cannot run `jobs`. No other toolchain's tool stands in.
    pub fn lacks_for(&self, jobs: &Jobs) -> Option<String> {
        let programs = jobs.commands.iter().filter_map(|command| command.first());
        let mut missing: Vec<_> = programs
            // The driver leaves a name that it did not find as it is.
            .filter(|program| !program.starts_with('/') || !Path::new(program).exists())
            .map(|program| program.rsplit('/').next().unwrap_or(program))
            .collect();
        missing.dedup();
        (!missing.is_empty()).then(|| self.no_such(&missing))
    }

    pub fn no_such(&self, tools: &[&str]) -> String {
        format!("{} has no {}.", self.toolchain.id, tools.join(" and no "))
    }
}
