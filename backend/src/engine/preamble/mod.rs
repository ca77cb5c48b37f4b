//! The fast path: the driver's own commands, run on headers that were compiled before.
//!
//! A precompiled header does not always give what parsing gives. So a quick result is served only
//! if one of the same [`shape`] has already matched the plain driver's, byte for byte.

mod bitstream;
mod header;
mod parked;
mod prepare;
mod replay;
mod scan;
mod shape;
mod tune;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use moka::sync::Cache;
use offload::diagnostics;
use offload::report::Severity;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use self::header::Headers;
pub use self::parked::Parked;
pub use self::prepare::Preparation;
use self::replay::Replay;
use self::scan::Preamble;
pub use self::shape::may_lack_errors;
use super::lanes::Lane;
use super::memo::Key;
use super::runner::Runner;
use super::store::Store;
use super::unit::{Output, Unit};
use super::{Client, Lifetime};
use crate::toolchain::Product;
use crate::toolchain::jobs::Jobs;

/// How long an edit, or a failure to prepare (as on a full disk), is remembered.
const RECENT: Duration = Duration::from_secs(60);
const MOST_SHAPES: usize = 256;
/// One for the next edit, and one for the edit that comes while its successor starts.
const SPARES_PER_LISTING: usize = 2;

/// What is known of one command with one preamble.
#[derive(Serialize, Deserialize)]
struct Record {
    /// `None` if the preamble cannot be precompiled.
    jobs: Option<Jobs>,
    /// Shapes that have matched the plain driver.
    trusted: Vec<Key>,
    /// The last comparison failed, so the plain driver goes first until one succeeds.
    doubted: bool,
}

impl Record {
    fn usable_jobs(&self) -> Option<&Jobs> {
        self.jobs
            .as_ref()
            .filter(|_| !self.doubted && !self.trusted.is_empty())
    }
}

fn is_usable(record: &Option<Record>) -> bool {
    record.as_ref().and_then(Record::usable_jobs).is_some()
}

pub struct FastPath {
    runner: Arc<Runner>,
    store: Arc<Store>,
    headers: Headers,
    lifetime: Lifetime,
    deferred: Mutex<Vec<Preparation>>,
    pending: Mutex<HashMap<Key, Client>>,
    none_pending: Notify,
    /// The record last asked for, by command and the text below the preamble.
    latest: Cache<Key, Key>,
    failed: Cache<Key, ()>,
    /// Whose work it is to prepare a record.
    askers: Cache<Key, Client>,
    /// Records that someone is editing, as opposed to those being warmed up.
    edited: Cache<Key, ()>,
}

/// A unit with its source split at the end of the preamble.
struct Split {
    unit: Unit,
    preamble: Preamble,
    record: Key,
}

impl Split {
    fn new(unit: Unit) -> Self {
        let preamble = scan::preamble(&unit.sources.main, &unit.sources.names());
        let record = Key::of(&(
            &unit.driver.toolchain.manifest.identity,
            &unit.command,
            unit.stand_ins(),
            &preamble.text,
        ));
        Self {
            unit,
            preamble,
            record,
        }
    }

    fn is_worth_preparing(&self, plain: &Output) -> bool {
        let last_line = self.preamble.text.lines().count();
        let below_preamble = || {
            let diagnostics = diagnostics::parse(&plain.stderr, &self.unit.sources.names());
            let first_error = diagnostics
                .iter()
                .find(|diagnostic| diagnostic.severity == Severity::Error);
            first_error
                .and_then(|error| error.line)
                .is_some_and(|line| line as usize > last_line)
        };
        // A mistyped include ends the preamble with a fatal error.
        plain.ok()
            || self.unit.product == Product::Assembly
                && plain.limit().is_none()
                && plain.crash().is_none()
                && below_preamble()
    }
}

fn recent<V: Clone + Send + Sync + 'static>() -> Cache<Key, V> {
    Cache::builder()
        .max_capacity(4096)
        .time_to_live(RECENT)
        .build()
}

impl FastPath {
    pub fn new(runner: Arc<Runner>, store: Arc<Store>, lifetime: Lifetime) -> Self {
        Self {
            headers: Headers::new(store.clone()),
            runner,
            store,
            lifetime,
            deferred: Mutex::default(),
            pending: Mutex::default(),
            none_pending: Notify::new(),
            latest: recent(),
            failed: recent(),
            askers: recent(),
            edited: recent(),
        }
    }

    /// What the plain driver gives for `unit`.
    pub async fn run(
        self: Arc<Self>,
        unit: Unit,
        lane: Lane,
        may_be_quick: bool,
    ) -> Result<Output> {
        let split = Split::new(unit);
        let (unit, key) = (&split.unit, split.record);
        let body = Key::of(&(&unit.command, &unit.sources.main[split.preamble.bytes..]));
        let is_being_typed = self.is_being_typed(key, body);

        let (mut record, mut plain) = (self.store.read::<Record>(key), None);
        if may_be_quick && !is_usable(&record) {
            self.note_asker(key);
            plain = self.compile_unless_prepared(&split, lane).await?;
            if plain.is_none() {
                record = self.store.read(key);
            }
        }
        let jobs = record.as_ref().and_then(Record::usable_jobs);
        let mut untrusted = None;
        if let Some((record, jobs)) = record.as_ref().zip(jobs).filter(|_| may_be_quick)
            && let Some(quick) = self.replay(&split, jobs, lane).await
        {
            match shape::of(&quick, unit) {
                Some(shape) if !record.trusted.contains(&shape) => untrusted = Some(quick),
                _ => return Ok(quick),
            }
        }

        let plain = match plain {
            Some(plain) => plain,
            None => self.runner.compile(unit, lane).await?,
        };
        let is_unusable = record.as_ref().is_some_and(|record| record.jobs.is_none());
        let was_not_tried = jobs.is_some() && !may_be_quick;
        if let Some(quick) = untrusted {
            self.learn(
                &split,
                jobs.cloned(),
                Some(&quick),
                shape::essence(&plain, unit.product),
            )
            .ok();
        } else if !is_unusable && !was_not_tried && split.is_worth_preparing(&plain) {
            self.schedule(&split, &plain, is_being_typed.then_some(body));
        }
        Ok(plain)
    }

    /// In a long queue, the headers may be ready by the time that the turn comes.
    async fn compile_unless_prepared(&self, split: &Split, lane: Lane) -> Result<Option<Output>> {
        let (runner, unit) = (&self.runner, &split.unit);
        let attempt = |turn| async move {
            if is_usable(&self.store.read(split.record)) {
                return Ok(None);
            }
            let plain = runner.attempt(&unit.driver, unit.job(), lane, turn);
            plain.await.map(Some)
        };
        runner.lanes.run(lane, attempt).await
    }

    /// Whether what stands `above` this `body` has changed since it was last asked of.
    pub fn is_being_typed(&self, above: Key, body: Key) -> bool {
        let before = self.latest.get(&body);
        self.latest.insert(body, above);
        before.is_some_and(|before| before != above)
    }

    async fn replay(&self, split: &Split, jobs: &Jobs, lane: Lane) -> Option<Output> {
        let replay = Replay::new(&split.unit, &split.preamble, jobs, &self.headers, lane).await?;
        replay.run(&self.runner).await
    }

    /// Starts the compilers that the next edit of these listings will need.
    pub fn anticipate(self: &Arc<Self>, listings: Vec<Unit>) {
        if self.lifetime == Lifetime::Command {
            return;
        }
        let this = self.clone();
        tokio::spawn(async move {
            let splits: Vec<_> = listings
                .into_iter()
                .map(Split::new)
                .filter(|split| split.unit.has_fast_path)
                .collect();
            for count in 1..=SPARES_PER_LISTING {
                for split in &splits {
                    this.stock(split, count).await;
                }
            }
        });
    }

    async fn stock(&self, split: &Split, count: usize) -> Option<()> {
        self.edited.insert(split.record, ());
        // With every core busy, starting early only makes something else late.
        self.runner.lanes.has_idle_core().then_some(())?;
        let record = self.store.read::<Record>(split.record)?;
        let replay = Replay::new(
            &split.unit,
            &split.preamble,
            record.usable_jobs()?,
            &self.headers,
            Lane::Listing,
        )
        .await?;
        self.runner
            .spares
            .stock(&self.runner.sandbox, replay.first_job()?, count);
        self.runner.stock_demangler(&split.unit.driver);
        Some(())
    }

    /// Records whether `quick`, a replay of `jobs`, matched.
    fn learn(
        &self,
        split: &Split,
        jobs: Option<Jobs>,
        quick: Option<&Output>,
        expected: Key,
    ) -> Result<()> {
        let trusted = self
            .store
            .read::<Record>(split.record)
            .map(|known| known.trusted)
            .unwrap_or_default();
        let matched = quick.filter(|quick| shape::essence(quick, split.unit.product) == expected);
        let mut record = Record {
            jobs,
            trusted,
            doubted: matched.is_none(),
        };
        if let Some(quick) = matched {
            // A failure has no shape, but shows that the headers work.
            let shape = shape::of(quick, &split.unit).unwrap_or(split.record);
            record.trusted.retain(|trusted| *trusted != shape);
            record.trusted.insert(0, shape);
            record.trusted.truncate(MOST_SHAPES);
        }
        self.store.write(split.record, &record)
    }
}
