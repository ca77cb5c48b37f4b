//! The `sides` view.

use std::sync::Arc;

use anyhow::Result;
use offload::event::{Content, Detail};
use offload::report::{CompilePath, Pass, Run, Severity, Side, Sides, Step};
use offload::sides::{self, Circumstances, Declarations, Reading};
use offload::target::HOST;

use super::{Column, off_thread};
use crate::engine::lanes::Lane;
use crate::engine::memo::{Key, Weigh};
use crate::engine::plan::Passes;
use crate::engine::runner::Demangled;
use crate::engine::unit::{Output, Unit};

use crate::toolchain::{Product, probe};

/// What the front end alone says in one pass.
struct Parsed {
    run: Run,
    declarations: Declarations,
    circumstances: Circumstances,
}

impl Weigh for Parsed {
    fn weigh(&self) -> usize {
        self.declarations.bytes() + self.circumstances.bytes() + self.run.stderr.len()
    }

    fn is_repeatable(&self) -> bool {
        self.is_whole()
    }
}

impl Parsed {
    /// Errors in the source leave a dump that is good for all that could be parsed.
    fn is_whole(&self) -> bool {
        self.run.limit.is_none() && self.run.crash.is_none()
    }
}

/// What one pass emitted, or why it did not.
struct Generated {
    run: Run,
    output: Arc<Output>,
    demangled: Arc<Demangled>,
}

impl Generated {
    fn reading<'a>(&'a self, parsed: &'a Parsed) -> Reading<'a> {
        Reading {
            declarations: &parsed.declarations,
            circumstances: &parsed.circumstances,
            module: (self.run.ok).then(|| (module(&self.output), &self.demangled.names)),
        }
    }

    fn pass(&self, arch: &str) -> Pass {
        let mut errors = self.run.diagnostics.clone();
        errors.retain(|said| said.severity == Severity::Error);
        Pass {
            arch: arch.into(),
            ok: self.run.ok,
            errors,
        }
    }
}

fn module(output: &Output) -> &str {
    output.linked_ir.as_ref().unwrap_or(&output.stdout)
}

impl Column {
    pub(super) async fn sides(self) -> Result<Option<Detail>> {
        let (device, host) = self.both_passes().await?;
        let (first, own, other) = match self.passes.host {
            true => (Side::Host, &host, &device),
            false => (Side::Device, &device, &host),
        };
        let parse_both = async {
            let own = self.parse(own).await?;
            let may_differ = self.may_have_conditionals() || own.declarations.depend_on_the_pass();
            let other = match may_differ && own.is_whole() {
                true => self.parse(other).await?,
                false => own.clone(),
            };
            Ok((own, other))
        };
        let ((own, other), on_device, on_host) =
            tokio::try_join!(parse_both, self.generate(&device), self.generate(&host))?;

        let runs = [&own.run, &other.run, &on_device.run, &on_host.run];
        let stopped = runs.into_iter().find(|run| run.limit.is_some());
        let name = "sides".into();
        if let Some(run) = stopped.or((!own.is_whole()).then_some(&own.run)).cloned() {
            let (step, content) = (Step { name, run }, None);
            return Ok(Some(Detail { step, content }));
        }
        off_thread(move || {
            let (of_device, of_host) = match first {
                Side::Host => (&other, &own),
                _ => (&own, &other),
            };
            let sides = Sides {
                device: on_device.pass(&device.archs.join(", ")),
                host: on_host.pass(HOST),
                functions: sides::table(
                    on_device.reading(of_device),
                    on_host.reading(of_host),
                    first,
                    &self.plan.sources.names(),
                ),
            };
            // The source's errors are in `sides`, and its warnings are the target's.
            let run = Run {
                ok: true,
                command: own.run.command.clone(),
                path: own.run.path,
                ..Run::default()
            };
            Some(Detail {
                step: Step { name, run },
                content: Some(Content::Sides(sides)),
            })
        })
        .await
    }

    /// The device's and the host's. The host column is paired with its vendor's opening architecture.
    async fn both_passes(&self) -> Result<(Passes, Passes)> {
        let (plan, vendor) = (&self.plan, self.passes.vendor);
        let archs = probe::opening_archs(&plan.driver.toolchain, vendor);
        let device = match archs.first().filter(|_| self.passes.host) {
            Some(arch) => Self::device_passes(&self.engine, plan, arch).await?,
            None => self.passes.clone(),
        };
        Ok((device, plan.host_pass(vendor)))
    }

    async fn parse(&self, passes: &Passes) -> Result<Arc<Parsed>> {
        let (this, mut unit) = (self.clone(), self.plan.unit(passes, Product::Ast));
        // After the user's flags, which could colour the dump.
        unit.command.push("-fno-color-diagnostics".into());

        let with_headers = self.plan.unit(passes, Product::PreprocessedWithHeaders);
        let may_be_quick = self.engine.fast_path.is_some()
            && self.plan.unit(passes, Product::Assembly).has_fast_path
            && self.target().run.ok;
        let key = Key::of(&(&unit, may_be_quick));
        let work = async move {
            let (run, declarations) = this.engine.dump(&unit, may_be_quick).await?;
            let mut circumstances = Circumstances::default();
            if declarations.need_circumstances() && run.limit.is_none() {
                let output = this
                    .engine
                    .runner
                    .compile(&with_headers, Lane::Detail)
                    .await?;
                let read = move || Circumstances::new(&output.stdout, &this.plan.flags);
                circumstances = off_thread(read).await?;
            }
            Ok(Parsed {
                run,
                declarations,
                circumstances,
            })
        };

        self.engine.runner.memo.get(key, work).await
    }

    async fn generate(&self, passes: &Passes) -> Result<Generated> {
        let (engine, unit) = (&self.engine, self.plan.unit(passes, Product::LinkedIr));
        // The column's own compile may have said it all.
        let is_known = passes.host == self.passes.host
            && (!self.target().run.ok || self.assembly().linked_ir.is_some());
        let (run, output) = if is_known {
            (self.target().run.clone(), self.assembly().clone())
        } else {
            let mut output = engine.output(&unit, Lane::Detail, true).await?;
            // A quick failure may lack one of the errors.
            if !output.ok() && output.path == CompilePath::Preamble {
                let plain = Unit {
                    has_fast_path: false,
                    ..unit.clone()
                };
                output = engine.output(&plain, Lane::Detail, false).await?;
            }
            (engine.report(&unit, &output), output)
        };
        let demangled = engine.runner.demangle(&unit.driver, module(&output));
        Ok(Generated {
            run,
            demangled: demangled.await?,
            output,
        })
    }
}
