//! Work survives a reload, or the page says that it will not.

use serde_json::json;

use crate::page::{Page, column};

const OWN: &str = "__global__ void k() {} // größe";

#[test]
fn work_survives_a_reload_and_a_new_tab() {
    let page = Page::open();
    page.click("[aria-label='Close gfx1100']");
    page.click_button(".column", "IR");
    page.set_flags("-O1");
    page.paste_source(OWN);
    for _ in ["this tab", "a tab with no session storage"] {
        page.reload();
        assert_eq!(page.source(), OWN);
        assert_eq!(page.flags(), "-O1");
        assert_eq!(page.columns(), "sm_80=fresh gfx90a=fresh");
        assert_eq!(page.text(".column .tabs [aria-pressed=true]"), "IR\nGCN");
        page.eval("sessionStorage.clear()");
    }
}

#[test]
fn another_tab_does_not_replace_this_ones_work() {
    let page = Page::open();
    page.set_source(OWN);
    page.wait_for("localStorage['offload-explorer']?.includes('größe')");
    page.eval("localStorage['offload-explorer'] = localStorage['offload-explorer'].replace('größe', 'other')");
    page.reload();
    assert_eq!(page.source(), OWN);
}

#[test]
fn a_damaged_store_is_kept_until_it_is_discarded() {
    const DAMAGED: &str = r#"{"draft": {"source": "precious"#;
    let page = Page::open();
    page.wait_for("localStorage['offload-explorer']");
    page.eval(&format!(
        "sessionStorage.clear(), localStorage['offload-explorer'] = '{DAMAGED}'"
    ));
    page.reload();
    page.set_source(OWN);
    page.reload();
    page.wait_for_text(".notice", "Saved work could not be read.");
    assert_eq!(page.copy(".notice", "Copy it"), DAMAGED);
    page.click_button(".notice", "Discard");
    page.reload();
    assert_eq!(
        (page.text(".notice"), page.source()),
        (String::new(), OWN.into())
    );
}

#[test]
fn a_full_store_is_reported_until_there_is_room() {
    let page = Page::open();
    page.eval(
        "(() => {
            for (let size = 1 << 23; size; size >>= 1) {
                try { localStorage[`filler ${size}`] = 'x'.repeat(size); } catch {}
            }
        })()",
    );
    page.set_source(&format!("{OWN}\n// {}", "more ".repeat(500)));
    page.wait_for_text(".notice", "Your work is not being saved.");
    page.eval("localStorage.clear()");
    page.set_source(OWN);
    page.wait_for("!$('.notice')");
}

#[test]
fn the_first_saved_form_opens_whole() {
    let saved = json!({
        "draft": {"language": "hip", "flags": "-O1 --offload-arch=gfx906", "source": OWN},
        "set_aside": {"language": "cuda", "flags": "", "source": "// set aside"},
        "toolchain": null,
        "archs": ["gfx90a:xnack+", "gfx1100"],
        "views": [["gfx1100", {"tab": "ir", "raw": true}], ["gfx906", {"tab": "log", "raw": false}]],
        "library_functions_shown": true,
        "theme": "dark",
        "panel": "load",
        "devices": ["gfx942 (MI300X)"],
    });
    let page = Page::open_after(&format!(
        "localStorage['offload-explorer'] ??= JSON.stringify({saved});"
    ));
    for _ in ["as it was saved", "as it is saved now"] {
        assert_eq!(page.source(), OWN);
        assert_eq!(page.flags(), "-O1 --offload-arch=gfx906");
        assert_eq!(page.last_request()["language"], "hip");
        assert_eq!(
            page.columns(),
            "gfx90a:xnack+=fresh gfx1100=fresh gfx906=fresh"
        );
        assert_eq!(
            page.text(".column .tabs [aria-pressed=true]"),
            "GCN\nIR\nLog"
        );
        page.wait_for_text(&column("gfx1100"), "; ModuleID");
        page.wait_for("text('.verdicts tbody code') == 'gfx942'");
        assert_eq!(page.eval("$('.theme').value"), "dark");
        page.wait_for("/set aside.*\"columns\"/.test(sessionStorage['offload-explorer'])");
        page.reload();
    }
}
