//! Opens the state that a `/clientstate/` address holds, and says what became of it.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::scene::Scene;
use serde::Deserialize;
use wasm_bindgen::JsValue;

use super::in_address;
use crate::server::http;
use crate::state::Page;
use crate::widgets::Button;

pub const PATH: &str = "/clientstate/";

#[derive(Deserialize)]
struct Translated {
    scene: Scene,
    notes: Vec<String>,
}

#[component]
pub fn Unstored(page: Page) -> impl IntoView {
    let outcome = RwSignal::new(None::<Result<String, String>>);
    spawn_local(async move {
        // In a query, a plus would be a space.
        let state = in_address(PATH).unwrap_or_default().replace('+', "%2B");
        match http::get::<Translated>(&format!("/api/v1/clientstate?state={state}")).await {
            Ok(Translated { scene, notes }) => {
                page.open(scene, Vec::new());
                outcome.set(Some(Ok(notes.join(" "))));
            }
            Err(trouble) => {
                page.held.set(false);
                outcome.set(Some(Err(trouble.detail())));
            }
        }
    });
    move || {
        Some(match outcome.get()? {
            Ok(notes) => opened(page, notes),
            Err(cause) => failed(cause, move || outcome.set(None)),
        })
    }
}

fn opened(page: Page, notes: String) -> AnyView {
    // Once edited it is the browser's saved work, which a reload must not set aside.
    let is_as_opened = page.setting(|it| it.is_unedited_scene());
    Effect::new(move || {
        if !is_as_opened.get() {
            leave_address();
        }
    });
    window_event_listener(ev::popstate, move |_| {
        if in_address(PATH).is_some() && !is_as_opened.get_untracked() {
            let _ = location().reload();
        }
    });
    let is_visiting = page.setting(|it| it.own.is_some());
    let view = view! {
        <section class="link-banner unstored" aria-label="Address" hidden=move || !is_visiting.get()>
            <p>
                <strong>"Opened from the address."</strong>
                " Nothing is stored on the server. "
                {notes}
            </p>
            <Button label="Back to your work" on_press=move || page.leave() />
        </section>
    };
    view.into_any()
}

fn failed(cause: String, close: impl Fn() + Send + Sync + 'static) -> AnyView {
    let dismiss = move || {
        leave_address();
        close();
    };
    let view = view! {
        <section class="link-banner unstored" aria-label="Address">
            <p role="alert"><strong>"This address was not opened."</strong>" The server says: "{cause}</p>
            <Button label="Dismiss" on_press=dismiss />
        </section>
    };
    view.into_any()
}

/// Back leads to it again.
fn leave_address() {
    if in_address(PATH).is_some() {
        let history = window().history();
        let _ = history.and_then(|it| it.push_state_with_url(&JsValue::NULL, "", Some("/")));
    }
}
