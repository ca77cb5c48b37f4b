//! Adding, closing and reading columns.

use fantoccini::key::Key;
use serde_json::json;

use crate::page::{Page, column};

#[test]
fn the_picker_takes_products_target_ids_and_arrow_keys() {
    let page = Page::open();
    page.close_amd_columns();
    assert_eq!(page.eval("$('.column .close').disabled"), true);
    page.choose(".picker", "mi300x");
    // An exact name beats the A100 that contains it.
    page.choose(".picker", "A10");
    page.choose(".picker", " GFX90A:xnack+ ");
    page.choose(".picker", &format!("gfx906:xnack{}", Key::Down));
    page.choose(".picker", "gfx999");
    assert_eq!(
        page.columns(),
        "sm_80=fresh gfx942=fresh sm_86=fresh gfx90a:xnack+=fresh gfx906:xnack-=fresh gfx999=failed"
    );
    page.wait_for_text(&format!("{} .problems", column("gfx999")), "gfx999");

    page.choose(".picker", "sm_80");
    assert_eq!(
        page.text("[aria-selected=true][aria-disabled=true] b"),
        "sm_80"
    );
    page.press(&Key::Escape.to_string());
    assert_eq!(
        page.eval("[$$('.popup').length, $$('.column').length]"),
        json!([0, 6])
    );
}

#[test]
fn a_pasted_architecture_is_a_column_while_it_is_in_the_flags() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_flags("-O3 --offload-arch=sm_80 --offload-arch=sm_90 -o out.s");
    assert_eq!(page.columns(), "sm_80=fresh sm_90=fresh");
    assert_eq!(
        page.text(&format!("{} .badge", column("sm_90"))),
        "from flags"
    );
    let report = page.report();
    page.wait_for_text(".notices", report["notes"][0].as_str().unwrap());
    page.set_flags("-O3");
    assert_eq!(page.columns(), "sm_80=fresh");
    assert_eq!(page.text(".notice"), "");
}

#[test]
fn a_column_shows_what_the_report_holds() {
    let page = Page::open();
    let report = page.report();
    for (index, arch, unit) in [(0, "sm_80", "registers"), (1, "gfx90a", "VGPRs")] {
        let (target, column) = (&report["targets"][index], column(arch));
        let registers = &target["kernels"][0]["resources"]["registers"];
        assert_eq!(
            page.text(&format!("{column} .registers")),
            format!("{registers} {unit}")
        );

        page.click_button(&column, "Raw");
        assert_eq!(page.copy(&column, "Copy"), target["asm"]["raw"]);
        let first_line = target["asm"]["raw"].as_str().unwrap().lines().next();
        assert!(
            page.text(&format!("{column} .line"))
                .starts_with(first_line.unwrap())
        );

        page.click_button(&column, "Log");
        assert_eq!(page.copy(&column, "Copy command"), target["command"]);
    }
    // A routine warning is in the log, and nowhere else.
    page.wait_for_text(
        &format!("{} .stderr", column("sm_80")),
        "-Wunknown-cuda-version",
    );
    assert_eq!(page.text(".problem"), "");
}

#[test]
fn ir_is_asked_for_only_while_a_column_shows_it() {
    let page = Page::open();
    let asks_for_ir = || page.eval("requests.at(-1).views.includes('ir')");
    let column = column("gfx90a");
    page.click_button(&column, "IR");
    page.wait_for_text(&format!("{column} .listing"), "amdgpu_kernel");
    assert_eq!(asks_for_ir(), true);
    page.click_button(&column, "GCN");
    page.settle();
    assert_eq!(asks_for_ir(), false);
}

#[test]
fn an_empty_listing_says_why() {
    let page = Page::open();
    page.set_source("template <class T> __global__ void never_used(T *) {}");
    let report = page.report();
    assert_eq!(
        page.text(&format!("{} .empty", column("sm_80"))),
        report["targets"][0]["asm"]["empty_reason"]
    );
}
