//! An axe-core audit of every part of the page, in both themes.

use std::fs;
use std::path::Path;
use std::process::Command;

use fantoccini::key::Key;
use serde_json::json;

use crate::browser::Browser;
use crate::page::{Page, column};
use crate::support::Server;

/// Each violation as one line. Fading is over by then, so that colours are what they will stay.
const VIOLATIONS: &str = "(async () => {
    document.getAnimations().forEach(it => it instanceof CSSTransition && it.finish());
    const { violations } = await axe.run({ resultTypes: ['violations'] });
    return violations.flatMap(({ id, nodes }) =>
        nodes.slice(0, 5).map(node => `${id} at ${node.target}: ${node.failureSummary}`));
})()";

struct Audit {
    page: Page,
    violations: Vec<String>,
}

impl Audit {
    fn start() -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/browser/axe");
        let mut npm = Command::new("npm");
        npm.args([
            "ci",
            "--ignore-scripts",
            "--prefer-offline",
            "--no-audit",
            "--no-fund",
        ]);
        let output = npm
            .current_dir(&folder)
            .output()
            .expect("npm must be on PATH");
        assert!(output.status.success(), "{output:?}");
        let axe = fs::read_to_string(folder.join("node_modules/axe-core/axe.min.js")).unwrap();
        Self {
            page: Page::open_after(&axe),
            violations: Vec::new(),
        }
    }

    /// Audits the page once `ready` is on it.
    #[track_caller]
    fn check(&mut self, ready: &str) {
        self.page.wait_for(&format!("$({})", json!(ready)));
        self.page.settle();
        for theme in ["light", "dark"] {
            let features = json!({"features": [{"name": "prefers-color-scheme", "value": theme}]});
            self.page.devtools("Emulation.setEmulatedMedia", features);
            let found = self.page.eval(VIOLATIONS);
            let found = found
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it.as_str().unwrap());
            self.violations
                .extend(found.map(|it| format!("{ready}, {theme}: {it}")));
        }
    }

    /// Likewise for what `button` opens, which Escape then closes.
    #[track_caller]
    fn check_opened_by(&mut self, button: &str, ready: &str) {
        self.page.click(button);
        self.check(ready);
        self.page.press(&Key::Escape.to_string());
        self.page.wait_for(&format!("!$({})", json!(ready)));
    }

    fn finish(self) {
        assert!(self.violations.is_empty(), "{}", self.violations.join("\n"));
    }
}

#[test]
fn columns_menus_and_dialogs_pass_the_audit() {
    let mut audit = Audit::start();
    audit.check(".line");
    audit.check_opened_by(".picker > button", ".picker li");
    audit.check_opened_by(".examples > button", ".examples li");
    audit.check_opened_by(".shortcuts-button", ".shortcuts[open]");

    audit.check_opened_by(".tools .functions > button", ".functions li");
    audit.check_opened_by(".tools .settings", ".listing-menu");

    audit.page.click("[aria-label='Close gfx1100']");
    audit.page.click_button(&column("sm_80"), "SASS");
    audit.page.click_button(&column("gfx90a"), "IR");
    audit.page.click_button(&column("gfx90a"), "Find");
    audit.page.fill(".find input", "store");
    audit.page.open_options("gfx90a");
    audit.page.click_button(".options", "Add a baseline");
    audit
        .page
        .set_source("__global__ void k(int *p) { *p == 1; }");
    audit.check(".problem.warning");

    audit.page.click_button(&column("sm_80"), "Log");
    audit
        .page
        .set_source("__global__ void k(int *p) { *p = missing; }");
    audit.check(".problem.error");
    audit.page.set_flags("'");
    audit.check(".notice.error");
    audit.finish();
}

#[test]
fn panels_pass_the_audit_on_a_desktop_and_on_a_phone() {
    let mut audit = Audit::start();
    audit.page.click("[aria-label='Close gfx1100']");
    audit.page.click(".denormals .mode-switch");
    audit.check(".denormals select");
    audit.check_opened_by("button.modes", ".trail");
    let tables = audit.page.text(".tables > .tabs button");
    for table in tables.lines() {
        audit.page.click_button(".tables > .tabs", table);
        audit.check(".tables > .panel");
    }
    audit.page.open_entry("gfx90a");
    audit.check(".entry-pane");
    audit.page.click_button(".bundles .tabs", "Will it load?");
    audit.check("[data-verdict]");
    audit.page.click_button(".bundles .tabs", "Jobs");
    audit.check(".job");

    audit.page.click_button(".bundles", "Shrink");
    audit.page.resize(390, 844);
    audit.check(".entry");
    let overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth";
    assert_eq!(audit.page.eval(overflow), 0);
    audit.finish();
}

#[test]
fn lessons_and_file_tabs_pass_the_audit() {
    let mut audit = Audit::start();
    audit.page.close_amd_columns();
    audit.page.choose(".add-file", "opencl");
    audit
        .page
        .wait_for("document.activeElement.closest('.naming')");
    audit.page.press("?");
    audit.page.set_source("broken");
    audit.check(".file-tab .errors");

    audit.page.click(".toolbar .lessons");
    audit.check(".lesson-list");
    audit.page.click(".lesson-list a");
    audit.page.click(".lesson label");
    audit.page.click(".lesson .change");
    audit.check(".evidence li");
    audit.finish();
}

#[test]
fn sharing_and_a_links_pages_pass_the_audit() {
    let mut audit = Audit::start();
    audit.page.click(".toolbar .share");
    audit.check(".share-dialog .copy");
    let url = audit.page.eval("$('.share-dialog input').value");
    let url = url.as_str().unwrap();
    Browser::open(&audit.page, url);
    audit.check(".link-banner");
    audit.page.click_button(".column", "SASS");
    audit.page.click_button(".tables > .tabs", "Host/device");
    audit.check(".tables .not-stored");
    let counts = "[$$('.not-stored').length, requests.length]";
    assert_eq!(audit.page.eval(counts), json!([2, 0]));
    audit.page.click_button(".not-stored", "Compile it");
    audit.check(".column .line");
    let state = json!({"sessions": [{"source": "__global__ void k() {}"}]}).to_string();
    let state = data_encoding::BASE64.encode(state.as_bytes());
    let address = format!("{}/clientstate/{state}", audit.page.url());
    Browser::open(&audit.page, &address);
    audit.check(".unstored");
    Browser::open(&audit.page, &format!("{url}/embed"));
    let found = audit.page.eval(VIOLATIONS);
    assert_eq!(found, json!([]));
    audit.finish();
}

#[test]
fn the_sign_in_page_passes_the_audit() {
    let audit = Audit::start();
    let server = Server::with(&["--no-warm-up", "--access-token", "open-sesame"]);
    Browser::open(&audit.page, &server.url);
    audit.page.click("#token");
    audit.page.press(&format!("wrong{}", Key::Enter));
    audit.page.wait_for("$('#wrong')");
    for theme in ["light", "dark"] {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": theme}]});
        audit.page.devtools("Emulation.setEmulatedMedia", features);
        assert_eq!(audit.page.eval(VIOLATIONS), json!([]));
    }
}
