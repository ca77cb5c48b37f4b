//! Somebody with an empty cache folder, and the downloads that all of them share.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_offload-explorer");
const NOBODY: u32 = 65534;

/// The default toolchain's packages with HIP's, downloaded once and kept between runs.
pub fn packages() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages");
        succeeds(
            Command::new(BINARY)
                .args(["toolchains", "download", "--to"])
                .arg(&folder),
        );
        folder
    });
    &FOLDER
}

pub struct User {
    pub home: TempDir,
    pub binary: PathBuf,
    id: Option<u32>,
}

impl User {
    pub fn new() -> Self {
        let home = TempDir::with_prefix("a user's home ").unwrap();
        Self {
            home,
            binary: BINARY.into(),
            id: None,
        }
    }

    /// Is not root, whoever runs the tests.
    pub fn unprivileged() -> Self {
        let mut user = Self::new();
        if rustix::process::geteuid().is_root() {
            user.id = Some(NOBODY);
            user.binary = user.path("offload-explorer");
            // A copy written by this process could be busy: its other threads fork.
            succeeds(Command::new("cp").arg(BINARY).arg(&user.binary));
            chown(&user.home, user.id, user.id).unwrap();
        }
        user
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn toolchain(&self) -> PathBuf {
        self.path("cache/toolchains/clang-21")
    }

    pub fn manifest(&self) -> Value {
        serde_json::from_slice(&fs::read(self.toolchain().join("toolchain.json")).unwrap()).unwrap()
    }

    /// What installs have left behind, besides their lock.
    pub fn leftovers(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("cache/install")).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.filter(|name| name != "lock").collect()
    }

    /// Gives the user a copy of a file or folder, which may lie where only root can read.
    pub fn receive(&self, original: &Path, name: &str) -> PathBuf {
        let copy = self.path(name);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        succeeds(Command::new("cp").arg("-aH").arg(original).arg(&copy));
        if let Some(id) = self.id {
            let top = self.path(name.split('/').next().unwrap());
            succeeds(
                Command::new("chown")
                    .args(["-R", &format!("{id}:{id}")])
                    .arg(top),
            );
        }
        copy
    }

    /// The binary with these arguments, split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.run(&self.binary);
        command.args(arguments.split(' '));
        command
    }

    /// A program as this user would run it, in their home.
    pub fn run(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.home)
            .env("OFFLOAD_EXPLORER_CACHE", self.path("cache"))
            .env("ROCM_PATH", self.path("no-rocm"))
            .env_remove("OFFLOAD_EXPLORER_CUDA")
            .env_remove("OFFLOAD_EXPLORER_ROCM")
            .env("NO_PROXY", "127.0.0.1")
            .env("no_proxy", "127.0.0.1")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(id) = self.id {
            command.uid(id).gid(id);
        }
        command
    }

    pub fn install(&self, options: &str) -> Command {
        self.command(format!("toolchains install {options}").trim_end())
    }

    /// The command that compiles `source`, saved as `file`, for `arch`.
    pub fn compile(&self, file: &str, source: &str, arch: &str) -> Command {
        fs::write(self.path(file), source).unwrap();
        // Without --plain, it would leave a process precompiling headers in this cache.
        self.command(&format!("compile {file} --arch {arch} --plain"))
    }
}

fn transcript(output: &Output) -> String {
    String::from_utf8_lossy_owned([&output.stdout[..], &output.stderr].concat())
}

/// Returns all that the command printed.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?} failed:\n{}",
        transcript(&output)
    );
    transcript(&output)
}

#[track_caller]
pub fn fails(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        matches!(output.status.code(), Some(1 | 2)),
        "{command:?}:\n{}",
        transcript(&output)
    );
    transcript(&output)
}

#[track_caller]
pub fn says(transcript: &str, expected: &[&str]) {
    for text in expected {
        assert!(
            transcript.contains(text),
            "expected `{text}` in:\n{transcript}"
        );
    }
}
