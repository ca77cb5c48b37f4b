//! The `machine` view: the listing, taken on through the vendor's assembler and read back.

use std::sync::Arc;

use anyhow::Result;
use offload::event::{Content, Detail};
use offload::report::{Listing, Run, Step, Syntax};
use offload::target::Vendor;
use offload::{highlight, listing};

use super::{Column, off_thread};
use crate::engine::lanes::Lane;
use crate::engine::memo::Key;
use crate::engine::unit::Output;
use crate::sandbox::File;
use crate::toolchain::Product;
use crate::toolchain::assembler::{APART, DROP_LINE_LABELS, Tool, without_line_labels};

/// A tool, and how it ended.
pub(super) struct Ran {
    pub tool: Tool,
    pub output: Arc<Output>,
}

impl Ran {
    /// The file that it was to write.
    pub fn written(&self) -> &[u8] {
        let mut files = self.output.files.iter();
        let file = files.find(|file| Some(&*file.name) == self.tool.output);
        file.map_or(&[], |file| &file.bytes)
    }
}

impl Column {
    pub(super) async fn machine(self) -> Result<Option<Detail>> {
        let chain = self.run_chain(self.machine_tools().await?).await?;
        let Some(last) = chain.last() else {
            return Ok(Some(without_machine_code()));
        };
        if !last.output.ok() {
            let step = self.step(last);
            return Ok(Some(Detail {
                step,
                content: None,
            }));
        }
        let runs = Vec::from_iter(chain.iter().map(|ran| self.step(ran).run));
        let commands = Vec::from_iter(runs.iter().map(|run| run.command.as_str()));
        let step = machine_step(
            commands.join(" && "),
            runs.iter().map(|run| run.stderr.as_str()).collect(),
        );
        let (printed, runner) = (last.output.clone(), self.engine.runner.clone());
        let demangled = runner.demangle(&self.plan.driver, &self.assembly().stdout);
        let demangled = demangled.await?;
        off_thread(move || {
            let context = listing::Context {
                main_file: &self.plan.sources.main_file,
                user_files: &self.plan.sources.names(),
                names: &demangled.names,
                filters: self.plan.filters,
            };
            let assembly = &self.assembly().stdout;
            let mut listing = listing::machine(printed.stdout.clone(), assembly, &context);
            if self.plan.highlight {
                highlight::apply(&mut listing);
            }
            Some(Detail {
                step,
                content: Some(Content::Machine(listing)),
            })
        })
        .await
    }

    /// From the listing to the disassembly. None, if with these flags the driver stops short of it.
    pub(super) async fn machine_tools(&self) -> Result<Vec<Tool>> {
        let (vendor, mut unit) = (self.passes.vendor, self.unit(Product::DeviceObject));
        if vendor == Vendor::Amd {
            unit.command.push(APART.into());
        }
        let jobs = self.engine.runner.jobs(&unit).await?;
        let tools = Option::as_ref(&jobs).and_then(|jobs| match vendor {
            Vendor::Nvidia => Some(vec![jobs.ptxas()?, unit.driver.nvdisasm()]),
            Vendor::Amd => {
                let [assembler, linker] = jobs.assembler_and_linker()?;
                Some(vec![assembler, linker, unit.driver.objdump()])
            }
        });
        Ok(tools.unwrap_or_default())
    }

    /// Gives the listing to the first tool and each one's file to the next, until one fails. A run
    /// is remembered by its input, so the views share it, as do edits that leave the listing alone.
    pub(super) async fn run_chain(&self, tools: Vec<Tool>) -> Result<Vec<Ran>> {
        let mut chain: Vec<Ran> = Vec::new();
        let listing = &self.assembly().stdout;
        let unlabelled = self.has_line_labels().then(|| without_line_labels(listing));
        for tool in tools {
            let input = match chain.last() {
                Some(last) if !last.output.ok() => break,
                Some(last) => last.written(),
                None => unlabelled.as_ref().unwrap_or(listing).as_bytes(),
            };
            let (runner, driver) = (self.engine.runner.clone(), self.plan.driver.clone());
            let key = Key::of(&(&driver.toolchain.manifest.identity, &tool, input));
            let job = driver.job(tool.command.clone(), vec![File::new(tool.input, input)]);
            let work = async move { runner.run(&driver, job, Lane::Detail).await };
            let output = self.engine.runner.memo.get(key, work).await?;
            chain.push(Ran { tool, output });
        }
        Ok(chain)
    }

    /// Whether the PTX has labels that the user's own build would not have.
    fn has_line_labels(&self) -> bool {
        let is_own = self.plan.flags.iter().any(|flag| flag.starts_with("-g"));
        self.passes.vendor == Vendor::Nvidia
            && !self.plan.driver.is_nvcc()
            && !is_own
            && !self.assembly().stdout.contains("\t.section\t.debug_info")
    }

    pub(super) fn step(&self, ran: &Ran) -> Step {
        let mut shown = self.plan.driver.show(&ran.tool.command);
        if ran.tool.name == "ptxas" && self.has_line_labels() {
            shown = format!("{DROP_LINE_LABELS} && {shown}");
        }
        let mut run = (ran.output).report(shown, &[], &self.engine.runner.sandbox.limits);
        let hint = crate::toolchain::pairing::hint(&self.plan.driver.toolchain, &run.stderr);
        run.diagnostics.extend(hint.map(crate::engine::unit::error));
        let name = ran.tool.name.into();
        Step { name, run }
    }
}

fn machine_step(command: String, stderr: String) -> Step {
    Step {
        name: "machine".into(),
        run: Run {
            ok: true,
            command,
            stderr,
            ..Run::default()
        },
    }
}

fn without_machine_code() -> Detail {
    let reason = "With this architecture and these flags the compile makes no machine code: that is \
                  left to the link or to the runtime.";
    Detail {
        step: machine_step(String::new(), String::new()),
        content: Some(Content::Machine(Listing {
            syntax: Syntax::Disassembly,
            empty_reason: Some(reason.into()),
            ..Listing::default()
        })),
    }
}
