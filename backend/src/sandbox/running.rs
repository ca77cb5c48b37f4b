//! The server's end of one warden.

use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow};
use futures_util::future::BoxFuture;
use serde::Serialize;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::protocol::{self, End, Input, Launch, Launched, News, Outcome, Yield};
use super::warden;

const ENDED: &str = "the sandbox ended early";

/// By limit.
pub(super) type Kills = [AtomicU64; 4];

/// Whoever shares the machine out among tools.
pub trait Overseer: Send + Sync {
    /// The tool now has this much memory to itself.
    fn holds(&self, bytes: u64);
    /// Completes when the tool is to run at a lower priority.
    fn yielding(&self) -> BoxFuture<'_, ()>;
}

/// A tool that has been started. Dropping it kills the tool and removes its files.
pub struct Running {
    to_warden: ChildStdin,
    from_warden: ChildStdout,
    _warden: Child,
    kills: Arc<Kills>,
    overseer: Option<Arc<dyn Overseer>>,
}

impl Running {
    pub(super) fn start_warden(program: &Path, kills: Arc<Kills>) -> Result<Self> {
        let mut warden = Command::new(program)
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
        Ok(Self {
            to_warden,
            from_warden,
            _warden: warden,
            kills,
            overseer: None,
        })
    }

    pub(super) async fn launch(&mut self, launch: &Launch) -> Result<Launched> {
        send(&mut self.to_warden, launch).await?;
        let launched = protocol::receive(&mut self.from_warden).await;
        launched.context(ENDED)
    }

    pub fn under(self, overseer: Arc<dyn Overseer>) -> Self {
        let overseer = Some(overseer);
        Self { overseer, ..self }
    }

    pub async fn finish(self, input: &Input) -> Result<Outcome> {
        self.stream(input, |_| ()).await
    }

    /// Hands standard output to `take` as it comes, if the job `streams`.
    pub async fn stream(mut self, input: &Input, mut take: impl FnMut(&[u8])) -> Result<Outcome> {
        send(&mut self.to_warden, input).await?;
        let slowing = async {
            if let Some(overseer) = &self.overseer {
                overseer.yielding().await;
                send(&mut self.to_warden, &Yield).await.ok();
            }
            std::future::pending().await
        };
        let listening = async {
            loop {
                match protocol::receive(&mut self.from_warden)
                    .await
                    .context(ENDED)?
                {
                    News::Holds(bytes) => self.overseer.iter().for_each(|it| it.holds(bytes)),
                    News::Printed(piece) => take(&piece),
                    News::Finished(finished) => return finished.map_err(|cause| anyhow!(cause)),
                }
            }
        };
        let outcome = tokio::select! {
            outcome = listening => outcome?,
            never = slowing => never,
        };
        if let End::Limit(limit) = outcome.end {
            self.kills[limit as usize].fetch_add(1, Ordering::Relaxed);
        }
        Ok(outcome)
    }
}

async fn send(to_warden: &mut ChildStdin, message: &impl Serialize) -> Result<()> {
    let frame = protocol::frame(message)?;
    to_warden.write_all(&frame).await.context(ENDED)
}
