//! The headers that take CUDA source to AMD targets and HIP source to NVIDIA targets.

mod tables;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use offload::target::Vendor;

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/bridge");

/// The text of each header, by its path below `$BRIDGE`.
type Headers = BTreeMap<PathBuf, String>;

/// What a bridged compile for a target of `vendor` adds. `$BRIDGE` is the folder from [`unpack`].
/// The forced include is what the language's own compiler gives a source unasked.
pub fn flags(vendor: Vendor) -> &'static [&'static str] {
    match vendor {
        Vendor::Amd => &[
            "-isystem",
            "$BRIDGE/cuda-on-amd",
            "-include",
            "cuda_runtime.h",
        ],
        Vendor::Nvidia => &[
            "-isystem",
            "$BRIDGE/hip-on-nvidia",
            "-include",
            "hip/hip_common.h",
        ],
    }
}

/// A hash of the headers.
pub fn identity() -> String {
    let mut hasher = blake3::Hasher::new();
    for (path, text) in &headers() {
        for part in [path.as_os_str().as_encoded_bytes(), text.as_bytes()] {
            hasher.update(part).update(b"\0");
        }
    }
    hasher.finalize().to_hex()[..16].into()
}

/// The folder under `cache` that holds the headers, written if it is not there yet. Its name is
/// their identity, so servers of different versions can share a cache.
pub fn unpack(cache: &Path) -> Result<PathBuf> {
    let parent = cache.join("bridge");
    let folder = parent.join(identity());
    if !folder.is_dir() {
        write(&headers(), &parent, &folder)
            .with_context(|| format!("writing the bridge headers to {}", folder.display()))?;
    }
    Ok(folder)
}

fn headers() -> Headers {
    let mut headers = tables::names(include_str!("../../bridge/names.txt"));
    headers.extend(tables::stubs(include_str!("../../bridge/stubs.txt")));
    let mut folders: Vec<_> = SOURCES.dirs().collect();
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let text = String::from_utf8_lossy(file.contents());
            headers.insert(file.path().into(), text.into());
        }
    }
    headers
}

fn write(headers: &Headers, parent: &Path, folder: &Path) -> std::io::Result<()> {
    fs::create_dir_all(parent)?;
    let staging = tempfile::tempdir_in(parent)?;
    let staged = staging.path().join("headers");
    for (path, text) in headers {
        let path = staged.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&staged))?;
        fs::write(path, text)?;
    }
    match fs::rename(staged, folder) {
        // A concurrent call got there first, with the same content.
        Err(_) if folder.is_dir() => Ok(()),
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn concurrent_calls_share_one_complete_folder() {
        let cache = tempfile::tempdir().unwrap();
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let folder = unpack(cache.path()).unwrap();
                    for (path, text) in headers() {
                        assert_eq!(fs::read_to_string(folder.join(path)).unwrap(), text);
                    }
                });
            }
        });
        let left = fs::read_dir(cache.path().join("bridge")).unwrap();
        assert_eq!(left.count(), 1);
    }
}
