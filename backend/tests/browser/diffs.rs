//! A column that shows how it differs from another.

use crate::page::{Page, nth_column};

const KEPT: &str = "__global__ void kept(volatile int *p) { p[0] = 5555; }\n";

fn edited(statement: &str) -> String {
    format!("__global__ void edited(volatile int *p) {{ {statement} p[1] = p[2] + 1111; }}\n")
}

#[test]
fn a_diff_follows_edits_by_function_and_can_be_blind_to_numbering() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_source(&(KEPT.to_owned() + &edited("")));
    page.eval("$('.listing').focus()");
    page.press("b");
    page.wait_for_text(".comparison", "No change");
    assert!(page.text(".comparison").contains("against sm_80 pinned"));

    // The functions change places, and a load and a store renumber what follows them.
    page.set_source(&(edited("p[3] = p[4];") + KEPT));
    page.wait_for_text(".line.removed", "1111");
    assert!(!page.text(".line:is(.added, .removed)").contains("5555"));
    page.click_button(".comparison", "Blind");
    page.wait_for_text(".comparison", "+2 −0");
    let signs = page.eval("$$('.line.added').map(it => it.dataset.gutter[0]).join('')");
    assert_eq!(signs, "++");

    let (pinned, live) = (nth_column(1), nth_column(2));
    page.eval(&format!("$('{live} .listing').focus()"));
    page.press("]");
    page.wait_for_selected(&live, "+16]");
    let copied = page.copy(&live, "Copy");
    assert!(
        copied.starts_with("--- sm_80 pinned\n+++ sm_80\n@@ "),
        "{copied}"
    );
    assert_eq!(copied.lines().filter(|it| it.starts_with("+ ")).count(), 2);

    // The baseline's lines are no longer the editor's.
    assert_eq!(
        page.eval(&format!("$$('{pinned} [class*=tint-]').length")),
        0
    );

    page.click_button(&format!("{live} .tabs"), "IR");
    page.click_button(".other-view", "Switch it");
    page.wait_for("text('.line.added').includes('load volatile') && $('.other-view').hidden");
    page.click("[aria-label='Stop comparing']");
    page.wait_for("!$('.comparison, .line.added')");
}
