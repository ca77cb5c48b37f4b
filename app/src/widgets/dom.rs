//! Finding elements.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

pub fn elements(selector: &str) -> Vec<HtmlElement> {
    let Ok(found) = document().query_selector_all(selector) else {
        return Vec::new();
    };
    let nodes = (0..found.length()).filter_map(|index| found.get(index));
    nodes.map(JsCast::unchecked_into).collect()
}

pub fn focused_element() -> Option<HtmlElement> {
    document().active_element().map(JsCast::unchecked_into)
}
