//! The HTTP server: routes to the engine and the links, and the page.

mod address;
mod api;
mod assets;
mod compression;
mod exports;
mod guard;
mod lessons;
mod link_pages;
mod links;
mod problem;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Json, middleware};
use tokio::net::TcpListener;

use self::problem::Problem;
use crate::engine::Engine;
use crate::lessons::Shelf;
use crate::links::{Links, Store};

pub async fn serve(
    listener: TcpListener,
    engine: Arc<Engine>,
    store: Store,
    shelf: Shelf,
) -> std::io::Result<()> {
    let address: SocketAddr = listener.local_addr()?;
    let links = Arc::new(Links {
        engine: engine.clone(),
        store,
    });
    let of_links = links::routes().merge(exports::routes());
    let routes = api::routes()
        .merge(lessons::routes(shelf))
        .merge(of_links.with_state(links.clone()));
    let (routes, description) = routes.split_for_parts();
    let router = routes
        .merge(link_pages::routes().with_state(links))
        .route("/api/v1/openapi.json", get(Json(Arc::new(description))))
        .route("/", get(assets::index))
        .route("/lessons", get(assets::index))
        .route("/lessons/", get(assets::index))
        .route("/lessons/{*step}", get(assets::index))
        .route("/{name}", get(assets::named))
        .fallback(async || Problem::NotFound)
        .method_not_allowed_fallback(async || Problem::WrongMethod)
        .layer(middleware::from_fn(compression::compress))
        .layer(middleware::from_fn_with_state(
            address.ip().to_canonical().is_loopback(),
            guard::check,
        ))
        .with_state(engine);
    // Otherwise each streamed event waits for the last one's acknowledgement.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    axum::serve(listener, router).await
}
