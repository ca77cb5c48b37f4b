//! Keeps requests from waiting on a database that hangs, and logs an outage once.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::time::timeout;

use super::postgres::Server;
use crate::engine::{Busy, Refusal};

/// What clients are told to wait, and how long a database that hung is left alone.
const PAUSE: Duration = Duration::from_secs(2);

struct Outage {
    cause: String,
    /// Set while the database hangs. One that refuses at once may be asked by everyone.
    next_try: Option<Instant>,
}

pub struct Watch {
    patience: Duration,
    outage: Mutex<Option<Outage>>,
}

impl Watch {
    pub fn new(patience: Duration) -> Self {
        Self {
            patience,
            outage: Mutex::default(),
        }
    }

    /// Every failure of `work` becomes a [`Refusal::Busy`].
    pub async fn over<T>(
        &self,
        server: &Server,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        self.take_turn()?;
        let outage = match timeout(self.patience, work).await {
            Ok(Ok(answer)) => {
                if self.outage().take().is_some() {
                    tracing::info!("Links work: {server} answers again.");
                }
                return Ok(answer);
            }
            Ok(Err(cause)) => Outage {
                cause: format!("{cause:#}"),
                next_try: None,
            },
            Err(_) => Outage {
                cause: format!("no answer within {} s", self.patience.as_secs()),
                next_try: Some(Instant::now() + PAUSE),
            },
        };
        let cause = outage.cause.clone();
        let before = self.outage().replace(outage);
        if before.is_none_or(|before| before.cause != cause) {
            tracing::error!("Links fail: {server} cannot be used: {cause}");
        }
        Err(refusal(&cause).into())
    }

    /// While the database hangs, one request at a time finds out whether it still does.
    fn take_turn(&self) -> Result<(), Refusal> {
        if let Some(Outage {
            cause,
            next_try: Some(next_try),
        }) = &mut *self.outage()
        {
            let now = Instant::now();
            if now < *next_try {
                return Err(refusal(cause));
            }
            *next_try = now + self.patience;
        }
        Ok(())
    }

    fn outage(&self) -> MutexGuard<'_, Option<Outage>> {
        self.outage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn refusal(cause: &str) -> Refusal {
    Refusal::Busy(Busy {
        cause: format!("the database of links is unavailable: {cause}"),
        retry_after: PAUSE,
        is_own: false,
    })
}
