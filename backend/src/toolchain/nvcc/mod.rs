//! NVIDIA's own compiler: its commands, what it says of itself, and what it cannot give.
//!
//! The tools after it (ptxas, nvdisasm) are those that clang's columns use.

mod jobs;
pub mod lacks;
pub mod probe;

use offload::output_mode::{ASSEMBLY_FILE, OBJECT_FILE, OutputMode, Side};
use offload::toolchain::Compiler;

pub(super) use self::jobs::ask as ask_jobs;
use super::fittings::Use;
use super::{Compile, Driver, Product};

pub(super) const PROGRAM: &str = "$TOOLCHAIN/cuda/bin/nvcc";
const HOST_COMPILER: &str = "-ccbin=$TOOLCHAIN/gcc/bin/g++";

/// The names in an anonymous namespace hold a hash of the source's absolute path. Both front ends
/// get another, so that the output is the same in any folder.
const FIXED_PATH: [&str; 2] = [
    "-Xcicc=--orig_src_path_name=source",
    "-Xcudafe=--orig_src_path_name=source",
];

impl Driver {
    pub fn is_nvcc(&self) -> bool {
        self.toolchain.manifest.compiler == Compiler::Nvcc
    }

    pub(super) fn nvcc_command(&self, compile: Compile, product: Product) -> Vec<String> {
        let Compile { archs, flags, .. } = compile;
        let mut ours = vec![PROGRAM, HOST_COMPILER];
        ours.extend(FIXED_PATH);
        ours.extend(["-x", "cu"]);
        // Unlike `-G` it changes no instruction. Beside that flag it draws a warning.
        let is_debug = |flag: &String| flag == "-G" || flag == "--device-debug";
        let lines = (!flags.iter().any(is_debug)).then_some("-lineinfo");
        match product {
            Product::Build(mode) => ours.extend(build_flags(mode)),
            Product::DeviceObject => {
                ours.extend(lines.into_iter().chain(["-cubin", "-o", OBJECT_FILE]))
            }
            Product::Preprocessed | Product::PreprocessedWithHeaders => ours.push("-E"),
            Product::Macros => ours.extend(["-E", "-w", "-Xcompiler=-dM"]),
            // `lacks::view` keeps the last three from being asked for.
            Product::Assembly | Product::Ir | Product::LinkedIr | Product::Ast => {
                ours.extend(lines.into_iter().chain(["-ptx", "-o", "-"]))
            }
        }

        let mut command: Vec<_> = ours.into_iter().map(|word| self.expand(word)).collect();
        let vendor = Some(compile.vendor);
        self.fit(
            &mut command,
            Use {
                vendor,
                archs,
                flags,
            },
        );
        match archs {
            _ if matches!(product, Product::Build(mode) if mode.default_arch) => {}
            [arch] => command.push(format!("-arch={arch}")),
            _ => command.extend(archs.iter().map(|arch| code_for(arch))),
        }
        command.push(compile.main_file.into());
        command.extend_from_slice(flags);
        command
    }
}

/// What `-arch` stands for, which can be given only once: the cubin, and the PTX beside it.
fn code_for(arch: &str) -> String {
    match arch.strip_prefix("sm_") {
        Some(number) => format!("-gencode=arch=compute_{number},code=[{arch},compute_{number}]"),
        None => format!("-gencode=arch={arch},code={arch}"),
    }
}

/// For a mode that [`lacks::output_mode`] lets pass.
fn build_flags(mode: OutputMode) -> Vec<&'static str> {
    let (phase, file) = match mode.side {
        Side::Device if mode.assembly => ("-ptx", ASSEMBLY_FILE),
        Side::Device => ("-fatbin", OBJECT_FILE),
        Side::Whole | Side::Host => ("-c", OBJECT_FILE),
    };
    let flags = [
        mode.relocatable.then_some("-rdc=true"),
        mode.compressed.then_some("-Xfatbin=-compress-all"),
        Some(phase),
    ];
    let name = ["-o", file].into_iter().filter(|_| !mode.unnamed);
    flags.into_iter().flatten().chain(name).collect()
}
