//! The catalogue's toolchains, in a cache folder of their own so that the user's stays as it is.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use offload_explorer::toolchain::Toolchain;

use super::Server;

pub fn cache() -> PathBuf {
    super::cache().join("test-catalogue")
}

pub fn command() -> Command {
    let mut command = super::command();
    command.env("OFFLOAD_EXPLORER_CACHE", cache());
    command
}

/// Installs those that are missing, after the default one.
pub fn install(ids: &[&str]) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    for id in [offload_explorer::install::catalogue::DEFAULT]
        .iter()
        .chain(ids)
    {
        if !Toolchain::root(&cache(), id).exists() {
            let output = command()
                .args(["toolchains", "install", id])
                .output()
                .unwrap();
            assert!(
                output.status.success(),
                "{}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
}

/// Has at least these toolchains, and runs the plain driver.
pub fn server(ids: &[&str]) -> Server {
    install(ids);
    Server::from_command(command(), &["--no-warm-up", "--plain"])
}
