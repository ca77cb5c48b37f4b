//! Admits a request to the engine's queue or refuses it, and tells the engine whose it is.

use std::sync::Arc;

use axum::Extension;
use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::header::CONTENT_LENGTH;
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;
use offload::limits;

use super::problem::Problem;
use crate::engine::{self, Client, Engine, Refusal};

/// What may compile or unpack a link. The page's files, probes and metrics are never refused.
const QUEUED: [&str; 4] = ["/api/", "/s/", "/z/", "/clientstate/"];
/// In bytes. The number of connections is bound enough for these.
const SMALL_ANSWER: u64 = 64 << 10;

pub async fn admit(
    State(engine): State<Arc<Engine>>,
    Extension(client): Extension<Client>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    if !QUEUED.iter().any(|it| request.uri().path().starts_with(it)) {
        return Ok(next.run(request).await);
    }
    let ticket = Arc::new(engine.admit(client).map_err(Refusal::from)?);

    let (counted, mut bytes) = (ticket.clone(), 0);
    let request = request.map(|body| {
        Body::from_stream(body.into_data_stream().map(move |chunk| {
            bytes += chunk.as_ref().map_or(0, |chunk| chunk.len());
            // Past the largest limit, nothing more is kept.
            match counted.receive(bytes.min(limits::ENTRY_BYTES)) {
                Ok(()) => chunk,
                Err(refusal) => Err(axum::Error::new(refusal)),
            }
        }))
    });
    let mut response = ticket.covers(next.run(request)).await;
    if let Some(length) = response.body().size_hint().exact() {
        if length <= SMALL_ANSWER {
            return Ok(response);
        }
        response.headers_mut().insert(CONTENT_LENGTH, length.into());
    }
    // The work behind a stream goes on, and a large answer is held, until the client has read it.
    Ok(response.map(|body| {
        Body::from_stream(body.into_data_stream().inspect(move |_| {
            let _kept_to_the_end = &ticket;
        }))
    }))
}

/// Counts an answer of any route among the results that are held. Compression would hide its size.
pub async fn hold_answer(request: Request, next: Next) -> Result<Response, Problem> {
    let response = next.run(request).await;
    if let Some(length) = response.body().size_hint().exact() {
        engine::hold_answer(length as usize)?;
    }
    Ok(response)
}
