use leptos::prelude::*;
use offload::request::View;

use super::figures::Figures;
use super::heading::Heading;

use super::log::{Log, target_problems};
use super::tabs::Tabs;
use super::twins::Twins;
use super::{ColumnOf, keys, options};
use crate::listing::ColumnListing;
use crate::notices::not_stored;
use crate::widgets::{Edge, Problems, Splitter, lazy};

#[component]
pub fn Column(of: ColumnOf, twins: Twins) -> impl IntoView {
    let ColumnOf { page, id, arch } = of;
    let shown = page.column_setting(id, |column| column.view());
    let aging = move || shown.get().unwrap_or(View::Asm);
    let freshness = page.result(move |results| results.view_freshness(id, aging()));
    let lacking = page.target(id, move |target| target.lacks(aging()));
    let impossible = Memo::new(move |_| page.lack(id, shown.get()?));
    // Twins have the same assembly. Their machine code may still differ.
    let shows_assembly = of
        .page
        .column_setting(id, |column| column.tab == crate::state::Tab::Asm);
    let twin_note = Memo::new(move |_| twins.note(id).filter(|_| shows_assembly.get()));
    let width = page.column_setting(id, |column| column.width);
    let resize = move |width| page.change_column(id, |column| column.width = width);
    let options_open = RwSignal::new(false);

    // Each view is built anew, so that it opens at its top.
    let body = move || match shown.get() {
        None => view! { <Log of /> }.into_any(),
        Some(_) if impossible.read().is_some() => {
            view! { <p class="body unavailable">{impossible.get()}</p> }.into_any()
        }
        Some(_) if lacking.get() => not_stored(page),
        Some(view) => view! { <ColumnListing page id view /> }.into_any(),
    };
    view! {
        <section
            class="column"
            class:focused=move || page.focused.get() == Some(id)
            style:flex=move || width.get().map_or(String::new(), |width| format!("0 0 {width}px"))
            tabindex="-1"
            aria-label=move || of.label()
            data-arch=arch.get_value()
            data-state=move || freshness.get().name()
            on:focusin=move |_| page.focus(id)
            on:keydown=move |event| keys::handle(of, options_open, &event)
        >
            <Heading of options_open />
            {move || options_open.get().then(|| lazy(move || options::options(of)))}
            <Tabs of />
            <Figures of />
            {body}
            {move || twin_note.get().map(|note| view! { <p class="twins ages">{note}</p> })}
            <Problems problems=of.result(target_problems).into() editor=page.editor />
            <Splitter
                label=Signal::derive(move || format!("Width of {}", of.label()))
                edge=Edge::Right
                least=200
                size=width
                on_resize=resize
            />
        </section>
    }
}
