//! The AST dump of one pass, filtered as it is printed: with CUB it has 90 MB.

use std::sync::Arc;

use anyhow::{Result, ensure};
use offload::report::{CompilePath, Limit, Run};
use offload::sides::{AstFilter, Declarations};

use super::off_thread;
use crate::engine::lanes::Lane;
use crate::engine::memo::Key;
use crate::engine::preamble::Parked;
use crate::engine::unit::{Output, Unit};
use crate::engine::{Engine, Lifetime};
use crate::sandbox::{End, Input, Job, Outcome, Overseer, Running};

/// Parsing the headers takes longer than the time between two keys.
const PARKED: usize = 2;

impl Engine {
    pub(super) async fn dump(
        &self,
        unit: &Unit,
        may_be_quick: bool,
    ) -> Result<(Run, Declarations)> {
        let runner = &self.runner;
        let plain = &|| Job {
            nice: Lane::Detail.nice(),
            streams: true,
            ..unit.job()
        };
        let may_park = may_be_quick && self.lifetime == Lifetime::Server;
        let parked = &|| may_park.then(|| Parked::new(unit, plain())).flatten();
        let attempt = |turn: Arc<dyn Overseer>| async move {
            if let Some(Parked { job, rest }) = parked()
                && let Some(running) = runner.spares.take(&job).await
                && let Ok((outcome, filter)) = read(running.under(turn.clone()), &rest, unit).await
                && outcome.end == End::Exit(0)
            {
                return Ok((outcome, filter, CompilePath::Preamble));
            }
            let running = runner.sandbox.start(plain()).await?.under(turn);
            let (outcome, filter) = read(running, &Input::default(), unit).await?;
            anyhow::Ok((outcome, filter, CompilePath::Plain))
        };
        let (mut outcome, filter, path) = runner.lanes.run(Lane::Detail, attempt).await?;
        ensure!(
            !outcome.end.is_from_outside(),
            "the system killed the compiler; the machine may be short of memory"
        );
        if filter.is_full() {
            outcome.end = End::Limit(Limit::Output);
        }
        if outcome.end == End::Exit(0)
            && let Some((parked, fast_path)) = parked().zip(self.fast_path.as_ref())
            // While the includes or a header are being typed, no edit would find it of use.
            && !fast_path.is_being_typed(Key::of(&parked.job), Key::of(&(&unit.command, &parked.rest.feed)))
            && runner.lanes.has_idle_core()
        {
            runner.spares.stock(&runner.sandbox, &parked.job, PARKED);
        }
        let (driver, scratch) = (unit.driver.clone(), outcome.scratch.clone());
        let run = self.report(unit, &Output::new(outcome, &driver));
        let finish = move || filter.finish(|text| driver.redact(text.into(), &scratch));
        Ok((Run { path, ..run }, off_thread(finish).await?))
    }
}

async fn read(running: Running, input: &Input, unit: &Unit) -> Result<(Outcome, AstFilter)> {
    let mut filter = AstFilter::new(&unit.sources.names());
    let outcome = running.stream(input, |piece| filter.feed(piece)).await?;
    Ok((outcome, filter))
}
