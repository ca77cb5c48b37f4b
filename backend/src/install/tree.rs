//! Writes, copies and hashes trees of files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;
use walkdir::os::unix::{MetadataExt, PermissionsExt};

use crate::toolchain::MANIFEST;

pub fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

pub fn write(path: &Path, executable: bool, contents: &mut impl Read) -> Result<()> {
    let mut write = || {
        make_parent(path)?;
        let mode = if executable { 0o755 } else { 0o644 };
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(mode)
            .open(path)?;
        let mut file = BufWriter::with_capacity(1 << 16, file);
        io::copy(contents, &mut file)?;
        file.flush()
    };
    write().with_context(|| format!("writing {}", path.display()))
}

/// Copies a file or a folder. Links are replaced by what they lead to, so the copy stands alone.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = match entry {
            // A link to an optional package that is not installed.
            Err(error) if error.depth() > 0 && is_missing(&error) => continue,
            entry => entry?,
        };
        if entry.file_type().is_file() {
            let mut destination = to.to_owned();
            destination.extend(entry.path().strip_prefix(from)?);
            let executable = entry.metadata()?.permissions().mode() & 0o100 != 0;
            let mut file = File::open(entry.path())
                .with_context(|| format!("reading {}", entry.path().display()))?;
            write(&destination, executable, &mut file)?;
        }
    }
    Ok(())
}

fn is_missing(error: &walkdir::Error) -> bool {
    error
        .io_error()
        .is_some_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// Makes `to` a twin of `from` that shares its files. They may be removed there, but not rewritten.
pub fn share(from: &Path, to: &Path) -> Result<()> {
    make_parent(to)?;
    for entry in WalkDir::new(from).follow_root_links(false) {
        let entry = entry?;
        let mut twin = to.to_owned();
        twin.extend(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(twin)?;
        } else if entry.file_type().is_symlink() {
            symlink(fs::read_link(entry.path())?, twin)?;
        } else {
            fs::hard_link(entry.path(), twin)?;
        }
    }
    Ok(())
}

/// What removing `root` would free.
pub fn unshared_bytes(root: &Path) -> u64 {
    let entries = WalkDir::new(root).into_iter().flatten();
    let files = entries.filter_map(|entry| entry.metadata().ok());
    files
        .filter(|it| it.is_file() && it.nlink() == 1)
        .map(|it| it.len())
        .sum()
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
    .with_context(|| format!("removing {}", path.display()))
}

/// A hash of every name, file and link of the toolchain in `root`, wherever `root` is.
pub fn identity(root: &Path) -> Result<String> {
    let mut all = blake3::Hasher::new();
    let manifest = root.join(MANIFEST);
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.path() != manifest) {
        let entry = entry?;
        let mut contents = blake3::Hasher::new();
        if entry.file_type().is_file() {
            contents.update_reader(File::open(entry.path())?)?;
        } else if entry.file_type().is_symlink() {
            contents.update(fs::read_link(entry.path())?.as_os_str().as_bytes());
        }
        all.update(entry.path().strip_prefix(root)?.as_os_str().as_bytes());
        all.update(b"\0").update(contents.finalize().as_bytes());
    }
    Ok(all.finalize().to_hex().to_string())
}
