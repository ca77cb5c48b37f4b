//! The `skipped` view.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::Result;
use offload::event::{Content, Detail};
use offload::report::{Run, Step};
use offload::sides::{self, Probe};

use super::{Column, off_thread};
use crate::engine::lanes::Lane;
use crate::engine::unit::{Sources, Unit};
use crate::sandbox::File;
use crate::toolchain::Product;

impl Column {
    /// The main file and the user's headers, by name. Libraries have passes of their own.
    fn own_files(&self) -> Vec<(&str, Cow<'_, str>)> {
        let (sources, libraries) = (&self.plan.sources, &self.plan.libraries);
        let is_header = |file: &&File| libraries.iter().all(|it| it.file != file.name);
        let headers = sources.others.iter().filter(is_header);
        let mut files = vec![(&*sources.main_file, Cow::from(&sources.main))];
        files.extend(headers.map(|file| (&*file.name, String::from_utf8_lossy(&file.bytes))));
        files
    }

    pub(super) fn may_have_conditionals(&self) -> bool {
        let mut files = self.own_files().into_iter();
        files.any(|(_, text)| sides::may_have_conditionals(&text))
    }

    pub(super) async fn skipped(self) -> Result<Option<Detail>> {
        if !self.may_have_conditionals() {
            return Ok(None);
        }
        let this = self.clone();
        let (probe, sources) = off_thread(move || {
            let files = this.own_files();
            let texts = Vec::from_iter(files.iter().map(|(name, text)| (*name, &**text)));
            let (probe, mut copies) = Probe::new(&texts);
            let headers = files[1..].iter().zip(copies.split_off(1));
            let headers = headers.map(|((name, _), copy)| File::new(*name, copy));
            let sources = Sources::new(files[0].0.into(), copies.concat(), headers.collect());
            (probe, Arc::new(sources))
        })
        .await?;
        let unit = Unit {
            sources,
            ..self.unit(Product::Macros)
        };
        let output = self.engine.output(&unit, Lane::Detail, false).await?;
        let mut run = self.engine.report(&unit, &output);
        let is_whole = run.limit.is_none() && run.crash.is_none();
        if is_whole {
            // Its messages are about the copies, and an `#error` does not spoil the answer.
            run = Run {
                ok: true,
                command: run.command,
                ..Run::default()
            };
        }
        // After a missing header the preprocessor reads no other, and so misjudges what follows.
        let macros = match output.stderr.contains("fatal error: ") {
            true => "",
            false => &output.stdout,
        };
        Ok(Some(Detail {
            content: is_whole.then(|| Content::Skipped(probe.skipped(macros))),
            step: Step {
                name: "skipped".into(),
                run,
            },
        }))
    }
}
