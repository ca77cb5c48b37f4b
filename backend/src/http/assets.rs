//! The page's files, embedded and compressed when the binary was built.

use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::problem::Problem;

struct Asset {
    name: &'static str,
    etag: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
    brotli: &'static [u8],
}

static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub async fn index(request: HeaderMap) -> Result<Response, Problem> {
    respond("index.html", &request)
}

pub async fn named(
    name: Result<Path<String>, PathRejection>,
    request: HeaderMap,
) -> Result<Response, Problem> {
    respond(&name.map_err(|_| Problem::NotFound)?, &request)
}

fn respond(name: &str, request: &HeaderMap) -> Result<Response, Problem> {
    let asset = ASSETS
        .iter()
        .find(|asset| asset.name == name)
        .ok_or(Problem::NotFound)?;
    let lists = |name, item| super::compression::lists(request, name, item);
    let caching = [
        (header::ETAG, asset.etag),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
    ];
    if lists(header::IF_NONE_MATCH, asset.etag) {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    let compressed = [("br", asset.brotli), ("gzip", asset.gzip)]
        .into_iter()
        .find(|(coding, _)| lists(header::ACCEPT_ENCODING, coding));
    let coding = compressed.map(|(coding, _)| [(header::CONTENT_ENCODING, coding)]);
    let bytes = compressed.map_or(asset.plain, |(_, bytes)| bytes);
    Ok((caching, coding, [(header::CONTENT_TYPE, media_type)], bytes).into_response())
}
