use std::fs;

use offload_explorer::export::Format;

use super::{HOSTILE, pinned_and_diffed, render};
use crate::folder::{BARE, Folder, KEYWORDS, assert_has};

#[test]
fn the_script_gives_the_reports_listings_and_keeps_text_as_text() {
    let main = format!(
        "#include \"../inc/it s.h\"\nextern \"C\" __device__ float half(float), same(float);\n{HOSTILE}\
         __global__ void k(float *p) {{ *p = same(half(*p)) + sizeof TEXT; }} // no line end\\"
    );
    let files = [
        ("src/k.cu", &*main),
        (
            "inc/it s.h",
            "\u{feff}// '\x1b' \\n 100%\r\n#pragma once\r\n",
        ),
        ("half.c", "float half(float x) { return x / 2; }\n"),
        (
            "same.ll",
            "\u{feff}define float @same(float %x) {\n  ret float %x\n}\n",
        ),
    ];
    let folder = Folder::with(&files);
    let arguments = r#"src/k.cu --arch sm_80,gfx90a --view asm,ir,machine,bundle --library half.c
        --library same.ll --link file -- -O2 '-DTEXT="$(touch escaped) && $TOOLCHAIN `x` '\''"'"#;
    let report = folder.compile(&format!("--json {arguments}")).report();
    folder.write(
        "k.sh",
        folder
            .compile(&format!("--export script {arguments}"))
            .succeeded(),
    );

    let said = folder.shell("sh k.sh 'the results'").succeeded();
    for (target, assembly) in [(0, "sm_80.ptx"), (1, "gfx90a.s")] {
        let target = &report["targets"][target];
        let arch = target["arch"].as_str().unwrap();
        let (ir, machine) = (format!("{arch}.ll"), format!("{arch}.machine.txt"));
        for (view, name) in [("asm", assembly), ("ir", &ir), ("machine", &machine)] {
            assert_eq!(
                target[view]["raw"],
                folder.read(&format!("the results/{name}"))
            );
            assert_has(&said, &[&format!("{name}: the same")]);
        }
    }
    for (name, text) in &files[..3] {
        assert_eq!(folder.read(&format!("the results/source/{name}")), *text);
    }
    let object = fs::read(folder.path("the results/amd-a.o")).unwrap();
    let entries = &offload::container::read(&object).bundles[0].entries;
    assert!(
        entries
            .iter()
            .any(|it| it.arch.as_deref() == Some("gfx90a"))
    );
    assert_eq!(folder.shell("find . -name '*escaped*'").succeeded(), "");
}

#[test]
fn the_script_says_what_it_needs_and_what_changed() {
    let source = format!("{KEYWORDS}__global__ void k(int *p) {{ *p = 77; }}\n");
    let folder = Folder::with(&[("k.hip", &source)]);
    let export = folder.compile(&format!(
        "k.hip --arch gfx90a,gfx999 --export script -- {BARE}"
    ));
    assert_eq!(export.status, Some(1));
    folder.write("k.sh", &export.out);
    folder.shell("shellcheck k.sh").succeeded();

    let bare = "env -u TOOLCHAIN -u ROCM_PATH -u LLVM_BIN";
    folder
        .shell(&format!("{bare} sh k.sh"))
        .refused("LLVM_BIN is not set");
    folder
        .shell("LLVM_BIN=. sh k.sh")
        .refused("./clang++ is missing");
    folder
        .shell("mkdir taken && sh k.sh taken")
        .refused("taken");
    let own =
        format!("{bare} LLVM_BIN=\"$TOOLCHAIN/llvm/bin\" ROCM_PATH=\"$TOOLCHAIN/rocm\" sh k.sh");
    let said = folder.shell(&own).succeeded();
    assert_has(&said, &["gfx90a.s: the same", "gfx999.s: fails, as it did"]);

    folder.write("k.sh", export.out.replace("*p = 77", "*p = 78"));
    let changed = folder.shell("sh k.sh");
    assert_has(&changed.out, &["gfx90a.s: differs"]);
    assert_eq!(changed.status, Some(1));
}

#[test]
fn a_pinned_column_is_compiled_from_its_own_source() {
    let folder = Folder::with(&[("k.sh", &render(Format::Script, &pinned_and_diffed()))]);
    let said = folder.shell("bash k.sh results").succeeded();
    assert_has(&said, &["gfx90a.s: the same", "gfx90a_pinned.s: the same"]);
    assert!(folder.read("results/gfx90a_pinned.s").contains("0x42"));
}
