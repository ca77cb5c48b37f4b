//! What the server and a warden say to each other.
//!
//! The server sends a [`Launch`] and gets a [`Launched`]; it then sends an [`Input`] and gets
//! [`News`] until the job is finished. Meanwhile it may send a [`Yield`]. Closing the warden's input
//! at any point ends the job.

use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use offload::report::Limit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncReadExt};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    /// Resident bytes, over all of the job's processes.
    pub memory: u64,
    /// Processes and threads.
    pub tasks: u64,
    pub disk: u64,
    pub stdout: usize,
    pub stderr: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(30),
            memory: 2 << 30,
            tasks: 128,
            disk: 512 << 20,
            stdout: 256 << 20,
            stderr: 16 << 20,
        }
    }
}

/// A regular file in the scratch folder.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl File {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            bytes: bytes.into(),
        }
    }
}

/// One tool to run, with its scratch folder as the current one.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Job {
    /// The program's absolute path, then its arguments.
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Files and folders that the tool may read and run.
    pub readable: Vec<PathBuf>,
    pub files: Vec<File>,
    /// A named pipe to deliver [`Input::feed`] through, in place of standard input.
    pub pipe: Option<String>,
    /// Whether the tool may start other processes.
    pub spawns: bool,
    /// Whether the tool may make folders in its scratch folder.
    pub makes_folders: bool,
    pub nice: i32,
    /// Whether standard output is passed on as it comes, with no limit but the time.
    pub streams: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Launch {
    pub job: Job,
    pub limits: Limits,
    /// Does not exist yet. Its parent does.
    pub scratch: PathBuf,
    pub namespaces: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Launched {
    Running,
    NamespacesRefused(String),
    Failed(String),
}

/// What a running tool is waiting for. The time limit counts from its arrival.
#[derive(Default, Serialize, Deserialize)]
pub struct Input {
    /// Written before `feed`.
    pub files: Vec<File>,
    #[serde(with = "serde_bytes")]
    pub feed: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exit(i32),
    Signal(i32),
    Limit(Limit),
}

impl End {
    /// Whether the machine, rather than the tool or its input, ended it.
    pub fn is_from_outside(self) -> bool {
        matches!(self, Self::Signal(libc::SIGKILL | libc::SIGTERM))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub end: End,
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
    /// The regular files that the tool left in its scratch folder, by name.
    pub files: Vec<File>,
    /// Where that folder was.
    pub scratch: PathBuf,
}

/// Lowers the tool's priority.
#[derive(Serialize, Deserialize)]
pub(super) struct Yield;

#[derive(Serialize, Deserialize)]
pub(super) enum News {
    /// The bytes of memory that the job has to itself, with what it has written.
    Holds(u64),
    /// From a job that `streams`.
    Printed(#[serde(with = "serde_bytes")] Vec<u8>),
    Finished(Result<Outcome, String>),
}

/// A message, after its length in eight bytes.
pub(super) fn frame(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; 8];
    postcard::to_extend(message, &mut bytes).map_err(io::Error::other)?;
    let length = bytes.len() as u64 - 8;
    bytes[..8].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}

pub(super) fn read<T: DeserializeOwned>(mut from: impl Read) -> io::Result<T> {
    let mut length = [0; 8];
    from.read_exact(&mut length)?;
    let mut bytes = vec![0; usize::from_le_bytes(length)];
    from.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}

pub(super) async fn receive<T: DeserializeOwned>(
    from: &mut (impl AsyncRead + Unpin),
) -> io::Result<T> {
    let mut bytes = vec![0; from.read_u64_le().await? as usize];
    from.read_exact(&mut bytes).await?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
