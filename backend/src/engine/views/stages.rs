//! The listings of the stages before the assembly.

use anyhow::Result;
use offload::event::{Content, Detail};
use offload::report::{CompilePath, Listing, Step};
use offload::request::View;

use super::{Column, off_thread};
use crate::engine::lanes::Lane;
use crate::toolchain::Product;

impl Column {
    /// `view` is `Ir`, `LinkedIr` or `Preprocessed`.
    pub(super) async fn stage(self, view: View) -> Result<Option<Detail>> {
        let (product, content): (_, fn(Listing) -> Content) = match view {
            View::Preprocessed => (Product::Preprocessed, Content::Preprocessed),
            View::LinkedIr => (Product::LinkedIr, Content::LinkedIr),
            _ => (Product::Ir, Content::Ir),
        };
        let mut unit = self.unit(product);
        let may_be_quick = self.target().run.path == CompilePath::Preamble;
        let mut output = self
            .engine
            .output(&unit, Lane::Detail, may_be_quick)
            .await?;
        if output
            .stderr
            .contains("unknown argument: '-fkeep-system-includes'")
        {
            unit = self.unit(Product::PreprocessedWithHeaders);
            output = self.engine.output(&unit, Lane::Detail, false).await?;
        }
        let demangled = self
            .engine
            .runner
            .demangle(&unit.driver, &output.stdout)
            .await?;
        off_thread(move || {
            Some(Detail {
                step: Step {
                    name: view.name().into(),
                    run: self.engine.report(&unit, &output),
                },
                content: output.ok().then(|| {
                    content(super::listing(
                        &self.plan,
                        self.passes.vendor,
                        &output,
                        &demangled.names,
                    ))
                }),
            })
        })
        .await
    }
}
