//! The commands that build a user's device library, and the flags that link it.

use offload::files::{self, LibraryLanguage};
use offload::request::{Language, Link};
use offload::target::Vendor;

use super::Driver;
use super::command::{CUDA_PATH, EVERY_COMPILE, ROCM_PATH, only_for};
use super::fittings::{Fitting, Use};

#[derive(Clone, Hash)]
pub struct Library {
    pub file: String,
    pub language: LibraryLanguage,
    pub flags: Vec<String>,
    pub link: Link,
}

/// A library, as built for one architecture.
#[derive(Clone)]
pub struct Bitcode {
    pub file: String,
    pub arch: String,
    pub link: Link,
}

impl Library {
    pub fn bitcode(&self, arch: &str) -> Bitcode {
        Bitcode {
            file: files::bitcode_name(&self.file, arch),
            arch: arch.into(),
            link: self.link,
        }
    }
}

impl Bitcode {
    /// Where the driver `has_other_passes`, the flags are for this architecture's alone.
    pub(super) fn link_flags(&self, has_other_passes: bool) -> Vec<String> {
        let option = match self.link {
            Link::Builtin => "-mlink-builtin-bitcode",
            Link::File => "-mlink-bitcode-file",
        };
        if !has_other_passes {
            return ["-Xclang", option, "-Xclang", &self.file]
                .map(String::from)
                .into();
        }
        // `-Xarch_` refuses `-Xclang`; `-Wp,` reaches the same front end.
        vec![only_for(&self.arch), format!("-Wp,{option},{}", self.file)]
    }
}

impl Driver {
    pub fn library_command(&self, library: &Library, vendor: Vendor, arch: &str) -> Vec<String> {
        let offloaded = |language| {
            let mut words = Self::offload_words(language, vendor, &library.flags);
            // Otherwise HIP drops every function that no kernel of the library calls.
            words.extend(["--cuda-device-only", "-fgpu-rdc"]);
            (words, "--offload-arch")
        };
        let has_device_libraries = !self
            .toolchain
            .manifest
            .fittings
            .contains(&Fitting::NoDeviceLibraries);
        let direct = |language: &[&'static str]| {
            let (target, option) = match vendor {
                Vendor::Nvidia => (&["--target=nvptx64-nvidia-cuda", CUDA_PATH][..], "-march"),
                Vendor::Amd
                    if library.language == LibraryLanguage::OpenCl && has_device_libraries =>
                {
                    (&["--target=amdgcn-amd-amdhsa", ROCM_PATH][..], "-mcpu")
                }
                Vendor::Amd => (&["--target=amdgcn-amd-amdhsa", "-nogpulib"][..], "-mcpu"),
            };
            let mut words = [EVERY_COMPILE, target, language].concat();
            // With no host side, the driver would warn that these are unused.
            words.retain(|word| {
                !word.starts_with("-cuid=") && !word.starts_with("--gcc-install-dir=")
            });
            (words, option)
        };
        let (mut ours, arch_option) = match library.language {
            LibraryLanguage::Cuda => offloaded(Language::Cuda),
            LibraryLanguage::Hip => offloaded(Language::Hip),
            LibraryLanguage::C => direct(&["-x", "c"]),
            LibraryLanguage::OpenCl => direct(&["-x", "cl"]),
            // One text serves every architecture, so it need name no target.
            LibraryLanguage::Ir => direct(&["-Wno-override-module", "-x", "ir"]),
        };

        ours.extend(["-c", "-emit-llvm"]);

        let mut command: Vec<_> = ours.into_iter().map(|word| self.expand(word)).collect();
        let is_offloaded = arch_option == "--offload-arch";
        let case = Use {
            vendor: is_offloaded.then_some(vendor),
            archs: &[arch.into()],
            flags: &library.flags,
        };
        self.fit(&mut command, case);
        if is_offloaded {
            // Two files with one ID would define one symbol twice.
            command.push(format!("-cuid=library-{}", library.file));
        }
        command.extend([
            format!("{arch_option}={arch}"),
            "-o".into(),
            library.bitcode(arch).file,
            library.file.clone(),
        ]);
        command.extend_from_slice(&library.flags);
        command
    }
}
