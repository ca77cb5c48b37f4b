//! The machine's processes, as `/proc` tells of them.

use std::fs;

use rustix::process::{Pid, Signal};

pub struct Process {
    pub id: u32,
    pub parent: u32,
    /// Words end in NUL. Empty for a process that has exited.
    pub command: String,
}

pub fn processes() -> Vec<Process> {
    let read = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let command = fs::read_to_string(entry.path().join("cmdline")).ok()?;
        Some(Process {
            id,
            parent: field(id, "status", "PPid:")? as u32,
            command,
        })
    };
    fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(read)
        .collect()
}

pub fn descendants(ancestor: u32) -> Vec<Process> {
    let (mut found, mut rest) = (Vec::<Process>::new(), processes());
    loop {
        let (children, others): (Vec<_>, _) = rest.into_iter().partition(|process| {
            process.parent == ancestor || found.iter().any(|parent| parent.id == process.parent)
        });
        if children.is_empty() {
            return found;
        }
        found.extend(children);
        rest = others;
    }
}

/// The number after `name` in one of a process's files.
pub fn field(process: u32, file: &str, name: &str) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{process}/{file}")).ok()?;
    text.lines()
        .find_map(|line| line.strip_prefix(name))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

pub fn kill(process: u32) {
    rustix::process::kill_process(Pid::from_raw(process as i32).unwrap(), Signal::KILL).unwrap();
}

/// The time that the machine's processors have spent working, together.
pub fn busy_seconds() -> f64 {
    let all = fs::read_to_string("/proc/stat").unwrap();
    let ticks: Vec<f64> = (all.split_whitespace().skip(1))
        .map_while(|it| it.parse().ok())
        .collect();
    let [
        user,
        nice,
        system,
        _idle,
        _waiting,
        interrupts,
        soft_interrupts,
        ..,
    ] = ticks[..]
    else {
        panic!("/proc/stat has too few figures")
    };
    (user + nice + system + interrupts + soft_interrupts)
        / rustix::param::clock_ticks_per_second() as f64
}
