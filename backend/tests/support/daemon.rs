//! Other people's servers, each in a folder and on an address of its own.

use std::fs::{self, File, Permissions};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process, set_parent_process_death_signal};
use tempfile::TempDir;

use super::{eventually, processes};

/// A free port. Its loopback address is random, so that no other test takes the port while its
/// server is down.
pub fn private_address() -> SocketAddr {
    let byte = || fastrand::u8(1..255);
    let listener = TcpListener::bind((Ipv4Addr::new(127, byte(), byte(), byte()), 0));
    listener.unwrap().local_addr().unwrap()
}

/// One that a server can still enter after it has given up being root.
pub fn folder() -> TempDir {
    let folder = TempDir::new_in("/tmp").unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o711)).unwrap();
    folder
}

/// The first of `candidates` that exists.
#[track_caller]
pub fn program(name: &str, candidates: impl IntoIterator<Item = PathBuf>) -> PathBuf {
    let found = candidates.into_iter().find(|path| path.exists());
    found.unwrap_or_else(|| panic!("{name} is missing; scripts/test obtains it"))
}

/// Ends when it is dropped, and when the thread that started it ends in any way.
pub struct Daemon {
    process: Child,
    stop: Signal,
    log: PathBuf,
}

impl Daemon {
    /// `stop` must make it end at once, with its children.
    pub fn start(mut command: Command, stop: Signal, log: &Path) -> Self {
        // SAFETY: one system call. It comes after any change of user, which would undo it.
        unsafe { command.pre_exec(move || Ok(set_parent_process_death_signal(Some(stop))?)) };
        let file = File::create(log).unwrap();
        command.stdin(Stdio::null());
        command.stdout(file.try_clone().unwrap()).stderr(file);
        Self {
            process: command.spawn().unwrap(),
            stop,
            log: log.into(),
        }
    }

    #[track_caller]
    pub fn await_ready(&mut self, mut is_ready: impl FnMut() -> bool) {
        eventually(&format!("the server of {}", self.log.display()), || {
            let end = self.process.try_wait().unwrap();
            assert!(end.is_none(), "{}", fs::read_to_string(&self.log).unwrap());
            is_ready().then_some(())
        });
    }

    /// SIGKILL for it and its children, none of which gets to write anything more.
    pub fn kill(&mut self) {
        // Stopped first, it neither starts another child nor tidies up after one.
        kill_process(Pid::from_child(&self.process), Signal::STOP).unwrap();
        let children = processes::descendants(self.process.id());
        for child in &children {
            kill_process(Pid::from_raw(child.id as i32).unwrap(), Signal::KILL).ok();
        }
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        let lives = |child: &processes::Process| processes::field(child.id, "status", "VmSize:");
        eventually("the end of its children", || {
            children.iter().all(|it| lives(it).is_none()).then_some(())
        });
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        if let Ok(None) = self.process.try_wait() {
            kill_process(Pid::from_child(&self.process), self.stop).ok();
            self.process.wait().ok();
        }
    }
}
