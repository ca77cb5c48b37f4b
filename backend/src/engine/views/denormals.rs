//! The `denormals` and `trails` views.

use std::path::{Component, Path};
use std::sync::Arc;

use anyhow::Result;
use futures_util::future::try_join_all;
use offload::denormals::cause::{self, Inquiry};
use offload::denormals::{self, Compiled, Definitions, Library};
use offload::event::{Content, Detail};
use offload::report::{Cause, Step};
use offload::request::View;

use super::{Column, off_thread};
use crate::engine::lanes::Lane;
use crate::engine::memo::{Key, Weigh};
use crate::sandbox::File;
use crate::toolchain::Product;

impl Column {
    pub(super) async fn denormals(self) -> Result<Option<Detail>> {
        self.read_linked(View::Denormals, |compiled| {
            Content::Denormals(denormals::rows(compiled))
        })
        .await
    }

    pub(super) async fn trails(self) -> Result<Option<Detail>> {
        let front_end = self.front_end(&self.plan.flags).await?;
        let (cause, libraries) =
            tokio::try_join!(self.cause(&front_end), self.linked_libraries(&front_end))?;
        self.read_linked(View::Trails, move |compiled| {
            Content::Trails(denormals::trails(compiled, &libraries, cause))
        })
        .await
    }

    /// On the fast path the listing's own run has given the linked module, so nothing is compiled.
    async fn read_linked(
        self,
        view: View,
        read: impl FnOnce(Compiled) -> Content + Send + 'static,
    ) -> Result<Option<Detail>> {
        let unit = self.unit(Product::LinkedIr);
        let output = match self.assembly().linked_ir {
            Some(_) => self.assembly().clone(),
            None => self.engine.output(&unit, Lane::Detail, false).await?,
        };
        let linked_ir = output.linked_ir.as_ref().unwrap_or(&output.stdout);
        let (demangled, user_libraries) = tokio::try_join!(
            self.engine.runner.demangle(&unit.driver, linked_ir),
            self.user_libraries()
        )?;
        off_thread(move || {
            let mut run = self.engine.report(&unit, &output);
            if run.ok {
                // The listing's run has said all of this, and the back end's remarks besides.
                (run.stderr, run.diagnostics) = Default::default();
            }
            let mut user_files = self.plan.sources.names();
            user_files.retain(|name| user_libraries.iter().all(|it| it.name != *name));
            let compiled = Compiled {
                linked_ir: output.linked_ir.as_ref().unwrap_or(&output.stdout),
                asm: &self.assembly().stdout,
                user_files: &user_files,
                user_libraries: &user_libraries,
                names: &demangled.names,
            };
            Some(Detail {
                content: run.ok.then(|| read(compiled)),
                step: Step {
                    name: view.name().into(),
                    run,
                },
            })
        })
        .await
    }

    /// The driver's `-cc1` command with `flags` in place of the user's; empty if it lists none.
    async fn front_end(&self, flags: &[String]) -> Result<Vec<String>> {
        let mut unit = self.unit(Product::Assembly);
        let ours = unit.command.len() - self.plan.flags.len();
        unit.command.splice(ours.., flags.iter().cloned());
        let jobs = self.engine.runner.jobs(&unit).await?;
        let mut commands = jobs.iter().flat_map(|jobs| &jobs.commands);
        let found = commands.find(|command| command.get(1).is_some_and(|word| word == "-cc1"));
        Ok(found.cloned().unwrap_or_default())
    }

    async fn cause(&self, front_end: &[String]) -> Result<Option<Cause>> {
        let by_default = self.front_end(&[]).await?;
        if front_end.is_empty() || by_default.is_empty() {
            return Ok(None);
        }
        let (options, mut inquiry) = (cause::options(front_end), Inquiry::new(&self.plan.flags));
        while let Some(flags) = inquiry.question() {
            let tried = self.front_end(&flags).await?;
            inquiry.answer(!tried.is_empty() && cause::options(&tried) == options);
        }
        Ok(Some(inquiry.verdict(options, cause::options(&by_default))))
    }

    async fn user_libraries(&self) -> Result<Vec<Library>> {
        let mut reads = Vec::new();
        for (library, built) in self.plan.libraries.iter().zip(&self.passes.libraries) {
            let file = File::new("library.bc", built.bytes().unwrap_or_default());
            reads.push(async move {
                anyhow::Ok(Library {
                    name: library.file.clone(),
                    link: library.link,
                    definitions: self.definitions(Bitcode::Users(file)).await?,
                })
            });
        }
        try_join_all(reads).await
    }

    /// The toolchain's, which the driver links first, and then the user's.
    async fn linked_libraries(&self, front_end: &[String]) -> Result<Vec<Library>> {
        let mut reads = Vec::new();
        for (path, link) in denormals::linked_files(front_end) {
            // Only what lies in the toolchain is known by its path.
            let inside = Path::new(path).strip_prefix(&self.plan.driver.toolchain.root);
            if inside.is_ok_and(|it| it.components().all(|it| it != Component::ParentDir)) {
                reads.push(async move {
                    anyhow::Ok(Library {
                        name: path.rsplit('/').next().unwrap_or(path).into(),
                        link,
                        definitions: self.definitions(Bitcode::Installed(path.into())).await?,
                    })
                });
            }
        }
        let (mut libraries, users) = tokio::try_join!(try_join_all(reads), self.user_libraries())?;
        libraries.extend(users);
        Ok(libraries)
    }

    /// Read once. Those of an installed library are kept on disk, for commands that come later.
    async fn definitions(&self, bitcode: Bitcode) -> Result<Arc<Definitions>> {
        let (engine, driver) = (self.engine.clone(), self.plan.driver.clone());
        let key = Key::of(&("definitions", &driver.toolchain.manifest.identity, &bitcode));
        let read = async move {
            let (path, files) = match bitcode {
                Bitcode::Installed(path) => (path, Vec::new()),
                Bitcode::Users(file) => (file.name.clone(), vec![file]),
            };
            let store = files.is_empty().then_some(&engine.store);
            if let Some(stored) = store.and_then(|store| store.read(key)) {
                return Ok(Read(Some(Arc::new(stored))));
            }
            let command = driver
                .disassembler(offload::container::Kind::Bitcode, &path)
                .unwrap_or_default();
            let job = driver.job(command, files);
            let output = engine.runner.run(&driver, job, Lane::Detail).await?;
            if !output.ok() {
                return Ok(Read(None));
            }
            let definitions = off_thread(move || Definitions::read(&output.stdout)).await?;
            if let Some(store) = store {
                store.write(key, &definitions).ok();
            }
            Ok(Read(Some(Arc::new(definitions))))
        };
        let read = self.engine.runner.memo.get(key, read).await?;
        // The trail then says that it does not know where a function came from.
        Ok(read.0.clone().unwrap_or_default())
    }
}

#[derive(Hash)]
enum Bitcode {
    Installed(String),
    Users(File),
}

/// `None` if the disassembler failed, which it may not do again.
struct Read(Option<Arc<Definitions>>);

impl Weigh for Read {
    fn weigh(&self) -> usize {
        self.0.as_ref().map_or(0, |module| module.bytes())
    }

    fn is_repeatable(&self) -> bool {
        self.0.is_some()
    }
}
