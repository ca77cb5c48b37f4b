//! The Host/device panel, and the lines that the editor dims.

use crate::page::{Page, column};

const SOURCE: &str = "#include <complex>
#include <iostream>
__global__ void k(std::complex<float> *p) {
#ifdef __NVPTX__
  *p = *p * *p;
#else
  *p = 0;
#endif
}";

#[test]
fn the_panel_says_why_and_the_editor_dims_what_the_focused_pass_skips() {
    let page = Page::open();
    page.resize(1440, 1200);
    let views = page.last_request()["views"].to_string();
    assert!(!views.contains("skipped") && !views.contains("sides"));

    page.click("[aria-label='Close gfx1100']");
    page.set_source(SOURCE);
    let focus = |arch: &str, dimmed: &str| {
        page.click(&format!("{} .rows", column(arch)));
        page.wait_for(&format!("text('.cm-line.skipped').trim() == '{dimmed}'"));
    };
    focus("gfx90a", "*p = *p * *p;");
    focus("sm_80", "*p = 0;");

    page.click_button(".tables", "Host/device");
    let product = ".sides [data-function='std::operator*']";
    page.wait_for_text(product, "derived: forced by clang's wrapper");
    assert_eq!(page.text(&format!("{product} .side")), "both");
    page.wait_for_text(".sides [data-function=k]", "stub");
    page.click(product);
    page.wait_for("text('.cm-activeLineGutter').trim() == '5'");

    page.set_source(&SOURCE.replace("*p = *p * *p;", "std::cout << *p;"));
    page.wait_for_text(".sides .about", "The device side (sm_80) refused it");
    page.wait_for_text(".sides .problems", "reference to __host__ variable 'cout'");

    page.set_source("__global__ void k() {}");
    page.wait_for("!$('.cm-line.skipped') && !$('.sides .problem')");
}
