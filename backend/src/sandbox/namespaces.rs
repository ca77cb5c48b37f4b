//! A private view of the machine, in which only the job's own files and processes exist.

use std::ffi::CString;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, Pid, WaitOptions};
use rustix::thread::UnshareFlags;

/// Returns in a child, which is the first process of a new PID namespace. The caller's process
/// only waits for it. `mount_point` is any existing folder, and stays untouched outside.
pub fn enter(mount_point: &Path, readable: &[PathBuf], disk: u64) -> io::Result<()> {
    let (uid, gid) = (process::geteuid().as_raw(), process::getegid().as_raw());
    let all = UnshareFlags::NEWUSER
        | UnshareFlags::NEWNS
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC
        | UnshareFlags::NEWUTS;
    // SAFETY: the descriptor table is not among the flags, and there is no other thread.
    unsafe { rustix::thread::unshare_unsafe(all) }?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{uid} {uid} 1"))?;
    fs::write("/proc/self/gid_map", format!("{gid} {gid} 1"))?;
    rustix::system::sethostname(b"sandbox")?;
    continue_in_child()?;

    mount::mount_change(
        "/",
        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
    )?;
    let inert = MountFlags::NOSUID | MountFlags::NODEV;
    // Slightly over the limit, so that the warden sees it passed and can name it.
    let options = CString::new(format!("size={},mode=700", disk + (1 << 20)))?;
    mount::mount("tmpfs", mount_point, "tmpfs", inert, options.as_c_str())?;
    for path in readable {
        expose(path, &mount_point.join(path.trim_prefix("/")))?;
    }
    // The loader finds a tool's libraries through /proc/self/exe.
    fs::create_dir(mount_point.join("proc"))?;
    mount::mount(
        "proc",
        mount_point.join("proc"),
        "proc",
        inert | MountFlags::NOEXEC,
        None,
    )?;

    // The linker complains if it cannot read this.
    mount::mount_bind("/dev/null", mount_point.join("proc/cpuinfo"))?;

    process::chdir(mount_point)?;
    process::pivot_root(".", ".")?;
    Ok(mount::unmount(".", UnmountFlags::DETACH)?)
}

fn continue_in_child() -> io::Result<()> {
    // SAFETY: there is no other thread.
    match unsafe { libc::fork() } {
        0 => Ok(process::set_parent_process_death_signal(Some(
            process::Signal::KILL,
        ))?),
        ..0 => Err(io::Error::last_os_error()),
        child => {
            process::waitpid(Pid::from_raw(child), WaitOptions::empty()).ok();
            std::process::exit(0)
        }
    }
}

fn expose(outside: &Path, inside: &Path) -> io::Result<()> {
    if outside.is_dir() {
        fs::create_dir_all(inside)?;
    } else if !inside.exists() {
        fs::create_dir_all(inside.parent().unwrap_or(inside))?;
        fs::File::create(inside)?;
    }
    mount::mount_bind_recursive(outside, inside)?;

    // Unlike a remount, this keeps the flags that a user namespace may not clear.
    let read_only = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    let path = CString::new(inside.as_os_str().as_bytes())?;
    // SAFETY: both pointers outlive the call, and the size is the structure's own.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &raw const read_only,
            size_of_val(&read_only),
        )
    };
    if result == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}
