//! The cache on disk: small records, and folders for large things.
//!
//! Anything here may be missing, damaged or removed by another server at any time, and nothing is
//! lost if it cannot be written.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::memo::Key;

/// Changes when what is stored under a key would.
const FORMAT: u32 = 1;

pub struct Store {
    root: PathBuf,
    most_bytes: u64,
}

impl Store {
    pub fn open(parent: &Path, most_bytes: u64) -> Result<Self> {
        // Trimming removes whatever it finds, so it must never see a folder that has other files.
        let root = &parent.join("offload-explorer-entries");
        // Users' include lines and flags end up here.
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(root)
            .with_context(|| format!("creating {}", root.display()))?;
        Ok(Self {
            root: root.canonicalize()?,
            most_bytes,
        })
    }

    pub fn path(&self, key: Key) -> PathBuf {
        self.root.join(Key::of(&(FORMAT, key)).hex())
    }

    pub fn read<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let path = self.path(key);
        let record = read_checked(&path)?;
        mark_used(&path);
        Some(record)
    }

    pub fn write(&self, key: Key, record: &impl Serialize) -> Result<()> {
        write_checked(&self.path(key), record)
    }

    /// Removes the least recently used entries until the rest fit.
    pub fn trim(&self) {
        let measure = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            let inside = fs::read_dir(entry.path()).into_iter().flatten().flatten();
            let blocks: u64 = inside
                .filter_map(|file| Some(file.metadata().ok()?.blocks()))
                .sum();
            Some((
                metadata.modified().ok()?,
                512 * (metadata.blocks() + blocks),
                entry.path(),
            ))
        };
        let mut entries: Vec<_> = fs::read_dir(&self.root)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(measure)
            .collect();
        entries.sort();
        let mut kept = 0;
        for (_, bytes, path) in entries.into_iter().rev() {
            kept += bytes;
            if kept > self.most_bytes {
                fs::remove_dir_all(&path)
                    .or_else(|_| fs::remove_file(&path))
                    .ok();
            }
        }
    }
}

pub fn mark_used(path: &Path) {
    fs::File::open(path)
        .and_then(|entry| entry.set_modified(SystemTime::now()))
        .ok();
}

pub fn read_checked<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, record) = bytes.split_first_chunk::<{ blake3::OUT_LEN }>()?;
    postcard::from_bytes(record)
        .ok()
        .filter(|_| blake3::hash(record) == *checksum)
}

pub fn write_checked(path: &Path, record: &impl Serialize) -> Result<()> {
    let record = postcard::to_vec(record)?;
    write_whole(path, &[blake3::hash(&record).as_slice(), &record].concat())
}

/// A reader sees the old file or the new one, never a part.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut staged = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    staged.write_all(bytes)?;
    staged.persist(path)?;
    Ok(())
}
