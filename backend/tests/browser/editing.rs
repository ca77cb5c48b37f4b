//! Typing, and the diagnostics that it brings.

use fantoccini::key::Key;
use serde_json::json;

use crate::page::{Page, column};

fn store(value: &str) -> String {
    format!("__global__ void k(int *p) {{ *p = {value}; }}")
}

#[test]
fn a_broken_source_keeps_the_last_good_result_beside_its_errors() {
    let page = Page::open();
    page.set_source(&store("1234"));
    let (listings, entries) = (page.text(".listing"), page.text(".containers"));
    page.set_source(&store("missing"));
    assert_eq!(page.columns(), "sm_80=failed gfx90a=failed gfx1100=failed");
    assert_eq!(
        (page.text(".listing"), page.text(".containers")),
        (listings, entries)
    );
    assert_eq!(page.text(".function code"), "k");
    page.wait_for_text(".column .problems", "undeclared identifier 'missing'");
    page.wait_for("$$('.stale-mark').every(mark => mark.innerText == 'stale')");

    page.set_source(&store("4321"));
    page.wait_for_text(&column("sm_80"), "4321");
    assert_eq!(page.text(".problem, .cm-lintRange"), "");
}

#[test]
fn diagnostics_stand_at_their_column_after_non_ascii_text() {
    let page = Page::open();
    page.set_source("\u{feff}// é\r\n__global__ void k(int *p) { /* é→😀 */\t*p = missing + 1; }");
    page.wait_for("text('.cm-lintRange-error') == 'missing'");
    page.click(".column .problem.error");
    page.press("not_");
    assert_eq!(
        page.source(),
        "// é\n__global__ void k(int *p) { /* é→😀 */\t*p = not_missing + 1; }"
    );
}

#[test]
fn a_diagnostic_is_marked_once_and_names_its_architectures() {
    let page = Page::open();
    page.set_source("#ifdef __AMDGCN__\n#warning <img src=x> only here\n#endif\n");
    page.control(format_args!("{}m", Key::Shift));
    page.wait_for("$('.cm-panel-lint .cm-diagnosticSource')");
    assert_eq!(
        page.text(".cm-panel-lint .cm-diagnosticText"),
        "<img src=x> only here"
    );
    assert_eq!(
        page.text(".cm-panel-lint .cm-diagnosticSource"),
        "gfx90a, gfx1100"
    );
    assert_eq!(
        page.eval("$$('.column:has(.problem)').map(c => c.dataset.arch)"),
        json!(["gfx90a", "gfx1100"])
    );
    assert_eq!(page.eval("$$('main img').length"), 0);
}

#[test]
fn answers_keep_coming_in_order_while_edits_outpace_them() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_source(&store("700000"));
    // Edits go on, without a pause, until three of them have been answered.
    let last = page.eval(
        "new Promise(resolve => {
            let value = 700000;
            window.seen = [value];
            new MutationObserver(() => {
                const shown = +$('.listing').textContent.match(/7\\d{5}/)[0];
                if (shown != seen.at(-1)) seen.push(shown);
            }).observe($('.listing'), { subtree: true, characterData: true, childList: true });
            const typing = setInterval(() => {
                if (seen.length > 3) return clearInterval(typing), resolve(value);
                const number = $('.cm-line .number').firstChild;
                number.data = ++value;
            }, 5);
        })",
    );
    page.wait_for_text(".listing", &last.to_string());
    page.settle();
    assert_eq!(page.eval("seen"), page.eval("seen.toSorted()"));
    assert_eq!(page.eval("seen.at(-1)"), last);
}

#[test]
fn an_edit_cancels_a_runaway_compile() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_flags("-O3 -fconstexpr-steps=4000000000");
    page.paste_source("constexpr int spin() { for (;;) {} return 0; }\nconstexpr int n = spin();");
    page.wait_for("requests.at(-1).source.includes('spin')");
    assert_eq!(page.columns(), "sm_80=stale");
    page.wait_for_text(".listing", "saxpy");
    page.set_source(&store("1234"));
    assert_eq!(page.columns(), "sm_80=fresh");
    assert_eq!(
        page.eval("requests.find(it => it.source.includes('spin')).signal.aborted"),
        true
    );
}
