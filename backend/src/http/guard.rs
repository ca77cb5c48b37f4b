//! Keeps out other web sites, which could use a visitor's browser, and those without the token.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::problem::Problem;
use super::sign_in;
use super::site::{PublicUrl, Visit, text};

/// The editor and the virtual lists set styles from script; no user's text ever becomes one.
const CONTENT_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

pub async fn check(request: Request, next: Next) -> Response {
    let site = Visit::of(request.extensions()).site.clone();
    let is_probe = matches!(request.uri().path(), "/healthz" | "/readyz");
    let token = site.token.as_ref().filter(|_| !is_probe);
    let checked = match &site.public_url {
        Some(public) => check_public(public, &request, is_probe),
        None => check_local(&request),
    };
    let mut response = match (checked, token) {
        (Err(cause), _) => Problem::Foreign(cause).into_response(),
        (_, Some(token)) if sign_in::is_form(&request) => sign_in::submit(token, request).await,
        (_, Some(token)) if !token.admits(request.headers()) => sign_in::demand(&request),
        _ => next.run(request).await,
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // A link's address is all that it takes to read it.
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        let entry = response.headers_mut().entry(name);
        entry.or_insert(HeaderValue::from_static(value));
    }
    response
}

fn check_local(request: &Request) -> Result<(), String> {
    let host = text(request.headers(), "host").unwrap_or_default();
    // A site can point its own name at 127.0.0.1, and is then its own origin.
    let authority = host.parse::<Authority>();
    if !authority.is_ok_and(|it| offload::link::is_loopback(it.host())) {
        return Err(format!(
            "the Host {host:?} is not this machine, and the server has no --public-url"
        ));
    }
    match text(request.headers(), "origin") {
        Some(origin) if !is_origin_of(origin, host) => {
            Err(format!("the Origin {origin:?} is not this server's"))
        }
        _ => Ok(()),
    }
}

fn check_public(public: &PublicUrl, request: &Request, is_probe: bool) -> Result<(), String> {
    let headers = request.headers();
    let forwarded = Visit::of(request.extensions()).forwarded(headers, "x-forwarded-host");
    let host = forwarded.or(text(headers, "host")).unwrap_or_default();
    let authority = host.parse::<Authority>();
    let name = authority.as_ref().map(Authority::host).ok();
    let is_public = name.is_some_and(|name| name.eq_ignore_ascii_case(&public.host));
    let is_direct = !is_public && name.is_some_and(is_beyond_other_sites);
    // Monitors know each replica under a name of their own.
    let is_monitor = is_probe || request.uri().path() == "/metrics";
    let ours = &public.origin;
    if !(is_public || is_direct || is_monitor) {
        return Err(format!(
            "the Host {host:?} is not this server's, whose --public-url is {ours}"
        ));
    }
    let is_ours = |origin: &str| {
        origin.eq_ignore_ascii_case(ours) || (is_direct && is_origin_of(origin, host))
    };
    match text(headers, "origin") {
        Some(origin) if !is_ours(origin) => Err(format!(
            "the Origin {origin:?} is not this server's, whose --public-url is {ours}"
        )),
        _ => Ok(()),
    }
}

/// No site can point an address, or a name without a dot such as a proxy's upstream, at us.
fn is_beyond_other_sites(name: &str) -> bool {
    !name.contains('.') || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}

fn is_origin_of(origin: &str, host: &str) -> bool {
    let parts = origin.split_once("://");
    parts.is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host))
}
