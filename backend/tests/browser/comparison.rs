//! Columns with flags of their own, and pinned ones.

use serde_json::{Value, json};

use crate::page::{Page, nth_column};

fn store(value: &str) -> String {
    format!("__global__ void k(int *p) {{ *p = {value}; }}")
}

/// The flags and architectures of each request since the last call.
fn sent(page: &Page) -> Value {
    page.eval("requests.splice(0).map(it => `${it.flags}: ${it.archs}`).sort()")
}

fn listing(page: &Page, position: usize) -> String {
    page.text(&format!("{} .listing", nth_column(position)))
}

#[test]
fn a_column_with_its_own_flags_has_its_own_request_and_refusals() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_flags("-DSTORED=1111");
    page.set_source(&store("STORED"));
    sent(&page);
    page.open_options("sm_80");
    page.click_button(".options", "Duplicate");
    page.wait_for_text(&nth_column(2), "Same instructions as sm_80.");
    assert_eq!(sent(&page), json!([]));

    page.fill(".options input", "-DSTORED=2222");
    assert_eq!(page.labels(), "sm_80 -DSTORED=2222, sm_80");
    assert!(listing(&page, 1).contains("2222") && listing(&page, 2).contains("1111"));
    assert_eq!(sent(&page), json!(["-DSTORED=2222: sm_80"]));
    page.set_source(&store("STORED + 1"));
    assert_eq!(
        sent(&page),
        json!(["-DSTORED=1111: sm_80", "-DSTORED=2222: sm_80"])
    );
    assert!(listing(&page, 1).contains("2223") && listing(&page, 2).contains("1112"));

    page.fill(".options input", "'unclosed");
    assert_eq!(page.columns(), "sm_80=failed sm_80=fresh");
    page.wait_for_text(&format!("{} .problems", nth_column(1)), "quot");
    assert_eq!(page.text(".notice"), "");
    page.click_button(".options", "Reset");
    page.settle();
    assert_eq!(page.labels(), "sm_80, sm_80 (2)");
    assert!(listing(&page, 1).contains("1112"));
    assert_eq!(page.text(".problem"), "");

    sent(&page);
    page.select(".options select", "clang-");
    let toolchain = page.eval("requests.map(it => it.toolchain).join()");
    assert_eq!(
        page.labels(),
        format!("sm_80 {}, sm_80", toolchain.as_str().unwrap())
    );
}

#[test]
fn a_baseline_keeps_its_source_and_is_not_compiled_again() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_source(&store("1111"));
    page.open_options("sm_80");
    page.click_button(".options", "Add a baseline");
    page.settle();
    assert_eq!(page.labels(), "sm_80 pinned, sm_80");
    assert_eq!(
        page.eval("$('[aria-label=\"Diff against\"]').value"),
        "sm_80 pinned"
    );

    sent(&page);
    page.set_source(&store("missing"));
    assert_eq!(page.columns(), "sm_80=fresh sm_80=failed");
    page.set_source(&store("2222"));
    page.set_flags("-O2");
    assert_eq!(
        sent(&page),
        json!(["-O2: sm_80", "-O3: sm_80", "-O3: sm_80"])
    );

    page.reload();
    assert!(listing(&page, 1).contains("1111") && !listing(&page, 1).contains("2222"));
    assert!(listing(&page, 2).contains("2222"));
    page.open_options("sm_80 pinned");
    page.click_button(".options", "Restore");
    assert_eq!((page.source(), page.flags()), (store("1111"), json!("-O3")));
}

#[test]
fn the_host_is_a_column_and_each_stage_is_asked_for_while_it_shows() {
    let page = Page::open();
    page.close_amd_columns();
    page.choose(".picker", "host");
    let host = nth_column(2);
    assert_eq!(page.columns(), "sm_80=fresh host=fresh");
    assert_eq!(
        page.text(&format!("{host} .tabs button")),
        "Assembly\nIR\nLog"
    );
    page.click_button(&host, "IR");
    page.wait_for_text(&format!("{host} .listing"), "__device_stub__");
    for (stage, view) in [("linked", "linked-ir"), ("preprocessed", "preprocessed")] {
        page.select(".stage", stage);
        let listings = "requests.at(-1).views.filter(it => /ir$|^preprocessed$/.test(it))";
        assert_eq!(page.eval(listings), json!([view]));
        assert_eq!(page.columns(), "sm_80=fresh host=fresh");
    }
}
