//! Runs tools, each in its lane and none twice.

use std::sync::Arc;

use anyhow::{Result, ensure};
use offload::symbols::{self, Names};

use super::lanes::{Lane, Lanes};
use super::memo::{Key, Memo, Weigh};
use super::spares::Spares;
use super::unit::{Output, Unit};
use crate::sandbox::{End, Input, Job, Overseer, Sandbox};
use crate::toolchain::Driver;
use crate::toolchain::jobs::{self, Jobs};

pub struct Runner {
    pub sandbox: Arc<Sandbox>,
    pub lanes: Lanes,
    pub spares: Arc<Spares>,
    pub memo: Memo,
}

pub struct Demangled {
    pub names: Names,
    bytes: usize,
}

impl Weigh for Demangled {
    fn weigh(&self) -> usize {
        self.bytes
    }
}

impl Runner {
    pub async fn run(&self, driver: &Driver, job: Job, lane: Lane) -> Result<Output> {
        let attempt = |turn| self.attempt(driver, job.clone(), lane, turn);
        self.lanes.run(lane, attempt).await
    }

    /// The plain driver. Waiting units share their sources, where jobs would each hold a copy.
    pub async fn compile(&self, unit: &Unit, lane: Lane) -> Result<Output> {
        let attempt = |turn| self.attempt(&unit.driver, unit.job(), lane, turn);
        self.lanes.run(lane, attempt).await
    }

    /// Runs `job` in a turn that has come.
    pub async fn attempt(
        &self,
        driver: &Driver,
        job: Job,
        lane: Lane,
        turn: Arc<dyn Overseer>,
    ) -> Result<Output> {
        let nice = lane.nice();
        let running = self.sandbox.start(Job { nice, ..job }).await?;
        let outcome = running.under(turn).finish(&Input::default()).await?;
        ensure!(
            !outcome.end.is_from_outside(),
            "the system killed the compiler; the machine may be short of memory"
        );
        Ok(Output::new(outcome, driver))
    }

    /// The jobs that the driver would run for `unit`, which do not depend on what its files hold.
    pub async fn jobs(self: &Arc<Self>, unit: &Unit) -> Result<Arc<Option<Jobs>>> {
        let (this, asked) = (self.clone(), unit.clone());
        let key = (&unit.driver.toolchain.manifest.identity, &unit.command);
        self.memo
            .get(key, async move {
                jobs::ask(&asked.driver, &this.sandbox, asked.job()).await
            })
            .await
    }

    /// Has a demangler waiting by the time that a compile is done.
    pub fn stock_demangler(&self, driver: &Driver) {
        self.spares.stock(&self.sandbox, &demangler(driver), 1);
    }

    /// The names of the symbols in `text`, from the toolchain's own demangler.
    pub async fn demangle(self: &Arc<Self>, driver: &Driver, text: &str) -> Result<Arc<Demangled>> {
        // Remembered as a set, so that one request's symbols cannot affect another's names.
        let mangled = symbols::mangled(text).join("\n");
        let (this, job) = (self.clone(), demangler(driver));
        let key = Key::of(&(&driver.toolchain.manifest.identity, &mangled));
        self.memo
            .get(key, async move {
                if mangled.is_empty() {
                    return Ok(Demangled {
                        names: Names::default(),
                        bytes: 0,
                    });
                }
                let attempt = |turn| {
                    let input = Input {
                        feed: mangled.clone().into_bytes(),
                        ..Input::default()
                    };
                    (this.spares).run(&this.sandbox, job.clone(), input, turn)
                };
                let outcome = this.lanes.run_at_once(attempt).await?;
                ensure!(
                    !outcome.end.is_from_outside(),
                    "the system killed the demangler"
                );
                // A symbol that defeats the demangler must not cost the user the listing.
                let printed = String::from_utf8_lossy(if outcome.end == End::Exit(0) {
                    &outcome.stdout
                } else {
                    &[]
                });
                let names = mangled
                    .lines()
                    .zip(printed.lines())
                    .map(|(symbol, name)| (symbol.into(), name.into()))
                    .collect();
                Ok(Demangled {
                    names,
                    bytes: 2 * (mangled.len() + printed.len()),
                })
            })
            .await
    }
}

fn demangler(driver: &Driver) -> Job {
    let driver = driver.demangler.as_deref().unwrap_or(driver);
    Job {
        spawns: false,
        ..driver.job(vec![driver.llvm_tool("llvm-cxxfilt")], Vec::new())
    }
}
