//! The page. It shows reports and never parses compiler output: that is `offload`'s work.
//!
//! Controls change the one `Workspace`. `server` turns it into requests and the answers into
//! `Results`. Everything on screen derives from those two values, and from the `binary` that the
//! user may have opened.

mod binary;
mod columns;
mod editor;
mod keyboard;
mod lessons;
mod listing;
mod notices;
mod panels;
mod server;
mod share;
mod state;
mod toolbar;
mod versions;
mod widgets;

use leptos::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::binary::DropZone;
use crate::columns::Columns;
use crate::editor::SourceEditor;
use crate::lessons::LessonPane;
use crate::notices::Notices;
use crate::panels::Panels;
use crate::state::Page;
use crate::toolbar::Toolbar;
use crate::widgets::{Edge, Splitter};

#[wasm_bindgen(start)]
fn start() {
    leptos::mount::mount_to_body(App);
}

#[component]
fn App() -> impl IntoView {
    let page = Page::restore();
    let link = share::open_link(page);
    server::connect(page);
    listing::colour_source(page);
    let source_width = page.setting(|workspace| workspace.splits.source);
    let splits = page.setting(|workspace| workspace.splits.css());
    view! {
        <Toolbar page />
        <LessonPane page />
        {link}
        <main style=splits>
            <section class="source" aria-label="Source">
                <SourceEditor page />
                <Notices page />
                <Splitter
                    label="Width of the editor"
                    edge=Edge::Right
                    least=200
                    size=source_width
                    on_resize=move |width| page.workspace.write().splits.source = width
                />
            </section>
            <Columns page />
            <Panels page />
        </main>
        <DropZone page />
    }
}
