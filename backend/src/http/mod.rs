//! The HTTP server: routes to the engine and the links, and the page.

mod address;
mod admission;
mod api;
mod assets;
mod body;
mod compression;
mod connections;
mod description;
mod explorer;
mod exports;
mod guard;
mod lessons;
mod link_pages;
mod link_rate;
mod links;
mod metrics;
mod monitoring;
mod observe;
mod pace;
mod problem;
mod proxies;
mod seats;
mod sign_in;
mod site;
mod token;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Result, ensure};
use axum::routing::get;
use axum::{Json, Router, middleware};
use tokio::net::TcpListener;

use self::connections::Connections;
pub use self::link_rate::LinkRate;
use self::monitoring::Monitor;
pub use self::observe::REQUEST_LOG;
use self::problem::Problem;
pub use self::proxies::Proxies;
use self::seats::Seats;
pub use self::site::{PublicUrl, Site};
pub use self::token::Token;
use crate::engine::Engine;
use crate::lessons::Shelf;
use crate::links::{Links, Store};

pub struct Hosting {
    pub site: Site,
    pub connections: usize,
    pub client_timeout: Duration,
    pub shutdown_delay: Duration,
    pub shutdown_timeout: Duration,
}

/// Serves until `stop`, and then until the work in flight is done.
pub async fn serve(
    listener: TcpListener,
    engine: Arc<Engine>,
    store: Store,
    shelf: Shelf,
    hosting: Hosting,
    stop: impl Future,
) -> Result<()> {
    let monitor = Arc::new(Monitor {
        engine: engine.clone(),
        metrics: Arc::default(),
        seats: Seats::new(hosting.connections),
        is_stopping: false.into(),
    });
    let connections = Connections {
        router: router(engine, store, shelf, &monitor),
        site: Arc::new(hosting.site),
        seats: monitor.seats.clone(),
        metrics: monitor.metrics.clone(),
        timeout: hosting.client_timeout,
    };
    let stop = async {
        stop.await;
        monitor.is_stopping.store(true, Ordering::Relaxed);
        tracing::info!("Shutting down once the work in flight is done, or on a second signal.");
        tokio::time::sleep(hosting.shutdown_delay).await;
    };
    let open = connections.accept(listener, stop).await;
    let finished = tokio::time::timeout(hosting.shutdown_timeout, open.shutdown()).await;
    ensure!(
        finished.is_ok(),
        "Connections cut off at the --shutdown-timeout: {}.",
        monitor.seats.taken()
    );
    Ok(())
}

fn router(engine: Arc<Engine>, store: Store, shelf: Shelf, monitor: &Arc<Monitor>) -> Router {
    let links = Arc::new(Links {
        engine: engine.clone(),
        store,
    });
    let of_links = links::routes()
        .merge(exports::routes())
        .merge(explorer::routes());
    let routes = api::routes()
        .merge(monitoring::routes().with_state(monitor.clone()))
        .merge(lessons::routes(shelf))
        .merge(of_links.with_state(links.clone()));
    let (routes, description) = routes.split_for_parts();
    let description = description::complete(description);
    routes
        .merge(link_pages::routes().with_state(links))
        .route("/api/v1/openapi.json", get(Json(Arc::new(description))))
        .route("/", get(assets::index))
        .route("/lessons", get(assets::index))
        .route("/lessons/", get(assets::index))
        .route("/lessons/{*step}", get(assets::index))
        .route("/sign-in", get(sign_in::done))
        .route("/{name}", get(assets::named))
        .fallback(async || Problem::NotFound)
        .method_not_allowed_fallback(async || Problem::WrongMethod)
        .layer(middleware::from_fn(admission::hold_answer))
        .layer(middleware::from_fn(compression::compress))
        .layer(middleware::from_fn_with_state(
            engine.clone(),
            admission::admit,
        ))
        .layer(middleware::from_fn(link_pages::ask_again))
        .layer(middleware::from_fn(guard::check))
        .layer(middleware::from_fn_with_state(
            monitor.metrics.clone(),
            observe::observe,
        ))
        .with_state(engine)
}

async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.map_err(|cause| Problem::Failed(cause.into()))?
}
