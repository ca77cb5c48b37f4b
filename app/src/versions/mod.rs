//! The installed toolchains: what each is, and what each makes of one column. Only the button
//! comes with the first screen.

mod dialog;
mod facts;
mod sweep;

use leptos::prelude::*;

use crate::state::Page;
use crate::widgets::lazy;

/// What the open dialog shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Installed,
    Sweep,
}

#[component]
pub fn VersionsButton(page: Page) -> impl IntoView {
    let is_open = Memo::new(move |_| page.versions.get().is_some());
    view! {
        <button
            class="open versions-button"
            aria-haspopup="dialog"
            title="What each toolchain is and can do, and with which one the code changed"
            on:click=move |_| page.versions.set(Some(Topic::Installed))
        >
            "Versions"
        </button>
        {move || is_open.get().then(|| lazy(move || dialog::versions(page)))}
    }
}
