//! One vendor's build: its files, their bundles and the driver's jobs.

use std::sync::Arc;

use anyhow::Result;
use offload::diagnostics;
use offload::event::Built;
use offload::output_mode::Side;
use offload::report::{Build, CompilePath, Run};
use offload::request::View;
use offload::target::{self, Vendor};

use super::{Column, off_thread};
use crate::engine::Engine;
use crate::engine::lanes::Lane;
use crate::engine::plan::{Passes, Plan};
use crate::engine::unit::{Output, Unit};
use crate::toolchain::{Product, nvcc};

#[derive(Clone)]
pub struct VendorBuild {
    engine: Arc<Engine>,
    plan: Arc<Plan>,
    /// Of those that compiled, so that one that fails does not hide the others' entries.
    passes: Passes,
    left_out: Vec<String>,
    may_be_quick: bool,
}

impl VendorBuild {
    /// `None` if none of `columns` is the vendor's.
    pub fn new(columns: &[Column], vendor: Vendor) -> Option<Self> {
        let own = || columns.iter().filter(move |it| it.is_device_of(vendor));
        let targets = || own().map(Column::target);
        let left_out = targets().filter(|target| !target.run.ok);
        own().next().map(|first| Self {
            engine: first.engine.clone(),
            plan: first.plan.clone(),
            passes: Column::joint_passes(&first.plan, columns, vendor),
            left_out: left_out.map(|target| target.arch.clone()).collect(),
            may_be_quick: targets()
                .all(|target| !target.run.ok || target.run.path == CompilePath::Preamble),
        })
    }

    fn unit(&self) -> Unit {
        self.plan
            .unit(&self.passes, Product::Build(self.plan.output))
    }

    /// `None` if there is nothing to build.
    pub(super) async fn output(&self) -> Result<Option<Arc<Output>>> {
        if self.passes.archs.is_empty() {
            return Ok(None);
        }
        self.engine
            .output(&self.unit(), Lane::Detail, self.may_be_quick)
            .await
            .map(Some)
    }

    async fn missing_tool(&self) -> Result<Option<String>> {
        let driver = &self.plan.driver;
        if driver.is_nvcc() {
            return Ok(nvcc::lacks::output_mode(self.plan.output).map(String::from));
        }
        if driver.can_always_build() || self.passes.archs.is_empty() {
            return Ok(None);
        }
        let jobs = self.engine.runner.jobs(&self.unit()).await?;
        Ok(Option::as_ref(&jobs).and_then(|jobs| driver.lacks_for(jobs)))
    }

    pub async fn built(&self) -> Result<Arc<Built>> {
        let wants_jobs = self.plan.views.contains(&View::Jobs);
        // nvcc's command does not tell apart the modes that it lacks.
        let key = (self.unit(), self.plan.output, &self.left_out, wants_jobs);
        self.engine
            .runner
            .memo
            .get(key, self.clone().read(wants_jobs))
            .await
    }

    async fn read(self, wants_jobs: bool) -> Result<Built> {
        let mut build = Build {
            vendor: self.passes.vendor,
            archs: self.passes.archs.clone(),
            run: Run::default(),
            failed_step: None,
            notes: self
                .left_out
                .iter()
                .map(|arch| format!("{arch} is left out: it does not compile."))
                .collect(),
            files: Vec::new(),
            jobs: Vec::new(),
        };
        if let Some(reason) = self.missing_tool().await? {
            build
                .run
                .diagnostics
                .push(crate::engine::unit::error(reason));
            let bundles = Vec::new();
            return Ok(Built { build, bundles });
        }
        let (unit, Some(output)) = (self.unit(), self.output().await?) else {
            return Ok(Built {
                build,
                bundles: Vec::new(),
            });
        };
        if wants_jobs && let Some(jobs) = &*self.engine.runner.jobs(&unit).await? {
            build.jobs = offload::jobs::graph(&jobs.commands, |command| unit.driver.show(command));
        }
        off_thread(move || {
            let contents;
            (build.files, contents) = output.contents();
            build.run = self.engine.report(&unit, &output);
            build
                .notes
                .extend(contents.problems.iter().map(ToString::to_string));
            if !output.ok() {
                build.failed_step = diagnostics::failed_step(&output.stderr).map(String::from);
                build.notes.extend(target::conflict(&self.passes.archs));
            } else if contents.bundles.is_empty()
                && self.plan.output.side == Side::Whole
                && !self.plan.output.assembly
            {
                build
                    .notes
                    .push("The build succeeded, but its output holds no device code.".into());
            }
            Built {
                build,
                bundles: contents.bundles,
            }
        })
        .await
    }
}
