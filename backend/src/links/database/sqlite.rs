//! What is particular to SQLite: a file, which the first write makes.

use std::fs::{DirBuilder, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{io, path};

use anyhow::{Context, Result, ensure};
use sqlx::any::AnyConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use url::Url;

pub const FORM: &str = "sqlite:///path/to/links.sqlite";
/// SQLite's default journal stays: unlike a write-ahead log, it needs no room on the disk for reading.
pub const SESSION: &str = "PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON";
pub const BEGIN_ALONE: &str = "BEGIN IMMEDIATE";

/// `rest` is what follows the scheme and its colon.
pub fn file(rest: &str) -> Result<PathBuf> {
    ensure!(
        !rest.contains(":memory:") && !rest.contains("mode=memory"),
        "a database in memory would lose its links; name a file, as in {FORM}"
    );
    let options = SqliteConnectOptions::from_str(&format!("sqlite:{rest}"))
        .context("the database URL cannot be read")?;
    path::absolute(options.get_filename())
        .with_context(|| format!("the database URL names no file; write it as {FORM}"))
}

pub fn is_unmade(file: &Path) -> bool {
    match file.metadata().map_err(|cause| cause.kind()) {
        // A full disk can leave the file without its tables.
        Ok(metadata) => metadata.len() == 0,
        Err(kind) => matches!(kind, io::ErrorKind::NotFound | io::ErrorKind::NotADirectory),
    }
}

/// Makes the file if there is none.
pub fn make(file: &Path) -> Result<AnyConnectOptions> {
    // Whoever can read the file can read every link.
    if !file.exists() {
        if let Some(folder) = file.parent() {
            let made = DirBuilder::new().recursive(true).mode(0o700).create(folder);
            made.context("its folder cannot be made")?;
        }
        let mut options = OpenOptions::new();
        options.create(true).append(true).mode(0o600).open(file)?;
    }
    let escaped = Url::from_file_path(file.canonicalize()?).ok();
    let escaped = escaped.context("its path is not absolute")?;
    Ok(format!("sqlite://{}", escaped.path()).parse()?)
}
