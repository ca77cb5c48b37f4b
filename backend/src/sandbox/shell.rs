//! The machine's shell, for a tool that starts its steps with `system`, which knows no other.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::LOADER;

const SHELL: &str = "/bin/sh";

/// The program and its shared libraries. It gets no folder, so it finds no other program.
pub fn shell_files() -> &'static [PathBuf] {
    static FILES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let libraries = shared_libraries(SHELL.as_ref()).unwrap_or_default();
        let libraries = libraries.into_iter().map(|(_, path)| path);
        libraries.chain([SHELL.into()]).collect()
    });
    &FILES
}

/// By the names that the program asks for. A static program has none.
pub fn shared_libraries(program: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let output = Command::new(LOADER).arg("--list").arg(program).output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    // As in `libz.so.1 => /lib/libz.so.1 (0x00007f0000000000)`.
    let found = printed.lines().filter_map(|line| {
        let (name, path) = line.trim().rsplit_once(" (")?.0.split_once(" => ")?;
        (!name.contains('/')).then(|| (name.into(), path.into()))
    });
    Ok(found.collect())
}
