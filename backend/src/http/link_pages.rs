//! A link in a browser: the page that needs no script, its form for frames, and its picture.

use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use maud::{DOCTYPE, html};

use super::address::Address;
use super::links::{off_thread, open};
use super::problem::{Pause, Problem};

use crate::export;
use crate::links::{Id, Links, Opened, preview, summary};

/// The live page's own, in which a link replaces what stands between two pairs of `MARK`s.
const SHELL: &str = include_str!("../../../public/index.html");
const MARK: &str = "<!--link-->";

/// No script runs, so it is the one page that other sites may frame.
const EMBED_POLICY: &str =
    "default-src 'none'; style-src 'self'; base-uri 'none'; form-action 'none'";

type IdInPath = Result<Path<String>, PathRejection>;

pub fn routes() -> Router<Arc<Links>> {
    Router::new()
        .route("/s/{id}", get(page))
        .route("/s/{id}/", get(page))
        .route("/s/{id}/embed", get(embed))
        .route("/s/{id}/preview.png", get(picture))
        .route("/link.css", get(style))
}

async fn named(links: &Links, id: IdInPath) -> Result<(Id, Opened), Problem> {
    open(links, &id.map_err(|_| Problem::NoLink)?).await
}

async fn page(
    State(links): State<Arc<Links>>,
    address: Address,
    headers: HeaderMap,
    id: IdInPath,
) -> Result<Response, Problem> {
    let (id, opened) = match named(&links, id).await {
        Err(Problem::NoLink) if is_browser(&headers) => return Ok(missing()),

        other => other?,
    };
    off_thread(move || {
        let head = unfurl_tags(&opened, &address.of(&id));
        let body = html! {
            div.static-link {
                (heading(&opened, html! {
                    nav aria-label="Exports" {
                        @for (format, label) in [("markdown", "Markdown"), ("html", "HTML"), ("script", "Shell script"), ("lit", "lit test")] {
                            a href=(format!("/api/v1/links/{id}/exports/{format}")) { (label) }
                        }
                    }
                }))
                div role="main" { (export::html::scene(&opened.content.frozen)) }
            }
        };
        let mut parts: Vec<_> = SHELL.split(MARK).collect();
        let (head, body) = (head.into_string(), body.into_string());
        (parts[1], parts[3]) = (&head, &body);
        Ok(Html(parts.concat()).into_response())
    })
    .await
}

async fn embed(State(links): State<Arc<Links>>, id: IdInPath) -> Result<Response, Problem> {
    let (id, opened) = named(&links, id).await?;
    off_thread(move || {
        let frozen = &opened.content.frozen;
        let way_out = html! {
            a href=(format!("/s/{id}")) target="_blank" rel="noopener" { "Open in Offload Explorer" }
        };
        let body = html! {
            (heading(&opened, way_out))
            div role="main" { (export::html::scene(frozen)) }
        };
        let policy = [(header::CONTENT_SECURITY_POLICY, EMBED_POLICY)];
        Ok((policy, document(&summary::title(frozen), body)).into_response())
    })
    .await
}

async fn picture(State(links): State<Arc<Links>>, id: IdInPath) -> Result<Response, Problem> {
    let frozen = named(&links, id).await?.1.content.frozen;
    off_thread(move || {
        let png = preview::png(&frozen)?;
        Ok(([(header::CONTENT_TYPE, "image/png")], png).into_response())
    })
    .await
}

async fn style() -> impl IntoResponse {
    let sheet = [
        include_str!("../../../style/static-link.css"),
        export::html::STYLE,
    ]
    .concat();
    ([(header::CONTENT_TYPE, "text/css; charset=utf-8")], sheet)
}

fn unfurl_tags(opened: &Opened, url: &str) -> maud::Html {
    let frozen = &opened.content.frozen;
    let (title, description) = (summary::title(frozen), summary::description(frozen));
    html! {
        title { (title) " · Offload Explorer" }
        meta name="description" content=(description);
        meta property="og:type" content="website";
        meta property="og:site_name" content="Offload Explorer";
        meta property="og:title" content=(title);
        meta property="og:description" content=(description);
        meta property="og:url" content=(url);
        meta property="og:image" content=(format!("{url}/preview.png"));
        meta property="og:image:type" content="image/png";
        meta property="og:image:width" content=(preview::WIDTH);
        meta property="og:image:height" content=(preview::HEIGHT);
        meta property="og:image:alt" content="The source beside what it compiles to";
        meta name="twitter:card" content="summary_large_image";
        link rel="stylesheet" href="/link.css";
    }
}

fn heading(opened: &Opened, links: maud::Html) -> maud::Html {
    let frozen = &opened.content.frozen;

    html! {
        header {
            h1 { (summary::title(frozen)) }
            p { "Frozen on " (opened.created) " with " (export::versions(frozen)) }
            (links)
        }
    }
}

pub fn is_browser(headers: &HeaderMap) -> bool {
    let accepted = headers.get(header::ACCEPT).and_then(|it| it.to_str().ok());
    accepted.is_some_and(|types| types.starts_with("text/html"))
}

fn missing() -> Response {
    let body = html! {
        header role="main" {
            h1 { "No such link" }
            p { "Its address may have been cut short, or the server's operator deleted it." }
            a href="/" { "Open Offload Explorer" }
        }
    };
    (StatusCode::NOT_FOUND, document("No such link", body)).into_response()
}

/// Turns a refusal for load into a page that asks again by itself, where a browser would show JSON.
pub async fn ask_again(request: Request, next: Next) -> Response {
    let is_shown = request.method() == Method::GET && is_browser(request.headers());
    let response = next.run(request).await;
    let (Some(Pause { cause, seconds }), true) = (response.extensions().get(), is_shown) else {
        return response;
    };
    let body = html! {
        header role="main" {
            h1 { "Waiting for the server" }
            p { "It says: " (cause) ". This page tries again by itself." }
        }
    };
    let headers = [header::REFRESH, header::RETRY_AFTER].map(|name| (name, seconds.to_string()));
    (response.status(), headers, document("Waiting", body)).into_response()
}

fn document(title: &str, body: maud::Html) -> Html<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (title) " · Offload Explorer" }
                link rel="stylesheet" href="/link.css";
            }
            body { div.static-link { (body) } }
        }
    };
    Html(page.into_string())
}
