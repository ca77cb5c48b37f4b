//! The engine's settings, as `serve` and `compile` take them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::value_parser;
use serde::{Deserialize, Serialize};

use crate::engine::{Engine, Lifetime, Settings, capacity};
use crate::install;
use crate::sandbox::{Limits, Sandbox};

#[derive(clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Limits and caches")]
pub struct EngineOptions {
    /// The time that one command may take
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().time.as_secs(), value_parser = value_parser!(u64).range(1..=3600))]
    time_limit: u64,
    /// The memory that one command may use
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory >> 20, value_parser = value_parser!(u64).range(64..=1 << 20))]
    memory_limit: u64,
    /// The memory that all running commands may use together [default: half of the machine's]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(64..=1 << 30))]
    total_memory: Option<u64>,
    /// Only `serve` has a flag for it.
    #[arg(skip)]
    pub queue: Option<u32>,
    /// Always run the plain driver, never on precompiled headers
    #[arg(long)]
    plain: bool,
    /// Where precompiled headers are kept [default: `prepared` in the cache folder]
    #[arg(long, value_name = "DIR")]
    prepared_dir: Option<PathBuf>,
    /// The disk space for precompiled headers
    #[arg(long, value_name = "MIB", default_value_t = 2048)]
    disk_cache: u32,
    /// The memory for remembered results
    #[arg(long, value_name = "MIB", default_value_t = 128)]
    memory_cache: u32,
    /// How many compilers may wait for the next edit
    #[arg(long, value_name = "COUNT", default_value_t = 20)]
    waiting: usize,
}

impl Default for EngineOptions {
    fn default() -> Self {
        let command = <Self as clap::Args>::augment_args(clap::Command::new(""));
        clap::FromArgMatches::from_arg_matches(&command.get_matches_from([""]))
            .expect("each option has a default")
    }
}

impl EngineOptions {
    /// Installs the default toolchain first, if need be.
    pub fn engine(&self, cache: &Path, lifetime: Lifetime) -> Result<Arc<Engine>> {
        // With less to spare, one command at its limit would leave no room for any other.
        let half_of_the_machine = || (capacity::memory() >> 21).max(self.memory_limit + 1024);
        let total_memory = self.total_memory.unwrap_or_else(half_of_the_machine);
        ensure!(
            total_memory >= self.memory_limit,
            "--total-memory is {total_memory} MiB, less than the {} MiB that --memory-limit allows one command",
            self.memory_limit
        );
        install::ensure_default(cache)?;
        let limits = Limits {
            time: Duration::from_secs(self.time_limit),
            memory: self.memory_limit << 20,
            ..Limits::default()
        };
        Engine::new(Settings {
            cache: cache.into(),
            default_toolchain: install::catalogue::DEFAULT,
            prepared: self
                .prepared_dir
                .clone()
                .unwrap_or_else(|| cache.join("prepared")),
            sandbox: Sandbox::new(cache, limits)?,
            total_memory: total_memory << 20,
            queue: self.queue.map_or(256 * capacity::cores(), |it| it as usize),
            memory_cache_bytes: u64::from(self.memory_cache) << 20,
            disk_cache_bytes: u64::from(self.disk_cache) << 20,
            waiting_processes: self.waiting,
            fast_path: !self.plain,
            lifetime,
        })
    }
}
