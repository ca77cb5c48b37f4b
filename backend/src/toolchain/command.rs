//! The driver's command line for each thing that is asked of it.

use offload::container::Kind;
use offload::output_mode::{OBJECT_FILE, OutputMode};
use offload::request::Language;
use offload::target::{TargetId, Vendor};

use super::fittings::Use;
use super::library::Bitcode;
use super::{Driver, bridge};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Product {
    Assembly,
    Ir,
    /// After device libraries are linked, before any optimisation.
    LinkedIr,
    /// With each header of a library left as its `#include`.
    Preprocessed,
    PreprocessedWithHeaders,
    /// The macros that are defined at the end.
    Macros,
    Ast,
    /// The assembly, taken on through the vendor's assembler.
    DeviceObject,
    /// By default, the host object with its bundle.
    Build(OutputMode),
}

impl Product {
    pub fn is_build(self) -> bool {
        matches!(self, Self::Build(_))
    }
}

/// One vendor's part of a request.
#[derive(Clone, Copy)]
pub struct Compile<'a> {
    pub language: Language,
    pub vendor: Vendor,
    pub archs: &'a [String],
    /// Whether the product is the host pass's.
    pub host: bool,
    pub main_file: &'a str,
    pub flags: &'a [String],
    pub libraries: &'a [Bitcode],
}

pub(super) const EVERY_COMPILE: &[&str] = &[
    "$TOOLCHAIN/llvm/bin/clang++",
    "--no-default-config",
    "--sysroot=$TOOLCHAIN/host/sysroot",
    "--gcc-install-dir=$TOOLCHAIN/host/lib/gcc/x86_64-conda-linux-gnu/13.4.0",
    // With these three the output is the same in any folder of any machine, and names none.
    "-ffile-prefix-map=$TOOLCHAIN=toolchain",
    "-ffile-compilation-dir=.",
    "-cuid=source",
];

pub(super) const GCC_FOLDER: &str = "$TOOLCHAIN/host/lib/gcc/x86_64-conda-linux-gnu/13.4.0";
pub(super) const CUDA_PATH: &str = "--cuda-path=$TOOLCHAIN/cuda";
pub(super) const ROCM_PATH: &str = "--rocm-path=$TOOLCHAIN/rocm";

/// Unlike `-g` and `-gline-tables-only`, this changes no instruction and leaves PTX unmarked.
const LINE_INFORMATION: &str = "-gline-directives-only";

/// CUDA's host pass registers kernels only if it has a binary to embed. What that holds changes no
/// instruction, so no device code has to be built for it.
const EMPTY_GPU_BINARY: [&str; 4] = [
    "-Xclang",
    "-fcuda-include-gpubinary",
    "-Xclang",
    "/dev/null",
];

impl Driver {
    /// The driver, set to compile `language` for `vendor`.
    pub(super) fn offload_words(
        language: Language,
        vendor: Vendor,
        flags: &[String],
    ) -> Vec<&'static str> {
        let mut ours = EVERY_COMPILE.to_vec();
        ours.extend(match vendor {
            Vendor::Nvidia => [CUDA_PATH, "-x", "cuda"],
            Vendor::Amd => [ROCM_PATH, "-x", "hip"],
        });
        // The pairing of clang and CUDA is ours, so its warning must not fail the user's compile.
        if vendor == Vendor::Nvidia && flags.iter().any(|flag| flag == "-Werror") {
            ours.push("-Wno-error=unknown-cuda-version");
        }
        if language.vendor() != vendor {
            ours.push("-ffile-prefix-map=$BRIDGE=bridge");
            ours.extend(bridge::flags(vendor));
        }
        ours
    }

    pub fn command(&self, compile: Compile, product: Product) -> Vec<String> {
        if self.is_nvcc() {
            return self.nvcc_command(compile, product);
        }
        let mut ours = Self::offload_words(compile.language, compile.vendor, compile.flags);
        let makes_code = !matches!(
            product,
            Product::Preprocessed
                | Product::PreprocessedWithHeaders
                | Product::Macros
                | Product::Ast
        );
        ours.extend(match compile.host {
            _ if product.is_build() => None,
            false => Some("--cuda-device-only"),
            true => Some("--cuda-host-only"),
        });
        if compile.host && makes_code && compile.vendor == Vendor::Nvidia {
            ours.extend(EMPTY_GPU_BINARY);
        }
        ours.extend(match product {
            Product::Assembly => vec!["-S", LINE_INFORMATION, "-o", "-"],
            Product::Ir => vec!["-S", LINE_INFORMATION, "-emit-llvm", "-o", "-"],
            Product::LinkedIr => vec![
                "-S",
                LINE_INFORMATION,
                "-emit-llvm",
                "-Xclang",
                "-disable-llvm-passes",
                "-o",
                "-",
            ],
            Product::Preprocessed => vec!["-E", "-fkeep-system-includes", "-o", "-"],
            Product::PreprocessedWithHeaders => vec!["-E", "-o", "-"],
            Product::Macros => vec!["-E", "-dM", "-w", "-o", "-"],
            Product::Ast => vec!["-fsyntax-only", "-Xclang", "-ast-dump"],
            Product::DeviceObject => vec!["-c", LINE_INFORMATION, "-o", OBJECT_FILE],
            Product::Build(mode) => mode.flags(),
        });

        let mut command: Vec<_> = ours.into_iter().map(|word| self.expand(word)).collect();
        let Compile {
            vendor,
            archs,
            flags,
            ..
        } = compile;
        self.fit(
            &mut command,
            Use {
                vendor: Some(vendor),
                archs,
                flags,
            },
        );
        if !matches!(product, Product::Build(mode) if mode.default_arch) {
            let archs = compile.archs.iter();
            command.extend(archs.map(|arch| format!("--offload-arch={arch}")));
        }

        for library in compile.libraries.iter().filter(|_| makes_code) {
            command.extend(library.link_flags(product.is_build()));
        }
        command.push(compile.main_file.into());
        // Last, so that they override ours, and one that lacks its value takes none of ours.
        command.extend_from_slice(compile.flags);
        command
    }

    /// The command that prints `file` as text, for the kinds of entry that have one.
    pub fn disassembler(&self, kind: Kind, file: &str) -> Option<Vec<String>> {
        let words: &[&str] = match kind {
            Kind::CodeObject => &["$TOOLCHAIN/llvm/bin/llvm-objdump", "--disassemble"],
            Kind::Cubin => &["$TOOLCHAIN/cuda/bin/nvdisasm", "--print-code"],
            Kind::Bitcode if self.has_tool("llvm-dis") => {
                &["$TOOLCHAIN/llvm/bin/llvm-dis", "-o", "-"]
            }
            // Without the driver, which would give the module the host's target.
            Kind::Bitcode => &[
                "$TOOLCHAIN/llvm/bin/clang",
                "-cc1",
                "-emit-llvm",
                "-disable-llvm-passes",
                "-w",
                "-o",
                "-",
                "-x",
                "ir",
            ],
            _ => return None,
        };
        Some(
            words
                .iter()
                .map(|word| self.expand(word))
                .chain([file.into()])
                .collect(),
        )
    }

    pub fn llvm_tool(&self, name: &str) -> String {
        self.expand(&format!("$TOOLCHAIN/llvm/bin/{name}"))
    }
}

/// Keeps the next word to one architecture's pass. The driver looks for the ID as it spells it.
pub(super) fn only_for(arch: &str) -> String {
    format!(
        "-Xarch_{}",
        TargetId::parse(arch).map_or(arch.into(), |id| id.to_string())
    )
}
