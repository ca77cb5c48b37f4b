//! Key figures, the table of resources, machine code and remarks on the page.

use fantoccini::key::Key;
use serde_json::json;

use crate::page::{Page, column};

/// With `N` at 8 it fits its registers, and at 200 it does not.
fn source(n: u32) -> String {
    include_str!("../product/machine/spill.cu").replace("200", &n.to_string())
}

#[test]
fn a_spill_shows_in_the_header_and_leads_to_its_row() {
    let page = Page::open();
    page.set_source(&source(8));
    assert_eq!(page.eval("$$('.spill').length"), 0);
    assert!(!page.last_request()["views"].to_string().contains("machine"));

    page.set_source(&source(200));
    assert_eq!(page.eval("$$('.figures .spill').length"), 3);
    let figures = format!("{} .figures", column("sm_80"));
    assert!(
        page.text(&format!("{figures} .registers + .change"))
            .starts_with('+')
    );
    page.click(&format!("{figures} .spill"));
    page.wait_for_text(".resources .aside h3", "crowded on sm_80");
    page.wait_for_text(".resources .mix h4", "SASS instructions");
    page.settle();

    let report = page.report();
    let rows = page.eval(
        "$$('.needs').slice(0, 3).map(row => row.querySelector('[data-figure=registers] .amount').textContent)",
    );
    let targets = report["targets"].as_array().unwrap().iter();
    let registers = targets.map(|it| it["kernels"][0]["resources"]["registers"].to_string());
    assert_eq!(rows, json!(registers.collect::<Vec<_>>()));
    assert_eq!(page.eval("$$('.needs .spill').length"), 3);
    assert!(
        page.text(".needs [data-figure=occupancy] .change")
            .starts_with('−')
    );

    assert_eq!(
        page.text(".resources .reading"),
        "50%: 32 of 64 warps per SM at 1,024 threads, limited by registers"
    );
    page.eval("$('.resources .chart input').focus()");
    page.press(&Key::Left.to_string());
    page.wait_for_text(
        ".resources .reading",
        "31 of 64 warps per SM at 992 threads",
    );

    page.eval("$('.resources .table').focus()");
    page.press(&Key::Down.to_string());
    page.wait_for_text(".resources .aside h3", "crowded on gfx90a");
    page.press(&Key::End.to_string());
    page.wait_for_text(".resources .aside h3", "roomy on gfx1100");
    page.press(&Key::Escape.to_string());
    page.wait_for("!$('.resources .aside')");

    page.set_source(&source(8));
    page.wait_for_text(&figures, "no spills");
}

#[test]
fn remarks_and_machine_code_are_asked_for_only_while_shown() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_source(&source(8));
    let is_asked = |view| page.last_request()["views"].to_string().contains(view);
    assert!(!is_asked("remarks"));

    page.click_button(".remarks", "Remarks");
    page.wait_for_text(".cm-note.unrolled", "8 iterations");
    page.set_source(&source(200));
    page.wait_for_text(".cm-note.spill", "spill stores");
    page.click_button(".remarks", "Remarks");
    page.wait_for("!$('.cm-note')");

    page.click_button(&column("sm_80"), "SASS");
    page.wait_for("$$('.column .opcode').some(it => it.textContent == 'S2R')");
    assert!(is_asked("machine") && !is_asked("remarks"));
}
