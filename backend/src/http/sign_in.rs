//! What a private server answers those who have not shown its token.
//!
//! The form stands at the address that was asked for and posts to it, so the browser comes back
//! there, with the fragment that the server never sees.

use axum::extract::Request;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use maud::{DOCTYPE, html};

use super::body::read_body;
use super::link_pages::is_browser;
use super::problem::Problem;
use super::site::{Visit, text};
use super::token::Token;

const FORM_BYTES: usize = 4 << 10;
const STYLE: &str = include_str!("../../../style/sign-in.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; \
    base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
const BEARER: HeaderValue = HeaderValue::from_static("Bearer realm=\"Offload Explorer\"");
const BASIC: HeaderValue = HeaderValue::from_static("Basic realm=\"Offload Explorer\"");

pub fn demand(request: &Request) -> Response {
    let headers = request.headers();
    if is_browser(headers) {
        return form(false);
    }
    let problem = match headers.contains_key(header::AUTHORIZATION) {
        true => Problem::WrongToken,
        false => Problem::NoToken,
    };
    let mut response = problem.into_response();
    let challenges = response.headers_mut();
    challenges.append(header::WWW_AUTHENTICATE, BEARER);
    // Some clients send a password only when asked; a browser would open a dialog of its own.
    if !text(headers, "user-agent").is_some_and(|it| it.starts_with("Mozilla/")) {
        challenges.append(header::WWW_AUTHENTICATE, BASIC);
    }
    response
}

pub fn is_form(request: &Request) -> bool {
    let headers = request.headers();
    request.method() == Method::POST
        && is_browser(headers)
        && !headers.contains_key(header::AUTHORIZATION)
        && text(headers, "content-type") == Some("application/x-www-form-urlencoded")
}

pub async fn submit(token: &Token, request: Request) -> Response {
    let (parts, body) = request.into_parts();
    let body = match read_body(body, FORM_BYTES).await {
        Ok(body) => body,
        Err(problem) => return problem.into_response(),
    };
    let typed = url::form_urlencoded::parse(&body).find(|(name, _)| name == "token");
    if !typed.is_some_and(|(_, typed)| token.is(typed.as_bytes())) {
        return form(true);
    }
    let public = Visit::of(&parts.extensions).site.public_url.as_ref();
    let origin = text(&parts.headers, "origin").or(public.map(|it| it.origin.as_str()));
    let cookie = token.cookie(origin.is_some_and(|it| it.starts_with("https:")));
    // With two slashes at its start, it would name another site.
    let asked = parts.uri.path_and_query().map_or("", |it| it.as_str());
    let back = format!("/{}", asked.trim_start_matches(['/', '\\']));
    ([(header::SET_COOKIE, cookie)], Redirect::to(&back)).into_response()
}

/// Where the page sends a user, in another tab, once the token has changed.
pub async fn done() -> Response {
    let content = html! {
        p { "You are signed in. If the playground is open in another tab, it goes on by itself." }
        a href="/" { "Open the playground" }
    };
    page("Signed in", content)
}

fn form(was_wrong: bool) -> Response {
    let content = html! {
        p { "This server is private. Whoever runs it can give you its access token." }
        form method="post" {
            label for="token" { "Access token" }
            input id="token" name="token" type="password" autocomplete="current-password"
                required autofocus aria-describedby=[was_wrong.then_some("wrong")];
            button { "Sign in" }
        }
        @if was_wrong {
            p id="wrong" role="alert" { "That is not this server's token." }
        }
    };
    let challenge = [(header::WWW_AUTHENTICATE, BEARER)];
    let page = page("Sign in", content);
    (StatusCode::UNAUTHORIZED, challenge, page).into_response()
}

/// It needs no other file, as all of those are private.
fn page(title: &str, content: maud::Html) -> Response {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Offload Explorer" }
                link rel="icon" href="data:,";
                style { (maud::Html::from_already_escaped_const(STYLE)) }
            }
            body { main { h1 { "Offload Explorer" } (content) } }
        }
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, Html(page.into_string())).into_response()
}
