//! Finding one's way in a listing.

use std::fs;

use fantoccini::key::Key;
use serde_json::json;

use crate::listing::line;
use crate::page::Page;
use crate::support::eventually;

const COLUMN: &str = ".column";

/// The `#line` makes `helper` a header's function.
const SOURCE: &str = r#"#define TEN(x) x x x x x x x x x x
__device__ float helper(float);
__global__ void first(volatile float *p, int n) {
  if (n > 1111) p[0] = helper(p[1]);
  TEN(TEN(p[2] = p[3];))
}
__global__ void second(volatile int *p) { p[0] = 2222; p[1] = 2222; }
#line 1 "vendor.h"
__device__ __noinline__ float helper(float x) { return x * 48.0f; }"#;

fn open() -> Page {
    let page = Page::open();
    page.close_amd_columns();
    page.set_source(SOURCE);
    page
}

fn press(page: &Page, key: Key) {
    page.press(&key.to_string());
}

#[test]
fn the_keys_reach_kernels_targets_uses_and_explanations() {
    let page = open();
    page.eval("$('.listing').focus()");
    page.press("f");
    page.wait_for("document.activeElement.role == 'combobox'");
    assert_eq!(page.text("#choices b"), "first\nsecond\nhelper");
    page.press(&format!("sec{}", Key::Enter));
    page.wait_for_selected(COLUMN, ".entry second");

    page.find_text("2222");
    page.wait_for_text(".tally", "1 of ");
    press(&page, Key::Escape);
    page.find_text("call.uni (RETVAL0)");
    page.wait_for_selected(COLUMN, "call.uni");
    press(&page, Key::Escape);

    // The callee is a library's, so the jump unfolds it.
    press(&page, Key::Enter);
    page.wait_for_sight(COLUMN, "0f42400000");
    assert!(
        page.text(".line.selected.definition")
            .contains("helper(float)")
    );
    press(&page, Key::Enter);
    page.wait_for_text(".line.selected", " lines");
    assert!(!page.text(".listing").contains("0f42400000"));
    press(&page, Key::Backspace);
    page.wait_for_selected(COLUMN, "call.uni");

    page.find_text("setp");
    page.wait_for_selected(COLUMN, "setp");
    press(&page, Key::Escape);
    page.press("r");
    page.wait_for_text(".find", "Uses of %p1");
    page.wait_for_text(".tally", "1 of 2");
    page.press("n");
    page.wait_for_selected(COLUMN, "bra ");
    assert_eq!(page.text("[data-found]"), "%p1\n@%p1");

    page.press("i");
    page.wait_for_text(".card", "bra");
    press(&page, Key::Tab);
    assert_eq!(page.eval("document.activeElement.matches('.card a')"), true);
    press(&page, Key::Escape);
    press(&page, Key::Enter);
    page.wait_for("/^\\$L__BB\\d+_\\d+:$/.test(text('.line.selected'))");

    page.press(&format!("{}{}{}", Key::Shift, Key::Down, Key::Down));
    page.wait_for("$$('.line.selected').length == 3");
    page.control('c');
    assert_eq!(page.clipboard(), page.text(".line.selected") + "\n");
}

#[test]
fn the_mouse_selects_jumps_filters_and_downloads() {
    let page = open();
    page.choose(".functions", "first");
    let token = |text, class| format!("{}?.querySelector('.{class}')", line(COLUMN, text));
    page.click_line(COLUMN, "setp");
    page.click_element(&line(COLUMN, "bra "), true);
    page.wait_for("$$('.line.selected').length == 2");
    page.click_element(&token("setp", "register"), false);
    page.wait_for("$$('[data-found]').length == 2");
    page.click_element(&token("bra ", "label"), false);
    page.wait_for("text('.line.selected').endsWith(':') && !$('.find')");
    page.click_button(COLUMN, "Back");
    page.wait_for_selected(COLUMN, "bra ");

    page.set_source(&SOURCE.replace("TEN(TEN(p[2] = p[3];))", ""));
    page.set_flags("-O2 -fgpu-flush-denormals-to-zero");
    let whole = || page.copy(COLUMN, "Copy");
    page.toggle_setting(COLUMN, "Fold library functions");
    page.choose(".functions", "helper");
    page.wait_for_text(".line.flush", "mul.ftz.f32");

    assert!(!whole().contains("_Z6helperf"));
    page.toggle_setting(COLUMN, "Mangled names");
    page.toggle_setting(COLUMN, "Directives");
    let copied = whole();
    assert!(copied.contains("_Z6helperf") && copied.contains(".address_size"));

    let folder = tempfile::tempdir().unwrap();
    let behavior = json!({"behavior": "allow", "downloadPath": folder.path()});
    page.devtools("Browser.setDownloadBehavior", behavior);
    page.click_button(COLUMN, "View");
    page.click_button(".listing-menu", "Download");
    let saved = || fs::read_to_string(folder.path().join("sm_80.ptx")).ok();
    let saved = eventually("the download", || saved().filter(|it| !it.is_empty()));
    assert_eq!(saved, copied);
}
