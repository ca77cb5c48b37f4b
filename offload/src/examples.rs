//! The sources that the page offers, and the request that it sends.

use crate::request::{CompileRequest, Language, Link, SourceFile, View};

/// The views that the page always shows.
pub const PAGE_VIEWS: [View; 4] = [View::Asm, View::Denormals, View::Bundle, View::Resources];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    pub id: &'static str,
    pub title: &'static str,
    pub language: Language,
    pub flags: &'static str,
    pub source: &'static str,
    pub files: &'static [ExampleFile],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExampleFile {
    name: &'static str,
    source: &'static str,
    flags: &'static str,
    link: Option<Link>,
}

/// The page opens on this one, and holds no other's text.
pub const OPENING: Example = EXAMPLES[0];

/// Each example's ID, title and language, for a page that fetches the rest.
pub const MENU: [(&str, &str, Language); EXAMPLES.len()] = {
    let mut menu = [("", "", Language::Cuda); EXAMPLES.len()];
    let mut index = 0;
    while index < menu.len() {
        let example = &EXAMPLES[index];
        menu[index] = (example.id, example.title, example.language);
        index += 1;
    }
    menu
};

/// A server compiles these at start. Between them they have both languages' usual headers.
pub const WARM: &[Example] = EXAMPLES.split_at(4).0;

pub const EXAMPLES: &[Example] = &[
    Example {
        id: "saxpy",
        title: "SAXPY",
        language: Language::Cuda,
        flags: "-O3",
        source: include_str!("../../public/examples/saxpy.cu"),
        files: &[],
    },
    Example {
        id: "denormals",
        title: "Flushing denormals",
        language: Language::Cuda,
        flags: "-O3 -fgpu-flush-denormals-to-zero",
        source: include_str!("../../public/examples/denormals.cu"),
        files: &[],
    },
    Example {
        id: "matmul",
        title: "Tiled matrix multiply",
        language: Language::Cuda,
        flags: "-O3",
        source: include_str!("../../public/examples/matmul.cu"),
        files: &[],
    },
    Example {
        id: "reduce",
        title: "Block reduction",
        language: Language::Hip,
        flags: "-O3",
        source: include_str!("../../public/examples/reduce.hip"),
        files: &[],
    },
    Example {
        id: "histogram",
        title: "Histogram with atomics",
        language: Language::Hip,
        flags: "-O3",
        source: include_str!("../../public/examples/histogram.hip"),
        files: &[],
    },
    Example {
        id: "templates",
        title: "Kernel templates",
        language: Language::Cuda,
        flags: "-O3",
        source: include_str!("../../public/examples/templates.cu"),
        files: &[],
    },
    Example {
        id: "cub",
        title: "Reduction with CUB",
        language: Language::Cuda,
        flags: "-O3 -Wno-deprecated-declarations",
        source: include_str!("../../public/examples/cub.cu"),
        files: &[],
    },
    Example {
        id: "rocprim",
        title: "Reduction with rocPRIM",
        language: Language::Hip,
        flags: "-O3 -Wno-deprecated-declarations",
        source: include_str!("../../public/examples/rocprim.hip"),
        files: &[],
    },
    Example {
        id: "tensor",
        title: "Tensor and matrix cores",
        language: Language::Cuda,
        flags: "-O3",
        source: include_str!("../../public/examples/tensor.cu"),
        files: &[],
    },
    Example {
        id: "complex",
        title: "std::complex in a kernel",
        language: Language::Cuda,
        flags: "-O3",
        source: include_str!("../../public/examples/complex.cu"),
        files: &[],
    },
    Example {
        id: "nbody",
        title: "N-body, with a header",
        language: Language::Cuda,
        flags: "-O3",
        source: include_str!("../../public/examples/nbody.cu"),
        files: &[ExampleFile {
            name: "gravity.h",
            source: include_str!("../../public/examples/gravity.h"),
            flags: "",
            link: None,
        }],
    },
    Example {
        id: "library",
        title: "A library with dynamic denormals",
        language: Language::Cuda,
        flags: "-O3 -fgpu-flush-denormals-to-zero",
        source: include_str!("../../public/examples/library.cu"),
        files: &[ExampleFile {
            name: "scale.c",
            source: include_str!("../../public/examples/scale.c"),
            flags: "-O2 -fdenormal-fp-math=dynamic",
            link: Some(Link::Builtin),
        }],
    },
];

impl Example {
    /// What the page sends for this example under the default toolchain, which it does not name.
    pub fn request(&self, archs: Vec<String>) -> CompileRequest {
        let file = |it: &ExampleFile| SourceFile {
            name: it.name.into(),
            source: it.source.into(),
            flags: it.flags.into(),
            link: it.link,
        };
        CompileRequest {
            archs,
            flags: self.flags.into(),
            views: PAGE_VIEWS.into(),
            files: self.files.iter().map(file).collect(),
            highlight: true,
            ..CompileRequest::new(self.language, self.source)
        }
    }
}
