//! `offload-explorer inspect`: what a binary holds, and whether it loads. It runs no tool.

mod disk;
mod json;
pub mod tree;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use offload::container::{self, Contents};
use offload::load::{self, Device, Load, Verdict};
use offload::number;

use self::disk::Binary;
use self::tree::printable;

/// With more bundles than this, the summary stands in for the tree.
const BUNDLES_SHOWN: usize = 8;

const EXIT_STATUS: &str = "\
Exit status: 0 if the file is sound and, with --device, loads or is compiled at load time;
1 if it is damaged or fails to load; 2 for a bad argument; 3 if the verdict is unknown.";

#[derive(clap::Args)]
#[command(after_help = EXIT_STATUS)]
pub struct Args {
    /// An object, library, program, archive, bundle, fatbin, code object or cubin
    file: PathBuf,

    /// Say whether it loads on this GPU: an architecture, a product name, or the output of
    /// rocminfo or nvidia-smi
    #[arg(long, value_name = "D")]
    device: Vec<String>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// List every bundle, however many there are
    #[arg(long)]
    all: bool,

    /// Read every entry, and show its ID, flags, kernels and arguments
    #[arg(long)]
    details: bool,

    /// Write the entries, inflated, into this folder
    #[arg(long, value_name = "DIR")]
    extract: Option<PathBuf>,

    /// Extract only this architecture's entries
    #[arg(long, value_name = "A", requires = "extract")]
    arch: Vec<String>,
}

/// One device's verdict.
type Judged = (Device, Load);

pub fn run(args: Args) -> Result<ExitCode> {
    let mut devices = Vec::new();
    for text in &args.device {
        let parsed = load::parse_devices(text);
        devices.extend(parsed.map_err(|cause| anyhow!("--device: {}", printable(&cause)))?);
    }
    let binary = Binary::open(&args.file)?;
    let mut contents = if args.details {
        let mut contents = container::list(&binary);
        container::describe_all(&binary, &mut contents);
        contents
    } else {
        container::open(&binary)
    };
    if let Some(folder) = &args.extract {
        let count = disk::extract(&binary, &mut contents, &args.arch, folder)?;
        eprintln!(
            "Wrote {} to {}",
            number::count(count, "file"),
            folder.display()
        );
    }
    let judge = |device| {
        let load = load::judge(&contents.bundles, &contents.problems, &device);
        (device, load)
    };
    let judged: Vec<Judged> = devices.into_iter().map(judge).collect();
    let worst = judged
        .iter()
        .map(|(_, load)| load)
        .rev()
        .max_by_key(|load| load.verdict);

    let mut out = BufWriter::new(io::stdout().lock());
    let printed = if args.json {
        json::write(&mut out, &contents, worst, &judged)
    } else {
        write_text(&mut out, &contents, &judged, &args)
    };
    // A reader such as `head` may leave early; the status still tells the verdict.
    match printed.and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => return Err(error.into()),
        _ => {}
    }
    for problem in &contents.problems {
        eprintln!(
            "{}: {}",
            args.file.display(),
            printable(&problem.to_string())
        );
    }
    Ok(match worst.map(|load| load.verdict) {
        _ if !contents.problems.is_empty() => ExitCode::FAILURE,
        Some(Verdict::Fails) => ExitCode::FAILURE,
        Some(Verdict::Unknown) => ExitCode::from(3),
        Some(Verdict::Loads | Verdict::Jit) | None => ExitCode::SUCCESS,
    })
}

fn write_text(
    out: &mut impl Write,
    contents: &Contents,
    judged: &[Judged],
    args: &Args,
) -> io::Result<()> {
    let bundles = &contents.bundles;
    if bundles.is_empty() {
        writeln!(out, "No device code found.")?;
    } else if bundles.len() > 1 {
        writeln!(out, "{}", tree::summary(bundles))?;
    }
    if args.all || args.details || bundles.len() <= BUNDLES_SHOWN {
        tree::write(out, bundles, args.details)?;
    } else {
        writeln!(out, "--all lists each bundle.")?;
    }
    if !judged.is_empty() {
        writeln!(out)?;
    }
    for (device, load) in judged {
        writeln!(
            out,
            "{device}: {}. {}",
            load.verdict,
            printable(&load.reason)
        )?;
    }
    Ok(())
}
