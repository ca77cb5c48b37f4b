//! One entry of a bundle: its bytes, and its text.

use std::sync::Arc;

use anyhow::Result;

use offload::container::{self, Kind};
use offload::report::{Disassembly, Run};
use offload::request::CompileRequest;
use offload::target::Vendor;
use offload::{highlight, listing};

use super::{Column, VendorBuild, off_thread};
use crate::engine::lanes::Lane;
use crate::engine::plan::Plan;
use crate::engine::unit::Output;
use crate::engine::{Engine, Refusal, check};
use crate::sandbox::File;

impl Engine {
    /// The inflated bytes of an entry of `vendor`'s build, or `None` if it has no such entry.
    pub async fn entry(
        self: &Arc<Self>,
        request: CompileRequest,
        vendor: Vendor,
        bundle: usize,
        entry: usize,
    ) -> Result<Option<Vec<u8>>> {
        let plan = check::plan(request, &self.drivers)?;
        self.planned_entry(plan, vendor, bundle, entry).await
    }

    /// Likewise, from the plain driver.
    pub async fn plain_entry(
        self: &Arc<Self>,
        request: CompileRequest,
        vendor: Vendor,
        bundle: usize,
        entry: usize,
    ) -> Result<Option<Vec<u8>>> {
        let plan = self.plain_plan(request)?;
        self.planned_entry(plan, vendor, bundle, entry).await
    }

    async fn planned_entry(
        self: &Arc<Self>,
        plan: Plan,
        vendor: Vendor,
        bundle: usize,
        entry: usize,
    ) -> Result<Option<Vec<u8>>> {
        let Some(output) = self.built(plan, vendor).await? else {
            return Ok(None);
        };
        off_thread(move || {
            let files = output.files.iter().map(|file| file.bytes.as_slice());
            let mut bundles = files.flat_map(|bytes| {
                container::list(&bytes)
                    .bundles
                    .into_iter()
                    .map(move |found| (bytes, found))
            });
            bundles
                .nth(bundle)
                .and_then(|(bytes, found)| container::extract(&bytes, &found, entry).ok())
        })
        .await
    }

    /// The first file that `vendor`'s build writes, or `None` if it fails.
    pub async fn built_file(
        self: &Arc<Self>,
        request: CompileRequest,
        vendor: Vendor,
    ) -> Result<Option<Vec<u8>>> {
        // The fast path vouches for the device code alone.
        let output = self.built(self.plain_plan(request)?, vendor).await?;
        Ok(output.and_then(|it| Some(it.files.first()?.bytes.to_vec())))
    }

    async fn built(self: &Arc<Self>, plan: Plan, vendor: Vendor) -> Result<Option<Arc<Output>>> {
        let columns = Column::devices(self, &Arc::new(plan), &|_| ()).await?;
        let Some(build) = VendorBuild::new(&columns, vendor) else {
            return Ok(None);
        };
        Ok(build.output().await?.filter(|output| output.ok()))
    }

    pub async fn disassemble(
        &self,
        toolchain: Option<&str>,
        kind: Kind,
        bytes: Vec<u8>,
    ) -> Result<Disassembly> {
        let driver = check::driver(toolchain, &self.drivers)?;
        let file = format!("entry.{}", kind.extension());
        let (run, text) = if let Some(command) = driver.disassembler(kind, &file) {
            let tool = command[0].rsplit('/').next().unwrap_or_default();
            if !driver.has_tool(tool) {
                return Err(Refusal::Invalid(driver.no_such(&[tool])).into());
            }
            let shown = driver.show(&command);
            let output = self
                .runner
                .run(
                    &driver,
                    driver.job(command, vec![File::new(file, bytes)]),
                    Lane::Detail,
                )
                .await?;
            (
                output.report(shown, &[], &self.runner.sandbox.limits),
                output.stdout,
            )
        } else if matches!(kind, Kind::Ptx | Kind::Assembly | Kind::Ir | Kind::Source) {
            (
                Run {
                    ok: true,
                    ..Run::default()
                },
                String::from_utf8_lossy(&bytes)
                    .trim_end_matches('\0')
                    .to_owned(),
            )
        } else {
            return Err(Refusal::Invalid(format!(
                "no tool here reads an entry of the kind {kind}"
            ))
            .into());
        };
        let demangled = self.runner.demangle(&driver, &text).await?;
        off_thread(move || {
            let listing = run.ok.then(|| {
                let context = listing::Context::new("", &demangled.names);
                let mut listing = match kind {
                    Kind::CodeObject | Kind::Cubin => listing::disassembly(text, &demangled.names),
                    Kind::Ptx => listing::read(text, Vendor::Nvidia, &context),
                    _ => listing::read(text, Vendor::Amd, &context),
                };
                highlight::apply(&mut listing);
                listing
            });
            Disassembly { run, listing }
        })
        .await
    }
}
