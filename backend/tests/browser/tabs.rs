//! The editor's tabs, and files from the disk.

use std::fs;

use fantoccini::key::Key;
use serde_json::{Value, json};

use crate::page::Page;

const OWN: &str = "__global__ void mine() {}";

fn tabs(page: &Page) -> Value {
    page.eval("$$('.file-tab').map(tab => tab.dataset.file).join(' ')")
}

fn open_tab(page: &Page, name: &str) {
    page.click(&format!(".file-tab[data-file='{name}'] [aria-pressed]"));
}

/// Leaves the field for its name open.
fn add_file(page: &Page, kind: &str) {
    page.choose(".add-file", kind);
    page.wait_for("document.activeElement.closest('.naming')");
}

fn choose_files(page: &Page, files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |(name, bytes): &(&str, &[u8])| {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    };
    let paths: Vec<_> = files.iter().map(write).collect();
    let input = page.devtools(
        "Runtime.evaluate",
        json!({"expression": "document.querySelector('[type=file]')"}),
    );
    let chosen = json!({"objectId": input["result"]["objectId"], "files": paths});
    page.devtools("DOM.setFileInputFiles", chosen);
    folder
}

#[test]
fn a_header_has_its_own_name_errors_and_history_and_outlasts_closing() {
    let page = Page::open();
    page.close_amd_columns();
    add_file(&page, "header");
    page.press("../up");
    page.wait_for_text("#name-fault", "is not allowed");
    page.control('a');
    page.press(&format!("source.cu{}", Key::Enter));
    page.wait_for_text("#name-fault", "clashes");
    page.control('a');
    page.press(&format!(" value.h {}", Key::Enter));
    page.wait_for("!$('.naming')");
    assert_eq!(tabs(&page), "source.cu value.h");
    page.set_source("constexpr int value = 1, other = oops;");

    open_tab(&page, "source.cu");
    page.set_source("#include \"value.h\"\n__global__ void k(int *p) { *p = value; }");
    page.wait_for("$('[data-file=\"value.h\"] .errors')?.ariaLabel == '1 error'");
    assert_eq!(
        page.text("[data-file='source.cu'] .errors, .cm-lintRange-error"),
        ""
    );
    page.click(".column .problem.error");
    page.wait_for("text('.cm-lintRange-error') == 'oops'");
    page.set_source("constexpr int value = 4321;");
    page.wait_for_text(".listing", "4321");
    assert_eq!(page.text(".file-tab .errors"), "");

    page.click("[aria-label='Close value.h']");
    page.wait_for_text(".problem", "'value.h' file not found");
    page.click_button(".source .notice", "Undo");
    page.wait_for_text(".cm-content", "4321");
    page.control('z');
    assert_eq!(page.source(), "constexpr int value = 1, other = oops;");

    page.click("[aria-label='Close value.h']");
    page.reload();
    page.choose(".add-file", "reopen");
    assert_eq!(page.source(), "constexpr int value = 1, other = oops;");
}

#[test]
fn a_library_has_its_own_flags_and_way_of_linking() {
    let page = Page::open();
    page.close_amd_columns();
    page.choose(".examples", "library");
    open_tab(&page, "scale.c");
    let scale = || {
        page.settle();
        let rows = page.report()["targets"][0]["denormals"].clone();
        let row = rows
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["function"] == "scale");
        json!([row.unwrap()["linkage"], row.unwrap()["f32"]["input"]])
    };
    assert_eq!(scale(), json!(["internal", "preserve-sign"]));
    page.wait_for("$('.linking select')");
    page.eval("$('.linking select').focus()");
    page.press(&Key::Down.to_string());
    assert_eq!(scale(), json!(["external", "dynamic"]));
    page.click(".linking input");
    page.press(&format!("{} -fno-such-flag", Key::End));
    page.wait_for("$('[data-file=\"scale.c\"] .errors')");
    assert_eq!(page.flags(), "-O3 -fgpu-flush-denormals-to-zero");
}

#[test]
fn each_kind_of_new_library_links_as_it_is() {
    let page = Page::open();
    page.click("[aria-label='Close gfx1100']");
    let mut source = String::from("__global__ void k(float *p) {}");
    for (query, function) in [
        (".c", "lib_c"),
        ("opencl", "lib_cl"),
        ("cuda", "lib_cu"),
        ("hip", "lib_hip"),
        ("llvm", "lib_ll"),
    ] {
        add_file(&page, query);
        page.press(&Key::Escape.to_string());
        let call = source.replace("*p) {", &format!("*p) {{ *p = {function}(*p);"));
        source = format!("extern \"C\" __device__ float {function}(float);\n{call}");
    }
    open_tab(&page, "source.cu");
    page.set_source(&source);
    assert_eq!(page.columns(), "sm_80=fresh gfx90a=fresh");
    assert_eq!(page.text(".problem.error, .file-tab .errors"), "");
}

#[test]
fn opened_sources_become_tabs_and_the_draft_is_kept() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_source(OWN);
    let main = "\u{feff}#include \"n.h\"\r\n__global__ void k(int *p) { *p = N; }\r\n";
    let _folder = choose_files(
        &page,
        &[
            ("n.h", b"#define N 7654"),
            ("Kernel (1).HIP", main.as_bytes()),
        ],
    );
    page.wait_for_text(".listing", "7654");
    assert_eq!(tabs(&page), "Kernel _1_.HIP n.h");
    let request = page.last_request();
    assert_eq!(request["source"], main[3..].replace('\r', ""));
    assert_eq!(request["language"], "hip");

    for (name, bytes, cause) in [
        ("wide.cu", &b"i\0n\0t\0"[..], "wide.cu is not UTF-8 text"),
        (
            "huge.h",
            &vec![b' '; (2 << 20) + 1],
            "over the limit of 2097152 bytes",
        ),
    ] {
        let _folder = choose_files(&page, &[(name, bytes)]);
        page.wait_for_text(".source .notice", cause);
        assert_eq!(tabs(&page), "Kernel _1_.HIP n.h");
    }

    page.eval("$('.cm-content').focus()");
    page.control('z');
    assert_eq!(
        (page.source(), tabs(&page)),
        (OWN.into(), json!("source.cu"))
    );
    page.control('y');
    page.wait_for("$$('.file-tab').length == 2");
    page.choose(".examples", "saxpy");
    page.reload();
    page.choose(".examples", "previous mine");
    assert_eq!(page.source(), OWN);
}

#[test]
fn tab_indents_only_while_editing() {
    let page = Page::open();
    let in_editor = "document.activeElement == $('.cm-content')";
    let before = page.source();
    page.press(&Key::Tab.to_string());
    assert_eq!(
        (page.eval(in_editor), page.source()),
        (json!(false), before.clone())
    );
    page.eval("$('.cm-content').focus()");
    page.press(&format!("{}{}", Key::Home, Key::Tab));
    assert_eq!(page.source(), format!("  {before}"));
    page.press(&format!("{}{}", Key::Escape, Key::Tab));
    assert_eq!(page.eval(in_editor), false);
}
