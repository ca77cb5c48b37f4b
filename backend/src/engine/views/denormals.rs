//! The `denormals` and `trails` views.

use anyhow::Result;
use offload::denormals;
use offload::event::{Content, Detail};
use offload::report::Step;

use super::{Column, off_thread};
use crate::engine::lanes::Lane;
use crate::engine::unit::Output;
use crate::toolchain::Product;

impl Column {
    pub(super) async fn trails(self) -> Result<Option<Detail>> {
        Ok(None)
    }

    pub(super) async fn denormals(self) -> Result<Option<Detail>> {
        let assembly = self.assembly().clone();
        let unit = self.unit(Product::LinkedIr);
        let output = match assembly.linked_ir {
            Some(_) => assembly.clone(),
            None => self.engine.output(&unit, Lane::Detail, false).await?,
        };
        fn linked_ir(output: &Output) -> &str {
            output.linked_ir.as_ref().unwrap_or(&output.stdout)
        }
        let demangled = self
            .engine
            .runner
            .demangle(&unit.driver, linked_ir(&output))
            .await?;
        off_thread(move || {
            let mut rows = denormals::read(
                linked_ir(&output),
                &assembly.stdout,
                &unit.sources.names(),
                &demangled.names,
            );
            // The module's own order is an accident of when each header's function was reached.
            rows.sort_by_cached_key(|row| {
                (
                    row.origin as u8,
                    !row.kernel,
                    row.function.clone(),
                    row.symbol.clone(),
                )
            });
            let mut run = self.engine.report(&unit, &output);
            if run.ok {
                // The listing's run has said all of this, and the back end's remarks besides.
                (run.stderr, run.diagnostics) = Default::default();
            }
            Detail {
                content: run.ok.then_some(Content::Denormals(rows)),
                step: Step {
                    name: "denormals".into(),
                    run,
                },
            }
        })
        .await
        .map(Some)
    }
}
