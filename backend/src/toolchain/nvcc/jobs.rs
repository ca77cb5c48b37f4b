//! The commands that nvcc would run, as `--dryrun` tells them.

use anyhow::Result;

use crate::sandbox::{End, Job, Sandbox};
use crate::toolchain::Driver;
use crate::toolchain::jobs::Jobs;

/// `None` if nvcc rejects the job's command.
pub async fn ask(driver: &Driver, sandbox: &Sandbox, mut job: Job) -> Result<Option<Jobs>> {
    job.command.insert(1, "--dryrun".into());
    let outcome = sandbox.run(job).await?;
    let scratch = format!("{}/", outcome.scratch.to_string_lossy());
    let printed = String::from_utf8_lossy(&outcome.stderr).replace(&scratch, "");
    let (mut commands, mut stderr) = (Vec::new(), String::new());
    for line in printed.split_inclusive('\n') {
        match line.strip_prefix("#$ ") {
            None => stderr.push_str(line),
            // nvcc removes a file by itself.
            Some(step) if is_assignment(step) || step.starts_with("rm ") => {}
            Some(step) => commands.push(command(driver, step)),
        }
    }
    let commands: Option<Vec<_>> = commands.into_iter().collect();
    let commands = commands.filter(|_| outcome.end == End::Exit(0));
    Ok(commands.map(|commands| Jobs {
        commands,
        stderr: driver.redact(stderr.into_bytes(), &outcome.scratch),
    }))
}

fn is_assignment(step: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_uppercase() || c == '_';
    step.trim_start_matches(is_in_name).starts_with('=')
}

/// With the program's whole path, which nvcc leaves to the variables that it has set.
fn command(driver: &Driver, step: &str) -> Option<Vec<String>> {
    let mut words = shlex::split(step)?;
    let program = words.first_mut()?;
    if program.ends_with("cicc") {
        *program = driver.expand("$TOOLCHAIN/cuda/nvvm/bin/cicc");
    } else if !program.contains('/') {
        *program = driver.expand("$TOOLCHAIN/cuda/bin/") + program;
    }
    Some(words)
}
