//! The open entry, beside the tree.

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::container::Kind;

use super::facts::Facts;
use super::reading::{Reading, text_name};
use super::selection::{Place, Selection};
use crate::widgets::{Button, Problem, Problems, Toggle, save};

#[component]
pub fn EntryPane(selection: Selection) -> impl IntoView {
    // Built anew for each entry, so that leave to upload one never extends to the next.
    let content = move || match selection.place.get() {
        Some(place) => view! { <OpenEntry selection place /> }.into_any(),
        None => view! {
            <p class="empty">"Choose an entry to see its ID, kernels and code."</p>
        }
        .into_any(),
    };
    view! { <section class="entry-pane" aria-label="Entry">{content}</section> }
}

#[component]
fn OpenEntry(selection: Selection, place: Place) -> impl IntoView {
    let Selection { page, entry, .. } = selection;
    let kind = Memo::new(move |_| entry.get().map_or(Kind::Unknown, |it| it.kind));
    let as_text = Memo::new(move |_| selection.as_text.get() && text_name(kind.get()).is_some());
    let tab = move |label, text| {
        view! {
            <Toggle
                label
                pressed=Signal::derive(move || as_text.get() == text)
                on_press=move || selection.as_text.set(text)
            />
        }
    };

    let not_saved = RwSignal::new(None);
    let download = move || {
        let Some(name) = (entry.get_untracked()).map(|it| it.file_name(place.bundle, place.entry))
        else {
            return;
        };
        spawn_local(async move {
            let saved = place.bytes(page).await.and_then(|bytes| {
                save(&name, &bytes).map_err(|_| "The browser refused the download.".into())
            });
            not_saved.try_set(saved.err());
        });
    };
    let problems = Signal::derive(move || {
        let mut messages = match &*selection.described.read() {
            Some(Ok(contents)) => contents.problems.iter().map(ToString::to_string).collect(),
            Some(Err(cause)) => vec![cause.clone()],
            None => Vec::new(),
        };
        messages.extend(not_saved.get());
        let error = |message| Problem::new("error", message);
        messages.into_iter().map(error).collect()
    });
    let body = move || match as_text.get() {
        true => view! { <Reading selection place kind /> }.into_any(),
        false => view! { <Facts selection place /> }.into_any(),
    };
    view! {
        <div class="bar">
            <div class="tabs" role="group" aria-label="Entry view">
                {tab("Details", false)}
                {move || text_name(kind.get()).map(|name| tab(name, true))}
            </div>
            <Button
                label="Download"
                attr:disabled=move || entry.get().is_none_or(|it| it.size == 0 || it.damaged)
                on_press=download
            />
        </div>
        <Problems problems editor=page.editor />
        {body}
    }
}
