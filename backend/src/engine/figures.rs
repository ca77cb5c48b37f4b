//! What the engine has done and is doing, for those who watch a server.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use offload::report::Limit;

use super::Engine;

/// Counts are since the start.
pub struct Figures {
    /// Requests that were admitted and are not yet answered, and the most that there may be.
    pub requests: usize,
    pub most_requests: usize,
    pub lanes: [LaneFigures; 3],
    /// What running tools hold, and the most that they may.
    pub memory_bytes: u64,
    pub most_memory_bytes: u64,
    /// Lookups of results, by their answer: `hit`, `shared` (with work in flight) or `miss`.
    pub results: [(&'static str, u64); 3],
    /// Driver runs that could have had the fast path, by the one that answered: `preamble` or `plain`.
    pub paths: [(&'static str, u64); 2],
    /// Tools that the sandbox stopped, by the limit: `time`, `memory`, `output` or `processes`.
    pub kills: [(&'static str, u64); 4],
    /// Tools that were stopped to make room for others, and run again later.
    pub restarts: u64,
}

pub struct LaneFigures {
    /// `listing`, `detail` or `background`.
    pub name: &'static str,
    pub running: usize,
    pub waiting: usize,
    /// How many have started, and how long they had waited in all.
    pub started: u64,
    pub waited: Duration,
}

/// How often each of a few things has happened.
pub(super) struct Counts<const N: usize>([(&'static str, AtomicU64); N]);

impl<const N: usize> Counts<N> {
    pub fn new(names: [&'static str; N]) -> Self {
        Self(names.map(|name| (name, AtomicU64::new(0))))
    }

    pub fn add(&self, name: &str) {
        for (_, count) in self.0.iter().filter(|it| it.0 == name) {
            count.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn read(&self) -> [(&'static str, u64); N] {
        (self.0.each_ref()).map(|(name, count)| (*name, count.load(Ordering::Relaxed)))
    }
}

impl Engine {
    pub fn figures(&self) -> Figures {
        let (lanes, memory_bytes, restarts) = self.runner.lanes.figures();
        let limits = [
            ("time", Limit::Time),
            ("memory", Limit::Memory),
            ("output", Limit::Output),
            ("processes", Limit::Processes),
        ];
        Figures {
            requests: self.admission.requests(),
            most_requests: self.admission.most,
            lanes,
            memory_bytes,
            most_memory_bytes: self.total_memory,
            results: self.runner.memo.lookups.read(),
            paths: self.paths.read(),
            kills: limits.map(|(name, limit)| (name, self.runner.sandbox.kills(limit))),
            restarts,
        }
    }
}
