//! Making links and exports, and showing a link. Only the two buttons come with the first screen.

mod banner;
mod dialog;
mod exports;
mod rerun;
mod unstored;
mod verdict;

use leptos::prelude::*;
use offload::link::{Keep, LinkRequest};
use offload::report::Disassembly;

use self::banner::Banner;
use self::dialog::Dialog;
use self::unstored::Unstored;
use crate::state::{Page, Shared};
use crate::widgets::{Loaded, lazy, wasm_split};

const LINK_PATH: &str = "/s/";

#[component]
pub fn ShareButtons(page: Page) -> impl IntoView {
    // Whether the open dialog stores a link at once.
    let opened = RwSignal::new(None::<bool>);
    let shown = move || {
        opened
            .get()
            .map(|at_once| lazy(move || dialog(page, opened, at_once)))
    };
    view! {
        <button
            class="open export"
            aria-haspopup="dialog"
            title="As Markdown, HTML, a script or a lit test. Stores nothing."
            on:click=move |_| opened.set(Some(false))
        >
            "Export"
        </button>
        <button
            class="open share"
            aria-haspopup="dialog"
            title="Stores all this on the server, for anyone who has the address"
            on:click=move |_| opened.set(Some(true))
        >
            "Share"
        </button>
        <div class="sharing">{shown}</div>
    }
}

/// On the address of a link or a state, keeps the page from compiling and has that opened instead.
pub fn open_link(page: Page) -> Option<AnyView> {
    in_address(LINK_PATH).or_else(|| in_address(unstored::PATH))?;
    page.held.set(true);
    Some(lazy(move || banner(page)))
}

/// What follows `start` in the address's path.
fn in_address(start: &str) -> Option<String> {
    Some(location().pathname().ok()?.strip_prefix(start)?.into())
}

fn id_in_address() -> Option<String> {
    Some(in_address(LINK_PATH)?.trim_end_matches('/').into())
}

/// The text that the open link holds of the selected bundle entry.
pub fn stored_entry(page: Page) -> Option<Shared<Disassembly>> {
    let link = page.link.get_untracked()?;
    link.entry
        .filter(|_| link.pointer == page.pointer.get_untracked())
}

/// What is on screen, as the body of a request. Results that a link gave stay that link's.
fn body(page: Page) -> String {
    let orders = page.workspace.read_untracked().orders(&[]);
    let stored = page.stored.read_untracked();
    let is_stored = |index: &usize| stored.iter().any(|it| it.answers(&orders[*index]));
    let requests: Vec<_> = (0..orders.len()).filter(is_stored).collect();
    let link = page.link.get_untracked().filter(|_| !requests.is_empty());
    let keep = link.map(|link| Keep {
        link: link.id,
        requests,
    });
    serde_json::to_string(&LinkRequest::new(page.scene(), keep)).unwrap_or_default()
}

#[wasm_split(share, fallible)]
fn dialog(page: Page, opened: RwSignal<Option<bool>>, at_once: bool) -> Loaded {
    Ok(view! { <Dialog page at_once on_close=move || opened.set(None) /> }.into_any())
}

#[wasm_split(link, fallible)]
fn banner(page: Page) -> Loaded {
    Ok(match id_in_address() {
        Some(id) => view! { <Banner page id /> }.into_any(),
        None => view! { <Unstored page /> }.into_any(),
    })
}
