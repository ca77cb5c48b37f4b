//! A column's listing.

use leptos::prelude::*;
use offload::request::View;

use crate::state::{ColumnId, Page};
use crate::widgets::{CopyButton, Lines, Text, Toggle};

#[component]
pub fn ColumnListing(page: Page, id: ColumnId, view: View) -> impl IntoView {
    let listing = page.target(id, move |target| target.listing(view));
    let raw = page.column_setting(id, |column| column.raw);
    let text = Memo::new(move |_| {
        listing.get().map(|listing| match raw.get() {
            true => Text::plain(&listing.raw),
            false => Text::Filtered(listing),
        })
    });
    let whole = move || {
        text.get_untracked()
            .map(|text| text.whole())
            .unwrap_or_default()
    };
    let reason = Memo::new(move |_| listing.get().and_then(|it| it.empty_reason.clone()));
    view! {
        <div class="actions">
            <Toggle
                label="Raw"
                title="The compiler's output, unfiltered"
                pressed=raw.into()
                on_press=move || page.change_column(id, |column| column.raw ^= true)
            />
            <CopyButton label="Copy" text=whole />
        </div>
        <div class="body ages" class:unanswered=move || listing.read().is_none()>
            {move || reason.get().map(|reason| view! { <p class="empty">{reason}</p> })}
            <Lines class="listing" label="Listing" text=text.into() />
        </div>
    }
}
