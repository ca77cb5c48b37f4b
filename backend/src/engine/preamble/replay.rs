//! Runs the driver's jobs one by one, with a precompiled header in place of the preamble.

use std::sync::Arc;

use offload::report::{CompilePath, Limit};

use super::header::{self, Header, Headers};
use super::scan::Preamble;
use crate::engine::lanes::Lane;
use crate::engine::runner::Runner;
use crate::engine::unit::{Output, Unit};
use crate::sandbox::{End, File, Input, Job, Overseer};
use crate::toolchain::Product;
use crate::toolchain::jobs::Jobs;

/// Writes the module to a file before the first pass touches it.
fn dump_linked_ir(unit: &Unit) -> [String; 6] {
    let major = unit
        .driver
        .toolchain
        .manifest
        .clang_version
        .split('.')
        .next();
    let first_pass = match major.and_then(|major| major.parse().ok()) {
        // These print a numbered pass's module among their messages. Under -O0 the named pass does
        // not run, so nothing is known of the output, and the plain driver answers.
        Some(..21_u32) => "-print-before=annotation2metadata",
        _ => "-print-before-pass-number=1",
    };
    [
        "-mllvm",
        first_pass,
        "-mllvm",
        "-print-module-scope",
        "-mllvm",
        "-ir-dump-directory=.",
    ]
    .map(String::from)
}

/// Options that lay messages out in ways that [`as_one_file`] does not know.
const MESSAGE_STYLES: [&str; 4] = [
    "-fdiagnostics-",
    "-fcolor-diagnostics",
    "-fmessage-length",
    "-fno-show-",
];
/// Messages with these differ: a header forgets how many tokens were pasted, which numbers the
/// scratch space's lines, and which macros were pushed, which may be redefined in silence.
const DIFFERING_MESSAGES: [&str; 2] = ["<scratch space>", "-Wmacro-redefined"];
const DUMP_SUFFIX: &str = "-before.ll";

pub fn is_front_end(command: &[String], unit: &Unit) -> bool {
    command.get(1).is_some_and(|word| word == "-cc1")
        && command.last() == Some(&unit.sources.main_file)
}

pub fn is_possible(jobs: &Jobs, unit: &Unit) -> bool {
    // What these print depends on the whole module, in ways that its shape does not show.
    let looks_inside = |word: &String| {
        word.starts_with("-debug-info-kind=") && !word.contains("=line-")
            || word.starts_with("-print-")
            || word.starts_with("--print-")
            || word == "-emit-llvm-bc"
    };
    let starts_with_source = jobs
        .commands
        .first()
        .is_some_and(|command| is_front_end(command, unit));
    starts_with_source
        && (unit.product.is_build() || jobs.commands.len() == 1)
        && !jobs.commands.iter().flatten().any(looks_inside)
}

pub struct Replay<'a> {
    unit: &'a Unit,
    driver_stderr: &'a str,
    lane: Lane,
    /// With the header, for a job that reads the source.
    steps: Vec<(Job, Option<Arc<Header>>)>,
}

impl<'a> Replay<'a> {
    /// `None` unless every header is there.
    pub async fn new(
        unit: &'a Unit,
        preamble: &Preamble,
        jobs: &'a Jobs,
        headers: &Headers,
        lane: Lane,
    ) -> Option<Self> {
        let mut steps = Vec::new();
        for command in &jobs.commands {
            let mut job = Job {
                nice: lane.nice(),
                ..unit.driver.job(command.clone(), Vec::new())
            };
            let mut used = None;
            if is_front_end(command, unit) {
                let header = headers.find(unit, command, &preamble.text).await?;
                job.command = with_header(command, &header, preamble.bytes, unit);
                job.readable.push(header.folder.clone());
                // The compiler can then be started before the source is known.
                job.pipe = Some(unit.sources.main_file.clone());
                job.files = unit.stand_ins();
                job.spawns = false;
                used = Some(header);
            }
            steps.push((job, used));
        }
        Some(Self {
            unit,
            driver_stderr: &jobs.stderr,
            lane,
            steps,
        })
    }

    pub fn first_job(&self) -> Option<&Job> {
        self.steps.first().map(|(job, _)| job)
    }

    /// `None` where only the driver itself can say what happens.
    pub async fn run(&self, runner: &Runner) -> Option<Output> {
        let attempt = |turn| self.attempt(runner, turn);
        runner.lanes.run(self.lane, attempt).await
    }

    async fn attempt(&self, runner: &Runner, turn: Arc<dyn Overseer>) -> Option<Output> {
        let unit = self.unit;
        let mut all = Output {
            end: End::Exit(0),
            stdout: String::new(),
            stderr: self.driver_stderr.to_owned(),
            files: Vec::new(),
            path: CompilePath::Preamble,
            linked_ir: None,
        };
        for (mut job, header) in self.steps.clone() {
            let is_named = |file: &&File| job.command.iter().any(|word| word.ends_with(&file.name));
            let mut input = Input {
                files: all.files.iter().filter(is_named).cloned().collect(),
                feed: Vec::new(),
            };
            if header.is_some() {
                input.files.extend_from_slice(&unit.sources.others);
                input.feed = unit.sources.main.clone().into_bytes();
            } else {
                job.files = std::mem::take(&mut input.files);
            }
            let styles_messages = job
                .command
                .iter()
                .any(|word| MESSAGE_STYLES.iter().any(|style| word.starts_with(style)));
            let mut step = Output::new(
                runner
                    .spares
                    .run(&runner.sandbox, job, input, turn.clone())
                    .await
                    .ok()?,
                &unit.driver,
            );
            if let Some(header) = header {
                (step.stderr.is_empty() || !styles_messages).then_some(())?;
                step.stdout = header.respell(step.stdout);
                step.stderr =
                    header.respell(as_one_file(&step.stderr, &header, &unit.sources.main_file)?);
                // To the plain driver, a source that includes itself is one file, with one name.
                let included = format!("./{}:", unit.sources.main_file);
                let includes_itself =
                    step.stdout.contains(&included) || step.stderr.contains(&included);
                (header.is_unchanged() && !includes_itself).then_some(())?;
            }
            // The driver has its own words for a crash and for a failure among several jobs, and
            // needs less memory and disk.
            let is_plain_failure = matches!(step.end, End::Exit(1) | End::Limit(Limit::Time))
                && !unit.product.is_build();
            (step.ok() || is_plain_failure).then_some(())?;
            all.end = step.end;
            all.stdout += &step.stdout;
            all.stderr += &step.stderr;
            all.files.extend(step.files);
        }
        let dump = all
            .files
            .iter()
            .position(|file| file.name.ends_with(DUMP_SUFFIX));
        all.linked_ir = dump.and_then(|dump| String::from_utf8(all.files.remove(dump).bytes).ok());
        all.files.retain(|file| unit.command.contains(&file.name));
        Some(all)
    }
}

fn with_header(
    command: &[String],
    header: &Header,
    preamble_bytes: usize,
    unit: &Unit,
) -> Vec<String> {
    let mut command = header::without(command, |word| match word {
        // The header has these already, and the preamble may have undone them since.
        "-include" | "-imacros" | "-D" | "-U" => 2,
        _ => usize::from(
            word.starts_with("-D") || word.starts_with("-U") || word == "-clear-ast-before-backend",
        ),
    });
    command.extend(header.options());
    command.push(format!("-preamble-bytes={preamble_bytes},1"));
    if unit.product == Product::Assembly {
        command.extend(dump_linked_ir(unit));
    }
    command
}

/// Clang tells of the preamble as a file of its own, included from line 1 of the main file.
fn as_one_file(stderr: &str, header: &Header, main_file: &str) -> Option<String> {
    const INCLUDED: &str = "In file included from ";
    let folder = header.folder.to_string_lossy();
    let (preamble, import) = (
        format!("{folder}/{main_file}:"),
        format!("{INCLUDED}{main_file}:1:\n"),
    );
    let mut lines = stderr.split_inclusive('\n').peekable();
    let mut rewritten = String::with_capacity(stderr.len());
    while let Some(line) = lines.next() {
        let next = lines.peek().map_or("", |next| next.trim_prefix(INCLUDED));
        if line != import
            || !(next.starts_with(&preamble)
                || next.starts_with("<built-in>:")
                || next.starts_with("<command line>:"))
        {
            rewritten += &line.replace(&preamble, &format!("{main_file}:"));
        }
    }
    let differs = DIFFERING_MESSAGES
        .iter()
        .chain([&&*folder])
        .any(|text| rewritten.contains(text));
    (!differs).then_some(rewritten)
}
