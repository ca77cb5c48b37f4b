//! Decides which jobs run, which yield the processor, and which are stopped to make room.
//!
//! Nobody knows beforehand what a compile will cost. So each starts as if it were quick, and one
//! that proves long or large moves to places kept for its like, where it delays nobody else.

mod choice;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::Lane;
use super::ledger::Ledger;
use crate::engine::client::Client;
use crate::engine::figures::LaneFigures;
use crate::sandbox::warden::YIELDED_NICENESS;

/// The seconds of one core after which a job is long.
const SLICE: f64 = 1.0;
/// Below every rank of [`super::ledger::Standing`].
const LAST_RANK: u8 = 3;

pub type Id = u64;

#[derive(Clone, Copy)]
pub struct Capacity {
    pub cores: usize,
    /// For all running tools together, and for one.
    pub memory: u64,
    pub memory_each: u64,
}

/// What a job is told.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Phase {
    pub is_running: bool,
    /// A priority cannot be raised again, so this lasts until the job stops.
    pub yields: bool,
    pub stops: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Size {
    Unknown,
    Long,
    /// It was stopped for want of memory.
    Large,
}

/// Jobs that are alike in these start in the order that they came.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kind {
    client: Client,
    lane: Lane,
    size: Size,
}

struct Job {
    kind: Kind,
    since: Instant,
    phase: watch::Sender<Phase>,
    /// Of its present run.
    seconds: f64,
    bytes: u64,
}

impl Job {
    /// As Linux weighs it.
    fn weight(&self) -> f64 {
        let yielded = YIELDED_NICENESS * i32::from(self.phase.borrow().yields);
        1.25_f64.powi(-self.kind.lane.nice() - yielded)
    }
}

pub struct Schedule {
    capacity: Capacity,
    ledger: Ledger,
    waiting: HashMap<Kind, BTreeMap<Id, Job>>,
    /// Where in `waiting` each job is.
    kinds: HashMap<Id, Kind>,
    running: BTreeMap<Id, Job>,
    next_id: Id,
    charged_until: Instant,
    /// The seconds that a listing has taken lately.
    usual_listing: f64,
    /// By lane, with how long they waited.
    started: [(u64, Duration); 3],
    pub restarts: u64,
}

impl Schedule {
    pub fn new(capacity: Capacity, now: Instant) -> Self {
        Self {
            capacity,
            ledger: Ledger::default(),
            waiting: HashMap::new(),
            kinds: HashMap::new(),
            running: BTreeMap::new(),
            next_id: 0,
            charged_until: now,
            usual_listing: 0.0,
            started: Default::default(),
            restarts: 0,
        }
    }

    pub fn join(
        &mut self,
        client: Client,
        lane: Lane,
        now: Instant,
    ) -> (Id, watch::Receiver<Phase>) {
        let size = Size::Unknown;
        let kind = Kind { client, lane, size };
        let since = match lane {
            Lane::Listing => (self.ledger).wait(client, self.waiting.contains_key(&kind), now),
            _ => now,
        };
        let (phase, told) = watch::channel(Phase::default());
        let job = Job {
            kind,
            since,
            phase,
            seconds: 0.0,
            bytes: 0,
        };
        self.next_id += 1;
        self.enqueue(self.next_id, job);
        self.review(now);
        (self.next_id, told)
    }

    /// As a listing that does not wait for a place.
    pub fn join_running(&mut self, client: Client, now: Instant) -> (Id, watch::Receiver<Phase>) {
        let (id, phase) = self.join(client, Lane::Listing, now);
        self.start(id, now);
        self.slow_the_heavier(now);
        (id, phase)
    }

    pub fn leave(&mut self, id: Id, is_done: bool, now: Instant) {
        self.charge(now);
        if let Some(Job { kind, seconds, .. }) = self.running.remove(&id) {
            if is_done && seconds < SLICE {
                self.ledger.vouch(kind.client, now);
            }
            if kind.lane == Lane::Listing {
                self.usual_listing += (seconds.min(SLICE) - self.usual_listing) / 16.0;
            }
        } else if let Some(job) = self.dequeue(id) {
            self.ledger.withdraw(job.kind.client, now);
        }
        self.review(now);
    }

    /// Past the total, the largest jobs stop, to run again where there is room for all they may use.
    pub fn hold(&mut self, id: Id, bytes: u64, now: Instant) {
        self.running.entry(id).and_modify(|job| job.bytes = bytes);
        while self.memory() > self.capacity.memory && self.running.len() > 1 {
            let stoppable = self
                .running
                .iter()
                .filter(|it| it.1.kind.size != Size::Large);
            match stoppable.max_by_key(|(_, job)| job.bytes) {
                Some((&largest, job)) if job.bytes > 0 => self.stop(largest, Size::Large, now),
                _ => break,
            }
            self.review(now);
        }
    }

    pub fn review(&mut self, now: Instant) {
        self.charge(now);
        self.set_long_jobs_aside(now);
        while let Some(id) = self.next(now) {
            self.start(id, now);
        }
        self.slow_the_heavier(now);
    }

    fn start(&mut self, id: Id, now: Instant) {
        if let Some(job) = self.dequeue(id) {
            let (count, waited) = &mut self.started[job.kind.lane as usize];
            (*count, *waited) = (*count + 1, *waited + (now - job.since));
            if job.kind.lane == Lane::Listing {
                self.ledger.serve(job.kind.client, now);
            }
            job.phase.send_modify(|phase| phase.is_running = true);
            self.running.insert(id, job);
        }
    }

    fn enqueue(&mut self, id: Id, job: Job) {
        self.kinds.insert(id, job.kind);
        self.waiting.entry(job.kind).or_default().insert(id, job);
    }

    fn dequeue(&mut self, id: Id) -> Option<Job> {
        let kind = self.kinds.remove(&id)?;
        let alike = self.waiting.get_mut(&kind)?;
        let job = alike.remove(&id);
        if alike.is_empty() {
            self.waiting.remove(&kind);
        }
        job
    }

    fn stop(&mut self, id: Id, size: Size, now: Instant) {
        let Some(mut job) = self.running.remove(&id) else {
            return;
        };
        job.phase.send_modify(|phase| {
            *phase = Phase {
                stops: phase.stops + 1,
                ..Phase::default()
            }
        });
        (job.kind.size, job.since, job.seconds, job.bytes) = (size, now, 0.0, 0);
        self.restarts += 1;
        self.enqueue(id, job);
    }

    /// Takes it that the kernel shares the cores out by priority.
    fn charge(&mut self, now: Instant) {
        let passed = now - std::mem::replace(&mut self.charged_until, now);
        let all: f64 = self.running.values().map(Job::weight).sum();
        for job in self.running.values_mut() {
            let share = (self.capacity.cores as f64 * job.weight() / all).min(1.0);
            let seconds = passed.as_secs_f64() * share;
            job.seconds += seconds;
            if job.kind.lane != Lane::Background {
                self.ledger.charge(job.kind.client, seconds, now);
            }
        }
    }

    fn places(&self, lane: Lane) -> usize {
        match lane {
            Lane::Background => self.capacity.cores,
            // So that a few slow compiles do not hold up the quick ones.
            _ => 2 * self.capacity.cores,
        }
    }

    fn count(&self, lane: Lane, size: Size) -> usize {
        let kinds = self.running.values().map(|job| job.kind);
        kinds
            .filter(|it| (it.lane, it.size) == (lane, size))
            .count()
    }

    fn rank(&self, kind: Kind, now: Instant) -> u8 {
        match kind.size {
            Size::Unknown => self.ledger.standing(kind.client, now).rank,
            _ => LAST_RANK,
        }
    }

    /// With no place for it, a long job runs on until its lane is full and another client waits.
    fn set_long_jobs_aside(&mut self, now: Instant) {
        let overdue = self.running.iter().filter(|(_, job)| {
            job.kind.size == Size::Unknown
                && job.kind.lane != Lane::Background
                && job.seconds > SLICE
        });
        let overdue: Vec<_> = overdue.map(|(id, job)| (*id, job.kind)).collect();
        for (id, Kind { client, lane, .. }) in overdue {
            let is_rival =
                |it: &Kind| it.client != client && (it.lane, it.size) == (lane, Size::Unknown);
            if self.count(lane, Size::Long) < self.places(lane) {
                (self.running.entry(id)).and_modify(|job| job.kind.size = Size::Long);
            } else if self.count(lane, Size::Unknown) >= self.places(lane)
                && self.waiting.keys().any(is_rival)
            {
                self.stop(id, Size::Long, now);
            }
        }
    }

    /// A job yields once a client of a better rank has work that a request waits for.
    fn slow_the_heavier(&self, now: Instant) {
        let present = self.running.values().map(|job| job.kind);
        let present: Vec<_> = present.map(|kind| (kind, self.rank(kind, now))).collect();
        for (job, (kind, rank)) in self.running.values().zip(&present) {
            let is_outranked = present.iter().any(|(other, others_rank)| {
                other.client != kind.client && other.lane != Lane::Background && others_rank < rank
            });
            if is_outranked {
                (job.phase).send_if_modified(|it| !std::mem::replace(&mut it.yields, true));
            }
        }
    }

    /// Whether the listings under way leave a core to whoever wants it.
    pub fn has_idle_core(&self) -> bool {
        let listings = self
            .running
            .values()
            .filter(|it| it.kind.lane == Lane::Listing);
        listings.filter(|it| !it.phase.borrow().yields).count() < self.capacity.cores
    }

    pub fn knows(&self, client: Client) -> bool {
        self.ledger.knows(client)
    }

    pub fn memory(&self) -> u64 {
        self.running.values().map(|job| job.bytes).sum()
    }

    pub fn backlog(&self) -> Duration {
        let work = self.figures(Lane::Listing).waiting as f64 * self.usual_listing;
        Duration::from_secs_f64(work / self.capacity.cores as f64)
    }

    pub fn figures(&self, lane: Lane) -> LaneFigures {
        let waiting = self.waiting.iter().filter(|it| it.0.lane == lane);
        let (started, waited) = self.started[lane as usize];
        LaneFigures {
            name: lane.name(),
            running: self
                .running
                .values()
                .filter(|it| it.kind.lane == lane)
                .count(),
            waiting: waiting.map(|(_, jobs)| jobs.len()).sum(),
            started,
            waited,
        }
    }
}
