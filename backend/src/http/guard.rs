//! Keeps other web sites from using a visitor's browser to reach this server.

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;

use super::problem::Problem;

/// The editor and the virtual lists set styles from script; no user's text ever becomes one.
const CONTENT_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

pub async fn check(
    State(on_loopback): State<bool>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let headers = request.headers();
    let text = |name: HeaderName| {
        headers
            .get(name)
            .map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
    };
    let host = text(header::HOST).unwrap_or_default();
    // A site can point its own name at 127.0.0.1, and is then its own origin.
    if on_loopback && !is_loopback(&host) {
        return Err(Problem::Foreign(format!(
            "the Host {host:?} is not this machine, and the server listens on loopback only"
        )));
    }
    if let Some(origin) = text(header::ORIGIN)
        && !origin
            .split_once("://")
            .is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(&host))
    {
        return Err(Problem::Foreign(format!(
            "the Origin {origin:?} is not this server's"
        )));
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // A link's address is all that it takes to read it.
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        let entry = response.headers_mut().entry(name);
        entry.or_insert(HeaderValue::from_static(value));
    }
    Ok(response)
}

pub fn is_loopback(host: &str) -> bool {
    let authority = host.parse::<Authority>();
    authority.is_ok_and(|authority| offload::link::is_loopback(authority.host()))
}
