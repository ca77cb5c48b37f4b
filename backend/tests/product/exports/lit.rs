use std::fs;
use std::path::PathBuf;

use offload::scene::{Panel, Pointer};
use offload_explorer::export::Format;
use offload_explorer::toolchain::Toolchain;
use serde_json::json;

use super::{HOSTILE, frozen, line_with, pinned_and_diffed, render, two_kernels};
use crate::folder::{BARE, Ended, Folder, KEYWORDS, assert_has};
use crate::support::catalogue;

const FLUSH: &str = "-fgpu-flush-denormals-to-zero";
const LIT: &str = "build/utils/lit/lit.py";

/// Debian's `llvm-N-tools`, which puts nothing on the path under these names.
fn llvm_tools() -> PathBuf {
    let folders = fs::read_dir("/usr/lib")
        .unwrap()
        .map(|it| it.unwrap().path());
    let complete = |folder: &PathBuf| {
        let files = [LIT, "bin/FileCheck", "bin/split-file"];
        files.iter().all(|file| folder.join(file).exists())
    };
    let newest = folders.filter(complete).max();
    newest.expect("lit, FileCheck and split-file are missing; scripts/test installs them")
}

/// Runs `test` as its own comment says to.
fn lit(test: &str) -> Ended {
    lit_with(test, "")
}

/// After the shell commands in `setup`.
fn lit_with(test: &str, setup: &str) -> Ended {
    let folder = Folder::with(&[("THIS.test", test)]);
    let instruction = test.lines().find(|line| line.contains(">lit.cfg")).unwrap();
    let tools = llvm_tools();
    let ended = folder.shell(&format!(
        "{setup} PATH={0}/bin:$PATH; lit() {{ python3 {0}/{LIT} \"$@\"; }}; {1}",
        tools.display(),
        &instruction[1..]
    ));
    assert_eq!(folder.shell("find . -name '*escaped*'").succeeded(), "");
    ended
}

#[track_caller]
fn passes(test: &str) {
    let ended = lit(test);
    assert!(
        ended.out.contains("PASS: "),
        "{test}\n{}{}",
        ended.out,
        ended.err
    );
}

/// With `from` made `to`, FileCheck must be what fails it.
#[track_caller]
fn breaks(test: &str, from: &str, to: &str, complaint: &str) {
    assert!(test.contains(from), "{from} is not in {test}");
    let ended = lit(&test.replace(from, to));
    assert_has(&ended.out, &["FAIL: ", complaint]);
    assert_eq!(ended.status, Some(1));
}

#[test]
fn a_test_of_flushing_passes_and_fails_without_it() {
    let source = format!(
        "{KEYWORDS}{HOSTILE}extern \"C\" __device__ float half(float);\n\
         __global__ void k(float *p) {{ *p = half(*p) + sizeof TEXT; }}\n__global__ void other(float *p) {{ *p *= 3; }}"
    );
    let folder = Folder::with(&[
        ("k.hip", &source),
        ("half.c", "float half(float x) { return x / 2; }"),
    ]);
    let library = "--library half.c --library-flags '-O1 -fdenormal-fp-math=dynamic'";
    let text = r#"'-DTEXT="%s %t %(line) $TOOLCHAIN '\'' && touch escaped"'"#;
    let arguments = format!("k.hip --arch gfx90a --export lit {library} -- {BARE} {text} {FLUSH}");
    let test = folder.compile(&arguments).succeeded();
    assert_has(
        &test,
        &[
            "CHECK-LABEL: define internal{{.*}} @half(\nCHECK-SAME: #[[ATTRS",
            "CHECK-SAME: \"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\"",
            "CHECK: .amdhsa_float_denorm_mode_32 0",
        ],
    );
    passes(&test);
    breaks(&test, FLUSH, "-O2", "CHECK-SAME: expected string not found");
    breaks(
        &test,
        "-mlink-builtin-bitcode",
        "-mlink-bitcode-file",
        "CHECK-LABEL: expected string not found",
    );
}

#[test]
fn what_is_absent_must_stay_absent() {
    let source = "__global__ void scale(float *p) { *p *= 3; }\n__global__ void shift(int *p) { *p += 77; }\n";
    let folder = Folder::with(&[("k.cu", source)]);
    for (view, absent) in [("asm", ".ftz"), ("ir", "denormal-fp-math")] {
        let arguments =
            format!("k.cu --arch sm_80 --view {view} --export lit --function shift -- -O2");
        let test = folder.compile(&arguments).succeeded();
        assert_has(
            &test,
            &[&format!("--implicit-check-not={absent}"), "_Z5shiftPi("],
        );
        assert!(!test.contains("_Z5scalePf"));
        passes(&test);
        breaks(
            &test,
            " -O2",
            &format!(" -O2 {FLUSH}"),
            "CHECK-NOT: excluded string found",
        );
    }
    folder
        .compile("k.cu --arch sm_80 --export lit --function none")
        .refused("no view has a function none");
    folder
        .compile("k.cu --arch sm_99 --export lit")
        .refused("no column compiled");
}

#[test]
fn selected_instructions_are_checked_in_their_own_function() {
    let mut scene = pinned_and_diffed();
    let line = line_with(&scene, "0x4d");
    scene.scene.layout.pointer = Some(Pointer::Listing {
        column: 1,
        first: line,
        last: line,
    });
    let test = render(Format::Lit, &scene);
    assert_has(
        &test,
        &[
            "{{[0-9]+}}, 0x4d",
            "CHECK-LABEL: {{^}}_Z5shiftPi:",
            "#--- source-2/source.hip",
        ],
    );
    assert!(!test.contains("_Z5scalePf"));
    passes(&test);
    let moved = "*p += 78; }\n__global__ void later(int *p) { *p += 77; }";
    breaks(
        &test,
        "*p += 77; }",
        moved,
        "CHECK: expected string not found",
    );
}

#[test]
fn a_cell_of_the_denormal_table_is_checked_without_the_ir_at_hand() {
    let mut request = two_kernels();
    let flags = "-fdenormal-fp-math=preserve-sign,ieee";
    request["flags"] = format!("{BARE} {flags}").into();
    let mut scene = frozen(
        &[request],
        json!([{"request": 0, "arch": "gfx90a", "view": null}]),
    );
    scene.reports[0].targets[0].asm = None;
    scene.scene.layout.pointer = Some(Pointer::Cell {
        table: Panel::Denormals,
        column: 0,
        symbol: "_Z5scalePf".into(),
    });
    let test = render(Format::Lit, &scene);
    passes(&test);
    breaks(&test, flags, "-O2", "CHECK-SAME: expected string not found");
    let f32_apart = format!("{flags} -Xclang -fdenormal-fp-math-f32=dynamic");
    breaks(&test, flags, &f32_apart, "CHECK-NOT: excluded string found");
}

#[test]
fn a_host_function_is_checked_with_the_libraries_of_the_devices() {
    let source = "extern \"C\" __device__ float half(float);\n\
        __global__ void k(float *p) { *p = half(*p); }\nint answer() { return 4242; }\n";
    let folder = Folder::with(&[
        ("k.cu", source),
        ("half.c", "float half(float x) { return x / 2; }"),
    ]);
    let arguments =
        "k.cu --arch sm_80,host --view asm --library half.c --export lit --lines 3 -- -O2";
    let test = folder.compile(arguments).succeeded();
    passes(&test);
    breaks(
        &test,
        "return 4242",
        "return 4243",
        "CHECK: expected string not found",
    );
}

#[test]
fn a_test_of_flushing_holds_in_the_spelling_of_clang_23() {
    catalogue::install(&["clang-23"]);
    let source = format!("{KEYWORDS}__global__ void k(float *p) {{ *p *= 3; }}");
    let folder = Folder::with(&[("k.hip", &source)]);
    let run = |test: &str| {
        let root = Toolchain::root(&catalogue::cache(), "clang-23");
        lit_with(test, &format!("export TOOLCHAIN={};", root.display()))
    };
    for (view, flags, other) in [
        ("linked-ir", FLUSH, "-O2"),
        ("denormals", FLUSH, "-O2"),
        ("denormals", "-fdenormal-fp-math=preserve-sign,ieee", "-O2"),
        ("linked-ir", "-DKEEP", FLUSH),
        ("denormals", "-DKEEP", FLUSH),
    ] {
        let mut command = folder.command(&format!(
            "k.hip --plain --toolchain clang-23 --arch gfx90a --view {view} --export lit -- {BARE} {flags}"
        ));
        command.env("OFFLOAD_EXPLORER_CACHE", catalogue::cache());
        let test = Ended::from(command.output().unwrap()).succeeded();
        assert_has(&run(&test).out, &["PASS: "]);
        assert_has(&run(&test.replace(flags, other)).out, &["FAIL: ", "CHECK"]);
    }
}
