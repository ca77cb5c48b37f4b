//! `diff` and `toolchains show`.

use crate::folder::{BARE, Ended, Folder, KEYWORDS, assert_has};
use crate::support::catalogue;

const SCALE: &str = "__global__ void scale(float *p) { *p *= 3; }\n";

/// What the host pass needs of the headers that `BARE` leaves out.
const LAUNCH: &str = "struct dim3 { unsigned x, y, z; };
extern \"C\" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);\n";

/// `arguments` are typed as in a shell, in a folder where `k.hip` holds `source`.
fn run(source: &str, arguments: &str) -> Ended {
    catalogue::install(&["clang-19", "clang-23"]);
    let folder = Folder::with(&[("k.hip", &format!("{KEYWORDS}{LAUNCH}{source}"))]);
    let mut command = catalogue::command();
    command.current_dir(folder.path("")).env("NO_COLOR", "1");
    command.args(shlex::split(arguments).unwrap());
    command.output().unwrap().into()
}

fn diff(source: &str, [old, new]: [u32; 2], options: &str) -> Ended {
    let toolchains = format!("--toolchain clang-{old} --toolchain clang-{new}");
    run(
        source,
        &format!("diff k.hip {toolchains} {options} -- {BARE}"),
    )
}

#[track_caller]
fn ends(ended: Ended, status: i32, parts: &[&str]) {
    assert_has(&ended.out, parts);
    assert_eq!(ended.status, Some(status), "{ended:?}");
}

#[test]
fn the_spelling_of_the_target_is_no_change_and_a_missing_linker_is_named() {
    let ended = diff(SCALE, [21, 23], "--arch gfx90a --view asm,denormals");
    ends(ended, 0, &["No change.\n"]);
    let gap = "Not compared: AMD, build: clang-23 has no";
    ends(
        diff(SCALE, [21, 23], "--arch gfx90a --view bundle"),
        2,
        &[gap],
    );
    let ended = diff(SCALE, [21, 21], "--arch gfx90a");
    ends(ended, 0, &["No change.\n"]);
}

#[test]
fn changes_in_code_resources_and_bundles_are_printed_also_as_markdown() {
    let source = "__global__ void k(int *p) {
        __attribute__((shared)) volatile int held[__clang_major__];
        held[p[1]] = p[2];
        *p = held[p[3]] + 1000 + __clang_major__;
    }";
    ends(
        diff(source, [19, 21], "--arch gfx90a"),
        1,
        &[
            "== gfx90a GCN: +",
            "--- clang-19\n+++ clang-21\n@@ ",
            "0x3fb",
            "0x3fd",
            "gfx90a k Shared 76 B 84 B",
            "code object version 5 6",
            "Changed: code, resources, bundles.",
        ],
    );
    let ended = diff(source, [19, 21], "--arch gfx90a --export markdown");
    let row = "| gfx90a | `k` | Shared | 76 B | 84 B |";
    ends(ended, 1, &["```diff\n--- clang-19", row]);
}

#[test]
fn failing_with_one_is_a_change_and_with_both_is_trouble() {
    let newer = "static_assert(__clang_major__ > 19);";
    let ended = diff(newer, [19, 21], "--arch gfx90a");
    ends(ended, 1, &["compile fails: static assertion", "succeeds"]);
    let ended = diff("oops", [19, 21], "--arch gfx90a");
    ends(
        ended,
        2,
        &["Not compared: gfx90a, compile: unknown type name"],
    );
    run("", "diff k.hip --toolchain clang-21").refused("--toolchain twice");
    run("", "diff k.hip --toolchain clang-2 --toolchain clang-21").refused("no toolchain");
    run("", "compile k.hip --toolchain a --toolchain b").refused("offload-explorer diff");
}

#[test]
fn the_version_warning_is_explained_once_and_troubles_no_compile() {
    let warning = "CUDA version is newer than";
    let shown = run("", "toolchains show clang-21").succeeded();
    let facts = [
        "does not know it",
        "PTX version 8.7",
        "NVIDIA: sm_52",
        "6 (default)",
    ];
    assert_has(&shown, &facts);
    assert_eq!(shown.matches(warning).count(), 1);
    let shown = run("", "toolchains show clang-23").succeeded();
    assert_has(&shown, &["supports it fully", "The bundle view for AMD"]);
    run("", "toolchains show nothing").refused("no toolchain");

    let compile = |options| {
        let arguments = format!("compile k.hip --plain --arch sm_80 {options} -- -nogpuinc");
        run(SCALE, &arguments)
    };
    let ended = compile("");
    assert_has(&ended.err, &[warning]);
    assert!(!ended.succeeded().contains(warning));
    assert!(!compile("--export markdown").succeeded().contains(warning));
    let html = compile("--export html --view asm").succeeded();
    let (shown, folded) = html.split_once("Command and messages").unwrap();
    assert!(!shown.contains(warning) && folded.contains(warning));
}

#[test]
fn the_debug_labels_of_an_old_clang_are_no_change() {
    catalogue::install(&["clang-14"]);
    let ended = diff(SCALE, [14, 19], "--arch sm_80 --view asm");
    ends(ended, 1, &["sm_80 PTX version 7.", "Changed: outcome."]);
}

#[test]
fn an_export_says_which_toolchain_to_set_up() {
    for format in ["markdown", "script", "lit"] {
        let options = format!("--toolchain clang-19 --arch gfx90a --export {format}");
        let text = run(SCALE, &format!("compile k.hip {options} -- {BARE}")).succeeded();
        assert_has(&text, &["offload-explorer toolchains env clang-19)"]);
    }
}
