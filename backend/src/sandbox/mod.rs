//! Runs one tool where it can harm nothing. `docs/sandbox.md` says what that promises.
//!
//! Each job has a warden: this binary, started again, which confines the tool, watches its limits
//! and cleans up after it. This module knows nothing of compilers.

mod census;
mod child;
mod confine;
mod namespaces;
mod protocol;
mod scratch;
mod shell;
mod syscalls;
pub mod warden;

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

pub use confine::LOADER;
pub use protocol::{End, File, Input, Job, Limits, Outcome};
use protocol::{Finished, Launch, Launched};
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
}

/// A tool that has been started. Dropping it kills the tool and removes its files.
pub struct Running {
    to_warden: ChildStdin,
    from_warden: ChildStdout,
    _warden: Child,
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

    /// Hands standard output to `take` as it comes, so that none of it has to be kept.
    pub async fn stream(&self, job: Job, mut take: impl FnMut(&[u8])) -> Result<Outcome> {
        let mut running = self.launch(job, true).await?;
        running.send(&Input::default()).await?;
        loop {
            let piece: ByteBuf = running.receive().await?;
            if piece.is_empty() {
                return running.outcome().await;
            }
            take(&piece);
        }
    }

    pub async fn start(&self, job: Job) -> Result<Running> {
        self.launch(job, false).await
    }

    async fn launch(&self, job: Job, streams: bool) -> Result<Running> {
        let mut launch = Launch {
            job,
            streams,
            limits: self.limits,
            scratch: self
                .scratch_parent
                .join(format!("{:016x}", RandomState::new().hash_one(0))),
            namespaces: self.namespaces.load(Ordering::Relaxed),
        };
        loop {
            let mut running = self.start_warden().context("starting the sandbox")?;
            running
                .to_warden
                .write_all(&protocol::frame(&launch)?)
                .await?;
            match protocol::receive(&mut running.from_warden)
                .await
                .context("the sandbox ended early")?
            {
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

    fn start_warden(&self) -> Result<Running> {
        let mut warden = Command::new(&self.warden)
            .arg0(warden::NAME)
            .env_clear()
            // A signal for the server's group must leave the warden alive to clean up.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let pipes = warden.stdin.take().zip(warden.stdout.take());
        let (to_warden, from_warden) = pipes.context("the warden has no pipes")?;
        Ok(Running {
            to_warden,
            from_warden,
            _warden: warden,
        })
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

impl Running {
    pub async fn finish(mut self, input: &Input) -> Result<Outcome> {
        self.send(input).await?;
        self.outcome().await
    }

    async fn send(&mut self, input: &Input) -> Result<()> {
        self.to_warden
            .write_all(&protocol::frame(input)?)
            .await
            .context("the sandbox ended early")
    }

    async fn receive<T: DeserializeOwned>(&mut self) -> Result<T> {
        protocol::receive(&mut self.from_warden)
            .await
            .context("the sandbox ended early")
    }

    async fn outcome(mut self) -> Result<Outcome> {
        let finished: Finished = self.receive().await?;
        finished.map_err(|cause| anyhow!(cause))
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
