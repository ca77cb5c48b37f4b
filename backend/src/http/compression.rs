//! Compresses JSON for clients that take zstd, which is quick enough to cost an edit nothing.

use std::io::{self, Write};

use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::{StreamExt, stream};
use zstd::stream::write::Encoder;

const CODING: &str = "zstd";
const LEVEL: i32 = 1;

/// Whether a header that is a list has `item`.
pub fn lists(headers: &HeaderMap, name: HeaderName, item: &str) -> bool {
    let list = headers.get(name).and_then(|value| value.to_str().ok());
    list.is_some_and(|list| list.split(',').any(|listed| listed.trim() == item))
}

pub async fn compress(request: Request, next: Next) -> Response {
    let is_taken = lists(request.headers(), header::ACCEPT_ENCODING, CODING);
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    if !["application/json", "application/x-ndjson"]
        .iter()
        .any(|it| lists(headers, header::CONTENT_TYPE, it))
    {
        return response;
    }
    headers.append(header::VARY, HeaderValue::from_static("accept-encoding"));
    let Some(Ok(encoder)) = is_taken.then(|| Encoder::new(Vec::new(), LEVEL)) else {
        return response;
    };
    headers.remove(header::CONTENT_LENGTH);
    headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static(CODING));
    response.map(|body| {
        let pieces = stream::try_unfold(Some((body.into_data_stream(), encoder)), async |state| {
            let Some((mut pieces, mut encoder)) = state else {
                return io::Result::Ok(None);
            };
            let Some(piece) = pieces.next().await else {
                return Ok(Some((encoder.finish()?, None)));
            };
            encoder.write_all(&piece.map_err(io::Error::other)?)?;
            // An event must not wait for the next.
            encoder.flush()?;
            Ok(Some((
                std::mem::take(encoder.get_mut()),
                Some((pieces, encoder)),
            )))
        });
        Body::from_stream(pieces)
    })
}
