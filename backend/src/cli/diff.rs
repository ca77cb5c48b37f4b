//! `diff`

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use offload::request::{CompileRequest, View};

use super::input::Input;
use super::options::EngineOptions;
use super::{TROUBLE, terminal};
use crate::engine::Lifetime;
use crate::export::comparison::Comparison;
use crate::export::{self, columns};

const AFTER_HELP: &str = "\
Give --toolchain twice: the old one, then the new one. Without --view, it compares the assembly, \
resources, denormal modes and bundles.

Exit status: 0 if nothing differs; 1 if something does; 2 if they could not be compared.";

const VIEWS: [View; 4] = [View::Asm, View::Resources, View::Denormals, View::Bundle];

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Print the changes in a form to pass on
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    export: Option<Format>,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    color: clap::ColorChoice,
    #[command(flatten)]
    options: EngineOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For a review comment
    Markdown,
}

pub fn run(mut args: Args, cache: &Path) -> Result<ExitCode> {
    terminal::choose_colour(args.color);
    let Ok([old, new]) = <[String; 2]>::try_from(args.input.take_toolchains()) else {
        bail!("give --toolchain twice: the old one, then the new one");
    };
    let request = args.input.request(&VIEWS)?;
    let with = |toolchain| CompileRequest {
        toolchain: Some(toolchain),
        ..request.clone()
    };
    let (old, mut new) = (with(old), with(new));
    let engine = args.options.engine(cache, Lifetime::Command)?;
    let ((old, before), (new, after)) = crate::block_on(async {
        let old = engine.plain_report(old).await?;
        // Left to themselves, the two might choose different ones.
        new.archs = old.0.targets.iter().map(|it| it.arch.clone()).collect();
        anyhow::Ok((old, engine.plain_report(new).await?))
    })?;

    (new.notes.iter()).for_each(|note| terminal::say("note", note));
    for report in [&old, &new] {
        for target in report.targets.iter().filter(|it| !it.run.ok) {
            let messages = columns::messages(&target.run);
            let (arch, toolchain) = (&target.arch, &report.toolchain);
            terminal::messages(&format!("{arch} with {toolchain}:\n{messages}"));
            (target.hints.iter()).for_each(|hint| terminal::say("hint", hint));
        }
    }
    let comparison = Comparison::new(request.main_file(), [&old, &new], [before, after]);
    match args.export {
        Some(Format::Markdown) => terminal::document(&export::comparison_comment(&comparison))?,
        None => terminal::comparison(&comparison)?,
    }
    // A toolchain without a linker can still be compared, unless its bundles were asked for.
    let is_unanswered = request.views != VIEWS && !comparison.gaps.is_empty();
    Ok(match comparison.is_incomplete || is_unanswered {
        true => ExitCode::from(TROUBLE),
        false => ExitCode::from(u8::from(comparison.differs())),
    })
}
