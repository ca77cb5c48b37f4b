//! The process that starts one tool, watches it and cleans up after it.
//!
//! It outlives a server that is killed, and learns of that from the end of its input.

use std::fs;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use offload::report::Limit;
use rustix::event::{PollFd, PollFlags, Timespec};

use super::census::Census;
use super::child::Child;
use super::protocol::{self, End, Input, Launch, Launched, Limits, News, Outcome, Yield};
use super::scratch::Scratch;
use super::{census, confine, namespaces};

/// The binary is a warden when started under this name.
pub const NAME: &str = "offload-explorer-warden";

/// How often the job's use of memory, tasks and disk is counted.
const COUNT_WHILE_WORKING: Duration = Duration::from_millis(25);
const COUNT_WHILE_WAITING: Duration = Duration::from_secs(1);

const STREAMED_BYTES: usize = 64 << 10;
/// For a tool that waits for its input, whose memory nobody is told of.
const WAITING_BYTES: u64 = 512 << 20;
/// A smaller change in a job's memory is not worth a message.
const NOTABLE_BYTES: u64 = 4 << 20;
/// Leaves a tool about a tenth of a core that another wants.
pub const YIELDED_NICENESS: i32 = 10;

pub fn main() -> io::Result<()> {
    // SAFETY: nothing owns a descriptor yet. These are what the server's own parent left open.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
    // Unbuffered, so that polling tells the truth.
    let from_server = fs::File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let to_server = fs::File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let reply = |frame: io::Result<Vec<u8>>| (&to_server).write_all(&frame?);

    let mut launch: Launch = protocol::read(&from_server)?;
    launch.job.readable.extend(confine::system_files());
    // The first part of a path that is missing, since the rest may be a user's name for a file.
    let missing = launch.job.readable.iter().find_map(|path| {
        let parts = path.ancestors().take_while(|part| !part.exists());
        parts.last()
    });
    if let Some(missing) = missing {
        return reply(protocol::frame(&Launched::Failed(format!(
            "{} is missing",
            missing.display()
        ))));
    }
    let mount_point = launch.scratch.parent().unwrap_or(&launch.scratch);
    if launch.namespaces
        && let Err(cause) = namespaces::enter(mount_point, &launch.job.readable, launch.limits.disk)
    {
        return reply(protocol::frame(&Launched::NamespacesRefused(
            cause.to_string(),
        )));
    }
    let streams = launch.job.streams;
    let mut tool = match Tool::start(launch) {
        Ok(tool) => tool,
        Err(cause) => return reply(protocol::frame(&Launched::Failed(format!("{cause:#}")))),
    };
    reply(protocol::frame(&Launched::Running))?;
    let finished = tool
        .watch(&from_server, &to_server, streams)
        .map_err(|cause| format!("{cause:#}"));
    reply(protocol::frame(&News::Finished(finished)))
}

/// Dropping it kills its processes, and then removes its folder.
struct Tool {
    process: Child,
    pipe: Option<PathBuf>,
    stdout: Capture,
    stderr: Capture,
    limits: Limits,
    scratch: Scratch,
}

impl Tool {
    fn start(mut launch: Launch) -> Result<Self> {
        ensure!(
            census::is_possible(),
            "the kernel does not list a process's children (CONFIG_PROC_CHILDREN)"
        );

        let mut scratch =
            Scratch::create(launch.scratch.clone()).context("creating the scratch folder")?;
        scratch.write(std::mem::take(&mut launch.job.files))?;
        let pipe = launch
            .job
            .pipe
            .as_ref()
            .map(|name| scratch.make_pipe(name))
            .transpose()?;

        let (program, arguments) = launch
            .job
            .command
            .split_first()
            .context("an empty command")?;
        let (stdout, stdout_end) = Capture::new(launch.limits.stdout)?;
        let (stderr, stderr_end) = Capture::new(launch.limits.stderr)?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .env("TMPDIR", &scratch.path)
            .envs(launch.job.env.iter().cloned())
            .current_dir(&scratch.path)
            .process_group(0)
            .stdin(if pipe.is_some() {
                Stdio::null()
            } else {
                Stdio::piped()
            })
            .stdout(stdout_end)
            .stderr(stderr_end);
        confine::apply(&mut command, &launch)?;
        let process = Child::start(&mut command, !launch.job.spawns)
            .with_context(|| format!("starting {program} under Landlock and seccomp"))?;
        Ok(Self {
            process,
            pipe,
            stdout,
            stderr,
            limits: launch.limits,
            scratch,
        })
    }

    fn watch(
        &mut self,
        from_server: &fs::File,
        mut to_server: &fs::File,
        streams: bool,
    ) -> Result<Outcome> {
        let (mut deadline, mut told_bytes) = (None, 0);
        let mut next_count = Instant::now() + COUNT_WHILE_WAITING;
        let end = loop {
            let status = self.process.status();
            if !(self.stdout.drain()? && self.stderr.drain()?) {
                break End::Limit(Limit::Output);
            }
            // Until the server has sent the input, it does not read.
            if streams && deadline.is_some() {
                self.stdout.pass_on(to_server, status.is_some())?;
            }
            if let Some(status) = status {
                break end_of(status);
            }

            let patience =
                Timespec::try_from(next_count.saturating_duration_since(Instant::now()))?;
            let sources = [
                from_server.as_fd(),
                self.process.news.as_fd(),
                self.stdout.pipe.as_fd(),
                self.stderr.pipe.as_fd(),
            ];
            let mut sources = sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            rustix::event::poll(&mut sources, Some(&patience)).ok();

            // If the server has hung up, these reads fail.
            let has_message = !sources[0].revents().is_empty();
            if has_message && deadline.is_some() {
                let Yield = protocol::read(from_server)?;
                self.process.lower_priority(YIELDED_NICENESS);
            } else if has_message {
                self.deliver(protocol::read(from_server)?)?;
                deadline = Some(Instant::now() + self.limits.time);
                next_count = Instant::now() + COUNT_WHILE_WORKING;
            }
            if Instant::now() >= next_count {
                let census = census::take(self.limits.tasks);
                let written = census.unlinked_bytes + self.scratch.bytes_used();
                if let Some(limit) = self.limit_passed(&census, written, deadline) {
                    break End::Limit(limit);
                }
                let printed = self.stdout.bytes.len() + self.stderr.bytes.len();
                let bytes = census.private_bytes + written + printed as u64;
                if deadline.is_some() && bytes.abs_diff(told_bytes) >= NOTABLE_BYTES {
                    to_server.write_all(&protocol::frame(&News::Holds(bytes))?)?;
                    told_bytes = bytes;
                }
                next_count = Instant::now()
                    + if deadline.is_some() {
                        COUNT_WHILE_WORKING
                    } else {
                        COUNT_WHILE_WAITING
                    };
            }
        };
        self.process.stop();
        if deadline.is_none() {
            protocol::read::<Input>(from_server)?;
            if streams && !matches!(end, End::Limit(_)) {
                self.stdout.pass_on(to_server, true)?;
            }
        }
        self.outcome(end)
    }

    fn deliver(&mut self, input: Input) -> Result<()> {
        self.scratch.write(input.files)?;
        let (stdin, pipe) = (self.process.stdin.take(), self.pipe.take());
        if pipe.is_some() || !input.feed.is_empty() {
            // Blocks until the tool reads, which it may never do.
            std::thread::Builder::new().spawn(move || match (pipe, stdin) {
                (Some(path), _) => {
                    let mut pipe = fs::OpenOptions::new().write(true).open(&path)?;
                    // A source may include itself, and would wait for ever on the pipe.
                    fs::remove_file(&path)?;
                    fs::write(&path, &input.feed)?;
                    pipe.write_all(&input.feed)
                }
                (None, Some(mut stdin)) => stdin.write_all(&input.feed),
                (None, None) => Ok(()),
            })?;
        }
        Ok(())
    }

    fn limit_passed(
        &self,
        census: &Census,
        written: u64,
        deadline: Option<Instant>,
    ) -> Option<Limit> {
        let memory = match deadline {
            Some(_) => self.limits.memory,
            None => self.limits.memory.min(WAITING_BYTES),
        };
        let passed = [
            (census.tasks > self.limits.tasks, Limit::Processes),
            (census.resident_bytes > memory, Limit::Memory),
            (written >= self.limits.disk, Limit::Output),
            (
                deadline.is_some_and(|deadline| Instant::now() >= deadline),
                Limit::Time,
            ),
        ];
        passed
            .into_iter()
            .find_map(|(passed, limit)| passed.then_some(limit))
    }

    fn outcome(&mut self, mut end: End) -> Result<Outcome> {
        let within_limits = self.stdout.drain()?
            && self.stderr.drain()?
            && self.scratch.bytes_used() < self.limits.disk;
        if !within_limits {
            end = End::Limit(Limit::Output);
        }
        let (mut stdout, mut stderr) = (
            std::mem::take(&mut self.stdout.bytes),
            std::mem::take(&mut self.stderr.bytes),
        );
        let mut files = Vec::new();
        if matches!(end, End::Limit(_)) {
            // The first messages are the ones that explain a runaway.
            stdout.clear();
            stderr.truncate(64 << 10);
        } else {
            files = self
                .scratch
                .outputs()
                .context("reading the tool's output")?;
        }
        Ok(Outcome {
            end,
            stdout,
            stderr,
            files,
            scratch: self.scratch.path.clone(),
        })
    }
}

fn end_of(status: ExitStatus) -> End {
    match status.signal() {
        Some(libc::SIGXFSZ) => End::Limit(Limit::Output),
        Some(libc::SIGXCPU) => End::Limit(Limit::Time),
        Some(signal) => End::Signal(signal),
        None => End::Exit(status.code().unwrap_or(1)),
    }
}

/// One of the tool's output streams, kept up to a limit.
struct Capture {
    pipe: io::PipeReader,
    /// Held open, so that a tool that closes its end does not make polling spin.
    _writer: io::PipeWriter,
    bytes: Vec<u8>,
    most: usize,
}

impl Capture {
    fn new(most: usize) -> io::Result<(Self, io::PipeWriter)> {
        let (pipe, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok((
            Self {
                pipe,
                _writer: writer.try_clone()?,
                bytes: Vec::new(),
                most,
            },
            writer,
        ))
    }

    /// Sends what was read, in pieces large enough to be worth it unless it is the last.
    fn pass_on(&mut self, mut server: &fs::File, is_last: bool) -> io::Result<()> {
        if is_last || self.bytes.len() >= STREAMED_BYTES {
            for piece in self.bytes.chunks(2 * STREAMED_BYTES) {
                server.write_all(&protocol::frame(&News::Printed(piece.into()))?)?;
            }
            self.bytes.clear();
        }
        Ok(())
    }

    /// Reads what is there, and says whether the total is within the limit.
    fn drain(&mut self) -> io::Result<bool> {
        let room = (self.most + 1).saturating_sub(self.bytes.len());
        match (&self.pipe).take(room as u64).read_to_end(&mut self.bytes) {
            Err(cause) if cause.kind() != io::ErrorKind::WouldBlock => Err(cause),
            _ => Ok(self.bytes.len() <= self.most),
        }
    }
}
