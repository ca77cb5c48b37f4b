//! Resizing, moving and closing, by pointer and by keyboard.

use fantoccini::key::Key;
use serde_json::json;

use crate::page::{Page, column, nth_column};

fn width(page: &Page, selector: &str) -> i64 {
    let width = page.eval(&format!("$({}).offsetWidth", json!(selector)));
    width.as_i64().unwrap()
}

#[track_caller]
fn wait_for_focus(page: &Page, selector: &str) {
    page.wait_for(&format!(
        "document.activeElement.closest({})",
        json!(selector)
    ));
}

#[test]
fn dragging_resizes_and_moves_without_a_compile_and_outlasts_a_reload() {
    let page = Page::open();
    page.resize(1440, 600);
    let requests = page.eval("requests.length");
    let (source, first) = (width(&page, ".source"), column("sm_80"));
    page.drag(".source > .splitter", -100);
    assert_eq!(width(&page, ".source"), source - 100);
    let wider = width(&page, &first) + 40;
    page.drag(&format!("{first} > .splitter"), 40);
    assert!(width(&page, &first).abs_diff(wider) <= 1);

    page.eval("$('.listing').scrollTop = 36");
    page.drag(&format!("{first} h2"), wider + 50);
    assert_eq!(page.labels(), "gfx90a, sm_80, gfx1100");
    page.wait_for(&format!("$('{first} .listing').scrollTop == 36"));
    assert_eq!(page.eval("requests.length"), requests);

    page.reload();
    assert_eq!(page.labels(), "gfx90a, sm_80, gfx1100");
    assert_eq!(width(&page, ".source"), source - 100);
    assert!(width(&page, &first).abs_diff(wider) <= 1);
}

#[test]
fn eight_columns_are_worked_by_keyboard() {
    let page = Page::open();
    page.close_amd_columns();
    page.open_options("sm_80");
    for count in 2..=8 {
        page.click_button(".options", "Duplicate");
        page.wait_for(&format!("$$('.column').length == {count}"));
        wait_for_focus(&page, &nth_column(2));
    }
    page.select_source();
    page.press(&Key::F6.to_string());
    wait_for_focus(&page, &nth_column(1));
    page.press("8");
    wait_for_focus(&page, &nth_column(8));
    assert_eq!(
        page.eval(
            "(({ left, right }, strip) => right - left >= 280 && right <= strip.right + 1)(
                $$('.column')[7].getBoundingClientRect(), $('.columns').getBoundingClientRect())"
        ),
        true
    );

    page.press("T");
    wait_for_focus(&page, ".tabs");
    assert_eq!(page.text(".focused .tabs [aria-pressed=true]"), "Log");
    page.press("<");
    wait_for_focus(&page, &format!("{}:has(.log)", nth_column(7)));
    page.press("X");
    wait_for_focus(&page, &nth_column(6));
    assert_eq!(
        page.eval("[$$('.column').length, $$('.log').length]"),
        json!([7, 0])
    );

    page.eval("$('.focused > .splitter').focus()");
    let before = width(&page, ".focused");
    page.press(&format!("{0}{0}", Key::Right));
    assert_eq!(width(&page, ".focused"), before + 48);
    page.press(&Key::Enter.to_string());
    assert_eq!(width(&page, ".focused"), before);

    page.press("?");
    page.wait_for_text(".shortcuts[open]", "Move it left or right");
    page.press(&Key::Escape.to_string());
    wait_for_focus(&page, ".focused");

    // In a field, the same keys are text.
    page.fill(".options input", "-O3");
    page.press(" -DX?");
    assert_eq!(
        page.eval("[$$('.column').length, $('.options input').value]"),
        json!([7, "-O3 -DX?"])
    );
}
