//! What the tests of listings do and look at.

use serde_json::{Value, json};

use crate::page::Page;

/// A script for the first line in `scope` that holds `text`.
pub fn line(scope: &str, text: &str) -> String {
    let lines = json!(format!("{scope} :is(.line, .cm-line)"));
    format!(
        "$$({lines}).find(it => it.textContent.includes({}))",
        json!(text)
    )
}

impl Page {
    /// Moves the mouse to the start of an element, given as a script, and gives that point.
    #[track_caller]
    pub fn hover(&self, element: &str) -> Value {
        self.wait_for(element);
        let point = self.eval(&format!(
            "(box => ({{ x: box.x + 4, y: box.y + 8 }}))({element}.getBoundingClientRect())"
        ));
        self.mouse("mouseMoved", &point, false);
        point
    }

    #[track_caller]
    pub fn click_element(&self, element: &str, shift: bool) {
        let point = self.hover(element);
        self.mouse("mousePressed", &point, shift);
        self.mouse("mouseReleased", &point, shift);
    }

    /// Clicks a line's gutter.
    #[track_caller]
    pub fn click_line(&self, scope: &str, text: &str) {
        self.click_element(&line(scope, text), false);
    }

    fn mouse(&self, kind: &str, point: &Value, shift: bool) {
        let button = if kind == "mouseMoved" { "none" } else { "left" };
        let event = json!({
            "type": kind, "x": point["x"], "y": point["y"], "button": button, "clickCount": 1,
            "modifiers": if shift { 8 } else { 0 },
        });
        self.devtools("Input.dispatchMouseEvent", event);
    }

    /// Waits until a line with this text is in the part of its listing that is seen.
    #[track_caller]
    pub fn wait_for_sight(&self, scope: &str, text: &str) {
        self.wait_for(&in_sight(&line(scope, text)));
    }

    #[track_caller]
    pub fn wait_for_selected(&self, scope: &str, text: &str) {
        let line = line(scope, text);
        self.wait_for(&format!(
            "{line}?.matches('.selected') && {}",
            in_sight(&line)
        ));
    }

    /// Searches the listing that has the focus.
    pub fn find_text(&self, text: &str) {
        self.press("/");
        self.wait_for("document.activeElement.matches('.find input')");
        self.press(text);
    }

    /// Flips a setting in a column's View menu.
    pub fn toggle_setting(&self, scope: &str, label: &str) {
        self.click_button(scope, "View");
        let labels = "$$('.listing-menu label')";
        let label = format!("{labels}.find(it => it.textContent == {})", json!(label));
        self.click_element(&label, false);
        self.press(&fantoccini::key::Key::Escape.to_string());
        self.wait_for("!$('.listing-menu')");
        self.settle();
    }

    /// Returns once what was set off has been painted.
    pub fn await_frames(&self) {
        let frame = "new Promise(requestAnimationFrame)";
        self.eval(&format!("{frame}.then(() => {frame}).then(() => {frame})"));
    }
}

fn in_sight(line: &str) -> String {
    format!(
        "(line => line && ((box, all) => box.top >= all.top - 9 && box.bottom <= all.bottom + 9)(
            line.getBoundingClientRect(), line.closest('.rows').getBoundingClientRect()))({line})"
    )
}
