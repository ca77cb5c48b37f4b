//! One run of the driver: what goes in, and what comes out.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use memchr::memmem;
use offload::container::{self, Contents, Format};
use offload::diagnostics;
use offload::report::{CompilePath, Diagnostic, Limit, OutputFile, Run, Severity};
use serde::{Deserialize, Serialize};

use super::memo::{Key, Weigh};
use crate::sandbox::{End, File, Job, Limits, Outcome};
use crate::toolchain::{Driver, Product};

#[derive(Serialize, Deserialize)]
pub struct Sources {
    pub main_file: String,
    pub main: String,
    pub others: Vec<File>,
    key: Key,
}

impl Sources {
    pub fn new(main_file: String, main: String, others: Vec<File>) -> Self {
        Self {
            key: Key::of(&(&main_file, &main, &others)),
            main_file,
            main,
            others,
        }
    }

    pub fn with(&self, more: impl Iterator<Item = File>) -> Self {
        let others = self.others.iter().cloned().chain(more).collect();
        Self::new(self.main_file.clone(), self.main.clone(), others)
    }

    /// There the compiler spells the main file alike both times, so the fast path cannot tell.
    pub fn may_include_main_from_its_folder(&self) -> bool {
        let others = self.others.iter().map(|file| file.bytes.as_slice());
        let mut texts = others.chain([self.main.as_bytes()]);
        self.main_file.rsplit_once('/').is_some_and(|(_, name)| {
            let ends = ['"', '>'].map(|end| format!("{name}{end}"));
            texts.any(|text| {
                ends.iter()
                    .any(|end| memmem::find(text, end.as_bytes()).is_some())
            })
        })
    }

    /// The main file's first.
    pub fn names(&self) -> Vec<&str> {
        [&self.main_file]
            .into_iter()
            .chain(self.others.iter().map(|file| &file.name))
            .map(String::as_str)
            .collect()
    }
}

#[derive(Clone)]
pub struct Unit {
    pub driver: Arc<Driver>,
    pub command: Vec<String>,
    pub product: Product,
    pub sources: Arc<Sources>,
    pub has_fast_path: bool,
}

/// Covers everything that can change the output.
impl Hash for Unit {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (
            &self.driver.toolchain.manifest.identity,
            &self.command,
            self.sources.key,
            self.has_fast_path,
        )
            .hash(state);
    }
}

/// Whether `flag` adds a folder to those searched for headers.
pub fn names_folder(flag: &str) -> bool {
    flag.starts_with("-I") || flag.starts_with("-iquote")
}

impl Unit {
    /// Files that fail whoever reads them, in place of those that a library's header could find.
    /// They also make the folders, which a compiler started ahead of time would otherwise drop.
    pub fn stand_ins(&self) -> Vec<File> {
        let searches = self.command.iter().any(|word| names_folder(word));
        let names = self.sources.others.iter().filter(|_| searches);
        names
            .map(|file| File::new(&file.name, "#error\n"))
            .collect()
    }

    /// The plain driver on the user's files.
    pub fn job(&self) -> Job {
        let mut files = self.sources.others.clone();
        files.push(File::new(
            &self.sources.main_file,
            self.sources.main.as_str(),
        ));
        self.driver.job(self.command.clone(), files)
    }
}

pub struct Output {
    pub end: End,
    pub stdout: String,
    pub stderr: String,
    pub files: Vec<File>,
    pub path: CompilePath,
    /// The module before optimisation, where the same run could give it.
    pub linked_ir: Option<String>,
}

impl Output {
    pub fn new(outcome: Outcome, driver: &Driver) -> Self {
        Self {
            end: outcome.end,
            stdout: driver.redact(outcome.stdout, &outcome.scratch),
            stderr: driver.redact(outcome.stderr, &outcome.scratch),
            files: outcome.files,
            path: CompilePath::Plain,
            linked_ir: None,
        }
    }

    /// Of a command that could not be started.
    pub fn nothing() -> Self {
        Self {
            end: End::Exit(1),
            stdout: String::new(),
            stderr: String::new(),
            files: Vec::new(),
            path: CompilePath::Plain,
            linked_ir: None,
        }
    }

    pub fn ok(&self) -> bool {
        self.end == End::Exit(0)
    }

    pub fn limit(&self) -> Option<Limit> {
        match self.end {
            End::Limit(limit) => Some(limit),
            _ => (!self.ok() && diagnostics::out_of_memory(&self.stderr)).then_some(Limit::Memory),
        }
    }

    pub fn crash(&self) -> Option<String> {
        if self.ok() || self.limit().is_some() {
            return None;
        }
        diagnostics::crash(&self.stderr).or(match self.end {
            End::Signal(libc::SIGSEGV) => Some("SIGSEGV".into()),
            End::Signal(libc::SIGABRT) => Some("SIGABRT".into()),
            End::Signal(signal) => Some(format!("signal {signal}")),
            _ => None,
        })
    }

    /// The files that a successful build wrote, and what they hold.
    pub fn contents(&self) -> (Vec<OutputFile>, Contents) {
        let (mut files, mut all) = (Vec::new(), Contents::default());
        for file in self.files.iter().filter(|_| self.ok()) {
            let mut contents = container::read(&file.bytes);
            let format = container::file_format(&file.bytes, &contents.bundles);
            files.push(OutputFile {
                name: file.name.clone(),
                format,
                bundles: contents.bundles.len(),
            });
            // Where a bundle lies in a host object depends on the host's code, which is not shown.
            for bundle in contents
                .bundles
                .iter_mut()
                .filter(|bundle| bundle.format != Format::Bare)
            {
                let start = std::mem::take(&mut bundle.offset);
                let stored = bundle
                    .entries
                    .iter_mut()
                    .filter(|_| bundle.compression.is_none());
                stored.for_each(|entry| entry.offset = entry.offset.saturating_sub(start));
            }
            all.bundles.append(&mut contents.bundles);
            all.problems.append(&mut contents.problems);
        }
        (files, all)
    }

    pub fn report(&self, command: String, user_files: &[&str], limits: &Limits) -> Run {
        let mut diagnostics = diagnostics::parse(&self.stderr, user_files);
        let (limit, crash) = (self.limit(), self.crash());
        let stopped = limit.map(|limit| format!("stopped at {}", describe(limit, limits)));
        let crashed = crash
            .as_ref()
            .map(|how| format!("the compiler crashed ({how})"));
        diagnostics.splice(..0, stopped.or(crashed).map(error));
        Run {
            ok: self.ok(),
            command,
            stderr: self.stderr.clone(),
            path: self.path,
            limit,
            crash,
            diagnostics,
        }
    }
}

impl Weigh for Output {
    fn weigh(&self) -> usize {
        let files: usize = self.files.iter().map(|file| file.bytes.len()).sum();
        self.stdout.len()
            + self.stderr.len()
            + files
            + self.linked_ir.as_ref().map_or(0, String::len)
    }

    fn is_repeatable(&self) -> bool {
        is_repeatable(self.limit(), self.crash().as_ref())
    }
}

/// A limit may have been reached, or a tool killed, only because the machine was busy.
pub fn is_repeatable(limit: Option<Limit>, crash: Option<&String>) -> bool {
    limit.is_none() && crash.is_none()
}

/// An error of our own wording, with no place in the source.
pub fn error(message: String) -> Diagnostic {
    Diagnostic {
        severity: Severity::Error,
        message,
        file: None,
        line: None,
        column: None,
        option: None,
    }
}

fn describe(limit: Limit, limits: &Limits) -> String {
    match limit {
        Limit::Time => format!("the time limit of {} s", limits.time.as_secs()),
        Limit::Memory => format!("the memory limit of {} MiB", limits.memory >> 20),
        Limit::Processes => format!("the limit of {} processes and threads", limits.tasks),
        Limit::Output => format!(
            "the output limit ({} MiB of listing, {} MiB of messages, {} MiB of files)",
            limits.stdout >> 20,
            limits.stderr >> 20,
            limits.disk >> 20
        ),
    }
}
