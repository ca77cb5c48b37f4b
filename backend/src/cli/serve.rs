//! `serve`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

use super::hosting::HostingOptions;
use super::links::StoreOptions;
use super::logging::LogOptions;
use super::options::EngineOptions;
use crate::engine::Lifetime;
use crate::http;
use crate::lessons::Shelf;

/// How many connections may wait to be accepted: a class opens the page at one word.
const BACKLOG: i32 = 4096;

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
    hosting: HostingOptions,
    #[command(flatten)]
    pub log: LogOptions,
    #[command(flatten)]
    options: EngineOptions,
    /// How many requests the server holds at once; it refuses further ones [default: 256 a core]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(8..=16384))]
    queue: Option<u32>,
}

pub fn run(mut args: Args, cache: &Path) -> Result<ExitCode> {
    return_freed_memory();
    let hosting = args.hosting.hosting(&args.listen)?;
    let shelf = Shelf::new(args.lessons, true);
    shelf.proofread()?;
    let store = args.store.store()?;
    args.options.queue = args.queue;
    let engine = args.options.engine(cache, Lifetime::Server)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let end = runtime.block_on(async {
        let confinement = engine.check_sandbox().await?;
        let listener = TcpListener::bind(&args.listen).await.with_context(|| {
            format!(
                "cannot listen on {}; choose another address with --listen",
                args.listen
            )
        })?;
        rustix::net::listen(&listener, BACKLOG)?;
        let stop = first_signal()?;
        println!("Offload Explorer is at http://{}", listener.local_addr()?);
        tracing::info!(
            version = env!("CARGO_PKG_VERSION"),
            public_url = hosting
                .site
                .public_url
                .as_ref()
                .map(|it| it.origin.as_str()),
            private = hosting.site.token.is_some(),
            "Serving. Compilers are confined by {confinement}."
        );
        store.start_check();
        if !args.no_warm_up {
            let warm_up = engine.clone().warm_up();
            tokio::spawn(async {
                let warmed = warm_up.await;
                return_scattered_memory();
                match warmed {
                    Ok(()) => tracing::info!("The examples are warm."),
                    Err(cause) => tracing::warn!("Warming up failed: {cause:#}"),
                }
            });
        }
        if let Err(cause) = http::serve(listener, engine, store, shelf, hosting, stop).await {
            tracing::warn!("{cause}");
            return Ok(ExitCode::FAILURE);
        }
        tracing::info!("Stopped.");
        Ok(ExitCode::SUCCESS)
    });
    // Nobody waits for what still runs, and each sandbox cleans up when the server is gone.
    runtime.shutdown_background();
    end
}

/// Resolves on SIGTERM or SIGINT. A second one ends the process at once.
fn first_signal() -> Result<impl Future> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let (first, stop) = tokio::sync::oneshot::channel();
    tokio::spawn(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        let _ = first.send(());
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        tracing::warn!("Stopped by a second signal, with work unfinished.");
        std::process::exit(1);
    });
    Ok(stop)
}

/// Left alone, glibc keeps freed blocks as large as any that it has seen, such as a precompiled header.
fn return_freed_memory() {
    // SAFETY: this only sets a threshold.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10) };
}

/// Small blocks that were freed between live ones stay resident until glibc is asked for them.
fn return_scattered_memory() {
    // SAFETY: this touches no block that is in use.
    unsafe { libc::malloc_trim(0) };
}
