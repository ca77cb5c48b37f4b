//! Following a lesson.

use serde_json::json;

use crate::page::Page;

const OWN: &str = "__global__ void mine() {}";

fn visit(page: &Page, path: &str) {
    (**page).open(&format!("{}{path}", page.url().trim_end_matches('/')));
    page.wait_for("$('.lesson .change, .lesson .notice')");
    page.settle();
}

fn change(page: &Page) {
    page.click(".lesson .change");
    page.wait_for("$('.evidence li')");
    page.settle();
}

#[test]
fn a_step_changes_one_thing_points_at_the_answer_and_leaves_the_own_work_alone() {
    let page = Page::open();
    page.click("[aria-label='Close gfx1100']");
    page.set_source(OWN);
    page.click(".toolbar .lessons");
    page.click(".lesson-list a[href='/lessons/denormals']");
    page.wait_for_text(".cm-content", "multiply");
    page.click(".lesson label");
    change(&page);
    assert_eq!(page.flags(), "-O2 -ffast-math");
    assert_eq!(
        page.text(".lesson label b").replace('\n', ""),
        "✕ Not so✓ The answer"
    );

    page.click(".lesson .next");
    page.wait_for_text(".lesson nav", "Step 2 of 5");
    page.click(".lesson .next");
    page.wait_for("location.pathname == '/lessons/denormals/3'");
    change(&page);
    page.wait_for("$$('.line.selected').some(line => line.innerText.includes('mul.ftz.f32'))");
    assert_eq!(page.text(".evidence .differs"), "");

    // The lines are looked up again in what the reader tries.
    page.set_flags("-O2");
    page.wait_for_text(".evidence .differs", "has no mul.ftz.f32");
    page.set_source("__global__ void tinkered() {}");
    page.click(".lesson .next");
    page.wait_for("$('[data-file=\"scale.c\"]')");
    visit(&page, "/lessons/denormals/4");
    page.click("[aria-label='Close the lessons']");
    page.wait_for_text(".cm-content", "mine");
    page.settle();
    assert_eq!((page.source(), page.flags()), (OWN.into(), json!("-O3")));
    assert_eq!(page.columns(), "sm_80=fresh gfx90a=fresh");
    assert_eq!(
        page.eval("[location.pathname, $$('.file-tab').length]"),
        json!(["/", 1])
    );
    page.choose(".examples", "previous tiny");
    page.wait_for_text(".cm-content", "tinkered");
}

#[test]
fn an_address_opens_its_step_with_a_real_binary() {
    let page = Page::open();
    visit(&page, "/lessons/no-kernel-image");
    assert_eq!(page.eval("requests.map(it => it.filename)[0]"), "blur.cu");
    page.wait_for_text(".bundles .file-name", "blur.o");
    page.wait_for_text(".bundles", "sm_75");
    change(&page);
    page.wait_for(
        "$$('[data-verdict]').map(cell => cell.dataset.verdict).join() == 'loads,loads,fails'",
    );
    page.click_button(".lesson", "All lessons");
    page.wait_for_text(".cm-content", "saxpy");
    assert_eq!(page.text(".file-name"), "");

    visit(&page, "/lessons/unheard-of");
    page.wait_for_text(".lesson .notice", "nothing at this address");
    page.wait_for_text(".listing", "saxpy");
}
