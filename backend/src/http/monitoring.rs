//! The routes for those who watch the server: its two probes and its metrics.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Context;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::metrics::Metrics;
use super::problem::{self, Problem};
use super::seats::Seats;
use crate::engine::{Busy, Engine, Refusal};

pub struct Monitor {
    pub engine: Arc<Engine>,
    pub metrics: Arc<Metrics>,
    pub seats: Arc<Seats>,
    pub is_stopping: AtomicBool,
}

pub fn routes() -> OpenApiRouter<Arc<Monitor>> {
    OpenApiRouter::new()
        .routes(routes!(health))
        .routes(routes!(readiness))
        .routes(routes!(metrics))
}

/// Whether compiles can be served
#[utoipa::path(get, path = "/healthz", security(()), responses((status = OK, description = "They can", body = String)))]
async fn health() -> &'static str {
    "ok\n"
}

/// Whether the server should be sent new requests
#[utoipa::path(get, path = "/readyz", security(()), responses(
    (status = OK, description = "It should, even if it is busy or has lost its database", body = String),
    (status = SERVICE_UNAVAILABLE, description = "It is shutting down", body = problem::Body, content_type = "application/problem+json"),
))]
async fn readiness(State(monitor): State<Arc<Monitor>>) -> Result<&'static str, Problem> {
    if monitor.is_stopping.load(Ordering::Relaxed) {
        return Err(Problem::Refused(Refusal::Busy(Busy {
            cause: "the server is shutting down".into(),
            retry_after: Duration::from_secs(5),
            is_own: false,
        })));
    }
    Ok("ready\n")
}

/// Latency, queue, caches and sandbox, for Prometheus
#[utoipa::path(get, path = "/metrics", responses(
    (status = OK, description = "Counts are since the start", body = String, content_type = "application/openmetrics-text"),
    (status = "default", description = "A refusal", body = problem::Body, content_type = "application/problem+json"),
))]
async fn metrics(State(monitor): State<Arc<Monitor>>) -> Result<impl IntoResponse, Problem> {
    const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let (connections, figures) = (monitor.seats.taken(), monitor.engine.figures());
    let text = monitor.metrics.encode(connections, &figures);
    let text = text.context("writing the metrics")?;
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], text))
}
