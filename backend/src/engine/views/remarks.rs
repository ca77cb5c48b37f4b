//! The `remarks` view: the listing's compile again, with the optimiser asked to explain itself.

use anyhow::Result;
use offload::event::{Content, Detail};
use offload::remarks;
use offload::report::Step;

use super::{Column, off_thread};
use crate::engine::lanes::Lane;
use crate::toolchain::Product;

impl Column {
    pub(super) async fn remarks(self) -> Result<Option<Detail>> {
        let mut unit = self.unit(Product::Assembly);
        unit.command.extend(remarks::FLAGS.map(String::from));
        // On NVIDIA it is ptxas that spills.
        let (output, measured) = tokio::try_join!(
            self.engine.output(&unit, Lane::Detail, true),
            self.measure(false)
        )?;
        let kernels = measured.and_then(|(_, kernels)| kernels);
        let (this, sources, printed) = (self.clone(), unit.sources.clone(), output.clone());
        let found = off_thread(move || {
            let (ptx, files) = (&this.assembly().stdout, sources.names());
            let mut found = remarks::read(&printed.stderr, &files);
            let kernels = kernels.unwrap_or_default();
            found.extend(remarks::of_spilling_kernels(ptx, &kernels, &files));
            found
        })
        .await?;

        let messages = Vec::from_iter(found.iter().map(|it| it.message.as_str())).join("\n");
        let demangled = self.engine.runner.demangle(&unit.driver, &messages).await?;
        off_thread(move || {
            let mut run = self.engine.report(&unit, &output);
            // Most of it is about the headers, and can run to megabytes.
            run.stderr.clear();
            run.diagnostics.truncate(usize::from(!run.ok));
            Some(Detail {
                content: (run.ok)
                    .then(|| Content::Remarks(remarks::finish(found, &demangled.names))),
                step: Step {
                    name: "remarks".into(),
                    run,
                },
            })
        })
        .await
    }
}
