//! The routes that make and open links.

use std::sync::Arc;

use anyhow::Context;
use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use offload::highlight;
use offload::link::{Answered, Link, LinkRequest, NewLink};
use offload::report::Report;
use offload::scene::Frozen;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::address::Address;
use super::body::JsonBody;
use super::link_rate::LinkAllowance;
use super::problem::{self, Problem};
use crate::links::{Id, Links, Opened, in_turn};

pub fn routes() -> OpenApiRouter<Arc<Links>> {
    OpenApiRouter::new()
        .routes(routes!(share))
        .routes(routes!(link))
}

/// Whatever is not a stored link's ID is unknown, however it is spelled.
pub async fn open(links: &Links, id: &str) -> Result<(Id, Opened), Problem> {
    let id = id.parse().map_err(|_| Problem::NoLink)?;
    let opened = links.open(&id).await?.ok_or(Problem::NoLink)?;
    Ok((id, opened))
}

/// For work that grows with a link's size.
pub async fn off_thread(
    work: impl FnOnce() -> Result<Response, Problem> + Send + 'static,
) -> Result<Response, Problem> {
    let mut response = in_turn(|| Ok(work())).await??;
    // A link is private to those who have it, and may be deleted.
    let headers = [
        (header::CACHE_CONTROL, "private, no-cache"),
        (header::HeaderName::from_static("x-robots-tag"), "noindex"),
    ];
    let headers = headers.map(|(name, text)| (name, header::HeaderValue::from_static(text)));
    response.headers_mut().extend(headers);
    Ok(response)
}

/// Compile with the plain driver, and keep the request with its results for good
#[utoipa::path(post, path = "/api/v1/links", request_body = LinkRequest, responses(
    (status = OK, description = "The link is on the disk; the same content gives the same one", body = NewLink),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn share(
    State(links): State<Arc<Links>>,
    address: Address,
    _: LinkAllowance,
    JsonBody(request): JsonBody<LinkRequest>,
) -> Result<Json<NewLink>, Problem> {
    let (id, notes) = links.share(request).await?;
    Ok(Json(NewLink {
        id: id.to_string(),
        url: address.of(&id),
        local: address.local,
        readers: offload::link::readers(address.local).into(),
        notes: notes.into_iter().map(String::from).collect(),
    }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Reading {
    /// Gives listing lines their `spans`, even if the link's request did not ask for them.
    #[serde(default)]
    highlight: bool,
}

/// What a link holds; nothing is compiled
#[utoipa::path(get, path = "/api/v1/links/{id}", params(("id" = String, Path), Reading), responses(
    (status = OK, description = "As it was shared", body = Link),
    (status = "default", description = "No such link, or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn link(
    State(links): State<Arc<Links>>,
    id: Result<Path<String>, PathRejection>,
    reading: Result<Query<Reading>, QueryRejection>,
) -> Result<Response, Problem> {
    let Path(id) = id.map_err(|_| Problem::NoLink)?;
    let (id, Opened { created, content }) = open(&links, &id).await?;
    let Query(reading) = reading?;
    off_thread(move || {
        let Frozen {
            scene,
            reports,
            toolchains,
        } = content.frozen;
        let answers = scene.requests.into_iter().zip(reports);
        let mut answers = answers.map(|(request, mut report)| {
            if reading.highlight && !request.highlight {
                add_spans(&mut report);
            }
            Answered { request, report }
        });
        let Answered { request, report } = answers.next().context("the link is empty")?;
        let link = Link {
            id: id.to_string(),
            created,
            request,
            report,
            further: answers.collect(),
            layout: scene.layout,
            toolchains,
            entry: content.entry,
        };
        // `Json` writes through a far slower buffer.
        let json = serde_json::to_vec(&link).context("writing the link")?;
        Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
    })
    .await
}

fn add_spans(report: &mut Report) {
    for it in &mut report.targets {
        let listings = [
            &mut it.asm,
            &mut it.ir,
            &mut it.linked_ir,
            &mut it.preprocessed,
            &mut it.machine,
        ];
        listings.into_iter().flatten().for_each(highlight::apply);
    }
}
