//! `scripts/release`, given the binary under test.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use super::{bare, checkout, is_a_playground, serve};
use crate::install::user::{User, fails, packages, says, succeeds};
use crate::support::BINARY;

const NAME: &str = concat!(
    "offload-explorer-",
    env!("CARGO_PKG_VERSION"),
    "-x86_64-linux"
);

fn release() -> Command {
    Command::new(checkout().join("scripts/release"))
}

#[test]
fn unpacked_elsewhere_it_installs_its_toolchain_and_serves() {
    let (dist, user) = (
        TempDir::with_prefix("a release ").unwrap(),
        User::unprivileged(),
    );
    let log = succeeds(
        release()
            .args(["--binary", BINARY, "--to"])
            .arg(dist.path()),
    );
    let tarball = format!("{NAME}.tar.gz");
    says(&log, &[&tarball, "glibc 2."]);

    let downloads = user.receive(dist.path(), "downloads");
    let mut check = user.run("sha256sum");
    check.args(["--check", &format!("{tarball}.sha256")]);
    succeeds(check.current_dir(&downloads));
    succeeds(user.run("tar").arg("-xf").arg(downloads.join(tarball)));
    let unpacked = user.path(NAME);
    for file in [
        "CHANGELOG.md",
        "LICENSE-APACHE",
        "LICENSE-MIT",
        "docs/installing.md",
        "deploy/offload-explorer.service",
    ] {
        assert!(unpacked.join(file).is_file(), "{file}");
    }
    let notices = fs::read_to_string(unpacked.join("LICENSE-THIRD-PARTY")).unwrap();
    for package in ["\ntokio ", "\nleptos ", "\n@codemirror/view "] {
        assert!(notices.contains(package), "{package}");
    }

    let mut binary = bare(&user, &unpacked.join("offload-explorer"));
    binary.env(
        "OFFLOAD_EXPLORER_PACKAGES",
        user.receive(packages(), "packages"),
    );
    is_a_playground(&serve(&user, binary, &[]));
}

#[test]
fn mistakes_are_named() {
    says(
        &fails(release().arg("--nope")),
        &["--nope is no option", "usage"],
    );
    says(
        &fails(release().args(["--binary", "/bin/true"])),
        &["true is not Offload Explorer"],
    );
}
