//! The route that compiles.

mod assembly;
mod messages;
mod order;
mod outcome;

use std::sync::Arc;

use anyhow::Context;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request, State};
use axum::response::Response;
use axum::routing::post;
use offload::report::Report;
use offload::request::View;
use offload::target::HOST;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::order::{JsonOrder, Order, TextOptions};
use self::outcome::Outcome;
use super::accept::Form;
use super::compilers::{self, Compiler};
use super::unsupported;
use crate::engine::{self, Engine, Refusal};
use crate::http::body::read_body;
use crate::http::off_thread;
use crate::http::problem::{self, Problem};
use crate::links::Links;

pub fn routes() -> OpenApiRouter<Arc<Links>> {
    OpenApiRouter::new()
        .routes(routes!(compile_with))
        .route("/api/compiler/{id}/cmake", post(build_project))
        .route("/api/compiler/{id}/build/{system}", post(build_project))
}

/// Compile for a client of Compiler Explorer
#[utoipa::path(post, path = "/api/compiler/{id}/compile", tag = "Compiler Explorer",
    params(("id" = String, Path, example = "cuda-clang-21-sm_80"), TextOptions),
    request_body(description = "JSON, or else the source with its options in the query", content((JsonOrder = "application/json"), (String = "text/plain"))),
    responses(
        (status = OK, description = "Also for a compile that failed or is not supported; text, unless `Accept` prefers JSON", content((Outcome = "application/json"), (String = "text/plain"))),
        (status = "default", description = "No such compiler, a refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
    ),
)]
async fn compile_with(
    State(links): State<Arc<Links>>,
    id: Result<Path<String>, PathRejection>,
    form: Form,
    request: Request,
) -> Result<Response, Problem> {
    let mut order = Order::read(request).await?;
    let Path(id) = id.map_err(|_| Problem::NotFound)?;
    let toolchain = compilers::toolchain_in(&links.engine, &id).await?;
    let compiler = Compiler::find(toolchain.as_slice(), &id);
    let compiler = compiler.ok_or_else(|| Problem::Missing(compilers::unknown(&id)))?;
    let files = Vec::from_iter(order.files.iter().map(|it| it.name.clone()));
    let outcome = match compile(&links.engine, compiler, &mut order).await {
        // Most of these clients show their user nothing of an answer that is not a 200.
        Err(Problem::Refused(cause @ (Refusal::Invalid(_) | Refusal::TooLarge { .. }))) => {
            Err(cause.to_string())
        }
        report => Ok(report?),
    };
    off_thread(move || match outcome {
        Ok(report) => {
            let target = report.targets.first().context("the report is empty")?;
            Outcome::of(target, &report.notes, &order, &files).respond(form)
        }
        Err(cause) => Outcome::refused(&cause, order.filters.has("execute")).respond(form),
    })
    .await
}

/// Takes the sources out of `order`. The report's notes gain those of the translation.
async fn compile(
    engine: &Arc<Engine>,
    mut compiler: Compiler<'_>,
    order: &mut Order,
) -> Result<Report, Problem> {
    if !order.unsupported.is_empty() {
        return Err(Refusal::Invalid(order.unsupported.join(" ")).into());
    }
    let mut notes = Vec::from_iter(order.filters.note_on_unknown());
    compiler.obey(&order.flags, &mut notes)?;
    let view = order.filters.view();
    if let Some(lack) = (compiler.lacks_machine_code()).filter(|_| view == View::Machine) {
        let cause = format!("The filters binary and binaryObject are not supported here. {lack}");
        return Err(Refusal::Invalid(cause).into());
    }
    if compiler.arch == HOST && order.filters.has("intel") && !order.flags.contains("-masm=") {
        notes.push("The filter intel is ignored; the flag -masm=intel gives that syntax.".into());
    }
    let mut request = compiler.request(std::mem::take(&mut order.source), order.flags.clone());
    request.files = std::mem::take(&mut order.files);
    (request.views, request.filters) = (vec![view], order.filters.kept());
    let mut report = engine::collect(engine.stream(request)?).await?;
    report.notes.append(&mut notes);
    Ok(report)
}

async fn build_project(form: Form, request: Request) -> Result<Response, Problem> {
    read_body(request.into_body(), offload::limits::BODY_BYTES).await?;
    Outcome::refused(unsupported::PROJECTS, false).respond(form)
}
