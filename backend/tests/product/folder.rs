//! A user's folder of sources, and `compile` run in it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::support;

/// Keeps a compile short: no vendor's headers or libraries are read.
pub const BARE: &str = "-nogpuinc -nogpulib -O2";
/// What [`BARE`] lacks, in two lines.
pub const KEYWORDS: &str =
    "#define __global__ __attribute__((global))\n#define __device__ __attribute__((device))\n";

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        support::toolchain_root();
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// `arguments` are typed as in a shell.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = support::command();
        command.current_dir(&self.0).arg("compile");
        command.arg("--prepared-dir").arg(self.path(".prepared"));
        command.args(shlex::split(arguments).unwrap());
        for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        command.env("TERM", "xterm");
        command
    }

    pub fn compile(&self, arguments: &str) -> Ended {
        (self
            .command(&format!("--plain {arguments}"))
            .output()
            .unwrap())
        .into()
    }

    pub fn shell(&self, command: &str) -> Ended {
        support::shell(command, self.0.path())
            .output()
            .unwrap()
            .into()
    }
}

#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ended {
    /// Its standard output.
    #[track_caller]
    pub fn succeeded(self) -> String {
        assert_eq!(self.status, Some(0), "{}\n{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn report(self) -> Value {
        serde_json::from_str(&self.succeeded()).unwrap()
    }

    #[track_caller]
    pub fn refused(self, cause: &str) {
        assert_has(&self.err, &[cause]);
        assert_eq!((self.status, &*self.out), (Some(2), ""));
    }
}

/// Runs of spaces count as one, since tables are padded.
#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    let words: Vec<_> = text
        .split([' ', '\t'])
        .filter(|it| !it.is_empty())
        .collect();
    let squeezed = words.join(" ");
    for part in parts {
        assert!(squeezed.contains(part), "{part:?} is not in:\n{text}");
    }
}
