//! What nvcc cannot give, and why.

use offload::output_mode::{Bundling, OffloadDriver, OutputMode, Side};
use offload::request::View;
use offload::toolchain::{Feature, FeatureLack};

pub const AMD: &str = "nvcc builds for NVIDIA only. For AMD, choose a clang toolchain.";

pub fn view(view: View) -> Option<&'static str> {
    match view {
        View::Ir | View::LinkedIr => Some("nvcc has no LLVM IR to show: its first output is PTX."),
        View::Remarks => Some("nvcc does not report the decisions of its optimiser as clang does."),
        View::Sides => {
            Some("nvcc prints no syntax tree, which is what tells each function's side.")
        }
        _ => None,
    }
}

pub fn feature(feature: Feature) -> &'static str {
    match feature {
        Feature::Host => {
            "nvcc has no listing of the host side: it hands that to gcc, and keeps only the object."
        }
        Feature::DeviceLibraries => {
            "nvcc cannot link a device library's bitcode. Include the file as a header, or choose \
             a clang toolchain."
        }
        Feature::HipSource => {
            "nvcc cannot compile HIP here: the bridge headers need clang's attributes and builtins. \
             Choose CUDA as the language, or a clang toolchain."
        }
        Feature::OutputModes => {
            "nvcc has no host-only build, no -S beyond the device's PTX, and no choice of bundling \
             or offload driver. Those output modes are clang's."
        }
    }
}

pub fn features() -> Vec<FeatureLack> {
    let lack = |it| FeatureLack {
        feature: it,
        reason: feature(it).into(),
    };
    Feature::ALL.map(lack).into()
}

pub fn output_mode(mode: OutputMode) -> Option<&'static str> {
    let is_clangs = mode.side == Side::Host
        || mode.side == Side::Whole && mode.assembly
        || mode.bundling != Bundling::Default
        || mode.driver != OffloadDriver::Default;
    is_clangs.then(|| feature(Feature::OutputModes))
}
