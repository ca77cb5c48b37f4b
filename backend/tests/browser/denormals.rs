//! The denormal table, its trails and findings, and the mode control.

use fantoccini::key::Key;
use serde_json::json;

use crate::page::Page;

/// The first function's cell for one architecture.
fn cell(arch: &str) -> String {
    format!(".function:first-child [data-arch={arch}]")
}

fn modes(page: &Page, arch: &str) -> String {
    page.text(&format!("{} span", cell(arch)))
        .replace('\n', " ")
}

fn pick(page: &Page, menu: &str, mode: &str) {
    let menu = format!(".mode-control [aria-label='{menu}']");
    page.wait_for_text(&menu, mode);
    let index = page.eval(&format!(
        "[...$({}).options].findIndex(it => it.text == '{mode}') + 1",
        json!(menu)
    ));
    page.click(&format!("{menu} :nth-child({index})"));
    page.settle();
}

fn asks_for_trails(page: &Page) -> bool {
    page.last_request()["views"]
        .as_array()
        .unwrap()
        .contains(&json!("trails"))
}

#[test]
fn a_mode_that_differs_stands_out_and_its_trail_leads_to_the_listing() {
    let page = Page::open();
    assert_eq!(page.text(".differs"), "");
    // gfx803 flushes f32 by default.
    page.choose(".picker", "gfx803");
    assert_eq!(modes(&page, "sm_80"), "ieee ieee ieee ieee");
    assert_eq!(modes(&page, "gfx90a"), "ieee ieee 3 ieee ieee 3");
    assert_eq!(
        modes(&page, "gfx803"),
        "preserve-sign preserve-sign 0 ieee ieee 3"
    );
    let differing = page.eval("$$('.differs').map(cell => cell.parentNode.dataset.arch)");
    assert_eq!(differing, json!(["gfx803", "gfx803"]));
    assert!(!asks_for_trails(&page));

    page.click(&cell("gfx803"));
    page.wait_for_text(".trail", "is the default for gfx803");
    page.wait_for_text(".trail", ".amdhsa_float_denorm_mode_32 0");
    page.press(&Key::Left.to_string());
    page.wait_for_text(".trail", "is the default for gfx1100");
    page.press(&Key::Escape.to_string());
    page.wait_for("!$('.trail') && document.activeElement.dataset.arch == 'gfx1100'");

    page.close_amd_columns();
    page.click("[aria-label='Close gfx803']");
    page.set_flags("-O3 -fgpu-flush-denormals-to-zero");
    assert!(!asks_for_trails(&page));
    page.click(&cell("sm_80"));
    page.wait_for_text(".trail", "comes from -fgpu-flush-denormals-to-zero");
    page.click(".to-listing");
    page.wait_for_text(".column .line.flush.selected", "fma.rn.ftz.f32");
    page.wait_for_text(".trail", "nvvm-reflect-ftz is 1");
    page.set_source("extern \"C\" __global__ void saxpy(double *p) { *p *= 3; }");
    page.wait_for_text(".trail", "comes from -fgpu-flush-denormals-to-zero");
}

#[test]
fn the_control_writes_flags_and_findings_lead_to_folded_rows() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_source("__global__ void k(float *p) { *p = p[1] * sqrtf(p[2]); }");
    page.click(".mode-switch");
    pick(&page, "f32 output", "preserve-sign");
    assert_eq!(page.flags(), "-O3 -fgpu-flush-denormals-to-zero");
    pick(&page, "f32 input", "ieee");
    pick(&page, "All types input", "positive-zero");
    let flags =
        "-fdenormal-fp-math=positive-zero -Xclang -fdenormal-fp-math-f32=preserve-sign,ieee";
    assert_eq!(page.flags(), format!("-O3 {flags}"));
    assert_eq!(page.text(".mode-control output"), flags);
    assert_eq!(
        modes(&page, "sm_80"),
        "preserve-sign ieee positive-zero positive-zero"
    );

    page.set_flags("-O3 -fdenormal-fp-math=dynamic");
    let menus = page.eval("$$('.mode-control select').map(it => it.value)");
    assert_eq!(menus, json!(["dynamic", "dynamic", "not set", "not set"]));
    page.click(".findings-switch");
    page.wait_for_text(
        ".findings li",
        "library code that it uses has sqrt.approx.ftz.f32",
    );
    assert_eq!(page.text(".function code"), "k");
    page.click(".findings li:last-child button");
    page.wait_for_text(".trail", "calls __nv_sqrtf");
    page.wait_for_text(".function:has([aria-pressed=true]) code", "sqrtf");
}

#[test]
fn a_function_has_one_row_across_vendors_and_only_rows_in_sight_exist() {
    let page = Page::open();
    page.resize(1440, 1200);
    page.set_source(
        "__device__ float f(float2 v) { return expf(v.x); }
         __device__ float f(float x) { return x; }
         __global__ void k(float2 *v, float *out) { *out = f(*v) + f(*out); }",
    );
    assert_eq!(page.text(".function code"), "k\nf\nf");
    assert_eq!(page.text(".absent"), "");
    page.click(".denormals .fold");
    page.wait_for_text(".function", "__nv_expf");
    page.click(".denormals .fold");

    page.close_amd_columns();
    let kernels = (0..500).map(|n| format!("__global__ void k{n:03}() {{}}\n"));
    page.set_source(&kernels.collect::<String>());
    page.eval("$('.denormals .table').scrollTop = 1e6");
    page.wait_for_text(".function code", "k499");
    assert_eq!(page.eval("$$('.function').length < 50"), true);
}
