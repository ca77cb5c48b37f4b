//! How values are spelled on the page.

pub use offload::number::grouped;

use offload::request::Language;

pub fn language_name(language: Language) -> &'static str {
    match language {
        Language::Cuda => "CUDA",
        Language::Hip => "HIP",
    }
}

/// `1 line`, `2 lines`
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(number as u64))
}

/// `1,024 bytes`
pub fn bytes(size: u64) -> String {
    format!("{} byte{}", grouped(size), if size == 1 { "" } else { "s" })
}
