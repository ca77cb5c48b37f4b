//! The `resources` view.

use anyhow::Result;
use offload::event::{Content, Detail};
use offload::output_mode::OBJECT_FILE;
use offload::report::{Run, Step};
use offload::resources;
use offload::target::Vendor;

use super::Column;
use crate::engine::lanes::Lane;
use crate::engine::unit;
use crate::sandbox::File;
use crate::toolchain::Product;

impl Column {
    pub(super) async fn resources(self) -> Result<Option<Detail>> {
        let is_ptx = self.passes.vendor == Vendor::Nvidia
            && !self.assembly().stdout.starts_with("; ModuleID");
        if !is_ptx || self.target().kernels.is_empty() {
            return Ok(None);
        }
        self.ptxas().await.map(Some)
    }

    /// Runs the driver's own ptxas command on the listing, rather than compile the source again.
    async fn ptxas(self) -> Result<Detail> {
        const PTX_FILE: &str = "a.ptx";
        let (runner, unit) = (self.engine.runner.clone(), self.unit(Product::DeviceObject));
        let jobs = runner.jobs(&unit).await?;
        let commands = jobs.iter().flat_map(|jobs| &jobs.commands);
        let Some(mut command) = commands
            .into_iter()
            .find(|command| command[0].ends_with("/ptxas"))
            .cloned()
        else {
            let diagnostics = vec![unit::error(
                "with these flags the driver does not run ptxas".into(),
            )];
            return Ok(Detail {
                step: Step {
                    name: "ptxas".into(),
                    run: Run {
                        diagnostics,
                        ..Run::default()
                    },
                },
                content: None,
            });
        };
        if let Some(output) = command.iter().position(|word| word == "--output-file") {
            command.splice(
                output + 1..command.len().min(output + 3),
                [OBJECT_FILE, PTX_FILE].map(String::from),
            );
        }
        command.push("-v".into());

        let assembly = self.assembly();
        let shown = unit.driver.show(&command);
        let job = unit
            .driver
            .job(command, vec![File::new(PTX_FILE, assembly.stdout.as_str())]);
        let output = runner.run(&unit.driver, job, Lane::Detail).await?;
        Ok(Detail {
            content: output.ok().then(|| {
                Content::Kernels(resources::from_ptxas(
                    &output.stderr,
                    &self.target().kernels,
                ))
            }),
            step: Step {
                name: "ptxas".into(),
                run: output.report(shown, &[], &runner.sandbox.limits),
            },
        })
    }
}
