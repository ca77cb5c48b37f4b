//! Runs the real binary, with the real toolchain from the user's cache folder.

#![allow(dead_code, reason = "each test program uses a part")]

pub mod catalogue;
pub mod cluster;
pub mod daemon;
pub mod exchange;
pub mod libraries;
pub mod manual;
pub mod postgres;
pub mod processes;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use offload_explorer::install;
use offload_explorer::sandbox::warden;
use offload_explorer::toolchain::Toolchain;
use offload_explorer::toolchain::bridge;
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

pub const BINARY: &str = env!("CARGO_BIN_EXE_offload-explorer");

/// Keeps the compiler busy for minutes, in little memory.
pub const ENDLESS_SOURCE: &str =
    "constexpr long spin(long n) { for (int i = 0; i < 200000; ++i) n += i; return n; }
#define TEN(x) x x x x x x x x x x
TEN(TEN(TEN(TEN(static_assert(spin(1) > 0);))))";

pub fn command() -> Command {
    Command::new(BINARY)
}

pub fn cache() -> PathBuf {
    let named = std::env::var_os("OFFLOAD_EXPLORER_CACHE").map(PathBuf::from);
    named.unwrap_or_else(|| dirs::cache_dir().unwrap().join("offload-explorer"))
}

/// The default toolchain, installed if need be.
pub fn toolchain_root() -> PathBuf {
    static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
        let root = Toolchain::root(&cache(), install::catalogue::DEFAULT);
        if !root.exists() {
            assert!(
                command()
                    .args(["toolchains", "install"])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        root.canonicalize().unwrap()
    });
    ROOT.clone()
}

/// What `$TOOLCHAIN` and `$BRIDGE` stand for.
pub fn placeholders() -> [(&'static str, PathBuf); 2] {
    [
        ("TOOLCHAIN", toolchain_root()),
        ("BRIDGE", bridge::unpack(&cache()).unwrap()),
    ]
}

/// A command from a report, as a user would paste it into a shell in `folder`.
pub fn shell(command: &str, folder: &Path) -> Command {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", command])
        .envs(placeholders())
        .current_dir(folder);
    shell
}

/// Polls until `found` gives something. The patience is for a busy machine; it is no speed test.
#[track_caller]
pub fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(
            start.elapsed() < Duration::from_secs(180),
            "never saw {what}"
        );
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Killed when dropped.
pub struct Server {
    pub url: String,
    pub process: Child,
    /// Starts empty, so no test depends on another's precompiled headers.
    pub prepared: TempDir,
    log: NamedTempFile,
    agent: ureq::Agent,
}

pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body)
            .unwrap_or_else(|_| panic!("not JSON: {}", String::from_utf8_lossy(&self.body)))
    }
}

impl Server {
    /// With the default settings, but without warming up.
    pub fn start() -> Self {
        Self::with(&["--no-warm-up"])
    }

    /// For tests that never edit: it spends no time on precompiling.
    pub fn plain() -> Self {
        Self::with(&["--no-warm-up", "--plain"])
    }

    pub fn with(options: &[&str]) -> Self {
        toolchain_root();
        Self::from_command(command(), options)
    }

    pub fn from_command(mut command: Command, options: &[&str]) -> Self {
        let (prepared, log) = (TempDir::new().unwrap(), NamedTempFile::new().unwrap());
        command.arg("serve").args(options);
        if !options.contains(&"--listen") {
            command.args(["--listen", "127.0.0.1:0"]);
        }
        if !options.contains(&"--prepared-dir") {
            command.arg("--prepared-dir").arg(prepared.path());
        }
        // SAFETY: one system call, so that a test run that is killed leaves no server.
        unsafe {
            command.pre_exec(|| {
                Ok(rustix::process::set_parent_process_death_signal(Some(
                    rustix::process::Signal::KILL,
                ))?)
            })
        };
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(log.reopen().unwrap())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let Some(start) = line.find("http://") else {
            panic!(
                "the server did not start: {}",
                std::fs::read_to_string(&log).unwrap()
            )
        };
        let url = line[start..].trim().to_owned();
        let agent = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .build()
            .into();
        Self {
            url,
            process,
            prepared,
            log,
            agent,
        }
    }

    /// All that it has written to standard error.
    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub fn await_log(&self, message: &str) {
        eventually(message, || self.log().contains(message).then_some(()));
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        let id = rustix::process::Pid::from_child(&self.process);
        rustix::process::kill_process(id, signal).unwrap();
    }

    /// The IDs of the clang processes that it has running or waiting.
    pub fn compilers(&self) -> Vec<u32> {
        let all = processes::descendants(self.process.id()).into_iter();
        all.filter(|process| process.command.contains("/bin/clang"))
            .map(|process| process.id)
            .collect()
    }

    /// Returns once nothing that it started has run for a while.
    pub fn await_idle(&self) {
        let runs = || {
            std::thread::sleep(Duration::from_millis(100));
            let all = processes::descendants(self.process.id())
                .into_iter()
                .filter(|process| !process.command.starts_with(warden::NAME));
            all.map(|process| processes::field(process.id, "schedstat", ""))
                .collect::<Vec<_>>()
        };
        eventually("an idle server", || (runs() == runs()).then_some(()));
    }

    /// Sends a request to be streamed and waits for its plan. Dropping the connection abandons it.
    pub fn begin(&self, request: &Value) -> TcpStream {
        let (address, body) = (&self.url["http://".len()..], request.to_string());
        let mut connection = TcpStream::connect(address).unwrap();
        write!(connection, "POST /api/v1/compile/stream HTTP/1.1\r\nhost: {address}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
        assert!(
            BufReader::new(&connection)
                .lines()
                .any(|line| line.unwrap().contains("\"plan\""))
        );
        connection
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        let mut request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let (parts, mut body) = self
            .agent
            .run(request.body(body).unwrap())
            .unwrap()
            .into_parts();
        let body = body.with_config().limit(u64::MAX).read_to_vec().unwrap();
        Reply {
            status: parts.status.as_u16(),
            headers: parts.headers,
            body,
        }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], b"")
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.send(
            "POST",
            path,
            &[("content-type", "application/json")],
            body.to_string().as_bytes(),
        )
    }

    /// The report for a request that must not be refused.
    #[track_caller]
    pub fn compile(&self, request: Value) -> Value {
        let reply = self.post("/api/v1/compile", &request);
        assert_eq!(reply.status, 200, "{}", reply.json());
        reply.json()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
