//! `cargo install --git`, of the working tree, by somebody who has never built it.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;
use url::Url;
use walkdir::WalkDir;

use super::{bare, checkout, is_a_playground, serve, user_with_toolchain};
use crate::install::user::{User, says, succeeds};

const WASM_RUSTC: &str = "OFFLOAD_EXPLORER_WASM_RUSTC";

/// Nothing that is built can be reused, since cargo's home is another. Unoptimised, it is soon done.
const QUICK_BUILD: &str = "
[profile.dev]
incremental = false
[profile.dev.package.'*']
opt-level = 0
";

#[test]
fn the_build_names_what_it_lacks_and_then_gives_a_binary_that_serves() {
    let user = user_with_toolchain();
    let installer = Installer::new(&user);

    let tools = user.path("tools");
    fs::create_dir(&tools).unwrap();
    let refusal = |path: &[PathBuf]| {
        let mut install = installer.command(path);
        let output = install
            .env(WASM_RUSTC, tools.join("plain-rustc"))
            .output()
            .unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    for program in fs::read_dir("/usr/bin").unwrap().map(Result::unwrap) {
        if !["node", "npm"]
            .map(Into::into)
            .contains(&program.file_name())
        {
            symlink(program.path(), tools.join(program.file_name())).unwrap();
        }
    }
    stand_in(&tools.join("plain-rustc"), "/no/such/libraries");
    says(
        &refusal(std::slice::from_ref(&tools)),
        &[
            "lacks the wasm32-unknown-unknown library",
            "rustup target add wasm32-unknown-unknown",
            "node is not on PATH",
            "npm is not on PATH",
            "Install Node.js 26",
        ],
    );
    stand_in(&tools.join("node"), "v24.9.0");
    stand_in(&tools.join("npm"), "10.9.2");
    says(
        &refusal(std::slice::from_ref(&tools)),
        &["node is v24.9.0", "npm is 10.9.2"],
    );

    succeeds(&mut installer.command(&[node(&user), "/usr/bin".into()]));
    let mut checkouts = WalkDir::new(user.path(".cargo/git/checkouts")).min_depth(2);
    checkouts = checkouts.max_depth(2);
    let mut status = user.run("git");
    status
        .env("HOME", user.home.path())
        .env_remove("XDG_CONFIG_HOME")
        .args(["status", "--porcelain", "--ignored"])
        .current_dir(checkouts.into_iter().next().unwrap().unwrap().path());
    assert_eq!(succeeds(&mut status), "?? .cargo-ok\n");

    for needless in ["project.git", ".cargo/git", ".cargo/registry", "build"] {
        fs::remove_dir_all(user.path(needless)).unwrap();
    }
    let binary = bare(&user, &user.path(".cargo/bin/offload-explorer"));
    is_a_playground(&serve(&user, binary, &[]));
}

/// A user with a Rust of their own, and a repository to install from.
struct Installer<'a> {
    user: &'a User,
    rust: PathBuf,
    wasm_rust: Option<PathBuf>,
    repository: Url,
}

impl<'a> Installer<'a> {
    fn new(user: &'a User) -> Self {
        let home = env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.unwrap_or_else(|| dirs::home_dir().unwrap().join(".cargo"));
        for downloaded in ["registry/index", "registry/cache"] {
            user.receive(&home.join(downloaded), &format!(".cargo/{downloaded}"));
        }
        // They may name a mirror.
        let settings = fs::read_to_string(home.join("config.toml")).unwrap_or_default();
        fs::write(user.path(".cargo/config.toml"), settings + QUICK_BUILD).unwrap();

        let rust = |rustc: &Path, name: &str| {
            let root = succeeds(Command::new(rustc).args(["--print", "sysroot"]));
            lend(user, Path::new(root.trim()), name)
        };
        Self {
            user,
            rust: rust("rustc".as_ref(), "rust/native"),
            wasm_rust: env::var_os(WASM_RUSTC).map(|it| rust(it.as_ref(), "rust/wasm")),
            repository: Url::from_file_path(user.receive(snapshot().path(), "project.git"))
                .unwrap(),
        }
    }

    /// Sees Rust, and the programs in the folders of `path`.
    fn command(&self, path: &[PathBuf]) -> Command {
        let mut command = self.user.run(self.rust.join("cargo"));
        let is_network = |name: &str| {
            let name = name.to_ascii_uppercase();
            ["PROXY", "CERT", "CAINFO"]
                .iter()
                .any(|it| name.contains(it))
        };
        let path = env::join_paths([&self.rust].into_iter().chain(path)).unwrap();
        command
            .env_clear()
            .envs(env::vars().filter(|(name, _)| is_network(name)))
            .envs(
                self.wasm_rust
                    .iter()
                    .map(|it| (WASM_RUSTC, it.join("rustc"))),
            )
            .env("HOME", self.user.home.path())
            .env("PATH", path)
            .args(["install", "--locked", "--git", self.repository.as_str()])
            .args(["--debug", "--target-dir", "build"]);
        command
    }
}

/// A repository with one commit, which has the working tree's files.
fn snapshot() -> TempDir {
    let repository = TempDir::new().unwrap();
    for arguments in [
        "init --quiet",
        "add --all",
        "commit --quiet --message Snapshot",
    ] {
        succeeds(
            Command::new("git")
                .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
                .args(arguments.split(' '))
                .current_dir(checkout())
                .env("GIT_CONFIG_GLOBAL", "/dev/null")
                .env("GIT_DIR", repository.path())
                .env("GIT_WORK_TREE", checkout()),
        );
    }
    repository
}

fn node(user: &User) -> PathBuf {
    let node = succeeds(Command::new("node").args(["--print", "process.execPath"]));
    lend(
        user,
        Path::new(node.trim()).ancestors().nth(2).unwrap(),
        "node",
    )
}

/// The `bin` folder of the installation at `prefix`, or of a copy if it is not the system's.
fn lend(user: &User, prefix: &Path, name: &str) -> PathBuf {
    if ["/usr", "/usr/local"].map(Path::new).contains(&prefix) {
        return prefix.join("bin");
    }
    user.receive(&prefix.join("lib"), &format!("{name}/lib"));
    user.receive(&prefix.join("bin"), &format!("{name}/bin"))
}

/// A program that gives one answer to any question.
fn stand_in(program: &Path, answer: &str) {
    fs::write(program, format!("#!/bin/sh\necho {answer}\n")).unwrap();
    fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
}
