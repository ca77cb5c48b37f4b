//! Remembers results, and lets identical work in flight share one run.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use futures_util::future::{BoxFuture, FutureExt, Shared, WeakShared};
use serde::{Deserialize, Serialize};

use super::figures::Counts;
use super::{admission, lock};

/// A collision-free digest of a value, since a collision would hand one user another's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key([u8; 32]);

impl Key {
    pub fn of(value: &impl Hash) -> Self {
        struct Digest(blake3::Hasher);
        impl Hasher for Digest {
            fn write(&mut self, bytes: &[u8]) {
                self.0.update(bytes);
            }
            fn finish(&self) -> u64 {
                unreachable!("only the whole digest is read")
            }
        }
        let mut digest = Digest(blake3::Hasher::new());
        value.hash(&mut digest);
        Self(digest.0.finalize().into())
    }

    pub fn hex(self) -> String {
        blake3::Hash::from(self.0).to_hex()[..40].to_owned()
    }
}

pub trait Weigh: Any + Send + Sync {
    /// About how many bytes it holds.
    fn weigh(&self) -> usize;

    /// False if another run might give something else.
    fn is_repeatable(&self) -> bool {
        true
    }
}

/// With its weight.
type Value = (Arc<dyn Any + Send + Sync>, usize);
type Flight = BoxFuture<'static, Result<Value, Arc<anyhow::Error>>>;

pub struct Memo {
    done: moka::sync::Cache<Key, Value>,
    /// Weak, so that work stops when the last request for it is dropped.
    in_flight: Mutex<HashMap<Key, WeakShared<Flight>>>,
    pub lookups: Counts<3>,
}

impl Memo {
    pub fn new(bytes: u64) -> Self {
        let done = moka::sync::Cache::builder()
            .max_capacity(bytes)
            .eviction_policy(moka::policy::EvictionPolicy::lru())
            .weigher(|_, (_, bytes): &Value| u32::try_from(*bytes).unwrap_or(u32::MAX))
            .build();
        Self {
            done,
            in_flight: Mutex::default(),
            lookups: Counts::new(["hit", "shared", "miss"]),
        }
    }

    /// The result of `work`, which `key` determines. An error is never remembered.
    /// The result counts among those that the current request holds.
    pub async fn get<T: Weigh>(
        &self,
        key: impl Hash,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<Arc<T>> {
        let key = Key::of(&(TypeId::of::<T>(), key));
        let (value, bytes) = match self.done.get(&key) {
            Some(value) => {
                self.lookups.add("hit");
                value
            }
            None => self
                .join(key, work)
                .await
                .map_err(|cause| anyhow!("{cause:#}"))?,
        };
        admission::hold(key, bytes)?;
        value
            .downcast()
            .map_err(|_| anyhow!("a remembered value has another type"))
    }

    fn join<T: Weigh>(
        &self,
        key: Key,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Shared<Flight> {
        let under_way =
            |flight: &WeakShared<Flight>| flight.upgrade().filter(|it| it.peek().is_none());
        let mut in_flight = lock(&self.in_flight);
        if let Some(flight) = in_flight.get(&key).and_then(under_way) {
            self.lookups.add("shared");
            return flight;
        }
        self.lookups.add("miss");
        in_flight.retain(|_, flight| under_way(flight).is_some());
        let flight = self.flight(key, work).shared();
        in_flight.extend(flight.downgrade().map(|weak| (key, weak)));
        flight
    }

    fn flight<T: Weigh>(
        &self,
        key: Key,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Flight {
        const OVERHEAD: usize = 512;
        let done = self.done.clone();
        Box::pin(async move {
            let result = admission::for_all_requests(work).await?;
            let (bytes, is_repeatable) = (result.weigh() + OVERHEAD, result.is_repeatable());
            let value: Value = (Arc::new(result), bytes);
            if is_repeatable && u32::try_from(bytes).is_ok() {
                done.insert(key, value.clone());
            }
            Ok(value)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    struct Run(usize, Option<usize>);

    impl Weigh for Run {
        fn weigh(&self) -> usize {
            self.1.unwrap_or_default()
        }

        fn is_repeatable(&self) -> bool {
            self.1.is_some()
        }
    }

    fn counted(
        runs: &Arc<AtomicUsize>,
        weight: Option<usize>,
    ) -> impl Future<Output = Result<Run>> + use<> {
        let runs = runs.clone();
        async move {
            let number = runs.fetch_add(1, Relaxed);
            tokio::task::yield_now().await;
            Ok(Run(number, weight))
        }
    }

    #[tokio::test]
    async fn work_in_flight_is_shared_even_if_it_is_not_kept() {
        let (memo, runs) = (Memo::new(1 << 20), Arc::default());
        let (first, second) = tokio::join!(
            memo.get(1, counted(&runs, None)),
            memo.get(1, counted(&runs, None))
        );
        assert_eq!((first.unwrap().0, second.unwrap().0), (0, 0));
        assert_eq!(memo.get(1, counted(&runs, None)).await.unwrap().0, 1);
    }

    #[tokio::test]
    async fn a_failure_is_not_kept_but_the_success_after_it_is() {
        let (memo, runs) = (Memo::new(1 << 20), Arc::default());
        assert!(
            memo.get::<Run>(1, async { Err(anyhow!("disk full")) })
                .await
                .is_err()
        );
        for _ in 0..2 {
            assert_eq!(memo.get(1, counted(&runs, Some(1))).await.unwrap().0, 0);
        }
    }

    #[tokio::test]
    async fn memory_is_bounded() {
        let (memo, runs) = (Memo::new(10_000), Arc::default());
        for key in 0..100 {
            memo.get(key, counted(&runs, Some(1000))).await.unwrap();
        }
        memo.done.run_pending_tasks();
        assert!((1..=10_000).contains(&memo.done.weighted_size()));
    }
}
