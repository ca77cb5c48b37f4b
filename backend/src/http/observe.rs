//! Counts each request, and logs it if asked to.
//!
//! Of what a client sent, nothing is kept: a path may hold a link's ID or a whole source, so a
//! request goes by its route's pattern.

use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Instant;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;
use hyper::body::{Frame, SizeHint};

use super::metrics::Metrics;
use super::site::Visit;

/// The target of the lines for requests, which a log's filter may leave out.
pub const REQUEST_LOG: &str = module_path!();

/// As nginx has it.
const CLIENT_LEFT: u16 = 499;
const METHODS: [&str; 4] = ["GET", "POST", "HEAD", "OPTIONS"];

pub async fn observe(
    State(metrics): State<Arc<Metrics>>,
    request: Request,
    next: Next,
) -> Response {
    let method = METHODS.into_iter().find(|it| request.method() == it);
    let mut record = Record {
        metrics,
        start: Instant::now(),
        address: Visit::of(request.extensions()).address,
        method: method.unwrap_or("other"),
        route: request.extensions().get().cloned(),
        status: CLIENT_LEFT,
    };
    let response = next.run(request).await;
    record.status = response.status().as_u16();
    response.map(|body| {
        Body::new(Recorded {
            body,
            _record: record,
        })
    })
}

/// Written when dropped: at the body's end, or when the client leaves.
struct Record {
    metrics: Arc<Metrics>,
    start: Instant,
    address: IpAddr,
    method: &'static str,
    route: Option<MatchedPath>,
    status: u16,
}

impl Drop for Record {
    fn drop(&mut self) {
        let route = self.route.as_ref().map_or("other", MatchedPath::as_str);
        let (method, status, time) = (self.method, self.status, self.start.elapsed());
        self.metrics.count(route, status, time);
        let is_routine = status == 200 && matches!(route, "/healthz" | "/readyz" | "/metrics");
        if !is_routine {
            let ms = time.as_micros() as f64 / 1000.0;
            tracing::info!(method, route, status, ms, address = %self.address, "request");
        }
    }
}

struct Recorded {
    body: Body,
    _record: Record,
}

impl HttpBody for Recorded {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        Pin::new(&mut self.body).poll_frame(context)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
