//! The command line.

mod compile;
mod diff;
mod doctor;
mod hosting;
mod input;
mod inspect;
mod lessons;
mod links;
mod logging;
mod options;
mod prepare;
mod select;
mod serve;
mod settings;
mod share;
mod terminal;
mod token;
mod toolchains;
mod watch;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// A playground for GPU offload compilation
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the playground and its API
    Serve(Box<serve::Args>),
    /// Compile a CUDA or HIP file for several architectures
    Compile(Box<compile::Args>),
    /// Say what changes in a file's results from one toolchain to another
    Diff(Box<diff::Args>),
    /// List and install toolchains
    Toolchains(toolchains::Args),
    /// Say what works on this machine, and how to mend what does not
    Doctor,
    /// List the device code in a binary, and say whether it loads on a GPU
    Inspect(inspect::Args),
    /// Make a link to a file and its results, on a server
    Share(Box<share::Args>),
    /// Export, import and delete the links that a server keeps
    Links(links::Args),
    /// Print the script that lets a shell complete these commands
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Test the claims of lessons against the toolchain
    Lessons(lessons::Args),
    #[command(hide = true)]
    Prepare,
}

/// Commands end with 1 when the answer is no, and with this when they could not answer.
const TROUBLE: u8 = 2;

pub fn main() -> ExitCode {
    run().unwrap_or_else(|cause| {
        // As with `| head`, the reader has all that it wants.
        if cause
            .downcast_ref::<io::Error>()
            .is_none_or(|cause| cause.kind() != io::ErrorKind::BrokenPipe)
        {
            terminal::say("error", &format!("{cause:#}"));
        }
        ExitCode::from(TROUBLE)
    })
}

fn definition() -> clap::Command {
    settings::offer(Cli::command())
}

fn run() -> Result<ExitCode> {
    let Cli { command } = Cli::from_arg_matches(&settings::matches(definition)?)?;
    match &command {
        Command::Serve(args) => logging::for_server(&args.log),
        _ => logging::for_command(),
    }
    match command {
        Command::Serve(args) => serve::run(*args, &cache()?),
        Command::Compile(args) => compile::run(*args, &cache()?),
        Command::Diff(args) => diff::run(*args, &cache()?),
        Command::Toolchains(args) => toolchains::run(args, &cache()?),
        Command::Doctor => doctor::run(&cache()?),
        Command::Inspect(args) => inspect::run(args),
        Command::Share(args) => share::run(*args),
        Command::Links(args) => links::run(args),
        Command::Completions { shell } => completions(shell),
        Command::Lessons(args) => lessons::run(args, &cache()?),
        Command::Prepare => prepare::run(&cache()?),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    // Written to a closed pipe, the generator would panic.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut definition(),
        env!("CARGO_PKG_NAME"),
        &mut script,
    );
    // For bash it spells the hyphen in our name in two ways, and then no subcommand completes.
    let script =
        String::from_utf8(script)?.replace("offload__subcmd__explorer", "offload__explorer");
    io::stdout().write_all(script.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn cache() -> Result<PathBuf> {
    let named = std::env::var_os("OFFLOAD_EXPLORER_CACHE")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from);
    let cache = named.or_else(|| Some(dirs::cache_dir()?.join("offload-explorer")));
    Ok(std::path::absolute(cache.context(
        "there is no cache folder; set OFFLOAD_EXPLORER_CACHE",
    )?)?)
}
