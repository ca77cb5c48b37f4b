//! The interface of `app/editor/src/editor.ts`.

use wasm_bindgen::prelude::*;

/// The main file's key, whatever it is called.
pub const MAIN: &str = "";

pub type OnChange = Closure<dyn Fn(String, String)>;
pub type OnSwap = Closure<dyn Fn(String, bool) -> String>;
pub type OnLines = Closure<dyn Fn(String, String, u32, u32)>;

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: &web_sys::HtmlElement,
        on_change: JsValue,
        on_swap: JsValue,
        on_lines: JsValue,
    ) -> Editor;

    #[wasm_bindgen(method)]
    pub fn load(this: &Editor, file: &str, text: &str);

    #[wasm_bindgen(method)]
    pub fn rename(this: &Editor, from: &str, to: &str);

    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, file: &str);

    #[wasm_bindgen(method)]
    pub fn replace(this: &Editor, text: &str, before: &str, after: &str);

    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, json: &str);

    #[wasm_bindgen(method)]
    pub fn decorate(this: &Editor, layer: &str, file: &str, json: &str);

    #[wasm_bindgen(method)]
    pub fn annotate(this: &Editor, layer: &str, file: &str, json: &str);

    #[wasm_bindgen(method)]
    pub fn clear(this: &Editor, layer: &str);

    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: u32);

    #[wasm_bindgen(method, js_name = moveCursor)]
    pub fn move_cursor(this: &Editor, line: u32, column: Option<u32>);

    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);
}
