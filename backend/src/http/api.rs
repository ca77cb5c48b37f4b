//! The routes under `/api`, each with its OpenAPI description.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use futures_util::StreamExt;
use offload::container::Kind;
use offload::event::Event;
use offload::limits;
use offload::report::{Disassembly, Report};
use offload::request::CompileRequest;
use offload::target::Vendor;
use offload::toolchain::ToolchainInfo;
use serde::Deserialize;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::{IntoParams, Modify, OpenApi};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::body::{JsonBody, read_body};
use super::problem::{self, Problem};
use crate::engine::{self, Engine};

#[derive(OpenApi)]
#[openapi(info(title = "Offload Explorer"), modifiers(&AccessToken), security((), ("token" = [])))]
struct Description;

struct AccessToken;

impl Modify for AccessToken {
    fn modify(&self, description: &mut utoipa::openapi::OpenApi) {
        let bearer = Http::builder()
            .scheme(HttpAuthScheme::Bearer)
            .description(Some(
                "Only a server with `--access-token` asks for it, with 401",
            ));
        let components = description.components.get_or_insert_default();
        components.add_security_scheme("token", SecurityScheme::Http(bearer.build()));
    }
}

pub fn routes() -> OpenApiRouter<Arc<Engine>> {
    OpenApiRouter::with_openapi(Description::openapi())
        .routes(routes!(toolchains))
        .routes(routes!(compile))
        .routes(routes!(compile_stream))
        .routes(routes!(entry))
        .routes(routes!(disassemble))
}

/// The installed toolchains and their architectures
#[utoipa::path(get, path = "/api/v1/toolchains", responses(
    (status = OK, description = "The default one first", body = Vec<ToolchainInfo>),
    (status = "default", description = "A failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn toolchains(
    State(engine): State<Arc<Engine>>,
) -> Result<Json<Vec<ToolchainInfo>>, Problem> {
    Ok(Json(engine.toolchains().await?))
}

/// Compile one source for several architectures
#[utoipa::path(post, path = "/api/v1/compile", request_body = CompileRequest, responses(
    (status = OK, description = "Also when the compiler rejects the source, a flag or an architecture", body = Report),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn compile(
    State(engine): State<Arc<Engine>>,
    JsonBody(request): JsonBody<CompileRequest>,
) -> Result<Json<Report>, Problem> {
    Ok(Json(engine::collect(engine.stream(request)?).await?))
}

/// The same, sending each piece of the report as it is ready
#[utoipa::path(post, path = "/api/v1/compile/stream", request_body = CompileRequest, responses(
    (status = OK, description = "One event a line; closing the connection stops the work", body = Event, content_type = "application/x-ndjson"),
    (status = "default", description = "A refusal", body = problem::Body, content_type = "application/problem+json"),
))]
async fn compile_stream(
    State(engine): State<Arc<Engine>>,
    JsonBody(request): JsonBody<CompileRequest>,
) -> Result<impl IntoResponse, Problem> {
    let lines = engine.stream(request)?.map(|event| {
        let mut line = serde_json::to_vec(&event)?;
        line.push(b'\n');
        serde_json::Result::Ok(line)
    });
    Ok((
        [(header::CONTENT_TYPE, "application/x-ndjson")],
        Body::from_stream(lines),
    ))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct EntryPlace {
    vendor: Vendor,
    /// From 0, among that vendor's bundles.
    bundle: usize,
    /// From 0.
    entry: usize,
}

/// The inflated bytes of one entry of the bundles that a request builds
#[utoipa::path(post, path = "/api/v1/compile/entry", params(EntryPlace), request_body = CompileRequest, responses(
    (status = OK, description = "The entry", body = String, content_type = "application/octet-stream"),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn entry(
    State(engine): State<Arc<Engine>>,
    place: Result<Query<EntryPlace>, QueryRejection>,
    JsonBody(request): JsonBody<CompileRequest>,
) -> Result<Vec<u8>, Problem> {
    let Query(EntryPlace {
        vendor,
        bundle,
        entry,
    }) = place?;
    engine
        .entry(request, vendor, bundle, entry)
        .await?
        .ok_or(Problem::NotFound)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct EntryAbout {
    /// The entry's kind, as its bundle lists it.
    kind: Kind,
    toolchain: Option<String>,
}

/// One entry of a bundle as disassembly, PTX or IR
#[utoipa::path(post, path = "/api/v1/disassemble", params(EntryAbout), request_body(content = String, content_type = "application/octet-stream"), responses(
    (status = OK, description = "Also when the tool rejects the entry", body = Disassembly),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn disassemble(
    State(engine): State<Arc<Engine>>,
    about: Result<Query<EntryAbout>, QueryRejection>,
    body: Body,
) -> Result<Json<Disassembly>, Problem> {
    let bytes = read_body(body, limits::ENTRY_BYTES).await?;
    let Query(EntryAbout { kind, toolchain }) = about?;
    Ok(Json(
        engine
            .disassemble(toolchain.as_deref(), kind, bytes)
            .await?,
    ))
}
