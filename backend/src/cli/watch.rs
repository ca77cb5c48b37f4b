//! Tells when one of a set of files is saved.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;
use tokio::io::unix::AsyncFd;

/// One save can be several steps: a rename, a new file, a write.
const SETTLING: Duration = Duration::from_millis(5);

/// Watches folders, since an editor that saves by renaming replaces the file itself.
pub struct Watcher {
    inotify: AsyncFd<OwnedFd>,
    /// The names that matter in each watched folder.
    names: HashMap<i32, HashSet<OsString>>,
}

impl Watcher {
    pub fn new() -> Result<Self> {
        let inotify = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)
            .context("cannot watch files; see fs.inotify.max_user_instances")?;
        // SAFETY: it owns the descriptor, which nothing else can close.
        let inotify = unsafe { AsyncFd::register(inotify) }.map_err(io::Error::from)?;
        Ok(Self {
            inotify,
            names: HashMap::new(),
        })
    }

    /// Whether any of `paths`, which need not exist, is new: a save of it may have been missed.
    pub fn watch(&mut self, paths: &[PathBuf]) -> Result<bool> {
        let mut any_new = false;
        for path in paths {
            let linked = path.canonicalize().ok().filter(|real| real != path);
            for path in [path].into_iter().chain(&linked) {
                any_new |= self.watch_one(path)?;
            }
        }
        Ok(any_new)
    }

    fn watch_one(&mut self, path: &Path) -> Result<bool> {
        let in_a_folder = |part: &&Path| part.parent().is_some_and(Path::is_dir);
        let nearest = path.ancestors().find(in_a_folder);
        let Some((folder, name)) = nearest.and_then(|it| it.parent().zip(it.file_name())) else {
            return Ok(false);
        };
        let events = WatchFlags::CLOSE_WRITE
            | WatchFlags::MOVE
            | WatchFlags::CREATE
            | WatchFlags::DELETE
            | WatchFlags::MOVE_SELF;
        match inotify::add_watch(self.inotify.get_ref(), folder, events) {
            Ok(watch) => Ok(self.names.entry(watch).or_default().insert(name.into())),
            Err(Errno::NOENT) => Ok(true),
            Err(cause) => Err(cause).with_context(|| format!("cannot watch {}", folder.display())),
        }
    }

    /// Returns after a change. Dropping it loses none.
    pub async fn changed(&self) -> Result<()> {
        loop {
            let mut ready = self.inotify.readable().await?;
            let matters = self.drain()?;
            ready.clear_ready();
            if matters {
                return Ok(());
            }
        }
    }

    /// Lets the rest of a save happen.
    pub async fn settle(&self) -> Result<()> {
        tokio::time::sleep(SETTLING).await;
        self.drain().map(drop)
    }

    fn drain(&self) -> Result<bool> {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut events = inotify::Reader::new(self.inotify.get_ref(), &mut buffer);
        let mut matters = false;
        loop {
            let event = match events.next() {
                Err(Errno::AGAIN) => return Ok(matters),
                event => event?,
            };
            let names = self.names.get(&event.wd());
            matters |= match event.file_name() {
                // A new file is still empty, and is closed once it is written.
                Some(_) if event.events() == ReadFlags::CREATE => false,
                Some(name) => {
                    let name = OsString::from_vec(name.to_bytes().into());
                    names.is_some_and(|names| names.contains(&name))
                }
                // The folder itself is gone, or events were lost.
                None => true,
            };
        }
    }
}
