//! A report, for a terminal.

use std::io::{self, Write};

use offload::report::{DenormalModes, DriverJob, Listing, Report, Run, Target};
use offload::request::View;

use super::inspect::tree;

/// Results go to `out`, and messages to standard error.
pub fn report(out: &mut impl Write, report: &Report, views: &[View]) -> io::Result<()> {
    report
        .notes
        .iter()
        .for_each(|note| eprintln!("note: {note}"));
    for target in &report.targets {
        let bridged = if target.bridged { " (bridged)" } else { "" };
        heading(out, &format!("{}{bridged}", target.arch), &target.run)?;
        target
            .hints
            .iter()
            .for_each(|hint| eprintln!("hint: {hint}"));
        for step in target.steps.iter().filter(|step| !step.run.ok) {
            heading(out, &format!("{}: {}", target.arch, step.name), &step.run)?;
        }
        [&target.asm, &target.ir]
            .into_iter()
            .flatten()
            .try_for_each(|shown| listing(out, shown))?;
        if views.contains(&View::Resources) {
            resources(out, target)?;
        }
        denormals(out, target)?;
    }
    let mut bundles = report.bundles.as_slice();
    for build in &report.builds {
        let step = build
            .failed_step
            .as_ref()
            .map(|step| format!(": {step}"))
            .unwrap_or_default();
        heading(
            out,
            &format!("{} build{step}", build.vendor.name()),
            &build.run,
        )?;
        build
            .notes
            .iter()
            .for_each(|note| eprintln!("note: {note}"));
        jobs(out, &build.jobs)?;
        for file in &build.files {
            writeln!(out, "{}: {}", file.name, file.format)?;
            tree::write(
                out,
                bundles.split_off(..file.bundles).unwrap_or_default(),
                false,
            )?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn jobs(out: &mut impl Write, jobs: &[DriverJob]) -> io::Result<()> {
    let rows = jobs.iter().enumerate().map(|(index, job)| {
        let inputs: Vec<_> = job
            .inputs
            .iter()
            .map(|input| (input + 1).to_string())
            .collect();
        [
            (index + 1).to_string(),
            job.name.clone(),
            job.arch.clone().unwrap_or_default(),
            inputs.join(","),
            job.command.clone(),
        ]
    });
    table(
        out,
        ["job", "name", "arch", "reads", "command"],
        rows.collect(),
    )
}

fn heading(out: &mut impl Write, name: &str, run: &Run) -> io::Result<()> {
    writeln!(out, "== {name}{}", if run.ok { "" } else { " failed" })?;
    if !run.command.is_empty() {
        writeln!(out, "$ {}", run.command)?;
    }
    out.flush()?;
    eprint!("{}", run.stderr);
    // Ours, such as a limit's name, are not in the compiler's output.
    let is_ours = run.command.is_empty() || run.limit.is_some() || run.crash.is_some();
    if let Some(ours) = run.diagnostics.first().filter(|_| is_ours) {
        eprintln!("error: {}", ours.message);
    }
    Ok(())
}

fn listing(out: &mut impl Write, listing: &Listing) -> io::Result<()> {
    let lines = listing
        .lines
        .iter()
        .map(|line| &line.text)
        .chain(&listing.empty_reason);
    lines
        .into_iter()
        .try_for_each(|line| writeln!(out, "{line}"))?;
    writeln!(out)
}

fn resources(out: &mut impl Write, target: &Target) -> io::Result<()> {
    let rows = target.kernels.iter().map(|kernel| {
        let figures = kernel.resources.as_ref().map(|used| {
            [used.registers.into(), used.shared_bytes, used.scratch_bytes]
                .map(|figure| figure.to_string())
        });
        let [registers, shared, scratch] =
            figures.unwrap_or_else(|| ["unknown"; 3].map(String::from));
        [registers, shared, scratch, kernel.name.clone()]
    });
    table(
        out,
        ["registers", "shared bytes", "scratch bytes", "kernel"],
        rows.collect(),
    )
}

fn denormals(out: &mut impl Write, target: &Target) -> io::Result<()> {
    let pair = |modes: DenormalModes| format!("{}, {}", modes.output.name(), modes.input.name());
    let rows = target.denormals.iter().map(|row| {
        let descriptor = row.descriptor.map_or("-".into(), |fields| {
            format!("{} / {}", fields.mode_32, fields.mode_16_64)
        });
        [
            pair(row.f32),
            pair(row.f64),
            descriptor,
            row.linkage.clone(),
            row.function.clone(),
        ]
    });
    table(
        out,
        [
            "f32 output, input",
            "f64/f16 output, input",
            "descriptor",
            "linkage",
            "function",
        ],
        rows.collect(),
    )
}

/// The last column may be of any width.
fn table<const N: usize>(
    out: &mut impl Write,
    titles: [&str; N],
    mut rows: Vec<[String; N]>,
) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    rows.insert(0, titles.map(String::from));
    let widths: Vec<_> = (0..N - 1)
        .map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0))
        .collect();
    for row in &rows {
        row.iter()
            .zip(&widths)
            .try_for_each(|(cell, width)| write!(out, "{cell:width$}  "))?;
        writeln!(out, "{}", row[N - 1])?;
    }
    writeln!(out)
}
