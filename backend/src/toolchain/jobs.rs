//! The commands that the driver would run, as `-###` tells them.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Driver;
use crate::sandbox::{End, Job, Sandbox};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Jobs {
    /// Temporary files have bare names.
    pub commands: Vec<Vec<String>>,
    /// The driver's own warnings, which a real run prints first.
    pub stderr: String,
}

/// What `-###` prints about the driver itself.
const BANNER: [&str; 5] = [
    "Target: ",
    "Thread model: ",
    "InstalledDir: ",
    "Build config: ",
    " (in-process)",
];

/// `None` if the driver rejects the job's command.
pub async fn ask(driver: &Driver, sandbox: &Sandbox, mut job: Job) -> Result<Option<Jobs>> {
    if driver.is_nvcc() {
        return super::nvcc::ask_jobs(driver, sandbox, job).await;
    }
    job.command.insert(1, "-###".into());
    let outcome = sandbox.run(job).await?;
    let printed = String::from_utf8_lossy(&outcome.stderr);
    let scratch = outcome.scratch.to_string_lossy();
    let (mut commands, mut stderr) = (Vec::new(), String::new());
    // The first line is the version.
    for line in printed.split_inclusive('\n').skip(1) {
        if line.starts_with(" \"") {
            commands.push(shlex::split(
                &line
                    .replace(&format!("{scratch}/"), "")
                    .replace(&*scratch, "."),
            ));
        } else if !BANNER.iter().any(|start| line.starts_with(start)) {
            stderr.push_str(line);
        }
    }
    let commands = commands
        .into_iter()
        .collect::<Option<Vec<_>>>()
        .filter(|_| outcome.end == End::Exit(0) && first_error(&stderr).is_none());
    Ok(commands.map(|commands| Jobs {
        commands,
        stderr: driver.redact(stderr.into_bytes(), &outcome.scratch),
    }))
}

/// Old drivers exit with 0 under `-###`, whatever they found.
pub fn first_error(stderr: &str) -> Option<String> {
    let said = stderr.lines().filter(|line| !line.starts_with(" \""));
    said.filter_map(|line| line.split_once(": error: "))
        .map(|(_, error)| error.into())
        .next()
}
