//! Only the lines in sight exist, yet all can be reached and copied.

use fantoccini::key::Key;

use crate::page::Page;

/// Shows a kernel whose PTX holds `line` 10^`power` times, and then `trap;`.
fn show_repeated(page: &Page, line: &str, power: usize) {
    let lines = format!("{}\"{line}\\n\"{}", "TEN(".repeat(power), ")".repeat(power));
    page.paste_source(&format!(
        "#define TEN(s) s s s s s s s s s s\n\
         __global__ void k() {{ asm volatile({lines} \"trap;\"); }}"
    ));
    // ptxas takes far longer over it, and is not waited for.
    page.wait_for("$('.listing').scrollHeight > 1e6");
}

/// Scrolls the listing, and checks that the few lines that exist fill it.
fn scroll_to(page: &Page, fraction: f32) {
    page.eval(&format!(
        "$('.listing').scrollTop = {fraction} * $('.listing').scrollHeight"
    ));
    page.wait_for(
        "(box => box($('.line')).top < box($('.listing')).top + 10
            && box($$('.line').at(-1)).bottom > box($('.listing')).bottom - 30
        )(e => e.getBoundingClientRect())",
    );
    assert_eq!(page.eval("$$('.line').length < 200"), true);
}

#[test]
fn a_hundred_thousand_lines_scroll_and_copy_whole() {
    let page = Page::open();
    page.close_amd_columns();
    show_repeated(&page, "pmevent 1;", 5);
    scroll_to(&page, 0.5);
    assert!(!page.text(".listing").contains("trap;"));
    scroll_to(&page, 1.0);
    assert!(page.text(".listing").contains("trap;"));

    page.click_line(".column", "trap;");
    page.press(&Key::Home.to_string());
    page.wait_for_selected(".column", ".version");
    page.find_text("TRAP");
    page.wait_for_selected(".column", "trap;");
    page.press(&Key::Escape.to_string());
    page.control('a');
    page.control('c');
    let selected = page.clipboard();
    assert_eq!(selected.matches("pmevent").count(), 100_000);
    assert_eq!(page.copy(".column", "Copy"), selected);

    // A short listing is in sight again, wherever the long one was scrolled to.
    page.set_source("__global__ void brief() {}");
    page.wait_for_text(".listing", "brief");
}

#[test]
fn the_last_of_a_million_lines_can_be_reached() {
    let page = Page::open();
    page.close_amd_columns();
    page.click_button(".column", "Raw");
    show_repeated(&page, "//", 6);
    scroll_to(&page, 0.5);
    scroll_to(&page, 1.0);
    assert!(page.text(".listing").contains("trap;"));
    let bottom = |selector| format!("$$('{selector}').at(-1).getBoundingClientRect().bottom");
    assert_eq!(
        page.eval(&format!("{} <= {}", bottom(".line"), bottom(".listing"))),
        true
    );
}
