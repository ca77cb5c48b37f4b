//! The first screen and the toolbar.

use fantoccini::key::Key;
use offload::examples::{EXAMPLES, WARM};
use serde_json::json;

use crate::page::{Page, column};

const ALL_FRESH: &str = "sm_80=fresh gfx90a=fresh gfx1100=fresh";

#[test]
fn the_first_screen_shows_ptx_gcn_denormals_and_bundles() {
    let page = Page::open();
    assert_eq!(page.columns(), ALL_FRESH);
    assert_eq!(page.source(), EXAMPLES[0].source);
    for (arch, product, instruction) in [
        ("sm_80", "A100", "fma.rn.f32"),
        ("gfx90a", "MI2", "v_fmac_f32"),
        ("gfx1100", "RX 7900", "v_fmac_f32"),
    ] {
        let column = column(arch);
        assert!(page.text(&format!("{column} .product")).contains(product));
        assert!(
            page.text(&format!("{column} .opcode"))
                .contains(instruction)
        );
        assert_eq!(page.text(&format!("{column} .f32-mode")), "f32 ieee");
        let badge = if arch == "sm_80" { "" } else { "bridged" };
        assert_eq!(page.text(&format!("{column} .badge")), badge);
    }
    assert_eq!(page.text(".function code"), "saxpy");
    assert_eq!(page.text(".problem, .notice"), "");
    let out_of_sight = "$$('.column, .modes, .entry').filter(e => {
        const box = e.getBoundingClientRect();
        return box.right > innerWidth || box.bottom > innerHeight || !box.height;
    }).map(e => e.innerText)";
    assert_eq!(page.eval(out_of_sight), json!([]));

    // The server warms its cache with this very request.
    let archs = ["sm_80", "gfx90a", "gfx1100"].map(String::from).into();
    assert_eq!(page.last_request(), json!(EXAMPLES[0].request(archs)));
    assert_eq!(page.eval("requests.length"), 1);
}

#[test]
fn no_answer_moves_the_layout() {
    let page = Page::open();
    let layout = "$$('.editor, .column, .figures, .panel').map(e => {
        const { x, y, width } = e.getBoundingClientRect();
        return [x, y, width];
    })";
    let before = page.eval(layout);
    page.set_source("__global__ void k() { broken }");
    assert_eq!(page.eval(layout), before);
    page.set_flags("-O3 '");
    assert_eq!(page.eval(layout), before);
}

#[test]
fn a_phone_scrolls_only_downwards() {
    let page = Page::open();
    page.resize(390, 800);
    page.wait_for("$('.column').getBoundingClientRect().top > $('.editor').offsetHeight");
    assert_eq!(
        page.eval("document.documentElement.scrollWidth <= innerWidth"),
        true
    );
    assert_eq!(
        page.eval("$$('.column, .panel').every(e => e.offsetWidth >= 280)"),
        true
    );
}

#[test]
fn an_example_sends_the_request_that_the_server_warmed_up() {
    let page = Page::open();
    for example in WARM.iter().rev() {
        page.choose(".examples", example.title);
        let archs = ["sm_80", "gfx90a", "gfx1100"].map(String::from).into();
        assert_eq!(page.last_request(), json!(example.request(archs)));
        assert_eq!(page.columns(), ALL_FRESH, "{}", example.id);
        assert_eq!(page.text(".problem, .notice"), "", "{}", example.id);
    }
}

#[test]
fn an_example_can_be_undone_and_the_own_source_outlasts_a_reload() {
    const OWN: &str = "__global__ void mine() {}";
    let page = Page::open();
    page.set_source(OWN);
    page.set_flags("-O1");
    let assert_own = || {
        assert_eq!((page.source().as_str(), page.flags()), (OWN, json!("-O1")));
        assert_eq!(page.text(".languages [aria-pressed=true]"), "CUDA");
    };

    page.choose(".examples", "reduction");
    assert_eq!(page.text(".languages [aria-pressed=true]"), "HIP");
    page.control('z');
    assert_own();

    page.choose(".examples", "reduction");
    page.choose(".examples", "saxpy");
    page.reload();
    page.choose(".examples", "previous");
    assert_own();
}

#[test]
fn the_language_decides_which_columns_are_bridged() {
    let page = Page::open();
    page.click_button(".languages", "HIP");
    page.settle();
    assert_eq!(
        page.eval("$$('.column:has(.badge)').map(c => c.dataset.arch)"),
        json!(["sm_80"])
    );
    page.click(".badge");
    assert!(
        page.text("[role=tooltip]")
            .starts_with("HIP does not target NVIDIA GPUs")
    );
}

#[test]
fn the_theme_follows_the_system_until_one_is_chosen() {
    let page = Page::open();
    let is_light = "getComputedStyle(document.body).backgroundColor == 'rgb(255, 255, 255)'";
    assert_eq!(page.eval(is_light), true);
    let dark = json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]});
    page.devtools("Emulation.setEmulatedMedia", dark);
    assert_eq!(page.eval(is_light), false);
    page.eval("$('.theme').focus()");
    page.press(&Key::Down.to_string());
    page.reload();
    assert_eq!(page.eval(is_light), true);
}
