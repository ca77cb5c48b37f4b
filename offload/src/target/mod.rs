//! Vendors and the names of their architectures.

mod amd;
mod conflict;
mod explain;
mod nvidia;
pub mod processors;
pub mod products;

pub use amd::{Feature, Setting, TargetId};
pub use conflict::conflict;
pub use explain::{Field, explain};
pub use nvidia::{Sm, Suffix};

use serde::{Deserialize, Serialize};

/// Stands for the host side wherever an architecture is named.
pub const HOST: &str = "host";

/// AMD's portable target: SPIR-V that the runtime compiles for the GPU it finds.
pub const AMD_SPIRV: &str = "amdgcnspirv";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Vendor {
    Nvidia,
    Amd,
}

impl Vendor {
    pub const ALL: [Self; 2] = [Self::Nvidia, Self::Amd];

    /// The vendor that an architecture's name points to. Whether it exists is the compiler's word.
    pub fn of(arch: &str) -> Option<Self> {
        let processor = processors::resolve_alias(without_features(arch));
        if arch.starts_with("sm_") || arch.starts_with("compute_") {
            Some(Self::Nvidia)
        } else if processor.starts_with("gfx") || processor == AMD_SPIRV {
            Some(Self::Amd)
        } else {
            None
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Nvidia => "NVIDIA",
            Self::Amd => "AMD",
        }
    }
}

/// An architecture as people type it, in the driver's spelling. A name that belongs to no vendor
/// is only trimmed, so that the compiler's error quotes what was typed.
pub fn normalize(typed: &str) -> String {
    let trimmed = typed.trim_matches(is_blank);
    let lower = trimmed.to_ascii_lowercase();
    let mut arch = lower
        .split(':')
        .map(str::trim)
        .collect::<Vec<_>>()
        .join(":");
    for prefix in ["sm", "compute"] {
        let number = arch
            .strip_prefix(prefix)
            .map(|rest| rest.trim_start_matches(['_', '-', ' ']))
            .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if let Some(number) = number {
            arch = format!("{prefix}_{number}");
        }
    }
    match Vendor::of(&arch) {
        Some(_) => arch,
        None if arch == HOST => arch,
        None => trimmed.to_owned(),
    }
}

/// White space, or the byte order mark that an editor leaves at the start of a file.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

fn without_features(arch: &str) -> &str {
    arch.split_once(':')
        .map_or(arch, |(processor, _)| processor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_names_get_the_drivers_spelling() {
        for (typed, expected) in [
            ("SM_80", "sm_80"),
            (" sm80 ", "sm_80"),
            ("sm-90A", "sm_90a"),
            ("\u{feff}GFX90A:XNACK+\r\n", "gfx90a:xnack+"),
            ("gfx90a : xnack-", "gfx90a:xnack-"),
            ("gfx90a:xnack+:sramecc-", "gfx90a:xnack+:sramecc-"),
            ("Fiji", "fiji"),
            (" Host", HOST),
            ("Compute80", "compute_80"),
            ("GFX9999", "gfx9999"),
            (" Small ", "Small"),
            ("", ""),
        ] {
            assert_eq!(normalize(typed), expected);
        }
    }

    #[test]
    fn vendors_are_known_by_name() {
        for arch in ["gfx11-generic", "fiji", "carrizo:xnack+", AMD_SPIRV] {
            assert_eq!(Vendor::of(arch), Some(Vendor::Amd), "{arch}");
        }
        assert_eq!(Vendor::of("sm_90a"), Some(Vendor::Nvidia));
        assert_eq!(Vendor::of("native"), None);
    }
}
