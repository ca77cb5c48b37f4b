//! How fast links may be made.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use moka::policy::EvictionPolicy;
use moka::sync::Cache;

use super::problem::Problem;
use super::site::{CLIENT_NAME, Visit};
use crate::engine::{Busy, Client, Refusal};

/// A class may share an address, and a client may call itself anything.
const CLIENTS_AT_AN_ADDRESS: NonZeroU32 = NonZeroU32::new(10).unwrap();
const MOST_REMEMBERED: u64 = 10_000;

pub struct LinkRate {
    clients: Buckets,
    addresses: Buckets,
}

impl LinkRate {
    pub fn per_minute(links: NonZeroU32) -> Self {
        Self {
            clients: Buckets::new("one client", links),
            addresses: Buckets::new("one address", links.saturating_mul(CLIENTS_AT_AN_ADDRESS)),
        }
    }
}

struct Buckets {
    whose: &'static str,
    per_minute: NonZeroU32,
    /// A bucket that was left alone for a minute is full, and so is a new one.
    recent: Cache<Client, Arc<DefaultDirectRateLimiter>>,
}

impl Buckets {
    fn new(whose: &'static str, per_minute: NonZeroU32) -> Self {
        let recent = Cache::builder()
            .max_capacity(MOST_REMEMBERED)
            .eviction_policy(EvictionPolicy::lru())
            .time_to_idle(Duration::from_secs(60));
        Self {
            whose,
            per_minute,
            recent: recent.build(),
        }
    }

    fn take(&self, client: Client) -> Result<(), Refusal> {
        let (whose, rate) = (self.whose, self.per_minute);
        let full = || Arc::new(RateLimiter::direct(Quota::per_minute(rate)));
        let bucket = self.recent.get_with(client, full);
        bucket.check().map_err(|refusal| {
            Refusal::Busy(Busy {
                cause: format!("links are made too fast; the limit for {whose} is {rate} a minute"),
                retry_after: refusal.wait_time_from(bucket.clock().now()),
                is_own: true,
            })
        })
    }
}

/// Among a handler's arguments, counts one link or refuses the request.
pub struct LinkAllowance;

impl<S: Sync> FromRequestParts<S> for LinkAllowance {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let visit = Visit::of(&parts.extensions);
        if let Some(rate) = &visit.site.link_rate {
            // Those without a name count as one, or each new connection would start afresh.
            let name = parts.headers.get(CLIENT_NAME);
            // First, so that one who is refused uses up nothing of the neighbours'.
            rate.clients.take(Client::new(visit.address, name))?;
            rate.addresses.take(Client::new(visit.address, ()))?;
        }
        Ok(Self)
    }
}
