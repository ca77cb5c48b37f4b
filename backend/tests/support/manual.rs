//! The commands that the docs give, so that tests run those and no others.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A file of the project, such as `deploy/nginx.conf`.
pub fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file)
}

/// The first shell block after `heading`, with the program on its `PATH`.
pub fn commands(page: &str, heading: &str) -> Command {
    let text = fs::read_to_string(path(page)).unwrap();
    let (_, section) = text.split_once(&format!("# {heading}\n")).unwrap();
    let (_, block) = section.split_once("```sh\n").unwrap();
    let (block, _) = block.split_once("```").unwrap();
    let programs = Path::new(super::BINARY).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.args(["-ec", block]);
    shell.env("PATH", format!("{programs}:/usr/bin:/bin"));
    shell
}
