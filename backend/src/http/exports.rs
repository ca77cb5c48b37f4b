//! The routes that give a link, or a scene that nobody shared, as a file.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use offload::link::LinkRequest;
use offload::scene::Frozen;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::address::Address;
use super::body::JsonBody;
use super::links::{off_thread, open};
use super::problem::{self, Problem};
use crate::engine::Refusal;
use crate::export::{self, Format};
use crate::links::Links;

pub fn routes() -> OpenApiRouter<Arc<Links>> {
    OpenApiRouter::new()
        .routes(routes!(export_link))
        .routes(routes!(export_scene))
}

/// A link as a file
#[utoipa::path(get, path = "/api/v1/links/{id}/exports/{format}", params(("id" = String, Path), ("format" = Format, Path)), responses(
    (status = OK, description = "The file, as an attachment", body = String),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn export_link(
    State(links): State<Arc<Links>>,
    address: Address,
    path: Result<Path<(String, String)>, PathRejection>,
) -> Result<Response, Problem> {
    let Path((id, format)) = path.map_err(|_| Problem::NoLink)?;
    let (id, opened) = open(&links, &id).await?;
    attachment(
        named(&format)?,
        opened.content.frozen,
        Some(address.of(&id)),
    )
    .await
}

/// What a link would hold, as a file; nothing is stored
#[utoipa::path(post, path = "/api/v1/exports/{format}", params(("format" = Format, Path)), request_body = LinkRequest, responses(
    (status = OK, description = "The file, as an attachment", body = String),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn export_scene(
    State(links): State<Arc<Links>>,
    format: Result<Path<String>, PathRejection>,
    JsonBody(request): JsonBody<LinkRequest>,
) -> Result<Response, Problem> {
    let Path(format) = format.map_err(|_| Problem::NotFound)?;
    attachment(named(&format)?, links.content(request).await?.frozen, None).await
}

async fn attachment(
    format: Format,
    frozen: Frozen,
    link: Option<String>,
) -> Result<Response, Problem> {
    off_thread(move || {
        let file = export::render(format, &frozen, link.as_deref())
            .map_err(|cause| Refusal::Invalid(cause.to_string()))?;
        let headers = [
            (header::CONTENT_TYPE, file.media_type.to_owned()),
            (
                header::CONTENT_DISPOSITION,
                format!("attachment; filename=\"{}\"", file.name),
            ),
            (
                header::CONTENT_SECURITY_POLICY,
                "default-src 'none'; frame-ancestors 'none'; sandbox".into(),
            ),
        ];
        Ok((headers, file.text).into_response())
    })
    .await
}

fn named(format: &str) -> Result<Format, Problem> {
    clap::ValueEnum::from_str(format, true).map_err(|_| Problem::NoFormat)
}
