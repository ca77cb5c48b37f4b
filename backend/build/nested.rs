//! A `cargo build` inside this one.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::Build;

pub struct Cargo {
    command: Command,
    target_dir: PathBuf,
    profile: &'static str,
}

impl Cargo {
    pub fn new(build: &Build, package: &str, profile: &'static str) -> Self {
        // The outer build locks its own folder. This one is shared by its profiles and by clippy,
        // which write to PROFILE/build/PACKAGE/HASH/out.
        let outer = build.out.ancestors().nth(5).unwrap_or(&build.out);
        let target_dir = outer.join("nested").join(package);
        let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        command
            .current_dir(&build.workspace)
            .args([
                "build",
                "--locked",
                "--package",
                package,
                "--profile",
                profile,
                "--target-dir",
            ])
            .arg(&target_dir);
        for inherited in [
            "CARGO_ENCODED_RUSTFLAGS",
            "RUSTFLAGS",
            "RUSTC_WRAPPER",
            "RUSTC_WORKSPACE_WRAPPER",
        ] {
            command.env_remove(inherited);
        }
        Self {
            command,
            target_dir,
            profile,
        }
    }

    /// Builds `package` too, sharing the dependencies.
    pub fn with_package(mut self, package: &str) -> Self {
        self.command.args(["--package", package]);
        self
    }

    pub fn rustc(mut self, rustc: Option<OsString>) -> Self {
        self.command.envs(rustc.map(|rustc| ("RUSTC", rustc)));
        self
    }

    pub fn rustflags(mut self, flags: &str) -> Self {
        self.command.env("RUSTFLAGS", flags);
        self
    }

    /// Builds for `target` and returns the path of `file`.
    pub fn output(mut self, target: &str, file: &str) -> Result<PathBuf> {
        let status = self
            .command
            .args(["--target", target])
            .status()
            .context("running cargo")?;
        ensure!(status.success(), "building {file} for {target} failed");
        Ok(self.target_dir.join(target).join(self.profile).join(file))
    }
}
