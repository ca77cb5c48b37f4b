//! What the server prepares and keeps: its bounds, and its safety against damage and sharing.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use crate::support::{self, Server, eventually};

/// A new edit below `preamble`, checked to have been compiled. Returns its target.
fn edit(server: &Server, preamble: &str) -> Value {
    static EDITS: AtomicU32 = AtomicU32::new(100_000);
    let number = EDITS.fetch_add(1, Ordering::Relaxed);
    let target = compile(
        server,
        &format!("{preamble}\n__global__ void k(int *p) {{ *p = {number}; }}"),
    );
    assert!(
        target["asm"]["raw"]
            .as_str()
            .is_some_and(|raw| raw.contains(&number.to_string())),
        "{target}"
    );
    target
}

fn compile(server: &Server, source: &str) -> Value {
    server
        .compile(json!({"language": "cuda", "source": source, "archs": ["sm_80"], "flags": "-O2"}))
        ["targets"][0]
        .clone()
}

fn until_quick(server: &Server, preamble: &str) {
    eventually("the fast path", || {
        (edit(server, preamble)["path"] == "preamble").then_some(())
    });
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

fn headers(folder: &Path) -> Vec<PathBuf> {
    files(folder)
        .into_iter()
        .filter(|path| path.ends_with(".pch"))
        .collect()
}

#[test]
fn damage_gives_no_wrong_result_and_is_mended() {
    let server = Server::start();
    let damages: [fn(&Path, Vec<u8>); 3] = [
        |path, mut bytes| {
            bytes
                .iter_mut()
                .skip(5)
                .step_by(1000)
                .for_each(|byte| *byte ^= 1);
            fs::write(path, bytes).unwrap();
        },
        |path, bytes| fs::write(path, &bytes[..bytes.len() / 2]).unwrap(),
        |path, _| fs::remove_file(path).unwrap(),
    ];
    for damage in damages {
        for only_header in [true, false] {
            until_quick(&server, "#include <cstdint>");
            let folder = server.prepared.path();
            for path in if only_header {
                headers(folder)
            } else {
                files(folder)
            } {
                damage(&path, fs::read(&path).unwrap_or_default());
            }
            assert_eq!(edit(&server, "#include <cstdint>")["path"], "plain");
        }
    }
    until_quick(&server, "#include <cstdint>");
}

#[test]
fn a_second_server_shares_the_folder() {
    let first = Server::start();
    let second = Server::with(&[
        "--no-warm-up",
        "--prepared-dir",
        first.prepared.path().to_str().unwrap(),
    ]);
    std::thread::scope(|scope| {
        for server in [&first, &second] {
            scope.spawn(|| until_quick(server, "#include <cstdint>"));
        }
    });
    assert_eq!(headers(first.prepared.path()).len(), 1);
    until_quick(&first, "#include <cstddef>");
    assert_eq!(edit(&second, "#include <cstddef>")["path"], "preamble");
}

#[test]
fn a_full_disk_only_makes_edits_slower() {
    // A small disk takes a user namespace. Where those are off, no file may be large instead.
    const FILL: &str = r#"
        unshare -rm true && exec unshare -rm sh -c 'mount -t tmpfs -o size=1m full "$0" && exec "$@"' "$0" "$@"
        ulimit -f 2048 && exec "$@""#;
    let full = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new("sh");
    command
        .args(["-c", FILL])
        .arg(full.path())
        .arg(support::BINARY);
    let server = Server::from_command(
        command,
        &[
            "--no-warm-up",
            "--prepared-dir",
            full.path().to_str().unwrap(),
        ],
    );
    edit(&server, "");
    server.await_log("edits stay slow");
    assert_eq!(edit(&server, "")["path"], "plain");
}

#[test]
fn disk_and_waiting_processes_are_bounded() {
    let server = Server::with(&["--no-warm-up", "--disk-cache", "25", "--waiting", "3"]);
    let foreign = server.prepared.path().join("notes.txt");
    fs::write(&foreign, "not the server's").unwrap();
    for number in 0..4 {
        until_quick(&server, &format!("#define N {number}\n#include <cstdint>"));
    }
    eventually("both bounds kept", || {
        let bytes: u64 = files(server.prepared.path())
            .iter()
            .flat_map(fs::metadata)
            .map(|file| file.len())
            .sum();
        (bytes <= 25 << 20 && (1..=3).contains(&server.compilers().len())).then_some(())
    });
    assert!(foreign.exists());
}

#[test]
fn a_waiting_compiler_that_was_killed_is_replaced() {
    let server = Server::start();
    until_quick(&server, "");
    eventually("waiting compilers", || {
        Some(server.compilers()).filter(|found| found.len() == 2)
    })
    .into_iter()
    .for_each(support::processes::kill);
    assert_eq!(edit(&server, "")["path"], "preamble");
}

#[test]
fn what_was_prepared_for_other_input_cannot_be_read() {
    let server = Server::start();
    until_quick(&server, "#define THE_SECRET 1\n#include <cstdint>");
    let sources = files(server.prepared.path())
        .into_iter()
        .filter(|path| path.ends_with("source.cu"));
    let theirs = sources.into_iter().next().unwrap();
    until_quick(&server, "");
    let target = compile(
        &server,
        &format!("int first;\n#include {theirs:?}\n#ifdef THE_SECRET\n#warning found it\n#endif\n"),
    );
    assert!(
        target["ok"] == false && !target.to_string().contains("warning: found it"),
        "{target}"
    );
}

#[test]
fn typing_an_include_prepares_only_what_was_typed_in_the_end() {
    let server = Server::start();
    let line = "#include <cstdint>";
    for typed in "#include".len()..=line.len() {
        compile(
            &server,
            &format!("{}\n__global__ void k() {{}}", &line[..typed]),
        );
    }
    until_quick(&server, line);
    let sources = files(server.prepared.path())
        .into_iter()
        .filter(|path| path.ends_with("source.cu"));
    let preambles: Vec<_> = sources
        .map(|path| fs::read_to_string(path).unwrap())
        .filter(|text| !text.is_empty())
        .collect();
    assert_eq!(preambles, ["#include <cstdint>\n"]);
}

#[test]
fn the_examples_are_warm() {
    let server = Server::with(&["--time-limit", "600"]);
    let last = offload::examples::WARM.last().unwrap();
    server.await_log("The examples are warm");
    for example in [&offload::examples::EXAMPLES[0], last] {
        let mut request = example.request(["sm_80", "gfx90a", "gfx1100"].map(String::from).into());
        request.source += "\n// edited\n";
        let report = server.compile(json!(request));
        for run in [&report["targets"], &report["builds"]]
            .into_iter()
            .flat_map(|runs| runs.as_array().unwrap())
        {
            assert_eq!(run["path"], "preamble", "{}", run["command"]);
        }
    }
}
