//! Prepares the fast path after `compile` has answered, in a process of its own.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result};

use super::options::EngineOptions;
use crate::engine::{Lifetime, Preparation};

/// Returns without waiting for the work.
pub fn hand_over(options: &EngineOptions, preparations: &[Preparation]) -> Result<()> {
    if preparations.is_empty() {
        return Ok(());
    }
    let mut helper = Command::new("/proc/self/exe")
        .arg0("offload-explorer")
        .arg("prepare")
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let mut input = helper.stdin.take().context("the helper has no input")?;
    Ok(input.write_all(&postcard::to_vec(&(options, preparations))?)?)
}

pub fn run(cache: &Path) -> Result<ExitCode> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let (options, preparations): (EngineOptions, Vec<Preparation>) = postcard::from_bytes(&input)?;
    let engine = options.engine(cache, Lifetime::Command)?;
    crate::block_on(async {
        futures_util::future::join_all(
            preparations
                .into_iter()
                .map(|preparation| engine.prepare(preparation)),
        )
        .await;
        Ok(ExitCode::SUCCESS)
    })
}
