//! `compile`

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use offload::limits;
use offload::output_mode::{Bundling, OffloadDriver, OutputMode, Side};
use offload::request::{CompileRequest, Language, View};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::options::EngineOptions;
use super::{prepare, print};
use crate::engine::{self, Lifetime};

#[derive(clap::Args)]
pub struct Args {
    /// A .cu or .hip file
    file: PathBuf,
    /// An architecture or target ID, such as sm_80 or gfx90a:xnack+
    #[arg(long = "arch", value_name = "A", value_delimiter = ',')]
    archs: Vec<String>,
    /// asm, ir, denormals, resources, bundle or jobs
    #[arg(long = "view", value_name = "V", value_delimiter = ',', default_value = "asm", value_parser = by_name::<View>)]
    views: Vec<View>,
    /// What the bundle and jobs views ask of the driver, in place of `-c -o a.o`
    #[arg(long, value_name = "MODE", value_delimiter = ',', ignore_case = true)]
    build: Vec<Mode>,
    /// cuda or hip, where the file's name does not say
    #[arg(long, value_parser = by_name::<Language>)]
    language: Option<Language>,
    /// An ID from `toolchains list`
    #[arg(long, value_name = "ID")]
    toolchain: Option<String>,
    /// Print the report as the HTTP API gives it
    #[arg(long)]
    json: bool,
    /// The compiler's flags
    #[arg(last = true)]
    flags: Vec<String>,
    #[command(flatten)]
    options: EngineOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Mode {
    Device,
    Host,
    Assembly,
    Bundled,
    Unbundled,
    Unnamed,
    Relocatable,
    Compressed,
    OldDriver,
    NewDriver,
}

/// Of two that contradict each other the later holds, as with the driver's flags.
fn output_mode(modes: &[Mode]) -> OutputMode {
    let mut output = OutputMode::default();
    for mode in modes {
        match mode {
            Mode::Device => output.side = Side::Device,
            Mode::Host => output.side = Side::Host,
            Mode::Assembly => output.assembly = true,
            Mode::Bundled => output.bundling = Bundling::Bundled,
            Mode::Unbundled => output.bundling = Bundling::Unbundled,
            Mode::Unnamed => output.unnamed = true,
            Mode::Relocatable => output.relocatable = true,
            Mode::Compressed => output.compressed = true,
            Mode::OldDriver => output.driver = OffloadDriver::Old,
            Mode::NewDriver => output.driver = OffloadDriver::New,
        }
    }
    output
}

/// By the name that the value has in JSON.
fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.trim().to_lowercase().into_deserializer())
}

pub fn run(args: Args, cache: &Path) -> Result<ExitCode> {
    let request = CompileRequest {
        filename: Some(usable_name(&args.file)),
        archs: args.archs,
        flags: shlex::try_join(args.flags.iter().map(String::as_str))?,
        toolchain: args.toolchain,
        views: args.views.clone(),
        output: output_mode(&args.build),
        ..CompileRequest::new(
            args.language.map_or_else(|| language_of(&args.file), Ok)?,
            read(&args.file)?,
        )
    };
    let engine = args.options.engine(cache, Lifetime::Command)?;
    let report = crate::block_on(async { engine::collect(engine.stream(request)?).await })?;
    if let Err(cause) = prepare::hand_over(&args.options, &engine.take_preparations()) {
        eprintln!("warning: the next run will be no faster: {cause:#}");
    }

    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        serde_json::to_writer(&mut out, &report).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        print::report(&mut out, &report, &args.views)?;
    }
    out.flush()?;
    let steps = report.targets.iter().flat_map(|target| {
        target
            .steps
            .iter()
            .map(|step| &step.run)
            .chain([&target.run])
    });
    let all_ok = steps
        .chain(report.builds.iter().map(|build| &build.run))
        .all(|run| run.ok);
    Ok(if all_ok {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let most = limits::SOURCE_BYTES;
    File::open(path)
        .and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() <= most,
        "{} is over the limit of {most} bytes of source",
        path.display()
    );
    String::from_utf8(bytes).with_context(|| format!("{} is not UTF-8 text", path.display()))
}

fn language_of(path: &Path) -> Result<Language> {
    Ok(
        match path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .as_str()
        {
            "cu" | "cuh" => Language::Cuda,
            "hip" => Language::Hip,
            _ => bail!(
                "{} ends in neither .cu nor .hip; say which it is with --language cuda or --language hip",
                path.display()
            ),
        },
    )
}

/// The file's own name, as far as a request may have it.
fn usable_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let usable = |(at, c): (usize, char)| {
        if c.is_alphanumeric() || at > 0 && offload::files::is_name_character(c) {
            c
        } else {
            '_'
        }
    };
    name.char_indices().map(usable).collect()
}
