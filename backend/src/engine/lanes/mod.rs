//! Gives each tool its turn. `docs/hosting.md` has the rules, and [`schedule`] applies them.

mod ledger;
mod schedule;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use tokio::sync::watch;

pub use self::schedule::Capacity;
use self::schedule::{Id, Phase, Schedule};
use super::client::Client;
use super::figures::LaneFigures;
use super::lock;
use crate::sandbox::Overseer;

/// How often a running tool's claim to its place is looked at again.
const REVIEW: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Listing,
    /// Slower views.
    Detail,
    /// Work that no request waits for.
    Background,
}

impl Lane {
    pub const ALL: [Self; 3] = [Self::Listing, Self::Detail, Self::Background];

    /// Preparing is no lower than the slower views, since it is what ends an overload.
    pub fn nice(self) -> i32 {
        match self {
            Self::Listing => 0,
            Self::Detail | Self::Background => 5,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Listing => "listing",
            Self::Detail => "detail",
            Self::Background => "background",
        }
    }
}

pub struct Lanes(Arc<Mutex<Schedule>>);

/// One job's place, in the queue or on the machine.
struct Turn {
    id: Id,
    schedule: Arc<Mutex<Schedule>>,
    phase: watch::Receiver<Phase>,
}

/// Gives the place up, though the sandbox may still hold the turn.
struct Leaving<'a> {
    turn: &'a Turn,
    is_done: bool,
}

impl Lanes {
    pub fn new(capacity: Capacity) -> Self {
        Self(Arc::new(Mutex::new(Schedule::new(
            capacity,
            Instant::now(),
        ))))
    }

    /// Runs `work` for the current client when its turn comes. If it has to make room for others,
    /// it is dropped, and begun again later.
    pub async fn run<F: Future>(
        &self,
        lane: Lane,
        work: impl Fn(Arc<dyn Overseer>) -> F,
    ) -> F::Output {
        let joined = lock(&self.0).join(Client::current(), lane, Instant::now());
        self.attend(joined, work).await
    }

    /// For the quick last step of a listing, which has waited once already. It is charged, slowed
    /// and stopped like any other.
    pub async fn run_at_once<F: Future>(&self, work: impl Fn(Arc<dyn Overseer>) -> F) -> F::Output {
        let joined = lock(&self.0).join_running(Client::current(), Instant::now());
        self.attend(joined, work).await
    }

    async fn attend<F: Future>(
        &self,
        (id, mut phase): (Id, watch::Receiver<Phase>),
        work: impl Fn(Arc<dyn Overseer>) -> F,
    ) -> F::Output {
        let turn = Arc::new(Turn {
            id,
            schedule: self.0.clone(),
            phase: phase.clone(),
        });
        let mut leaving = Leaving {
            turn: &turn,
            is_done: false,
        };
        loop {
            let stops = (phase.wait_for(|it| it.is_running).await).map_or(0, |it| it.stops);
            tokio::select! {
                biased;
                output = work(turn.clone()) => {
                    leaving.finish();
                    return output;
                }
                _ = async { phase.wait_for(|it| it.stops != stops).await.is_ok() } => {}
                () = self.keep_reviewing() => {}
            }
        }
    }

    async fn keep_reviewing(&self) {
        loop {
            tokio::time::sleep(REVIEW).await;
            lock(&self.0).review(Instant::now());
        }
    }

    pub fn has_idle_core(&self) -> bool {
        lock(&self.0).has_idle_core()
    }

    /// Whether it has had a job done that was not long.
    pub fn knows(&self, client: Client) -> bool {
        lock(&self.0).knows(client)
    }

    /// About how long the listings that wait now will take.
    pub fn backlog(&self) -> Duration {
        lock(&self.0).backlog()
    }

    /// With the memory that running tools hold, and the number of restarts.
    pub fn figures(&self) -> ([LaneFigures; 3], u64, u64) {
        let schedule = lock(&self.0);
        let lanes = Lane::ALL.map(|lane| schedule.figures(lane));
        (lanes, schedule.memory(), schedule.restarts)
    }
}

impl Overseer for Turn {
    fn holds(&self, bytes: u64) {
        lock(&self.schedule).hold(self.id, bytes, Instant::now());
    }

    fn yielding(&self) -> BoxFuture<'_, ()> {
        let mut phase = self.phase.clone();
        Box::pin(async move { drop(phase.wait_for(|it| it.yields).await) })
    }
}

impl Leaving<'_> {
    fn finish(&mut self) {
        self.is_done = true;
    }
}

impl Drop for Leaving<'_> {
    fn drop(&mut self) {
        lock(&self.turn.schedule).leave(self.turn.id, self.is_done, Instant::now());
    }
}
