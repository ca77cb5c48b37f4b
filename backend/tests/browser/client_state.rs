//! Opening one of Compiler Explorer's `/clientstate/` addresses.

use std::fs;

use data_encoding::BASE64;
use serde_json::json;

use crate::browser::Browser;
use crate::page::{Page, nth_column};

const OWN: &str = "// The visitor's own work.";
/// Its comment puts `+` and `/` into the base64.
const SOURCE: &str = "// ~~~~~~??????\n__global__ void twice(float *x) {\n  x[0] *= 2;\n}\n";

#[test]
fn a_state_in_the_address_opens_with_its_columns_and_costs_the_visitor_nothing() {
    let page = Page::open();
    page.close_amd_columns();
    page.set_source(OWN);
    let compilers = json!([
        {"id": "hip-clang-21-gfx942", "options": "-O2", "tools": [{"id": "nm"}]},
        {"id": "hip-clang-21-sm_90", "options": "-O1"},
    ]);
    let state = json!({"sessions": [{"id": 1, "source": SOURCE, "compilers": compilers}]});
    let encoded = BASE64.encode(state.to_string().as_bytes());
    assert!(encoded.contains('+') && encoded.contains('/'));
    let visit = |encoded: &str, banner| {
        Browser::open(&page, &format!("{}/clientstate/{encoded}", page.url()));
        page.wait_for_text(".link-banner", banner);
        page.settle();
    };

    visit(&encoded, "Tools are not supported");
    assert_eq!(page.source(), SOURCE);
    assert_eq!(page.flags(), "-O2");
    assert_eq!(page.columns(), "gfx942=fresh sm_90=fresh");
    page.wait_for_text(&nth_column(1), "s_endpgm");
    page.wait_for_text(&nth_column(2), ".target sm_90");
    let asked = page.eval("[...new Set(requests.map(it => it.language + it.flags))].sort()");
    assert_eq!(asked, json!(["hip-O1", "hip-O2"]));
    page.reload();
    assert_eq!(page.source(), OWN);

    visit(&encoded, "Opened from the address");
    let edited = SOURCE.replace("*= 2", "/= 3");
    page.set_source(&edited);
    page.wait_for("location.pathname == '/'");
    page.reload();
    assert_eq!(page.source(), edited);
    page.click_button(".notices", "Back to it");
    page.settle();
    assert_eq!(page.source(), OWN);

    visit(&encoded[..40], "may be cut short");
    assert_eq!(page.source(), OWN);
    page.click_button(".link-banner", "Dismiss");
    page.wait_for("!$('.link-banner') && location.pathname == '/'");
    assert_eq!(fs::read_dir(page.data()).unwrap().count(), 0);
}
