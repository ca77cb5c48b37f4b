//! The bundle panel.

use serde_json::{Value, json};

use crate::page::Page;

#[test]
fn bundles_show_the_reports_entries() {
    let page = Page::open();
    let report = page.report();
    let bundles = report["bundles"].as_array().unwrap();
    assert_eq!(bundles.len(), 2);
    let entries = bundles
        .iter()
        .flat_map(|it| it["entries"].as_array().unwrap());
    let expected = entries.map(|it| {
        json!([
            it["id"],
            it["arch"].as_str().unwrap_or("–"),
            it["kind"],
            it["size"]
        ])
    });
    let shown = page.eval(
        "$$('.container .entry').map(entry => {
            const [id, arch, kind, size] = [...entry.children].map(cell => cell.innerText);
            return [id, arch, kind, +size.replaceAll(',', '')];
        })",
    );
    assert_eq!(shown, expected.collect::<Value>());
}

#[test]
fn a_step_that_fails_after_a_clean_listing_is_named() {
    let page = Page::open();
    page.set_source(
        "__global__ void k() {\n#ifdef __NVPTX__\n  asm volatile(\"no_such_op;\");\n#endif\n}",
    );
    assert_eq!(page.columns(), "sm_80=fresh gfx90a=fresh gfx1100=fresh");
    page.wait_for_text(".listing", "no_such_op");
    page.wait_for_text(".column .problems", "The ptxas step failed");
    let build = ".build[data-vendor=NVIDIA]";
    page.wait_for_text(&format!("{build} .problems"), "ptxas");
    page.wait_for_text(&format!("{build} .stderr"), "no_such_op");
    assert_eq!(
        page.text(&format!("{build} .command")),
        page.report()["builds"][0]["command"]
    );
    assert_eq!(
        page.eval("$$('.build').map(it => it.dataset.state)"),
        json!(["failed", "fresh"])
    );
}
