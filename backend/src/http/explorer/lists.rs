//! The lists of languages and compilers.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use futures_util::future::try_join_all;
use offload::request::Language;
use offload::target::{Vendor, products};
use offload::toolchain;
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::accept::Form;
use super::compilers::{Compiler, LANGUAGES, language_id, language_named};
use super::neighbours::examples;
use crate::http::problem::{self, Problem};
use crate::links::Links;

const DEFAULT_FIELDS: &str = "id,name,lang,compilerType,semver,extensions,monaco,instructionSet";

pub fn routes() -> OpenApiRouter<Arc<Links>> {
    OpenApiRouter::new()
        .routes(routes!(list_languages))
        .routes(routes!(list_compilers))
        .routes(routes!(list_compilers_of))
        .route("/api/languages/", get(list_languages))
        .route("/api/compilers/", get(list_compilers))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Choice {
    /// Names with commas between them, or `all`. Only JSON heeds it.
    fields: Option<String>,
}

type Chosen = Result<Query<Choice>, QueryRejection>;

/// Compiler Explorer's list of languages
#[utoipa::path(get, path = "/api/languages", tag = "Compiler Explorer", params(Choice), responses(
    (status = OK, description = "Text, unless `Accept` prefers JSON", content((Vec<Object> = "application/json"), (String = "text/plain"))),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn list_languages(
    State(links): State<Arc<Links>>,
    form: Form,
    choice: Chosen,
) -> Result<Response, Problem> {
    let Query(choice) = choice?;
    let toolchains = links.engine.toolchains().await?;
    let defaults = LANGUAGES.map(|language| Compiler::all(&toolchains, language).next());
    let rows = defaults.iter().flatten().map(describe_language).collect();
    Ok(list("Id", rows, form, choice))
}

/// Each language, toolchain and architecture as one of Compiler Explorer's compilers
#[utoipa::path(get, path = "/api/compilers", tag = "Compiler Explorer", params(Choice), responses(
    (status = OK, description = "The default first; text, unless `Accept` prefers JSON", content((Vec<Object> = "application/json"), (String = "text/plain"))),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn list_compilers(
    State(links): State<Arc<Links>>,
    form: Form,
    choice: Chosen,
) -> Result<Response, Problem> {
    compilers(&links, &LANGUAGES, form, choice?.0).await
}

/// The same for one language
#[utoipa::path(get, path = "/api/compilers/{language}", tag = "Compiler Explorer", params(("language" = String, Path, example = "hip"), Choice), responses(
    (status = OK, description = "Empty for any language but `cuda` and `hip`", content((Vec<Object> = "application/json"), (String = "text/plain"))),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn list_compilers_of(
    State(links): State<Arc<Links>>,
    language: Result<Path<String>, PathRejection>,
    form: Form,
    choice: Chosen,
) -> Result<Response, Problem> {
    let language = language.ok().and_then(|id| language_named(&id));
    compilers(&links, language.as_slice(), form, choice?.0).await
}

async fn compilers(
    links: &Links,
    languages: &[Language],
    form: Form,
    choice: Choice,
) -> Result<Response, Problem> {
    let mut toolchains = links.engine.toolchains().await?;
    let trials = (toolchains.iter_mut()).map(|it| links.engine.drop_broken_archs(it));
    try_join_all(Vec::from_iter(trials)).await?;
    let compilers = (languages.iter()).flat_map(|&language| Compiler::all(&toolchains, language));
    let rows = compilers.map(|it| describe_compiler(&it)).collect();
    Ok(list("Compiler Name", rows, form, choice))
}

fn describe_language(default: &Compiler) -> Value {
    let (name, extensions): (_, &[_]) = match default.language {
        Language::Cuda => ("CUDA C++", &[".cu", ".cuh"]),
        Language::Hip => ("HIP", &[".hip"]),
    };
    let example = examples().find(|it| it.language == default.language);
    json!({
        "id": language_id(default.language),
        "name": name,
        "extensions": extensions,
        "monaco": "cuda",
        "example": example.map_or("", |it| it.source),
        "defaultCompiler": default.id(),
    })
}

fn describe_compiler(compiler: &Compiler) -> Value {
    let (toolchain, arch, vendor) = (compiler.toolchain, &compiler.arch, compiler.vendor());
    let language = language_id(compiler.language);
    let product = products::for_arch(arch).next().map(|it| it.name);
    let is_bridged = vendor.is_some_and(|it| it != compiler.language.vendor());
    let remarks = Vec::from_iter(product.into_iter().chain(is_bridged.then_some("bridged")));
    let mut name = format!("{} {} {arch}", language.to_uppercase(), toolchain.id);
    if !remarks.is_empty() {
        name += &format!(" ({})", remarks.join(", "));
    }
    let kind = match (
        toolchain.compiler,
        vendor.unwrap_or(compiler.language.vendor()),
    ) {
        (toolchain::Compiler::Nvcc, _) => "nvcc",
        (_, Vendor::Nvidia) => "clang-cuda",
        (_, Vendor::Amd) => "clang-hip",
    };
    let instruction_set = match vendor {
        Some(Vendor::Nvidia) => "ptx",
        Some(Vendor::Amd) => "gcn",
        None => "amd64",
    };
    let has_machine_code = compiler.lacks_machine_code().is_none();
    json!({
        "id": compiler.id(),
        "name": name,
        "lang": language,
        "compilerType": kind,
        "semver": toolchain.clang_version,
        "instructionSet": instruction_set,
        "groupName": toolchain.id,
        "supportsBinary": has_machine_code,
        "supportsBinaryObject": has_machine_code,
        "supportsDemangle": true,
        "supportsExecute": false,
        "supportsIntel": false,
        "supportsLibraryCodeFilter": true,
        "disabledFilters": ["debugCalls"],
    })
}

fn list(title: &str, mut rows: Vec<Value>, form: Form, choice: Choice) -> Response {
    let vary = [(header::VARY, "accept")];
    if let Form::Text = form {
        return (vary, table(title, &rows)).into_response();
    }
    let fields = choice.fields.as_deref().filter(|it| !it.is_empty());
    let fields = fields.unwrap_or(DEFAULT_FIELDS).split(',');
    let fields: HashSet<_> = fields.map(str::trim).collect();
    if !fields.contains("all") {
        for row in rows.iter_mut().filter_map(Value::as_object_mut) {
            row.retain(|name, _| fields.contains(name.as_str()));
        }
    }
    (vary, Json(rows)).into_response()
}

fn table(title: &str, rows: &[Value]) -> String {
    let cells = (rows.iter()).filter_map(|row| row["id"].as_str().zip(row["name"].as_str()));
    let cells = [(title, "Name")].into_iter().chain(cells);
    let width = cells.clone().map(|(id, _)| id.len()).max().unwrap_or(0);
    cells.fold(String::new(), |mut text, (id, name)| {
        let _ = writeln!(text, "{id:width$} | {name}");
        text
    })
}
