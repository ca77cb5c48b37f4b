//! A diff against the listing that another column shows.

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::diff::{Comparison, Diff};
use offload::report::Listing;

use super::find::symbol;
use super::sheet::Diffed;
use super::viewer::Viewer;
use crate::state::ColumnId;
use crate::widgets::{Loaded, Slice, Toggle, grouped, wasm_split};

#[wasm_split(listing_tools, fallible)]
pub fn bar(viewer: Viewer, other: ColumnId) -> Loaded {
    let Viewer { page, id, .. } = viewer;
    let blind = page.column_setting(id, |column| column.blind);
    let other_view = page.column_setting(other, |column| column.view());
    let old = page.result(move |results| results.target(other)?.listing(other_view.get()?));
    let is_working = RwSignal::new(false);
    let latest = StoredValue::new(0u32);
    Effect::new(move || {
        *latest.write_value() += 1;
        let (run, blind) = (latest.get_value(), blind.get());
        let listings = old.get().zip(viewer.listing.get());
        is_working.set(listings.is_some());
        let Some((old, new)) = listings else {
            return viewer.diffed.set(None);
        };
        spawn_local(async move {
            let is_wanted = move || latest.try_get_value() == Some(run);
            if let Some(diff) = compare(&old, &new, blind, is_wanted).await {
                let unified = Box::new(move |it: &Diffed| {
                    let [from, to] = [other, id].map(|it| page.column(it).label);
                    it.diff.unified(&it.old, &it.new, &from, &to)
                });
                let diffed = Diffed {
                    old,
                    new,
                    diff,
                    unified,
                };
                untrack(|| show(viewer, diffed));
                is_working.set(false);
            }
        });
    });
    on_cleanup(move || _ = viewer.diffed.try_set(None));

    let label = move || format!("against {}", page.column(other).label);
    let summary = move || match viewer.diffed.get() {
        _ if viewer.raw.get() => "Raw text is not compared".into(),
        None if is_working.get() => "Comparing…".into(),
        None => "No listing".into(),
        Some(it) => match [it.diff.added, it.diff.removed].map(|it| it as u64) {
            [0, 0] => "No change".into(),
            [added, removed] => format!("+{} −{}", grouped(added), grouped(removed)),
        },
    };
    let toggle_blind = move || page.change_column(id, |it| it.blind = !it.blind);
    let stop = move || {
        viewer.scroller.focus();
        page.change_column(id, |it| it.diff_against = None);
    };
    let bar = view! {
        <div class="comparison" aria-busy=move || is_working.get().to_string()>
            <b role="status">{summary}</b>
            <span class="topic" title=label>{label}</span>
            <Toggle
                label="Blind"
                title="Blind to the numbering of registers and labels"
                pressed=blind.into()
                on_press=toggle_blind
            />
            {symbol("↑", "Previous change ([)", move || viewer.go_to_change(false))}
            {symbol("↓", "Next change (])", move || viewer.go_to_change(true))}
            {symbol("×", "Stop comparing", stop)}
        </div>
        <p class="other-view" hidden=move || other_view.get() == Some(viewer.view)>
            "That column is on another tab."
            <button on:click=move |_| page.show(other, viewer.view)>"Switch it"</button>
        </p>
    };
    Ok(bar.into_any())
}

/// A comparison opens at its first change.
fn show(viewer: Viewer, diffed: Diffed) {
    let is_first = viewer.diffed.read().is_none();
    viewer.diffed.set(Some(diffed.into()));
    let (sheet, selected) = (viewer.sheet.get(), viewer.selected.get());
    let first_change =
        || (0..sheet.len()).find(|&it| sheet.row(it).is_some_and(|it| it.is_change()));
    let pointed = selected.min().map(|line| sheet.row_of(line));
    if is_first && let Some(row) = pointed.or_else(first_change) {
        viewer.caret.set(pointed);
        viewer.scroller.reveal(row);
    }
}

/// `None` if it stopped being wanted on the way.
pub async fn compare(
    old: &Listing,
    new: &Listing,
    blind: bool,
    is_wanted: impl Fn() -> bool,
) -> Option<Diff> {
    let mut comparison = Comparison::new(old, new, blind);
    let mut slice = Slice::start();
    // Not in the task that brought the listing.
    slice.end().await;
    while is_wanted() && comparison.step() {
        slice.end_if_due().await;
    }
    slice.end().await;
    is_wanted().then(|| comparison.into_diff())
}
