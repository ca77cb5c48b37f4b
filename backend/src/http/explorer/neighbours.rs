//! What else those clients ask for: examples, the meaning of an instruction, and things we lack.

use std::sync::Arc;

use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, any, get};
use maud::html;
use offload::examples::{EXAMPLES, Example};
use offload::glossary;
use offload::report::Syntax;
use serde_json::{Value, json};
use utoipa_axum::router::OpenApiRouter;

use super::accept::Form;
use super::compilers::language_id;
use super::quoted;
use crate::http::problem::Problem;
use crate::links::Links;

type TwoInPath = Result<Path<(String, String)>, PathRejection>;

pub fn routes() -> OpenApiRouter<Arc<Links>> {
    const VERSION: &str = concat!("Offload Explorer ", env!("CARGO_PKG_VERSION"));
    let none = || get(Json(json!([])));
    let flag_advice = || refuse("Suggesting flags is not supported.");
    let no_script = || refuse("The noscript pages and their form are not supported.");
    OpenApiRouter::new()
        .route("/api/version", get(VERSION))
        .route("/api/asm/{set}/{opcode}", get(instruction))
        .route("/source/builtin/list", get(list_examples))
        .route("/source/builtin/load/{language}/{file}", get(example))
        .route("/api/libraries", get(Json(json!({}))))
        .route("/api/libraries/{language}", none())
        .route("/api/tools/{language}", none())
        .route("/api/formats", none())
        .route("/api/format/{name}", refuse("Formatting is not supported."))
        .route("/api/popularArguments/{id}", flag_advice())
        .route("/api/optimizationArguments/{id}", flag_advice())
        .route("/api/noscript/compile", no_script())
        .route("/noscript/{*page}", no_script())
}

fn refuse(cause: &'static str) -> MethodRouter<Arc<Links>> {
    any(move || async move { Problem::Missing(cause.into()) })
}

/// Those that are one file, which is all that these clients can load.
pub fn examples() -> impl Iterator<Item = &'static Example> {
    EXAMPLES.iter().filter(|it| it.files.is_empty())
}

async fn list_examples() -> Json<Value> {
    let row =
        |it: &Example| json!({"lang": language_id(it.language), "name": it.title, "file": it.id});
    Json(examples().map(row).collect())
}

async fn example(path: TwoInPath) -> Result<Json<Value>, Problem> {
    let Path((language, file)) = path.map_err(|_| Problem::NotFound)?;
    let found = examples().find(|it| it.id == file && language_id(it.language) == language);
    let missing = || Problem::Missing(format!("There is no example {}.", quoted(&file)));
    Ok(Json(json!({"file": found.ok_or_else(missing)?.source})))
}

async fn instruction(path: TwoInPath, form: Form) -> Result<Response, Problem> {
    let Path((set, opcode)) = path.map_err(|_| Problem::NotFound)?;
    let syntax = match &*set {
        "ptx" => Syntax::Ptx,
        "gcn" => Syntax::Gcn,
        "sass" => Syntax::Disassembly,
        _ => Syntax::Text,
    };
    let Some(entry) = glossary::explain(syntax, &opcode) else {
        let (opcode, set) = (quoted(&opcode), quoted(&set));
        let cause = format!("There is no explanation of {opcode} in {set}.");
        return Err(Problem::Missing(cause));
    };
    let html = html! { p { (entry.text) } }.into_string();
    let answer = match form {
        Form::Text => Html(html).into_response(),
        Form::Json => {
            Json(json!({"tooltip": entry.text, "html": html, "url": entry.url})).into_response()
        }
    };
    Ok(([(header::VARY, "accept")], answer).into_response())
}
