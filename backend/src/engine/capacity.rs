//! What this machine, or the container that we are in, has to give.

use std::fs;
use std::num::NonZero;
use std::path::Path;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// In bytes.
pub fn memory() -> u64 {
    let machine = rustix::system::sysinfo();
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = groups.lines().find_map(|line| line.strip_prefix("0::/"));
    let limit = |group: &Path| {
        let file = Path::new("/sys/fs/cgroup").join(group).join("memory.max");
        fs::read_to_string(file).ok()?.trim().parse().ok()
    };
    let limits = Path::new(group.unwrap_or_default()).ancestors();
    (limits.filter_map(limit)).fold(machine.totalram * u64::from(machine.mem_unit), u64::min)
}
