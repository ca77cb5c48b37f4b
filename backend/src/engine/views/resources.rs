//! The `resources` view. AMD's figures came with the listing; NVIDIA's take a run of ptxas.

use anyhow::Result;
use offload::event::{Content, Detail};
use offload::report::{Kernel, Run, Step};
use offload::request::View;
use offload::resources::{self, Ptxas};
use offload::target::Vendor;

use super::{Column, off_thread};
use crate::engine::unit;

impl Column {
    pub(super) async fn resources(self) -> Result<Option<Detail>> {
        // nvdisasm takes several times as long as ptxas, so it is not run for this view alone.
        let reads_sass = self.plan.views.contains(&View::Machine);
        let measured = self.measure(reads_sass).await?;
        Ok(measured.map(|(step, kernels)| Detail {
            step,
            content: kernels.map(Content::Kernels),
        }))
    }

    /// The run of ptxas, and the kernels if it succeeded. `None` if it has nothing to measure.
    pub(super) async fn measure(
        &self,
        reads_sass: bool,
    ) -> Result<Option<(Step, Option<Vec<Kernel>>)>> {
        let is_ptx = self.passes.vendor == Vendor::Nvidia
            && !self.assembly().stdout.starts_with("; ModuleID");
        if !is_ptx || self.target().kernels.is_empty() {
            return Ok(None);
        }
        let mut tools = self.machine_tools().await?;
        let reads_sass = reads_sass && self.plan.driver.has_tool("nvdisasm");
        tools.truncate(1 + usize::from(reads_sass));
        let mut chain = self.run_chain(tools).await?.into_iter();
        let Some(ptxas) = chain.next() else {
            let message = "with these flags the driver does not run ptxas";
            let run = Run {
                diagnostics: vec![unit::error(message.into())],
                ..Run::default()
            };
            let name = "ptxas".into();
            return Ok(Some((Step { name, run }, None)));
        };
        let (this, nvdisasm) = (self.clone(), chain.find(|ran| ran.output.ok()));
        off_thread(move || {
            let mut options = ptxas.tool.command.iter().map(String::as_str);
            let run = Ptxas {
                ptx: &this.assembly().stdout,
                stderr: &ptxas.output.stderr,
                cubin: ptxas.written(),
                relocatable: options.any(|word| matches!(word, "-c" | "--compile-only")),
                sass: nvdisasm.as_ref().map(|ran| ran.output.stdout.as_str()),
            };
            let kernels = || resources::from_ptxas(run, &this.target().kernels);
            Some((this.step(&ptxas), ptxas.output.ok().then(kernels)))
        })
        .await
    }
}
