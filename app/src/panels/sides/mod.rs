//! What is host code and what is device code: a table of functions, and dimmed lines in the editor.

mod dimming;
mod table;

use leptos::prelude::*;

pub use self::dimming::dim_skipped_lines;
use self::table::SidesTable;
use crate::state::Page;
use crate::widgets::{Loaded, lazy, wasm_split};

pub fn sides(page: Page) -> AnyView {
    lazy(move || sides_table(page))
}

#[wasm_split(sides, fallible)]
fn sides_table(page: Page) -> Loaded {
    Ok(view! { <SidesTable page /> }.into_any())
}
