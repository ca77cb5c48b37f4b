//! Source lines and instructions, tied both ways in every column.

use fantoccini::key::Key;

use crate::listing::line;
use crate::page::{Page, column};

/// Line 2 is inlined at line 4, and line 6 makes the listings long.
const SOURCE: &str = "#define TEN(x) x x x x x x x x x x
static __device__ float floored(float x) { return fmaxf(x, 77.0f); }
__global__ void k(volatile float *p, volatile int *q) {
  p[0] = floored(p[1]);
  q[0] = 1111;
  TEN(TEN(q[1] = q[2];))
  q[3] = 3333;
  TEN(TEN(q[4] = q[5];))
}";

/// Waits until the lines that are lit in each column are those of these source lines.
#[track_caller]
fn wait_for_lit(page: &Page, numbers: &str) {
    page.wait_for(&format!(
        "$$('.column').every(column => '{numbers}' == [...new Set(
            [...column.querySelectorAll('.line.lit')].map(it => +it.dataset.gutter))].sort())"
    ));
}

#[test]
fn hover_click_and_scrolling_tie_the_source_to_every_column() {
    let page = Page::open();
    page.click("[aria-label='Close gfx1100']");
    page.set_source(SOURCE);
    let (ptx, gcn) = (column("sm_80"), column("gfx90a"));

    let tint = |line: String| format!("{line}?.className.match(/tint-\\d/)?.[0]");
    page.wait_for(&tint(line(".editor", "1111")));
    let in_editor = page.eval(&tint(line(".editor", "1111")));
    assert_eq!(page.eval(&tint(line(&ptx, "1111"))), in_editor);
    let fifth = format!("$('{gcn} [data-gutter=\" 5\"]')");
    assert_eq!(page.eval(&tint(fifth)), in_editor);
    assert_ne!(page.eval(&tint(line(".editor", "p[0]"))), in_editor);
    assert!(page.eval(&tint(line(".editor", "#define"))).is_null());

    page.hover(&line(".editor", "1111"));
    wait_for_lit(&page, "5");
    // A call takes in the code that was inlined at it.
    page.hover(&line(".editor", "p[0]"));
    wait_for_lit(&page, "2,4");

    page.hover(&format!(
        "{}.querySelector('.opcode')",
        line(&ptx, "max.f32")
    ));
    wait_for_lit(&page, "2");
    page.wait_for_text(".cm-line.lit", "fmaxf");
    page.wait_for_text(".card", "inlined at source.cu:2\ninlined at source.cu:4");
    assert!(
        page.text(".card li")
            .starts_with("from __clang_cuda_math.h:")
    );
    assert!(page.text(".card p").starts_with("max.f32 "));
    let link = page.eval("$('.card a').href");
    assert!(
        link.as_str()
            .unwrap()
            .starts_with("https://docs.nvidia.com/")
    );

    page.click_line(".editor", "3333");
    page.wait_for_sight(&ptx, "3333");
    wait_for_lit(&page, "7");

    // Scrolling one column takes the other to the same source line.
    let listing = |scope: &str| format!("$('{scope} .listing')");
    page.eval(&format!("{}.scrollTop = 0", listing(&ptx)));
    page.wait_for(&format!("{}.scrollTop == 0", listing(&gcn)));
    page.eval(&format!(
        "(it => it.scrollTop = it.scrollHeight * 0.75)({})",
        listing(&ptx)
    ));
    let lines_drawn = format!("$$('{gcn} .line').map(it => +it.dataset.gutter)");
    page.wait_for(&format!(
        "{lines_drawn}.every(number => number == 8 || !number)"
    ));

    page.toggle_setting(&ptx, "Scroll columns together");
    let before = page.eval(&format!("{}.scrollTop", listing(&gcn)));
    page.eval(&format!("{}.scrollTop = 0", listing(&ptx)));
    page.click_line(&ptx, "1111");
    page.wait_for_text(".cm-line.lit", "1111");
    page.await_frames();
    assert_eq!(page.eval(&format!("{}.scrollTop", listing(&gcn))), before);

    // The keys choose a line as a click does.
    page.press(&Key::End.to_string());
    page.press(&Key::Up.to_string());
    page.wait_for_selected(&ptx, "ret;");
    page.wait_for("text('.cm-line.lit') == '}'");
}
