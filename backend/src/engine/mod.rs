//! Checks a request, plans its commands, runs them and streams the report's pieces.
//!
//! Knows nothing of HTTP or terminals.

mod admission;
mod broken;
pub mod capacity;
mod catalogue;
mod check;
mod client;
mod drivers;
mod figures;
mod lanes;
mod libraries;
mod memo;
mod plan;
mod preamble;
mod runner;
mod spares;
mod store;
mod unit;
mod views;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};
use futures_util::future::{BoxFuture, FutureExt, try_join_all};
use futures_util::{Stream, StreamExt, stream};
use offload::event::{Event, Failure};
use offload::examples::WARM;

use offload::report::{CompilePath, Report, Run};
use offload::request::{CompileRequest, View};
use offload::scene::ToolchainIdentity;
use offload::target::Vendor;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use self::admission::Admission;
pub use self::admission::{Ticket, hold_answer};
pub use self::check::{Busy, Refusal};
pub use self::client::Client;
use self::drivers::Drivers;
use self::figures::Counts;
pub use self::figures::{Figures, LaneFigures};
use self::lanes::{Capacity, Lane, Lanes};
use self::memo::Memo;
use self::plan::Plan;
use self::preamble::FastPath;
pub use self::preamble::Preparation;
use self::runner::Runner;
use self::spares::Spares;
use self::store::Store;
use self::unit::{Output, Unit};
use self::views::{Column, VendorBuild};
use crate::sandbox::{Confinement, Sandbox};
use crate::toolchain::Product;

/// Results may take this part of what tools may. Reading and sending them makes copies.
const RESULTS_SHARE: u64 = 4;

pub struct Settings {
    /// Holds the toolchains.
    pub cache: PathBuf,
    pub default_toolchain: &'static str,
    /// Holds what is prepared for the fast path.
    pub prepared: PathBuf,
    pub sandbox: Sandbox,
    /// For all running tools together.
    pub total_memory: u64,
    /// How many requests may be admitted at once.
    pub queue: usize,
    pub memory_cache_bytes: u64,
    pub disk_cache_bytes: u64,
    pub waiting_processes: usize,
    pub fast_path: bool,
    pub lifetime: Lifetime,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lifetime {
    /// Prepares the fast path in the background, and keeps compilers waiting.
    Server,
    /// Answers one request, and leaves [`Engine::take_preparations`] to the caller.
    Command,
}

pub struct Engine {
    drivers: Drivers,
    runner: Arc<Runner>,
    store: Arc<Store>,
    /// What each toolchain has said of itself.
    probes: Store,
    fast_path: Option<Arc<FastPath>>,
    lifetime: Lifetime,
    admission: Admission,
    total_memory: u64,
    paths: Arc<Counts<2>>,
}

impl Engine {
    pub fn new(settings: Settings) -> Result<Arc<Self>> {
        let runner = Arc::new(Runner {
            lanes: Lanes::new(Capacity {
                cores: capacity::cores(),
                memory: settings.total_memory,
                memory_each: settings.sandbox.limits.memory,
            }),
            sandbox: Arc::new(settings.sandbox),
            spares: Arc::new(Spares::new(settings.waiting_processes)),
            memo: Memo::new(settings.memory_cache_bytes),
        });
        let store = Arc::new(Store::open(&settings.prepared, settings.disk_cache_bytes)?);
        let fast_path = settings.fast_path.then(|| {
            Arc::new(FastPath::new(
                runner.clone(),
                store.clone(),
                settings.lifetime,
            ))
        });
        let drivers = Drivers::new(&settings.cache, settings.default_toolchain)?;
        Ok(Arc::new(Self {
            drivers,
            runner,
            store,
            probes: Store::open(&settings.cache.join("probed"), 16 << 20)?,
            fast_path,
            lifetime: settings.lifetime,
            admission: Admission::new(
                settings.queue,
                (settings.total_memory / RESULTS_SHARE) as usize,
            ),
            total_memory: settings.total_memory,
            paths: Arc::new(Counts::new(["preamble", "plain"])),
        }))
    }

    pub async fn check_sandbox(&self) -> Result<Confinement> {
        self.runner.sandbox.check().await
    }

    /// Dropping the stream stops whatever work no other request waits for.
    pub fn stream(
        self: &Arc<Self>,
        request: CompileRequest,
    ) -> Result<impl Stream<Item = Event> + use<>, Refusal> {
        Ok(self.answer(check::plan(request, &self.drivers)?, true))
    }

    /// The plain driver's results, and exactly which toolchain gave them. Fails with a [`Refusal`]
    /// if the request is at fault.
    pub async fn plain_report(
        self: &Arc<Self>,
        request: CompileRequest,
    ) -> Result<(Report, ToolchainIdentity)> {
        let plan = self.plain_plan(request)?;
        let identity = catalogue::identity(&plan.driver.toolchain);
        Ok((collect(self.answer(plan, false)).await?, identity))
    }

    fn plain_plan(&self, request: CompileRequest) -> Result<Plan, Refusal> {
        Ok(Plan {
            plain: true,
            ..check::plan(request, &self.drivers)?
        })
    }

    /// Has the first examples answered, and their edits prepared for, before anyone asks.
    pub async fn warm_up(self: Arc<Self>) -> Result<()> {
        let archs = catalogue::opening_archs(&self.drivers.find(None)?.toolchain);
        for example in WARM {
            let plan = check::plan(example.request(archs.clone()), &self.drivers)?;
            tokio::try_join!(collect(self.answer(plan, false)), self.toolchains())?;
            if let Some(fast_path) = &self.fast_path {
                fast_path.settled().await;
            }
        }
        Ok(())
    }

    pub fn take_preparations(&self) -> Vec<Preparation> {
        self.fast_path
            .as_ref()
            .map(|fast_path| fast_path.take_preparations())
            .unwrap_or_default()
    }

    /// Carries out what another engine, with the same settings, left undone.
    pub async fn prepare(&self, preparation: Preparation) {
        let driver = self.drivers.find(Some(&preparation.toolchain)).ok();
        if let Some((fast_path, driver)) = self.fast_path.as_ref().zip(driver) {
            fast_path.prepare(driver, preparation).await;
        }
    }

    fn answer(
        self: &Arc<Self>,
        plan: Plan,
        expect_edits: bool,
    ) -> impl Stream<Item = Event> + use<> {
        let (sender, mut receiver) = mpsc::unbounded_channel();
        let (this, mut task) = (self.clone(), JoinSet::new());
        task.spawn(admission::for_this_request(async move {
            let send = |event| drop(sender.send(event));
            let work =
                std::panic::AssertUnwindSafe(this.send_pieces(Arc::new(plan), expect_edits, &send));
            send(match work.catch_unwind().await {
                Ok(Ok(())) => Event::Done {},
                Ok(Err(cause)) => failure(&cause),
                Err(_) => Event::Failed(Failure::of(
                    "an internal error; the server's log has more".into(),
                )),
            });
        }));
        stream::poll_fn(move |context| {
            let _aborted_with_the_stream = &task;
            receiver.poll_recv(context)
        })
    }

    async fn send_pieces(
        self: &Arc<Self>,
        plan: Arc<Plan>,
        expect_edits: bool,
        send: &(impl Fn(Event) + Sync),
    ) -> Result<()> {
        send(Event::Plan {
            toolchain: plan.driver.toolchain.id.clone(),
            archs: plan.archs.clone(),
            notes: plan.notes.clone(),
        });
        // The slower views start only after these, so that they take no core from a listing.
        let mut columns = Column::devices(self, &plan, send).await?;
        if let Some(fast_path) = self.fast_path.as_ref().filter(|_| expect_edits) {
            fast_path.anticipate(
                columns
                    .iter()
                    .map(|column| column.unit(Product::Assembly))
                    .collect(),
            );
        }

        let mut confirmations = Vec::new();
        for column in &mut columns {
            confirmations.push(async move {
                if column.confirm().await? {
                    send(column.event());
                }
                anyhow::Ok(())
            });
        }
        try_join_all(confirmations).await?;

        let asked = |view: &View| plan.views.contains(view);
        let details = |columns: &[Column]| {
            let mut pieces: Vec<BoxFuture<Result<()>>> = Vec::new();
            for view in View::ALL.into_iter().filter(asked) {
                for column in columns {
                    let column = column.clone();
                    pieces.push(Box::pin(async move {
                        column.detail(view).await?.map(send);
                        Ok(())
                    }));
                }
            }
            pieces
        };
        let mut pieces: Vec<BoxFuture<Result<()>>> = vec![Box::pin(async {
            if let Some(host) = Column::host(self, &plan).await? {
                send(host.event());
                try_join_all(details(&[host])).await?;
            }
            Ok(())
        })];
        pieces.extend(details(&columns));
        let wants_builds = asked(&View::Bundle) || asked(&View::Jobs);
        for build in Vendor::ALL
            .into_iter()
            .filter(|_| wants_builds)
            .filter_map(|vendor| VendorBuild::new(&columns, vendor))
        {
            pieces.push(Box::pin(async move {
                send(Event::Built(build.built().await?));
                Ok(())
            }));
        }
        try_join_all(pieces).await.map(drop)
    }

    /// What the plain driver gives for `unit`, by the fast path if it `may_be_quick`.
    async fn output(&self, unit: &Unit, lane: Lane, may_be_quick: bool) -> Result<Arc<Output>> {
        let (runner, paths, owned) = (self.runner.clone(), self.paths.clone(), unit.clone());
        let fast_path = self.fast_path.clone().filter(|_| unit.has_fast_path);
        let work = async move {
            let Some(fast_path) = fast_path else {
                return runner.compile(&owned, lane).await;
            };
            let output = fast_path.run(owned, lane, may_be_quick).await?;
            paths.add(match output.path {
                CompilePath::Preamble => "preamble",
                CompilePath::Plain => "plain",
            });
            Ok(output)
        };
        self.runner.memo.get(unit, work).await
    }

    fn report(&self, unit: &Unit, output: &Output) -> Run {
        output.report(
            unit.driver.show(&unit.command),
            &unit.sources.names(),
            &self.runner.sandbox.limits,
        )
    }
}

fn failure(cause: &anyhow::Error) -> Event {
    Event::Failed(match cause.downcast_ref() {
        Some(Refusal::Busy(busy)) => Failure {
            retry_after: Some(busy.seconds()),
            ..Failure::of(cause.to_string())
        },
        Some(_) => Failure {
            refused: true,
            ..Failure::of(cause.to_string())
        },
        None => Failure::of(publish(cause)),
    })
}

/// The whole report, or the server's failure, or the [`Refusal`] of results that are too large.
pub async fn collect(events: impl Stream<Item = Event>) -> Result<Report> {
    let events: Vec<_> = events.collect().await;
    if let Some(Event::Failed(Failure { detail, .. })) = events.last() {
        return Err(admission::refusal().map_or_else(|| anyhow!("{detail}"), Into::into));
    }
    Ok(events.into_iter().collect())
}

/// Logs a failure of ours, and words it for a client, who is not told the server's folders.
pub fn publish(failure: &anyhow::Error) -> String {
    let message = format!("{failure:#}");
    // A task's panic comes with its message, which may quote a user's text.
    let message = message.split(" with message ").next().unwrap_or_default();
    tracing::error!("{message}");
    let words = message
        .split(' ')
        .map(|word| if word.starts_with('/') { "$PATH" } else { word });
    words.collect::<Vec<_>>().join(" ")
}

/// A panic in one request must not fail all later ones.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
