//! Sharing from the page, and opening what was shared.

use std::fs;

use fantoccini::key::Key;
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::page::{Page, column};
use crate::support;

const SOURCE: &str = "__global__ void twice(float *x) {\n  x[threadIdx.x] *= 2;\n}\n";

/// Clicks Share, and closes the dialog once it has the address.
fn share(page: &Page) -> String {
    page.click(".toolbar .share");
    page.wait_for_text(".share-dialog .address .status", "Stored");
    let url = page.eval("$('.share-dialog input').value");
    page.press(&Key::Escape.to_string());
    page.wait_for("!$('.share-dialog')");
    url.as_str().unwrap().into()
}

fn visit(page: &Page, url: &str) {
    Browser::open(page, url);
    page.wait_for("$('.link-banner[data-frozen=true]') && !$('.static-link')");
    page.settle();
}

#[test]
fn a_shared_page_opens_as_it_was_with_no_compile_and_editing_forks_it() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_source(SOURCE);
    page.click_button(&column("sm_80"), "IR");
    page.wait_for_text(&column("sm_80"), "fmul");

    page.clipboard();
    page.click(".toolbar .export");
    page.click("[aria-label='Copy Markdown']");
    page.wait_for_text(".share-dialog .exports .status", "copied");
    assert!(page.clipboard().contains("void twice"));
    assert!(
        page.text(".share-dialog section:last-of-type")
            .contains("only on this machine")
    );
    page.click_button(".share-dialog", "Close");
    assert_eq!(fs::read_dir(page.data()).unwrap().count(), 0);

    let url = share(&page);
    assert_eq!(page.clipboard(), url);
    page.set_source("// The reader's own work.");

    visit(&page, &url);
    assert_eq!(page.source(), SOURCE);
    page.wait_for_text(&column("sm_80"), "fmul");
    page.wait_for_text(".panels", "twice");
    page.wait_for_text(".bundles", "cubin");
    assert_eq!(page.eval("requests.length"), 0);
    assert_eq!(share(&page), url);
    page.reload();
    assert_eq!(page.source(), "// The reader's own work.");

    visit(&page, &url);
    page.set_source(&SOURCE.replace("*= 2", "/= 3"));
    page.wait_for_text(&column("sm_80"), "fdiv");
    assert_eq!(page.eval("location.pathname"), "/");
    visit(&page, &url);
    assert_eq!(page.source(), SOURCE);

    page.devtools(
        "Emulation.setScriptExecutionDisabled",
        json!({"value": true}),
    );
    Browser::open(&page, &url);
    assert!(page.text(".static-link").contains("fmul"));
}

/// Makes the link hold what an older compiler might have made, with `old` in place of `new`.
fn age(page: &Page, url: &str, changes: &[[&str; 2]]) {
    let operate = |arguments: &[&str]| {
        let mut command = support::command();
        command
            .arg("links")
            .args(arguments)
            .arg("--data-dir")
            .arg(page.data());
        let output = command.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let mut older = operate(&["export"]);
    for [new, old] in changes {
        assert!(older.contains(new), "the link lacks {new}");
        older = older.replace(new, old);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, older).unwrap();
    operate(&["delete", url]);
    operate(&["import", file.path().to_str().unwrap()]);
}

#[test]
fn running_again_shows_what_changed_since_a_toolchain_that_is_gone() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_source(SOURCE);
    let url = share(&page);

    // What only tells one toolchain from another is no change.
    let signatures = [
        [offload_explorer::install::catalogue::DEFAULT, "clang-gone"],
        [".version 8.", ".version 7."],
        ["CUDA version is newer", "CUDA version is older"],
    ];
    age(&page, &url, &signatures);
    visit(&page, &url);
    page.click_button(".link-banner", "Run again");
    page.wait_for_text(".link-banner .verdict", "Nothing changed");

    age(&page, &url, &[["ld.global", "ld.ancient"]]);

    visit(&page, &url);
    page.wait_for_text(&column("sm_80"), "ld.ancient");
    assert_eq!(page.eval("requests.length"), 0);
    page.click_button(".link-banner", "Run again");
    page.wait_for_text(".link-banner .verdict", "Changed: sm_80 (code).");

    visit(&page, &share(&page));
    page.wait_for_text(".column", "ld.ancient");
    page.wait_for_text(".column", "ld.global");
    assert_eq!(page.eval("requests.length"), 0);

    visit(&page, &url);
    page.paste_source(&SOURCE.replace("*= 2", "/= 3"));
    page.wait_for_text(".column", "div.rn");
}

#[test]
fn a_link_points_at_lines_a_cell_or_an_entry_and_says_what_it_does_not_hold() {
    let page = Page::open();
    let visit_with = |layout: Value| {
        let request =
            json!({"language": "cuda", "source": SOURCE, "archs": ["sm_80"], "layout": layout});
        let body = json!(request.to_string());
        let post = format!("fetch('/api/v1/links', {{method: 'POST', body: {body}}})");
        let url = page.eval(&format!("{post}.then(it => it.json()).then(it => it.url)"));
        visit(&page, url.as_str().unwrap());
    };

    visit_with(json!({"pointer": {"source": {"first": 2, "last": 2}}}));
    page.wait_for_text(".cm-pointed", "threadIdx.x");
    page.wait_for("$('.column .opcode')");
    page.click_button(&column("sm_80"), "IR");
    page.wait_for_text(&column("sm_80"), "not stored");
    assert_eq!(page.eval("requests.length"), 0);

    visit_with(json!({"pointer": {"listing": {"column": 0, "first": 2, "last": 2}}}));
    page.wait_for_text(".line.selected", ".target sm_80");

    let cell = json!({"table": "denormals", "column": 0, "symbol": "_Z5twicePf"});
    visit_with(json!({"pointer": {"cell": cell}}));
    page.wait_for_text(".denormals .aside", "twice");

    visit_with(json!({"panel": "contents", "pointer": {"entry": {"bundle": 0, "entry": 0}}}));
    page.click_button(".entry-pane", "Disassembly");
    page.wait_for_text(".entry-pane", "twice");
    page.wait_for("$('.entry-pane .line')");
    let asked = "performance.getEntriesByType('resource').filter(it => /compile|disassemble/.test(it.name))";
    assert_eq!(page.eval(&format!("{asked}.length")), 0);
}
