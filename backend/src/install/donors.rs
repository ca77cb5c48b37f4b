//! The installed toolchains, as a source of the files that another has in common with them.

use std::cell::OnceCell;
use std::path::Path;

use anyhow::Result;

use super::catalogue::Part;
use super::{is_intact, tree};
use crate::toolchain::Toolchain;

/// Each with whether it is intact, which takes a moment to find out.
#[derive(Default)]
pub struct Donors(Vec<(Toolchain, OnceCell<bool>)>);

impl Donors {
    pub fn new(cache: &Path) -> Self {
        let installed = Toolchain::installed(cache).into_iter();
        Self(
            installed
                .map(|toolchain| (toolchain, OnceCell::new()))
                .collect(),
        )
    }

    /// Whether one says that it has `part`.
    pub fn offer(&self, part: &Part) -> bool {
        let fingerprint = part.fingerprint();
        self.0
            .iter()
            .any(|(it, _)| it.manifest.parts.contains(&fingerprint))
    }

    pub fn find(&self, is_wanted: impl Fn(&Toolchain) -> bool) -> Option<&Toolchain> {
        let is_usable = |(toolchain, intact): &&(Toolchain, OnceCell<bool>)| {
            is_wanted(toolchain) && *intact.get_or_init(|| is_intact(toolchain))
        };
        self.0
            .iter()
            .find(is_usable)
            .map(|(toolchain, _)| toolchain)
    }

    /// Gives `root` the files of `part` if one has them, and says whether it did.
    pub fn give(&self, part: &Part, root: &Path) -> Result<bool> {
        let fingerprint = part.fingerprint();
        let Some(donor) = self.find(|it| it.manifest.parts.contains(&fingerprint)) else {
            return Ok(false);
        };
        eprintln!("  {}: shared with {}", part.title, donor.id);
        for place in part.places() {
            if root.join(place).symlink_metadata().is_err() {
                tree::share(&donor.root.join(place), &root.join(place))?;
            }
        }
        Ok(true)
    }
}
