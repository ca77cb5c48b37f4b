//! `offload-explorer toolchains`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::options::EngineOptions;
use super::terminal;
use crate::engine::Lifetime;
use crate::install::{self, Existing, Mirrors, Sources, catalogue};
use crate::toolchain::{Toolchain, bridge};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show what is installed and what can be
    List,
    /// Say what a toolchain is, what its driver does by default, and what it lacks
    Show {
        #[arg(default_value = catalogue::DEFAULT)]
        id: String,
        #[command(flatten)]
        options: EngineOptions,
    },
    /// Install a toolchain, mend it, or add HIP to it
    Install {
        #[arg(default_value = catalogue::DEFAULT)]
        id: String,
        #[command(flatten)]
        sources: Sources,
        /// Install it anew even if it is complete
        #[arg(long)]
        force: bool,
    },
    /// Use your own LLVM build or install tree, or a ROCm or CUDA installation
    Add {
        /// The toolchain's ID
        name: String,
        path: PathBuf,
        #[command(flatten)]
        sources: Sources,
    },
    /// Remove a toolchain, and the files that no other shares
    Remove { id: String },
    /// Save a toolchain's packages, for `install --packages` on a machine without a network
    Download {
        #[arg(default_value = catalogue::DEFAULT)]
        id: String,
        /// The folder to fill
        #[arg(long, value_name = "DIR")]
        to: PathBuf,
        #[command(flatten)]
        mirrors: Mirrors,
    },
    /// Print the shell variables that a command copied from the page needs
    Env {
        #[arg(default_value = catalogue::DEFAULT)]
        id: String,
    },
}

pub fn run(args: Args, cache: &Path) -> Result<ExitCode> {
    let installs = matches!(args.action, Action::Install { .. } | Action::Add { .. });
    match args.action {
        Action::List => list(cache),
        Action::Show { id, options } => show(cache, &id, &options),
        Action::Install { id, sources, force } => {
            let existing = if force {
                Existing::Replace
            } else {
                Existing::Complete
            };
            install::install(cache, catalogue::find(&id)?, &sources, existing)
        }
        Action::Add {
            name,
            path,
            sources,
        } => install::add(cache, &name, &path, sources),
        Action::Remove { id } => install::remove(cache, &id),
        Action::Download { id, to, mirrors } => {
            install::download(catalogue::find(&id)?, &mirrors, &to)
        }
        Action::Env { id } => env(cache, &install::installed_id(cache, &id)?),
    }?;
    // The answers are kept, so no page has to wait for them.
    if installs && Toolchain::root(cache, catalogue::DEFAULT).exists() {
        let engine = EngineOptions::default().engine(cache, Lifetime::Command)?;
        crate::block_on(engine.toolchains())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn list(cache: &Path) -> Result<()> {
    let (installed, donors) = (Toolchain::installed(cache), install::Donors::new(cache));
    let mut rows = Vec::new();
    for toolchain in &installed {
        let Toolchain { id, root, manifest } = toolchain;
        let own = install::megabytes(install::unshared_bytes(root));
        let mut contents = format!("{} ({own} not shared)", install::versions(manifest));
        if let Some(outside) = &manifest.outside {
            contents += &format!(", from {}", outside.clang.display());
        }
        rows.push(match toolchain.clone().as_built() {
            Ok(_) => (id, "installed", contents),
            Err(cause) => (id, "broken", format!("{cause:#}")),
        });
    }
    for entry in catalogue::entries() {
        if installed.iter().all(|it| it.id != entry.id) {
            let lacking = entry.parts.iter().filter(|part| !donors.offer(part));
            let size = install::megabytes(lacking.map(|part| part.download_bytes()).sum());
            rows.push((
                &entry.id,
                "available",
                format!("{} ({size} to download)", entry.summary()),
            ));
        }
    }
    let width = rows
        .iter()
        .map(|(id, ..)| id.len())
        .max()
        .unwrap_or_default();
    for (id, state, contents) in rows {
        writeln!(io::stdout(), "{id:width$}  {state:9}  {contents}")?;
    }
    Ok(())
}

fn show(cache: &Path, id: &str, options: &EngineOptions) -> Result<()> {
    let engine = options.engine(cache, Lifetime::Command)?;
    let toolchain = crate::block_on(engine.toolchain(id))?;
    let facts = offload::versions::explain(&toolchain);
    Ok(terminal::facts(&toolchain.id, &facts)?)
}

fn env(cache: &Path, id: &str) -> Result<()> {
    let toolchain = Toolchain::open(&Toolchain::root(cache, id))?;
    let bridge = std::path::absolute(bridge::unpack(cache)?)?;
    for (name, folder) in [("TOOLCHAIN", toolchain.root), ("BRIDGE", bridge)] {
        let folder = folder
            .to_str()
            .context("the cache folder's name is not UTF-8")?;
        writeln!(io::stdout(), "export {name}={}", shlex::try_quote(folder)?)?;
    }
    Ok(())
}
