//! How values are spelled on the page.

pub use offload::number::{count, grouped};

use offload::request::Language;

pub fn language_name(language: Language) -> &'static str {
    match language {
        Language::Cuda => "CUDA",
        Language::Hip => "HIP",
    }
}

/// `1,024 bytes`
pub fn bytes(size: u64) -> String {
    format!("{} byte{}", grouped(size), if size == 1 { "" } else { "s" })
}
