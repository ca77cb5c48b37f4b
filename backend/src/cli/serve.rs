//! `serve`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use tokio::net::TcpListener;

use super::links::StoreOptions;
use super::options::EngineOptions;
use crate::engine::Lifetime;
use crate::http;
use crate::lessons::Shelf;

#[derive(clap::Args)]
pub struct Args {
    /// The address and port; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    #[command(flatten)]
    store: StoreOptions,
    /// Offer this folder's lessons too
    #[arg(long, value_name = "DIR")]
    lessons: Vec<PathBuf>,
    /// Do not compile the built-in examples at start
    #[arg(long)]
    no_warm_up: bool,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(args: Args, cache: &Path) -> Result<ExitCode> {
    return_freed_memory();
    let shelf = Shelf::new(args.lessons, true);
    shelf.proofread()?;
    let store = args.store.store()?;
    let engine = args.options.engine(cache, Lifetime::Server)?;
    tokio::runtime::Runtime::new()?.block_on(async {
        let confinement = engine.check_sandbox().await?;
        let listener = TcpListener::bind(&args.listen).await.with_context(|| {
            format!(
                "cannot listen on {}; choose another address with --listen",
                args.listen
            )
        })?;
        eprintln!("Compilers are confined by {confinement}.");
        println!("Offload Explorer is at http://{}", listener.local_addr()?);
        if !args.no_warm_up {
            let warm_up = engine.clone().warm_up();
            tokio::spawn(async {
                match warm_up.await {
                    Ok(()) => eprintln!("The examples are warm."),
                    Err(cause) => eprintln!("warning: warming up failed: {cause:#}"),
                }
            });
        }
        // Nothing is left to do on a signal: each sandbox cleans up when the server is gone.
        http::serve(listener, engine, store, shelf).await?;
        Ok(ExitCode::SUCCESS)
    })
}

/// Left alone, glibc keeps freed blocks as large as any that it has seen, such as a precompiled header.
fn return_freed_memory() {
    // SAFETY: this only sets a threshold.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10) };
}
