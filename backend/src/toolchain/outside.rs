//! An LLVM that stays where its owner builds it. The toolchain's `llvm/` holds links into it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

/// Holds links to the shared libraries that the tools need.
pub const LIBRARIES: &str = "llvm/lib";
/// Holds a link to clang's own headers.
pub const RESOURCES: &str = "llvm/resources";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outside {
    /// As in the tree, where it is usually a link to a name with a version.
    pub clang: PathBuf,
}

impl Outside {
    /// The files and folders outside `root` that a tool needs to see.
    pub fn needed(root: &Path) -> Vec<PathBuf> {
        let links = WalkDir::new(root.join("llvm")).into_iter().flatten();
        let mut targets: Vec<_> = links
            .filter_map(|link| fs::read_link(link.path()).ok())
            .collect();
        targets.sort();
        targets.dedup();
        targets
    }

    /// Changes whenever one of those is written. Reading them would take too long for each request.
    pub fn stamp(&self, root: &Path) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        let is_in_place =
            fs::canonicalize(&self.clang).ok() == fs::read_link(root.join("llvm/bin/clang")).ok();
        ensure!(is_in_place, "its clang is gone or has another name");
        for target in Self::needed(root) {
            for entry in WalkDir::new(target).sort_by_file_name() {
                let file = entry.and_then(|entry| entry.metadata());
                let Ok(file) = file else {
                    anyhow::bail!("one of its files is gone");
                };
                let stamp = (file.ino(), file.size(), file.ctime(), file.ctime_nsec());
                hasher.update(format!("{stamp:?}").as_bytes());
            }
        }
        Ok(hasher.finalize().to_hex().to_string())
    }
}
