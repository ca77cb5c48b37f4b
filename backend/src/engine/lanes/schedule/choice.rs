//! Which waiting job starts next.

use std::collections::BTreeMap;
use std::time::Instant;

use super::{Id, Job, Kind, LAST_RANK, Lane, Schedule, Size};

/// The seconds of waiting that make up for one second of recent use.
const USE_WEIGHT: f64 = 16.0;

impl Schedule {
    /// The waiting job that goes first, of those that have a place.
    pub(super) fn next(&self, now: Instant) -> Option<Id> {
        let ranked = |kind: Kind| (kind, self.rank(kind, now));
        let running: Vec<_> = self.running.values().map(|job| ranked(job.kind)).collect();
        let listings = self.waiting.keys().filter(|it| it.lane == Lane::Listing);
        let first_listing = listings.map(|kind| self.rank(*kind, now)).min();
        let heads = self.waiting.values().filter_map(BTreeMap::first_key_value);
        let candidates = heads.filter_map(|(id, job)| {
            let (kind, rank) = ranked(job.kind);
            let is_behind_listings =
                kind.lane != Lane::Listing && first_listing.is_some_and(|first| first <= rank);
            self.has_place(kind, rank, is_behind_listings, &running)
                .then(|| (rank, self.precedence(job, now), *id))
        });
        let first = candidates.min_by(|a, b| a.partial_cmp(b).unwrap_or(a.2.cmp(&b.2)));
        first.map(|(.., id)| id)
    }

    fn has_place(
        &self,
        kind: Kind,
        rank: u8,
        is_behind_listings: bool,
        running: &[(Kind, u8)],
    ) -> bool {
        let places = self.places(kind.lane);
        let in_lane = || running.iter().filter(|it| it.0.lane == kind.lane);
        let alike = || in_lane().filter(|it| it.0.size == kind.size);
        if in_lane().filter(|it| it.0.client == kind.client).count() >= places {
            return false;
        }
        match kind.size {
            // One at a time still goes on, so that they are late, but come.
            Size::Unknown if is_behind_listings => {
                alike().all(|it| it.1 > rank) && alike().count() < places
            }
            // A heavier client's jobs keep nobody waiting: they yield instead.
            Size::Unknown => {
                alike().filter(|it| it.1 <= rank).count() < places
                    && alike().count() < usize::from(LAST_RANK) * places
            }
            Size::Long => alike().count() < places,
            Size::Large => {
                let large = running.iter().filter(|it| it.0.size == Size::Large).count();
                let room = self.capacity.memory / 2 / self.capacity.memory_each;
                (large as u64) < room.max(1)
            }
        }
    }

    /// Lowest first: by address, and within one by waiting and use.
    fn precedence(&self, job: &Job, now: Instant) -> (f64, f64) {
        let Kind { client, lane, size } = job.kind;
        let standing = self.ledger.standing(client, now);
        let waited = (now - job.since).as_secs_f64();
        // In a jam, the strangers who have waited longest are likely to be more of the same.
        let is_in_jam = !standing.is_known
            && size == Size::Unknown
            && self.count(lane, Size::Long) >= self.places(lane);
        let waited = if is_in_jam { -waited } else { waited };
        (standing.address_use, USE_WEIGHT * standing.own_use - waited)
    }
}
