//! What to compile, as `compile`, `diff` and `share` take it.

mod libraries;
mod named;
mod project;
mod search;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueHint;
use offload::output_mode::{Bundling, OffloadDriver, OutputMode, Side};
use offload::request::{CompileRequest, Language, View};
use offload::{files, limits};

use self::libraries::Libraries;
use self::named::Named;
use self::project::Project;

#[derive(clap::Args)]
pub struct Input {
    /// A .cu or .hip file, or - for standard input; the headers that it includes come with it
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// An architecture or target ID, such as sm_80 or gfx90a:xnack+, or host
    #[arg(long = "arch", value_name = "A", value_delimiter = ',', value_hint = ValueHint::Other)]
    archs: Vec<String>,
    /// What to show
    #[arg(long = "view", value_name = "V", value_delimiter = ',', ignore_case = true, value_parser = Named::<View>::among(View::ALL.map(View::name)))]
    views: Vec<View>,
    /// What the bundle and jobs views ask of the driver, in place of `-c -o a.o`
    #[arg(long, value_name = "MODE", value_delimiter = ',', ignore_case = true)]
    build: Vec<Mode>,
    /// Where the file's name does not say
    #[arg(long, ignore_case = true, value_parser = Named::<Language>::among(["cuda", "hip"]))]
    language: Option<Language>,
    /// An ID from `toolchains list`
    #[arg(long = "toolchain", value_name = "ID", value_hint = ValueHint::Other)]
    toolchains: Vec<String>,
    /// A header that is not found by itself, such as one that a macro names
    #[arg(long = "header", value_name = "FILE", value_hint = ValueHint::FilePath)]
    headers: Vec<PathBuf>,
    #[command(flatten)]
    libraries: Libraries,
    /// The compiler's flags
    #[arg(last = true)]
    flags: Vec<String>,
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
    DefaultArch,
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
            Mode::DefaultArch => output.default_arch = true,
        }
    }
    output
}

impl Input {
    pub fn is_standard_input(&self) -> bool {
        self.file == Path::new("-")
    }

    /// For a command that takes several.
    pub fn take_toolchains(&mut self) -> Vec<String> {
        std::mem::take(&mut self.toolchains)
    }

    /// Its `files` are all that was read beside the source.
    pub fn request(&self, default_views: &[View]) -> Result<CompileRequest> {
        self.read(default_views, &mut Vec::new())
    }

    /// Even on failure, `looked_at` gains each path where a change could alter the answer.
    pub fn read(
        &self,
        default_views: &[View],
        looked_at: &mut Vec<PathBuf>,
    ) -> Result<CompileRequest> {
        ensure!(
            self.toolchains.len() < 2,
            "give one --toolchain, or compare two with `offload-explorer diff`"
        );
        let language = self.language.map_or_else(|| self.language_by_name(), Ok)?;
        let source = if self.is_standard_input() {
            read_text(Ok(io::stdin()), "standard input")?
        } else {
            looked_at.push(std::path::absolute(&self.file)?);
            read_file(&self.file)?
        };
        let mut request = CompileRequest {
            filename: (!self.is_standard_input()).then(|| usable_name(&self.file)),
            archs: self.archs.clone(),
            toolchain: self.toolchains.first().cloned(),
            views: match self.views.as_slice() {
                [] => default_views.into(),
                views => views.into(),
            },
            output: output_mode(&self.build),
            ..CompileRequest::new(language, source)
        };
        Project::gather(self, &request.source, looked_at)?.fill(&mut request)?;
        Ok(request)
    }

    fn language_by_name(&self) -> Result<Language> {
        const ADVICE: &str = "say which it is with --language cuda or --language hip";
        let extension = self.file.extension().unwrap_or_default();
        Ok(match extension.to_string_lossy().to_lowercase().as_str() {
            "cu" | "cuh" => Language::Cuda,
            "hip" => Language::Hip,
            _ if self.is_standard_input() => bail!("standard input may be CUDA or HIP; {ADVICE}"),
            _ => bail!(
                "{} ends in neither .cu nor .hip; {ADVICE}",
                self.file.display()
            ),
        })
    }
}

fn read_file(path: &Path) -> Result<String> {
    read_text(File::open(path), &path.to_string_lossy())
}

fn read_text(from: io::Result<impl Read>, name: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let most = limits::SOURCE_BYTES;
    from.and_then(|from| from.take(most as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() <= most,
        "{name} is over the limit of {most} bytes of source"
    );
    String::from_utf8(bytes).with_context(|| format!("{name} is not UTF-8 text"))
}

/// The file's own name, as far as a request may have it.
fn usable_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let usable = |(at, c): (usize, char)| {
        if c.is_alphanumeric() || at > 0 && files::is_name_character(c) {
            c
        } else {
            '_'
        }
    };
    name.char_indices().map(usable).collect()
}
