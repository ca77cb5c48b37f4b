//! The tool's first process: learning at once that it has ended, and killing all that it started.

use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{ChildStdin, Command, ExitStatus};
use std::{io, mem, ptr};

use rustix::process::{self, Pid, Signal, WaitOptions};

const AT_EXIT: i32 = libc::SIGTRAP | libc::PTRACE_EVENT_EXIT << 8;

/// Dropping it kills its process group and waits until that is gone.
pub struct Child {
    id: Pid,
    pub stdin: Option<ChildStdin>,
    /// Readable when [`Child::status`] may have news.
    pub news: OwnedFd,
    /// Whether it can start no other process.
    alone: bool,
    reaped: bool,
}

impl Child {
    /// Freeing a compiler's memory is a quarter of a quick compile. So a process that is `alone`
    /// is traced, where the system allows it, which tells its status before that begins.
    pub fn start(command: &mut Command, alone: bool) -> io::Result<Self> {
        process::set_child_subreaper(Some(process::getpid()))?;
        let mut started = command.spawn()?;
        // SAFETY: the set is initialised before use, and the descriptor is new.
        let news = unsafe {
            let mut signals = mem::zeroed();
            libc::sigemptyset(&raw mut signals);
            libc::sigaddset(&raw mut signals, libc::SIGCHLD);
            libc::sigprocmask(libc::SIG_BLOCK, &raw const signals, ptr::null_mut());
            match libc::signalfd(-1, &raw const signals, libc::SFD_NONBLOCK) {
                ..0 => return Err(io::Error::last_os_error()),
                news => OwnedFd::from_raw_fd(news),
            }
        };
        let child = Self {
            id: Pid::from_child(&started),
            stdin: started.stdin.take(),
            news,
            alone,
            reaped: false,
        };
        if alone {
            child.trace(libc::PTRACE_SEIZE, libc::PTRACE_O_TRACEEXIT as usize);
        }
        Ok(child)
    }

    fn trace(&self, request: libc::c_uint, data: usize) {
        // SAFETY: `data` is a number or, for an event's message, the address of a live one.
        unsafe { libc::ptrace(request, self.id.as_raw_pid(), 0_usize, data) };
    }

    /// How it ended, if it has. It stays unreaped, so that its number still names its group.
    pub fn status(&self) -> Option<ExitStatus> {
        rustix::io::read(&self.news, &mut [0; size_of::<libc::signalfd_siginfo>()]).ok();
        // SAFETY: zeroes are a valid `siginfo_t`, and mean that there is no news.
        let (code, status) = unsafe {
            let mut info: libc::siginfo_t = mem::zeroed();
            let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
            libc::waitid(
                libc::P_PID,
                self.id.as_raw_pid().cast_unsigned(),
                &raw mut info,
                options,
            );
            (info.si_code, info.si_status())
        };
        match code {
            libc::CLD_EXITED => Some(ExitStatus::from_raw(status << 8)),
            libc::CLD_KILLED | libc::CLD_DUMPED => Some(ExitStatus::from_raw(status)),
            libc::CLD_TRAPPED if status == AT_EXIT => {
                let mut raw: libc::c_ulong = 0;
                self.trace(libc::PTRACE_GETEVENTMSG, (&raw mut raw).expose_provenance());
                Some(ExitStatus::from_raw(raw as i32))
            }
            libc::CLD_TRAPPED => {
                // A traced process stops at each signal, which is passed on.
                self.trace(
                    libc::PTRACE_CONT,
                    if status > 0xff { 0 } else { status as usize },
                );
                None
            }
            _ => None,
        }
    }

    /// Makes all of the job's processes nicer by `step`.
    pub fn lower_priority(&self, step: i32) {
        if let Ok(nice) = process::getpriority_pgrp(Some(self.id)) {
            process::setpriority_pgrp(Some(self.id), nice + step).ok();
        }
    }

    /// Afterwards none of the job's processes runs any more of its own code.
    pub fn stop(&mut self) {
        if !self.reaped {
            process::kill_process_group(self.id, Signal::KILL).ok();
        }
        if !self.alone {
            self.reap();
        }
    }

    fn reap(&mut self) {
        self.reaped = true;
        self.trace(libc::PTRACE_CONT, 0);
        while process::wait(WaitOptions::empty()).is_ok() {
            self.trace(libc::PTRACE_CONT, 0);
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.stop();
        self.reap();
    }
}
