//! The driver's command line for each thing that is asked of it.

use offload::container::Kind;
use offload::output_mode::{OBJECT_FILE, OutputMode};
use offload::request::Language;
use offload::target::Vendor;

use super::library::Bitcode;
use super::{Driver, bridge};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Product {
    Assembly,
    Ir,
    /// After device libraries are linked, before any optimisation.
    LinkedIr,
    Preprocessed,
    /// The front end alone, for what it prints.
    Syntax,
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
    /// Whether the product is the host pass's, with the code of `archs` embedded in it.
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

pub(super) const CUDA_PATH: &str = "--cuda-path=$TOOLCHAIN/cuda";
pub(super) const ROCM_PATH: &str = "--rocm-path=$TOOLCHAIN/rocm";

/// Unlike `-g` and `-gline-tables-only`, this changes no instruction and leaves PTX unmarked.
const LINE_INFORMATION: &str = "-gline-directives-only";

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
        let mut ours = Self::offload_words(compile.language, compile.vendor, compile.flags);
        let makes_code = !matches!(product, Product::Preprocessed | Product::Syntax);
        ours.extend(match compile.host {
            _ if product.is_build() => None,
            false => Some("--cuda-device-only"),
            true if makes_code && !compile.archs.is_empty() => None,
            true => Some("--cuda-host-only"),
        });
        let lines = match compile.host {
            // The embedded code stays that of a plain build.
            true => &["-Xarch_host", LINE_INFORMATION][..],
            false => &[LINE_INFORMATION],
        };
        let unoptimised = match compile.host {
            true => &["-Xarch_host", "-Xclang=-disable-llvm-passes"],
            false => &["-Xclang", "-disable-llvm-passes"],
        };
        let print = &["-o", "-"];
        ours.extend(match product {
            Product::Assembly => [&["-S"], lines, print].concat(),
            Product::Ir => vec!["-S", "-emit-llvm", "-o", "-"],
            Product::LinkedIr => [&["-S"], lines, &["-emit-llvm"], unoptimised, print].concat(),
            Product::Preprocessed => vec!["-E", "-o", "-"],
            Product::Syntax => vec!["-fsyntax-only"],
            Product::DeviceObject => vec!["-c", LINE_INFORMATION, "-o", OBJECT_FILE],
            Product::Build(mode) => mode.flags(),
        });

        let mut command: Vec<_> = ours.into_iter().map(|word| self.expand(word)).collect();
        if !matches!(product, Product::Build(mode) if mode.default_arch) {
            let archs = compile.archs.iter();
            command.extend(archs.map(|arch| format!("--offload-arch={arch}")));
        }
        let has_other_passes = compile.host || product.is_build();
        for library in compile.libraries.iter().filter(|_| makes_code) {
            command.extend(library.link_flags(has_other_passes));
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
            Kind::Bitcode => &["$TOOLCHAIN/llvm/bin/llvm-dis", "-o", "-"],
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
