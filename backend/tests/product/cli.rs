//! `compile` on the command line.

use std::fs;
use std::process::Output;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{self, Server, eventually};

const SOURCE: &str = "#include <hip/hip_runtime.h>\n__global__ void mark(int *p) { *p = 4242; }\n";

fn compile(folder: &TempDir, name: &str, source: impl AsRef<[u8]>, arguments: &[&str]) -> Output {
    support::toolchain_root();
    fs::write(folder.path().join(name), source).unwrap();
    let mut command = support::command();
    command
        .current_dir(folder)
        .args(["compile", name, "--prepared-dir", "prepared"])
        .args(arguments)
        .output()
        .unwrap()
}

fn report(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

#[test]
fn json_is_the_report_that_http_gives() {
    let arguments = [
        "--plain",
        "--json",
        "--arch",
        "gfx90a",
        "--arch",
        "sm_80",
        "--view",
        "asm",
        "--view",
        "bundle",
        "--",
        "-O2",
        "-DTEXT=\"a b\"",
    ];
    let output = compile(&TempDir::new().unwrap(), "source.hip", SOURCE, &arguments);
    let request = json!({"language": "hip", "source": SOURCE, "archs": ["gfx90a", "sm_80"], "views": ["asm", "bundle"], "flags": "-O2 '-DTEXT=\"a b\"'"});
    assert_eq!(report(&output), Server::plain().compile(request));
    assert!(output.status.success());
}

#[test]
fn text_has_each_view_and_a_failure_sets_the_status() {
    let arguments = [
        "--plain",
        "--arch",
        "GFX90A,gfx999",
        "--view",
        "asm,denormals,resources,bundle",
        "--",
        "-O2",
    ];
    let output = compile(
        &TempDir::new().unwrap(),
        "my kernel (1).HIP",
        SOURCE,
        &arguments,
    );
    let (stdout, stderr) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    for expected in [
        "mark(int*):",
        "0x1092",
        "ieee",
        "Registers",
        "hipv4-amdgcn-amd-amdhsa--gfx90a",
        "== gfx999 failed",
    ] {
        assert!(stdout.contains(expected), "{expected} is not in {stdout}");
    }
    assert!(stderr.contains("gfx999"));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_file_saved_on_windows_gives_the_same_listing() {
    let folder = TempDir::new().unwrap();
    let lines = |source: &str| {
        report(&compile(
            &folder,
            "k.hip",
            source,
            &["--plain", "--json", "--arch", "gfx90a", "--", "-O2"],
        ))["targets"][0]["asm"]["lines"]
            .clone()
    };
    let clean = lines(SOURCE);
    assert!(clean.to_string().contains("0x1092"));
    assert_eq!(
        lines(&format!("\u{feff}{}", SOURCE.replace('\n', "\r\n"))),
        clean
    );
}

#[test]
fn a_file_that_cannot_be_taken_is_refused_with_the_cause() {
    let folder = TempDir::new().unwrap();
    for (name, source, cause) in [
        ("k.cpp", &b""[..], "--language"),
        ("k.cu", b"\xff\xfe/\0", "not UTF-8"),
        ("k.cu", &vec![b' '; 3 << 20], "over the limit"),
    ] {
        let output = compile(&folder, name, source, &[]);
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause),
            "{cause}"
        );
        assert_eq!(output.status.code(), Some(2));
    }
}

#[test]
fn a_later_run_takes_the_fast_path() {
    let folder = TempDir::new().unwrap();
    let run = |source: &str| {
        report(&compile(
            &folder,
            "k.hip",
            source,
            &["--json", "--arch", "gfx90a", "--", "-O2"],
        ))["targets"][0]
            .clone()
    };
    assert_eq!(run(SOURCE)["path"], "plain");
    let edited = eventually("the fast path", || {
        Some(run(&SOURCE.replace("4242", "4243"))).filter(|target| target["path"] == "preamble")
    });
    assert!(edited["asm"]["raw"].as_str().unwrap().contains("0x1093"));
}
