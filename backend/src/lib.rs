//! The server and the command line, over one engine.
//!
//! A request moves one way, and each module knows only those after it:
//! `cli`, `http`, `install` -> `links` -> `engine` -> `toolchain` -> `sandbox`.

pub mod cli;
pub mod engine;
pub mod export;
pub mod http;
pub mod install;
pub mod lessons;
pub mod links;
pub mod sandbox;
pub mod toolchain;

/// Runs `work` on this thread, for commands that are not the server.
fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(work)
}
