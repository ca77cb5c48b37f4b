//! `compile`

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use offload::number::count;
use offload::report::Report;
use offload::request::{CompileRequest, View};
use offload::scene::{Frozen, Layout, Scene};

use super::input::Input;
use super::options::EngineOptions;
use super::select::Selection;
use super::watch::Watcher;
use super::{prepare, terminal};
use crate::engine::{self, Lifetime};
use crate::export::{self, Format};

const EXIT_STATUS: &str = "\
Exit status: 0 if every command succeeded; 1 if one failed; 2 if the request was refused.";

/// For a file that an editor has moved away and is about to write anew.
const ABSENCE: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[command(after_help = EXIT_STATUS)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Also list the functions of the toolchain's headers and libraries in the tables
    #[arg(long)]
    all: bool,
    /// Print the report as the HTTP API gives it
    #[arg(long)]
    json: bool,
    /// Compile again whenever one of the files is saved
    #[arg(long)]
    watch: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    color: clap::ColorChoice,
    /// Print the results in a form to pass on
    #[arg(long, value_name = "FORMAT", ignore_case = true, conflicts_with_all = ["json", "watch"])]
    export: Option<Format>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(args: Args, cache: &Path) -> Result<ExitCode> {
    terminal::choose_colour(args.color);
    let report = match args.export {
        Some(format) => args.export(format, cache)?,
        None if args.watch => return crate::block_on(args.watch(cache)),
        None => args.once(cache)?,
    };
    Ok(if succeeded(&report) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

impl Args {
    fn once(&self, cache: &Path) -> Result<Report> {
        let request = self.coloured(self.input.request(&[View::Asm])?);
        if request.highlight {
            terminal::prepare_colours(&request);
        }
        let engine = self.options.engine(cache, Lifetime::Command)?;
        let report =
            crate::block_on(async { engine::collect(engine.stream(request.clone())?).await })?;
        if let Err(cause) = prepare::hand_over(&self.options, &engine.take_preparations()) {
            terminal::say(
                "warning",
                &format!("the next run will be no faster: {cause:#}"),
            );
        }
        self.print(&request, &report)?;
        Ok(report)
    }

    fn export(&self, format: Format, cache: &Path) -> Result<Report> {
        let views: &[View] = match format {
            Format::Markdown | Format::Script => &[View::Asm],
            Format::Html => &offload::examples::PAGE_VIEWS,
            Format::Lit => &[View::Asm, View::LinkedIr, View::Denormals],
        };
        let request = self.input.request(views)?;
        let engine = self.options.engine(cache, Lifetime::Command)?;
        let (report, toolchain) = crate::block_on(engine.plain_report(request.clone()))?;
        report
            .notes
            .iter()
            .for_each(|note| terminal::say("note", note));
        for target in report.targets.iter().filter(|target| !target.run.ok) {
            terminal::messages(&export::columns::messages(&target.run));
        }
        let layout = Layout {
            library_functions: self.all,
            ..Layout::default()
        };
        let mut frozen = Frozen {
            scene: Scene {
                requests: vec![request],
                layout,
            },
            reports: vec![report],
            toolchains: vec![toolchain],
        };
        frozen.scene.layout.pointer = self.selection.pointer(&frozen)?;
        terminal::document(&export::render(format, &frozen, None)?.text)?;
        Ok(frozen.reports.remove(0))
    }

    /// Keeps compilers waiting for the next save, as the server does for the next keystroke.
    async fn watch(&self, cache: &Path) -> Result<ExitCode> {
        ensure!(
            !self.input.is_standard_input(),
            "--watch needs a file, not standard input"
        );
        let mut watcher = Watcher::new()?;
        // A mistake in the command line is not mended by a save.
        let first = self.coloured(self.input.request(&[View::Asm])?);
        let engine = self.options.engine(cache, Lifetime::Server)?;
        drop(engine.stream(first)?);
        let mut shown = None;
        loop {
            let (start, mut looked_at) = (Instant::now(), Vec::new());
            let read = self.input.read(&[View::Asm], &mut looked_at);
            if watcher.watch(&looked_at)? {
                continue;
            }
            let read = read.map(|request| self.coloured(request));
            let read = read.map_err(|cause| format!("{cause:#}"));
            if shown.as_ref() != Some(&read) {
                let compile = async {
                    let Ok(request) = &read else {
                        tokio::time::sleep(ABSENCE).await;
                        anyhow::bail!(read.clone().err().unwrap_or_default());
                    };
                    Ok((
                        request,
                        engine::collect(engine.stream(request.clone())?).await?,
                    ))
                };
                tokio::select! {
                    compiled = compile => self.refresh(compiled, start)?,
                    changed = watcher.changed() => {
                        changed?;
                        watcher.settle().await?;
                        continue;
                    }
                }
                shown = Some(read);
            }
            watcher.changed().await?;
            watcher.settle().await?;
        }
    }

    fn refresh(&self, compiled: Result<(&CompileRequest, Report)>, start: Instant) -> Result<()> {
        terminal::clear()?;
        let ending = match compiled {
            Ok((request, report)) => {
                self.print(request, &report)?;
                let verb = if succeeded(&report) {
                    "Compiled"
                } else {
                    "Failed"
                };
                let files = count(request.files.len() + 1, "file");
                format!(
                    "{verb} in {} ms. Watching {files}",
                    start.elapsed().as_millis()
                )
            }
            Err(cause) => format!("error: {cause:#}\nStill watching"),
        };
        terminal::messages(&format!("{ending}; Ctrl-C stops."));
        Ok(())
    }

    fn coloured(&self, request: CompileRequest) -> CompileRequest {
        CompileRequest {
            highlight: !self.json && terminal::has_colour(),
            ..request
        }
    }

    fn print(&self, request: &CompileRequest, report: &Report) -> io::Result<()> {
        if self.json {
            terminal::document(&(serde_json::to_string(report)? + "\n"))
        } else {
            terminal::report(request, report, self.all)
        }
    }
}

fn succeeded(report: &Report) -> bool {
    let steps = report.targets.iter().flat_map(|target| {
        let steps = target.steps.iter().map(|step| &step.run);
        steps.chain([&target.run])
    });
    let builds = report.builds.iter().map(|build| &build.run);
    steps.chain(builds).all(|run| run.ok)
}
