//! Runs one tool where it can harm nothing. `docs/sandbox.md` says what that promises.
//!
//! Each job has a warden: this binary, started again, which confines the tool, watches its limits
//! and cleans up after it. This module knows nothing of compilers.

mod census;
mod child;
mod confine;
mod namespaces;
mod protocol;
mod running;
mod scratch;
mod shell;
mod syscalls;
pub mod warden;

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use offload::report::Limit;

pub use confine::LOADER;
pub use protocol::{End, File, Input, Job, Limits, Outcome};
use protocol::{Launch, Launched};
use running::Kills;
pub use running::{Overseer, Running};
pub use shell::{shared_libraries, shell_files};

/// Set to `off` to do without namespaces where the system would allow them.
pub const NAMESPACES_VARIABLE: &str = "OFFLOAD_EXPLORER_NAMESPACES";

pub struct Sandbox {
    warden: PathBuf,
    scratch_parent: PathBuf,
    pub limits: Limits,
    namespaces: AtomicBool,
    /// Once a tool has run, a failure is no reason to run the next with less confinement.
    settled: AtomicBool,
    kills: Arc<Kills>,
}

/// What confines tools on this machine.
pub struct Confinement {
    pub namespaces: bool,
}

impl Sandbox {
    pub fn new(cache: &Path, limits: Limits) -> Result<Self> {
        Ok(Self {
            warden: "/proc/self/exe".into(),
            scratch_parent: scratch::prepare_parent(cache)?,
            limits,
            settled: false.into(),
            kills: Arc::default(),
            namespaces: std::env::var_os(NAMESPACES_VARIABLE)
                .is_none_or(|value| value != "off")
                .into(),
        })
    }

    /// For a program other than `offload-explorer`, which cannot be its own warden.
    pub fn with_warden(self, warden: PathBuf, namespaces: bool) -> Self {
        Self {
            warden,
            namespaces: namespaces.into(),
            ..self
        }
    }

    pub async fn run(&self, job: Job) -> Result<Outcome> {
        self.start(job).await?.finish(&Input::default()).await
    }

    /// How many tools were stopped at `limit`.
    pub fn kills(&self, limit: Limit) -> u64 {
        self.kills[limit as usize].load(Ordering::Relaxed)
    }

    pub async fn start(&self, job: Job) -> Result<Running> {
        let mut launch = Launch {
            job,
            limits: self.limits,
            scratch: self
                .scratch_parent
                .join(format!("{:016x}", RandomState::new().hash_one(0))),
            namespaces: self.namespaces.load(Ordering::Relaxed),
        };
        loop {
            let running = Running::start_warden(&self.warden, self.kills.clone());
            let mut running = running.context("starting the sandbox")?;
            match running.launch(&launch).await? {
                Launched::Running => {
                    self.settled.store(true, Ordering::Relaxed);
                    return Ok(running);
                }
                Launched::Failed(cause) => bail!("{cause}"),
                Launched::NamespacesRefused(cause) => {
                    let already_without = !self.namespaces.load(Ordering::Relaxed);
                    ensure!(
                        already_without || !self.settled.load(Ordering::Relaxed),
                        "entering namespaces: {cause}"
                    );
                    self.namespaces.store(false, Ordering::Relaxed);
                    launch.namespaces = false;
                }
            }
        }
    }

    /// Proves that a program runs confined.
    pub async fn check(&self) -> Result<Confinement> {
        let command = vec![
            confine::LOADER.into(),
            "--verify".into(),
            confine::LOADER.into(),
        ];
        let outcome = self
            .run(Job {
                command,
                ..Job::default()
            })
            .await
            .context("cannot confine the compiler")?;
        ensure!(
            matches!(outcome.end, End::Exit(_)),
            "a confined program ended with {:?}",
            outcome.end
        );
        Ok(Confinement {
            namespaces: self.namespaces.load(Ordering::Relaxed),
        })
    }
}

/// [`Sandbox::check`], for callers outside a runtime.
pub fn check(cache: &Path) -> Result<Confinement> {
    crate::block_on(Sandbox::new(cache, Limits::default())?.check())
}

impl fmt::Display for Confinement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.namespaces {
            "Landlock, seccomp, resource limits and namespaces"
        } else {
            "Landlock, seccomp and resource limits (no user namespaces here)"
        })
    }
}
