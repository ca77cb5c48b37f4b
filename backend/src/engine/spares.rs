//! Tools that are started ahead of time, and wait for their input. Each serves one request.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::lock;
use super::memo::Key;
use crate::sandbox::{Input, Job, Outcome, Overseer, Running, Sandbox};

/// An idle server holds no processes for longer than this.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Spares {
    most: usize,
    waiting: Mutex<VecDeque<Spare>>,
}

struct Spare {
    job: Key,
    /// Locked until the tool has started, or failed to.
    starting: Arc<tokio::sync::Mutex<Option<Running>>>,
}

impl Spares {
    pub fn new(most: usize) -> Self {
        Self {
            most,
            waiting: Mutex::default(),
        }
    }

    /// The tool that has waited longest for `job`.
    pub async fn take(&self, job: &Job) -> Option<Running> {
        let key = Key::of(job);
        let spare = {
            let mut waiting = lock(&self.waiting);
            let oldest = waiting.iter().position(|spare| spare.job == key)?;
            waiting.remove(oldest)?
        };
        spare.starting.lock().await.take()
    }

    /// Runs `job` on `input`, in a tool that is already waiting if there is one.
    pub async fn run(
        &self,
        sandbox: &Sandbox,
        job: Job,
        input: Input,
        overseer: Arc<dyn Overseer>,
    ) -> Result<Outcome> {
        if let Some(running) = self.take(&job).await
            && let Ok(outcome) = running.under(overseer.clone()).finish(&input).await
            // Something may have killed it while it waited.
            && !outcome.end.is_from_outside()
        {
            return Ok(outcome);
        }
        sandbox
            .start(job)
            .await?
            .under(overseer)
            .finish(&input)
            .await
    }

    /// Starts tools for `job` until `count` are waiting. The oldest of any job make room.
    pub fn stock(self: &Arc<Self>, sandbox: &Arc<Sandbox>, job: &Job, count: usize) {
        let key = Key::of(job);
        let mut waiting = lock(&self.waiting);
        let have = waiting.iter().filter(|spare| spare.job == key).count();
        for _ in have..count.min(self.most) {
            if waiting.len() == self.most {
                waiting.pop_front();
            }
            let starting = Arc::new(tokio::sync::Mutex::new(None));
            let Ok(mut slot) = starting.clone().try_lock_owned() else {
                continue;
            };
            let (spares, sandbox, job, this) = (
                Arc::downgrade(self),
                sandbox.clone(),
                job.clone(),
                Arc::downgrade(&starting),
            );
            waiting.push_back(Spare { job: key, starting });
            tokio::spawn(async move {
                *slot = sandbox.start(job).await.ok();
                drop(slot);
                tokio::time::sleep(PATIENCE).await;
                if let Some(spares) = spares.upgrade() {
                    lock(&spares.waiting)
                        .retain(|spare| Arc::as_ptr(&spare.starting) != this.as_ptr());
                }
            });
        }
    }
}
