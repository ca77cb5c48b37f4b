//! What a job's processes use between them. Resource limits only know one process at a time.

use std::fs;
use std::os::unix::fs::MetadataExt;

#[derive(Default)]
pub struct Census {
    pub tasks: u64,
    pub resident_bytes: u64,
    /// Those of them that are not pages of files, which other jobs share.
    pub private_bytes: u64,
    /// In files that are open but no longer have a name.
    pub unlinked_bytes: u64,
}

/// Counts the descendants of this process, which adopts the job's orphans. Stops past `most` tasks.
pub fn take(most: u64) -> Census {
    let mut census = Census::default();
    let mut waiting = tasks_and_children("self").1;
    while let Some(pid) = waiting.pop().filter(|_| census.tasks <= most) {
        let (tasks, children) = tasks_and_children(&pid);
        census.tasks += tasks.len() as u64;
        waiting.extend(children);
        // The first thread may have exited, and then shows neither memory nor files.
        let Some(task) = tasks.last() else { continue };
        let pages = fs::read_to_string(format!("{task}/statm")).unwrap_or_default();
        let bytes = |field| {
            let pages = pages.split(' ').nth(field).and_then(|it| it.parse().ok());
            pages.unwrap_or(0_u64) * rustix::param::page_size() as u64
        };
        census.resident_bytes += bytes(1);
        census.private_bytes += bytes(1).saturating_sub(bytes(2));
        let open = list(&format!("{task}/fd")).filter_map(|fd| fs::metadata(fd).ok());
        census.unlinked_bytes += open
            .filter(|file| file.is_file() && file.nlink() == 0)
            .map(|file| file.size())
            .sum::<u64>();
    }
    census
}

/// Whether the kernel lists a process's children.
pub fn is_possible() -> bool {
    fs::exists("/proc/thread-self/children").unwrap_or(false)
}

fn tasks_and_children(pid: &str) -> (Vec<String>, Vec<String>) {
    let tasks: Vec<_> = list(&format!("/proc/{pid}/task")).collect();
    let lists: String = tasks
        .iter()
        .filter_map(|task| fs::read_to_string(format!("{task}/children")).ok())
        .collect();
    (tasks, lists.split_whitespace().map(str::to_owned).collect())
}

fn list(folder: &str) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path().to_string_lossy().into_owned())
}
