//! Precompiling and comparing, after the plain driver has answered.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{FastPath, Record, Split, replay, shape};
use crate::engine::lanes::Lane;
use crate::engine::memo::Key;
use crate::engine::unit::{Output, Sources, Unit};
use crate::engine::{Client, Lifetime, lock};
use crate::toolchain::{Driver, Product};

/// How long a preamble that is being typed must stay the same before it is compiled.
const TYPING_PAUSE: Duration = Duration::from_millis(1000);
/// One client may have half of them.
const MOST_PENDING: usize = 128;

/// A compile that the plain driver answered, to prepare for and compare with.
#[derive(Serialize, Deserialize)]
pub struct Preparation {
    pub toolchain: String,
    command: Vec<String>,
    product: Product,
    sources: Arc<Sources>,
    expected: Key,
}

impl FastPath {
    /// What several clients need is the server's own work. It then yields to none of them, which
    /// would keep a whole class on the plain driver.
    pub(super) fn note_asker(&self, record: Key) {
        let asker = match self.askers.get(&record) {
            Some(earlier) if earlier != Client::current() => Client::OURSELVES,
            _ => Client::current(),
        };
        self.askers.insert(record, asker);
    }

    pub(super) fn schedule(
        self: &Arc<Self>,
        split: &Split,
        plain: &Output,
        typed_above: Option<Key>,
    ) {
        let (this, key, unit) = (self.clone(), split.record, split.unit.clone());
        let expected = shape::essence(plain, unit.product);
        let preparation = Preparation {
            toolchain: unit.driver.toolchain.id.clone(),
            command: unit.command.clone(),
            product: unit.product,
            sources: unit.sources.clone(),
            expected,
        };
        if self.lifetime == Lifetime::Command {
            return lock(&self.deferred).push(preparation);
        }
        let (mut pending, client) = (lock(&self.pending), Client::current());
        let own = pending.values().filter(|it| **it == client).count();
        let is_full = pending.len() == MOST_PENDING || own == MOST_PENDING / 2;
        if is_full || self.failed.contains_key(&key) || pending.contains_key(&key) {
            return;
        }
        pending.insert(key, client);
        let asker = self.askers.get(&key).unwrap_or(client);
        tokio::spawn(asker.asks(async move {
            if typed_above.is_some() {
                tokio::time::sleep(TYPING_PAUSE).await;
            }
            if typed_above.is_none_or(|body| this.latest.get(&body) == Some(key)) {
                this.prepare(unit.driver.clone(), preparation).await;
                if this.edited.contains_key(&key) {
                    this.anticipate(vec![unit]);
                }
            }
            let mut pending = lock(&this.pending);
            pending.remove(&key);
            if pending.is_empty() {
                this.none_pending.notify_waiters();
            }
        }));
    }

    pub fn take_preparations(&self) -> Vec<Preparation> {
        std::mem::take(&mut lock(&self.deferred))
    }

    /// Returns once nothing is being prepared.
    pub async fn settled(&self) {
        let none_pending = self.none_pending.notified();
        if !lock(&self.pending).is_empty() {
            none_pending.await;
        }
    }

    pub async fn prepare(&self, driver: Arc<Driver>, preparation: Preparation) {
        let Preparation {
            command,
            product,
            sources,
            expected,
            ..
        } = preparation;
        let split = Split::new(Unit {
            driver,
            command,
            product,
            sources,
            has_fast_path: true,
        });
        if let Err(cause) = self.precompile_and_compare(&split, expected).await {
            tracing::warn!("headers were not precompiled, so edits stay slow: {cause:#}");
            self.failed.insert(split.record, ());
        }
        self.store.trim();
    }

    async fn precompile_and_compare(&self, split: &Split, expected: Key) -> Result<()> {
        let Split {
            unit,
            preamble,
            record,
        } = split;
        let mut jobs = match self.store.read::<Record>(*record) {
            Some(record) => record.jobs,
            None => Arc::unwrap_or_clone(self.runner.jobs(unit).await?),
        };
        let mut is_usable = jobs
            .as_ref()
            .is_some_and(|jobs| replay::is_possible(jobs, unit));
        for command in jobs
            .iter()
            .flat_map(|jobs| &jobs.commands)
            .filter(|command| replay::is_front_end(command, unit))
        {
            is_usable = is_usable
                && self
                    .headers
                    .build(&self.runner, unit, command, &preamble.text)
                    .await?;
        }
        jobs = jobs.filter(|_| is_usable);
        let quick = match &jobs {
            Some(jobs) => self.replay(split, jobs, Lane::Background).await,
            None => None,
        };
        self.learn(split, jobs, quick.as_ref(), expected)
    }
}
