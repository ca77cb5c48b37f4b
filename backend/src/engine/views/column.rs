//! One architecture's compile, from which its slower views start.

use std::sync::Arc;

use anyhow::Result;
use futures_util::future::{FutureExt, try_join_all};
use offload::event::{Detail, Event};
use offload::report::{CompilePath, Run, Step, Target};
use offload::request::View;
use offload::target::{HOST, Vendor};
use offload::{flags, listing};

use super::off_thread;
use crate::engine::lanes::Lane;
use crate::engine::memo::Key;
use crate::engine::plan::{Passes, Plan};
use crate::engine::unit::{self, Output, Unit};
use crate::engine::{Engine, preamble};
use crate::toolchain::Product;

/// One architecture of one request, or its host side, once it has been compiled.
#[derive(Clone)]
pub struct Column {
    pub(super) engine: Arc<Engine>,
    pub(super) plan: Arc<Plan>,
    pub(super) passes: Passes,
    /// Among the plan's architectures.
    index: usize,
    compiled: Arc<Compiled>,
}

pub(super) struct Compiled {
    pub target: Arc<Target>,
    pub output: Arc<Output>,
}

/// A view's answer, of which there may be none.
pub(super) struct Answer(pub Option<Arc<Detail>>);

impl Column {
    /// Sends each target as soon as it is ready.
    pub async fn devices(
        engine: &Arc<Engine>,
        plan: &Arc<Plan>,
        send: &(impl Fn(Event) + Sync),
    ) -> Result<Vec<Self>> {
        let mut columns = Vec::new();
        for (index, arch) in plan
            .archs
            .iter()
            .enumerate()
            .filter(|(_, arch)| *arch != HOST)
        {
            columns.push(async move {
                let passes = Self::device_passes(engine, plan, arch).await?;
                let column = Self::open(engine, plan, index, passes, Lane::Listing).await?;
                send(column.event());
                Ok(column)
            });
        }
        try_join_all(columns).await
    }

    /// The host side, if the plan has it.
    pub async fn host(engine: &Arc<Engine>, plan: &Arc<Plan>) -> Result<Option<Self>> {
        let Some(index) = plan.archs.iter().position(|arch| arch == HOST) else {
            return Ok(None);
        };
        let passes = plan.host_pass(plan.vendor(HOST));
        Self::open(engine, plan, index, passes, Lane::Listing)
            .await
            .map(Some)
    }

    pub(super) async fn device_passes(engine: &Engine, plan: &Plan, arch: &str) -> Result<Passes> {
        let vendor = plan.vendor(arch);
        let libraries = match plan.driver.toolchain.manifest.lacks(vendor) {
            None if !plan.driver.is_nvcc() => engine.libraries(plan, arch).await?,
            _ => Vec::new(),
        };
        Ok(plan.passes(vendor, vec![arch.into()], libraries))
    }

    /// The passes of those of the vendor's `columns` that compiled.
    pub(super) fn joint_passes(plan: &Plan, columns: &[Self], vendor: Vendor) -> Passes {
        let good = columns
            .iter()
            .filter(|it| it.is_device_of(vendor) && it.target().run.ok);
        let archs = good.clone().flat_map(|it| it.passes.archs.clone());
        let libraries = good.flat_map(|it| it.passes.libraries.clone());
        plan.passes(vendor, archs.collect(), libraries.collect())
    }

    async fn open(
        engine: &Arc<Engine>,
        plan: &Arc<Plan>,
        index: usize,
        passes: Passes,
        lane: Lane,
    ) -> Result<Self> {
        let unit = plan.unit(&passes, Product::Assembly);
        Ok(Self {
            compiled: compile(engine, plan, index, &passes, unit, lane).await?,
            engine: engine.clone(),
            plan: plan.clone(),
            passes,
            index,
        })
    }

    pub(super) fn is_device_of(&self, vendor: Vendor) -> bool {
        !self.passes.host && self.passes.vendor == vendor
    }

    pub(super) fn target(&self) -> &Target {
        &self.compiled.target
    }

    /// The output behind the target.
    pub(super) fn assembly(&self) -> &Arc<Output> {
        &self.compiled.output
    }

    pub fn event(&self) -> Event {
        Event::Target {
            index: self.index,
            target: self.compiled.target.clone(),
        }
    }

    pub fn unit(&self, product: Product) -> Unit {
        self.plan.unit(&self.passes, product)
    }

    /// Takes the plain driver's word on the target if that may differ, and says whether it did.
    pub async fn confirm(&mut self) -> Result<bool> {
        let run = &self.target().run;
        let is_quick_failure = !run.ok && run.limit.is_none() && run.path == CompilePath::Preamble;
        if !is_quick_failure || !preamble::may_lack_errors(&self.plan.sources) {
            return Ok(false);
        }
        let unit = Unit {
            has_fast_path: false,
            ..self.unit(Product::Assembly)
        };
        self.compiled = compile(
            &self.engine,
            &self.plan,
            self.index,
            &self.passes,
            unit,
            Lane::Detail,
        )
        .await?;
        Ok(true)
    }

    /// `None` if the view has nothing to add to the target.
    pub async fn detail(&self, view: View) -> Result<Option<Event>> {
        let run = &self.target().run;
        let is_possible =
            run.ok || view.survives_errors() && !run.command.is_empty() && run.limit.is_none();
        if !is_possible || self.passes.host && !view.is_for_host() {
            return Ok(None);
        }
        if let Some(reason) = self.plan.driver.lacks(view, self.passes.vendor) {
            let run = Run {
                diagnostics: vec![unit::error(reason)],
                ..Run::default()
            };
            let step = Step {
                name: view.name().into(),
                run,
            };
            let detail = Arc::new(Detail {
                step,
                content: None,
            });
            return Ok(Some(Event::Detail {
                index: self.index,
                detail,
            }));
        }
        let this = self.clone();
        let work = match view {
            View::Ir | View::LinkedIr | View::Preprocessed => this.stage(view).boxed(),
            View::Denormals | View::Trails if self.plan.driver.is_nvcc() => {
                this.modes_from_ptx(view).boxed()
            }
            View::Denormals => this.denormals().boxed(),
            View::Trails => this.trails().boxed(),
            View::Machine => this.machine().boxed(),
            View::Resources => this.resources().boxed(),
            View::Remarks => this.remarks().boxed(),
            View::Sides => this.sides().boxed(),
            View::Skipped => this.skipped().boxed(),
            View::Asm | View::Bundle | View::Jobs => return Ok(None),
        };
        let key = (
            self.unit(Product::Assembly),
            // The host's command names no library, but its `sides` view has a device pass too.
            &self.plan.libraries,
            view,
            view == View::Resources && self.plan.views.contains(&View::Machine),
            self.plan.highlight,
            self.plan.filters,
        );
        let work = work.map(|detail| Ok(Answer(detail?.map(Arc::new))));
        let answer = self.engine.runner.memo.get(key, work).await?;
        let index = self.index;
        Ok(answer
            .0
            .clone()
            .map(|detail| Event::Detail { index, detail }))
    }
}

async fn compile(
    engine: &Arc<Engine>,
    plan: &Arc<Plan>,
    index: usize,
    passes: &Passes,
    unit: Unit,
    lane: Lane,
) -> Result<Arc<Compiled>> {
    let vendor = passes.vendor;
    let mut target = Target::new(
        plan.archs[index].clone(),
        vendor,
        vendor != plan.language.vendor(),
    );
    target.steps = passes.libraries.iter().map(|it| it.step.clone()).collect();
    if let Some(obstacle) = obstacle(plan, passes) {
        target.run.diagnostics.push(unit::error(obstacle));
        return Ok(Arc::new(Compiled {
            target: target.into(),
            output: Output::nothing().into(),
        }));
    }
    let shows_asm = plan.views.contains(&View::Asm);
    // A library's messages can change while its bitcode stays the same.
    let said: Vec<_> = target
        .steps
        .iter()
        .map(|it| (&it.run.command, &it.run.stderr))
        .collect();
    let key = Key::of(&(&unit, said, shows_asm, plan.highlight, plan.filters));
    let (memo, engine, plan) = (&engine.runner.memo, engine.clone(), plan.clone());
    memo.get(key, async move {
        engine.runner.stock_demangler(&unit.driver);
        let output = engine.output(&unit, lane, true).await?;
        let demangled = engine.runner.demangle(&unit.driver, &output.stdout).await?;
        off_thread(move || {
            target.run = engine.report(&unit, &output);
            target.hints = match plan.driver.is_nvcc() {
                true => Vec::from_iter(flags::hint_for_nvcc(&output.stderr)),
                false => flags::hints(&plan.flags, &output.stderr),
            };
            target.hints.extend(crate::toolchain::pairing::hint(
                &plan.driver.toolchain,
                &output.stderr,
            ));
            if output.ok() {
                target.kernels = listing::kernels(&output.stdout, &demangled.names);
                target.asm =
                    shows_asm.then(|| super::listing(&plan, vendor, &output, &demangled.names));
            }
            Compiled {
                target: target.into(),
                output,
            }
        })
        .await
    })
    .await
}

/// Why the compile cannot start.
fn obstacle(plan: &Plan, passes: &Passes) -> Option<String> {
    let advice = plan.driver.toolchain.manifest.lacks(passes.vendor);
    let advice = advice.or_else(|| super::nvcc::obstacle(plan, passes));
    advice.map(String::from).or_else(|| {
        let failed = passes.libraries.iter().find(|it| it.bytes().is_none())?;
        let file = failed.step.library_file()?;
        Some(match failed.step.run.ok {
            true => format!("with its flags, the device library {file} gives no bitcode"),
            false => format!("the device library {file} does not compile"),
        })
    })
}
