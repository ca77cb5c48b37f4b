//! The tables below the columns.

mod bundles;

mod denormals;
mod resources;
mod sides;

use leptos::prelude::*;
use offload::request::View;
use offload::scene::Panel;
use offload::target::HOST;

use self::bundles::Bundles;
use self::denormals::Denormals;
use crate::notices::not_stored;
use crate::state::Page;
use crate::widgets::{Edge, Splitter, Toggle};

/// A tab of the lower left panel: its label, and its body, which exists only while it is open.
type Table = (Panel, &'static str, fn(Page) -> AnyView);

const TABLES: &[Table] = &[
    (Panel::Denormals, "Denormals", |page| {
        view! { <Denormals page /> }.into_any()
    }),
    (Panel::Resources, "Resources", resources::resources),
    (Panel::Sides, "Host/device", sides::sides),
];

#[component]
pub fn Panels(page: Page) -> impl IntoView {
    sides::dim_skipped_lines(page);
    let height = page.setting(|workspace| workspace.splits.panels);
    view! {
        <div class="panels">
            <Splitter
                label="Height of the panels"
                edge=Edge::Top
                least=100
                size=height
                on_resize=move |height| page.workspace.write().splits.panels = height
            />
            <Tables page />
            <Bundles page />
        </div>
    }
}

#[component]
fn Tables(page: Page) -> impl IntoView {
    let open = page.setting(|workspace| workspace.table);
    let width = page.setting(|workspace| workspace.splits.tables);
    let tab = |&(this, label, _): &Table| {
        let pressed = Signal::derive(move || open.get() == this);
        view! { <Toggle label pressed on_press=move || page.workspace.write().table = this /> }
    };
    let lacking = page.result(move |results| {
        let view = match open.get() {
            Panel::Resources => View::Resources,
            Panel::Sides => View::Sides,
            _ => View::Denormals,
        };
        let mut targets = results
            .targets
            .iter()
            .filter(|it| it.arch != HOST)
            .peekable();
        targets.peek().is_some() && targets.all(|it| it.lacks(view))
    });
    let body = move || {
        if lacking.get() {
            return Some(not_stored(page));
        }
        let open = open.get();
        let (_, _, body) = TABLES.iter().find(|it| it.0 == open)?;
        Some(untrack(|| body(page)))
    };
    view! {
        <section class="tables" aria-label="Tables">
            <div class="tabs" role="group" aria-label="Table">
                {TABLES.iter().map(tab).collect_view()}
            </div>
            {body}
            <Splitter
                label="Width of the tables"
                edge=Edge::Right
                least=320
                size=width
                on_resize=move |width| page.workspace.write().splits.tables = width
            />
        </section>
    }
}
