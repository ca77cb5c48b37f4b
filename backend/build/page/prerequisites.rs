//! What the page needs besides cargo. `cargo install` obtains none of it, so all that is missing
//! is named at once.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use super::{WASM, WASM_RUSTC};

const OLDEST_NODE: u32 = 26;
/// The one that comes with it.
const OLDEST_NPM: u32 = 11;

pub fn check() -> Result<()> {
    let faults = [
        wasm_fault(),
        version_fault("node", OLDEST_NODE),
        version_fault("npm", OLDEST_NPM),
    ];
    let faults: Vec<_> = faults.into_iter().flatten().collect();
    ensure!(
        faults.is_empty(),
        "Offload Explorer's page cannot be built here.\n\n- {}\n\n\
         In a checkout, scripts/run obtains these itself. A release tarball needs none of them.",
        faults.join("\n- ")
    );
    Ok(())
}

fn wasm_fault() -> Option<String> {
    let rustc = env::var_os(WASM_RUSTC)
        .or_else(|| env::var_os("RUSTC"))
        .unwrap_or_else(|| "rustc".into());
    let name = rustc.display();
    let Some(folder) = answer(&rustc, &["--print", "target-libdir", "--target", WASM]) else {
        return Some(format!(
            "{name} does not run. Set {WASM_RUSTC} to a rustc with the {WASM} library, or unset it."
        ));
    };
    let mut files = fs::read_dir(folder).into_iter().flatten().flatten();
    let has_library = files.any(|it| it.file_name().to_string_lossy().starts_with("libstd-"));
    (!has_library).then(|| {
        format!(
            "{name} lacks the {WASM} library. Run `rustup target add {WASM}`, or install your \
             distribution's package (Debian: libstd-rust-dev-wasm32), or set {WASM_RUSTC} to a \
             rustc that has it."
        )
    })
}

fn version_fault(program: &str, oldest: u32) -> Option<String> {
    let cause = match answer(program.as_ref(), &["--version"]) {
        None => format!("{program} is not on PATH, or does not run"),
        Some(version) => {
            let major = version.trim_start_matches('v').split('.').next();
            if major.and_then(|it| it.parse().ok()) >= Some(oldest) {
                return None;
            }
            format!("{program} is {version}, and {oldest} is the oldest that is supported")
        }
    };
    Some(format!(
        "{cause}. Install Node.js {OLDEST_NODE} or later with its npm, from nodejs.org or conda-forge."
    ))
}

/// What the program prints, if it succeeds.
fn answer(program: &OsStr, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    output.status.success().then_some(text)
}
