//! The walls that hold with or without namespaces: Landlock, seccomp and resource limits.

use std::ffi::CStr;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::process::{self, Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::protocol::{Job, Launch, Limits};
use super::syscalls;

pub const LOADER: &str = "/lib64/ld-linux-x86-64.so.2";
const NULL: &str = "/dev/null";
/// All that a tool needs of the machine's libraries.
const C_LIBRARIES: [&str; 6] = [
    "libc.so.6",
    "libm.so.6",
    "libdl.so.2",
    "libpthread.so.0",
    "librt.so.1",
    "libgcc_s.so.1",
];

/// The machine's files that every tool sees.
pub fn system_files() -> Vec<PathBuf> {
    let folder = c_library_folder().unwrap_or_default();
    let libraries = C_LIBRARIES
        .iter()
        .map(|name| folder.join(name))
        .filter(|path| path.exists());
    libraries.chain([LOADER.into(), NULL.into()]).collect()
}

fn c_library_folder() -> Option<PathBuf> {
    let mut found = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: dladdr fills the structure when it succeeds, with a name that lives as long as libc.
    let library = unsafe {
        let inside_libc = libc::gnu_get_libc_version();
        (libc::dladdr(inside_libc.cast(), found.as_mut_ptr()) != 0)
            .then(|| CStr::from_ptr(found.assume_init().dli_fname))
    };
    Some(Path::new(library?.to_str().ok()?).parent()?.to_owned())
}

/// Makes `command` confine itself just before it runs.
pub fn apply(command: &mut Command, launch: &Launch) -> Result<()> {
    let mut ruleset = Some(ruleset(&launch.job, &launch.scratch).context(
        "Landlock is not available; it needs Linux 5.13 or later, with `landlock` among the kernel's `lsm=` modules",
    )?);
    let signals_are_scoped = launch.namespaces
        || Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .scope(Scope::Signal)
            .is_ok();
    let resources = resource_limits(&launch.limits, launch.namespaces);
    let (spawns, nice) = (launch.job.spawns, launch.job.nice);
    let confine = move || {
        process::set_parent_process_death_signal(Some(process::Signal::KILL))?;
        process::nice(nice)?;
        for (resource, most) in resources {
            let most = Some(most.min(process::getrlimit(resource).maximum.unwrap_or(u64::MAX)));
            process::setrlimit(
                resource,
                Rlimit {
                    current: most,
                    maximum: most,
                },
            )?;
        }
        let none = CapabilitySet::empty();
        rustix::thread::set_capabilities(
            None,
            CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            },
        )?;
        ruleset
            .take()
            .ok_or(io::ErrorKind::InvalidInput)?
            .restrict_self()
            .map_err(io::Error::other)?;
        syscalls::restrict(spawns, signals_are_scoped).map_err(|_| io::Error::last_os_error())
    };
    // SAFETY: the warden has one thread when it forks, so the child may allocate.
    unsafe { command.pre_exec(confine) };
    Ok(())
}

fn ruleset(job: &Job, scratch: &Path) -> Result<RulesetCreated> {
    let newest = ABI::V6;
    // Regular files only: no link, pipe or device can be made.
    let mut writable = AccessFs::ReadFile
        | AccessFs::ReadDir
        | AccessFs::WriteFile
        | AccessFs::MakeReg
        | AccessFs::RemoveFile
        | AccessFs::Truncate;
    if job.makes_folders {
        writable |= AccessFs::MakeDir | AccessFs::RemoveDir;
    }
    Ok(Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(newest))?
        .handle_access(AccessNet::from_all(newest))?
        .scope(Scope::from_all(newest))?
        .create()?
        .add_rules(path_beneath_rules(
            &job.readable,
            AccessFs::from_read(newest),
        ))?
        .add_rules(path_beneath_rules([scratch, Path::new(NULL)], writable))?)
}

/// Backstops behind the warden's own counts, which can name the limit but come only now and then.
fn resource_limits(limits: &Limits, namespaces: bool) -> [(Resource, u64); 6] {
    // Without a user namespace the kernel counts all of the user's tasks, not only the job's.
    let other_tasks = if namespaces {
        0
    } else {
        u64::from(rustix::system::sysinfo().procs) + 1024
    };
    [
        // Threads reserve far more addresses than they use.
        (Resource::As, 2 * limits.memory + (2 << 30)),
        (Resource::Cpu, 4 * limits.time.as_secs() + 4),
        (Resource::Nproc, 2 * limits.tasks + other_tasks),
        (Resource::Fsize, limits.disk),
        (Resource::Nofile, 256),
        (Resource::Core, 0),
    ]
}
