//! Opens the link in the address, and says above the page what is on screen.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::link::Link;
use offload::scene::Frozen;
use wasm_bindgen::JsValue;

use super::id_in_address;
use super::rerun::RunAgain;
use crate::server::{http, retry_delay};
use crate::state::{OpenedLink, Page, Shared};
use crate::widgets::sleep;

#[component]
pub fn Banner(page: Page, id: String) -> impl IntoView {
    let opened = RwSignal::new(None);
    spawn_local(async move {
        // Until this succeeds, the server's rendering of the link stays on screen.
        let (path, mut failures) = (format!("/api/v1/links/{id}?highlight=true"), 0);
        let mut link = loop {
            match http::get::<Link>(&path).await {
                Ok(link) => break link,
                Err(trouble) if trouble.may_pass() => sleep(retry_delay(failures)).await,
                Err(_) => return,
            }
            failures += 1;
        };
        let created = std::mem::take(&mut link.created);
        let about = OpenedLink {
            id: link.id.clone(),
            pointer: link.layout.pointer.clone(),
            entry: link.entry.take().map(Shared::from),
        };
        let frozen = Frozen::from(link);
        if let Ok(Some(rendering)) = document().query_selector(".static-link") {
            rendering.remove();
        }
        page.open(
            frozen.scene.clone(),
            frozen.reports.iter().cloned().map(Some).collect(),
        );
        page.link.set(Some(about));
        opened.set(Some((id, created, Shared::from(frozen))));
    });
    let is_visiting = page.setting(move |it| it.own.is_some() && page.link.read().is_some());
    move || {
        let (id, created, frozen) = opened.get()?;
        fork_address(page);
        replace_missing_toolchain(page);
        Some(view! { <Bar page id created frozen shown=is_visiting /> })
    }
}

/// Once the page is no longer the link, neither is its address. Back leads to the link again.
fn fork_address(page: Page) {
    Effect::new(move || {
        if !page.frozen.get() && id_in_address().is_some() {
            let history = window().history();
            let _ = history.and_then(|it| it.push_state_with_url(&JsValue::NULL, "", Some("/")));
            document().set_title("Offload Explorer");
        }
    });
    window_event_listener(ev::popstate, move |_| {
        if id_in_address().is_some() && !page.frozen.get_untracked() {
            let _ = location().reload();
        }
    });
}

/// A copy has to be compiled, so it takes the default toolchain if the link's own is gone.
fn replace_missing_toolchain(page: Page) {
    Effect::new(move || {
        let is_missing = !page.toolchains.read().is_empty() && page.toolchain.read().is_none();
        if is_missing && !page.frozen.get() && page.workspace.read_untracked().own.is_some() {
            page.workspace.write().toolchain = None;
        }
    });
}

#[component]
fn Bar(
    page: Page,
    id: String,
    created: String,
    frozen: Shared<Frozen>,
    shown: Memo<bool>,
) -> impl IntoView {
    let toolchains = frozen.toolchains.iter();
    let versions = toolchains
        .clone()
        .map(|it| it.versions())
        .collect::<Vec<_>>()
        .join("; ");
    let identities = toolchains.map(|it| format!("{}: {}", it.id, it.identity));
    let identities = identities.collect::<Vec<_>>().join("\n");
    view! {
        <section class="link-banner" aria-label="Link" hidden=move || !shown.get() data-frozen=move || page.frozen.get().to_string()>
            <p title=identities>
                <strong>{move || if page.frozen.get() { "Frozen link" } else { "Your copy" }}</strong>
                <span hidden=move || page.frozen.get()>
                    " of "<a href=format!("/s/{id}")>"the link"</a>
                </span>
                {format!(" made on {created} with {versions}.")}
                <span hidden=move || !page.frozen.get()>" Editing makes a copy."</span>
            </p>
            <RunAgain page frozen />
        </section>
    }
}
