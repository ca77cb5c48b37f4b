//! The files that a scene can be taken away as.

use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::link::NewLink;

use crate::server::http;
use crate::state::Trouble;
use crate::widgets::{copy, save};

const FORMATS: [(&str, &str, &str); 4] = [
    ("markdown", "Markdown", "for a review comment"),
    ("html", "HTML", "one file that opens anywhere"),
    ("script", "Shell script", "reproduces this with plain clang"),
    ("lit", "lit test", "FileCheck patterns for the selection"),
];

/// Those of `link` once there is one, and until then those of the request in `body`.
#[component]
pub fn Exports(body: StoredValue<String>, link: Memo<Option<NewLink>>) -> impl IntoView {
    let status = RwSignal::new(Ok::<_, String>(String::new()));
    let row = move |(format, name, purpose): (&'static str, &'static str, &'static str)| {
        let take = move |to_clipboard: bool| {
            status.set(Ok(format!("{name}: writing…")));
            let (id, body) = (link.get_untracked().map(|link| link.id), body.get_value());
            spawn_local(async move {
                let end = match fetch(format, id, body).await {
                    Ok((file, bytes)) => deliver(&file, &bytes, to_clipboard).await,
                    Err(trouble) => Err(trouble.detail()),
                };
                let named = |text: String| format!("{name}: {text}");
                status.try_set(end.map(named).map_err(named));
            });
        };
        view! {
            <li class="row" data-format=format>
                <span><b>{name}</b>" "{purpose}</span>
                <button aria-label=format!("Copy {name}") on:click=move |_| take(true)>"Copy"</button>
                <button aria-label=format!("Download {name}") on:click=move |_| take(false)>"Download"</button>
            </li>
        }
    };
    view! {
        <section class="exports">
            <h3>"Files that need no server"</h3>
            <ul>{FORMATS.map(row)}</ul>
            <p class="status" class:failed=move || status.read().is_err() role="status">
                {move || status.get().unwrap_or_else(|cause| cause)}
            </p>
        </section>
    }
}

/// The file's name and bytes.
async fn fetch(
    format: &str,
    id: Option<String>,
    body: String,
) -> Result<(String, Uint8Array), Trouble> {
    let response = match id {
        Some(id) => {
            let path = format!("/api/v1/links/{id}/exports/{format}");
            http::fetch(&path).await?
        }
        None => {
            let path = format!("/api/v1/exports/{format}");
            http::send(&path, http::JSON, &body.into(), None).await?
        }
    };
    let disposition = response.headers().get("content-disposition");
    let disposition = disposition.ok().flatten().unwrap_or_default();
    let name = disposition.split('"').nth(1).unwrap_or(format).into();
    Ok((name, http::bytes(response).await?))
}

async fn deliver(name: &str, bytes: &Uint8Array, to_clipboard: bool) -> Result<String, String> {
    if !to_clipboard {
        save(name, bytes).map_err(|_| "the browser refused the download.")?;
        return Ok(format!("saved as {name}."));
    }
    match copy(String::from_utf8_lossy_owned(bytes.to_vec())).await {
        true => Ok("copied.".into()),
        false => Err("the browser refused to copy it; download it instead.".into()),
    }
}
