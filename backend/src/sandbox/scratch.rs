//! A job's own folder.

use std::collections::HashSet;
use std::fs::{self, DirBuilder};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::fs::{CWD, FileType, Mode, OFlags};

use super::File;

/// What an empty file costs against the disk limit.
const INODE_BYTES: u64 = 4096;
/// No job lives this long, so an older folder is one that a power cut left.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

pub fn prepare_parent(cache: &Path) -> Result<PathBuf> {
    let parent = cache.join("scratch");
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&parent)
        .with_context(|| format!("creating {}", parent.display()))?;
    for entry in fs::read_dir(&parent)?.flatten() {
        let age = entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .map(|time| time.elapsed());
        if matches!(age, Ok(Ok(age)) if age > ABANDONED_AFTER) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
    Ok(parent.canonicalize()?)
}

/// Removed when dropped.
pub struct Scratch {
    pub path: PathBuf,
    given: HashSet<String>,
}

impl Scratch {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&path)?;
        Ok(Self {
            path,
            given: HashSet::new(),
        })
    }

    pub fn write(&mut self, files: Vec<File>) -> Result<()> {
        for file in files {
            let path = self.place(&file.name)?;
            fs::write(path, file.bytes).context("writing a file to the scratch folder")?;
        }
        Ok(())
    }

    pub fn make_pipe(&mut self, name: &str) -> Result<PathBuf> {
        let path = self.place(name)?;
        rustix::fs::mknodat(CWD, &path, FileType::Fifo, Mode::RUSR | Mode::WUSR, 0)?;
        Ok(path)
    }

    /// The tool cannot make links, so a name of plain components stays inside the folder.
    fn place(&mut self, name: &str) -> Result<PathBuf> {
        let plain = Path::new(name)
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        ensure!(plain, "a name leads out of the scratch folder");
        self.given.insert(name.to_owned());
        let path = self.path.join(name);
        if name.contains('/') {
            fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
        }
        Ok(path)
    }

    pub fn bytes_used(&self) -> u64 {
        fn walk(folder: &Path) -> u64 {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let sizes = entries.filter_map(|entry| {
                let metadata = entry.metadata().ok()?;
                Some(
                    INODE_BYTES
                        + if metadata.is_dir() {
                            walk(&entry.path())
                        } else {
                            metadata.size()
                        },
                )
            });
            sizes.sum()
        }
        walk(&self.path)
    }

    /// The regular files that the tool made.
    pub fn outputs(&self) -> io::Result<Vec<File>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if self.given.contains(&name) {
                continue;
            }
            let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK;
            let Ok(opened) = rustix::fs::open(entry.path(), flags, Mode::empty()) else {
                continue;
            };
            let mut opened = fs::File::from(opened);
            if opened.metadata()?.is_file() {
                let mut bytes = Vec::new();
                opened.read_to_end(&mut bytes)?;
                files.push(File { name, bytes });
            }
        }
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(files)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.path).ok();
    }
}
