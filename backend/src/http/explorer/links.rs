//! Short links, which are our frozen ones, and states that an address holds whole.

use std::sync::Arc;

use anyhow::Context;
use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use offload::link::LinkRequest;
use offload::scene::Scene;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::state::{self, ClientState, Translation};
use crate::engine::Refusal;
use crate::http::address::Address;
use crate::http::assets;
use crate::http::body::JsonBody;
use crate::http::link_rate::LinkAllowance;
use crate::http::links::{off_thread, open};
use crate::http::problem::{self, Problem};
use crate::links::Links;

type InPath = Result<Path<String>, PathRejection>;

pub fn routes() -> OpenApiRouter<Arc<Links>> {
    OpenApiRouter::new()
        .routes(routes!(shorten))
        .routes(routes!(state_of_link))
        .routes(routes!(scene_of_state))
        // Where older clients post.
        .route("/shortener", post(Redirect::temporary("/api/shortener")))
        .route("/z/{id}", get(link_page))
        .route("/z/{id}/", get(link_page))
        .route("/z/{id}/code/{session}", get(source_of_link))
        .route("/clientstate/{*state}", get(state_page))
}

#[derive(Serialize, ToSchema)]
#[schema(as = ExplorerLink)]
struct ShortLink {
    url: String,
    /// Where the link differs from what was asked.
    notes: Vec<String>,
}

/// Make a frozen link of one of Compiler Explorer's states
#[utoipa::path(post, path = "/api/shortener", tag = "Compiler Explorer", request_body = ClientState, responses(
    (status = OK, description = "The link is on the disk", body = ShortLink),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn shorten(
    State(links): State<Arc<Links>>,
    address: Address,
    _: LinkAllowance,
    JsonBody(state): JsonBody<ClientState>,
) -> Result<Json<ShortLink>, Problem> {
    let Translation {
        scene,
        mut notes,
        unsupported,
    } = state.translate(&links.engine.toolchains().await?)?;
    // Nobody would see a note, and a link is for good.
    if !unsupported.is_empty() {
        return Err(Refusal::Invalid(unsupported.join(" ")).into());
    }
    let request = LinkRequest::new(scene, None).context("the scene is empty")?;
    let (id, of_link) = links.share(request).await?;
    notes.extend(of_link.into_iter().map(String::from));
    // Clients take a link for one of theirs by this path.
    let url = format!("{}/z/{id}", address.origin);
    Ok(Json(ShortLink { url, notes }))
}

/// Any link's input, as one of Compiler Explorer's states
#[utoipa::path(get, path = "/api/shortlinkinfo/{id}", tag = "Compiler Explorer", params(("id" = String, Path)), responses(
    (status = OK, description = "`sessions`, and `notes` on what a state cannot hold", body = Object),
    (status = "default", description = "No such link, or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn state_of_link(State(links): State<Arc<Links>>, id: InPath) -> Result<Response, Problem> {
    let (_, opened) = open(&links, &id.map_err(|_| Problem::NoLink)?).await?;
    off_thread(move || Ok(Json(state::of_link(&opened.content.frozen)).into_response())).await
}

async fn source_of_link(
    State(links): State<Arc<Links>>,
    path: Result<Path<(String, usize)>, PathRejection>,
) -> Result<Response, Problem> {
    let Path((id, number)) = path.map_err(|_| Problem::NotFound)?;
    let (_, opened) = open(&links, &id).await?;
    off_thread(move || {
        let state = state::of_link(&opened.content.frozen);
        let session = state.sessions.iter().find(|it| it.id == number);
        let missing = || Problem::Missing(format!("The link has no source {number}."));
        let source = session.ok_or_else(missing)?.source;
        Ok(source.to_owned().into_response())
    })
    .await
}

async fn link_page(uri: Uri) -> Redirect {
    Redirect::temporary(&uri.path().replacen("/z/", "/s/", 1))
}

/// The page asks for the scene itself, and shows why if there is none.
async fn state_page(encoded: InPath, headers: HeaderMap) -> Result<Response, Problem> {
    if encoded.is_ok_and(|encoded| state::decode(&encoded).is_ok()) {
        return assets::index(headers).await;
    }
    let page = assets::index(HeaderMap::new()).await?;
    Ok((StatusCode::BAD_REQUEST, page).into_response())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Encoded {
    /// What follows `/clientstate/` in the page's address.
    state: String,
}

#[derive(Serialize, ToSchema)]
struct StateAsScene {
    scene: Scene,
    /// Where the scene differs from the state.
    notes: Vec<String>,
}

/// One of Compiler Explorer's encoded states as a scene; nothing is compiled or stored
#[utoipa::path(get, path = "/api/v1/clientstate", tag = "Compiler Explorer", params(Encoded), responses(
    (status = OK, description = "What the page opens", body = StateAsScene),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn scene_of_state(
    State(links): State<Arc<Links>>,
    encoded: Result<Query<Encoded>, QueryRejection>,
) -> Result<Response, Problem> {
    let Query(encoded) = encoded?;
    let toolchains = links.engine.toolchains().await?;
    off_thread(move || {
        let translation = state::decode(&encoded.state)?.translate(&toolchains)?;
        let opening = StateAsScene {
            scene: translation.scene,
            notes: [translation.unsupported, translation.notes].concat(),
        };
        Ok(Json(opening).into_response())
    })
    .await
}
