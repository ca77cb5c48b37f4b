//! The part of Compiler Explorer's API that editor plugins and command-line clients use.
//!
//! It only translates: every listing is the engine's, and every link one of ours.

mod accept;
mod compile;
mod compilers;
mod filters;
mod links;
mod lists;
mod neighbours;
mod state;

use std::sync::Arc;

use axum::body::to_bytes;
use axum::http::header;
use axum::middleware;
use axum::response::Response;
use serde_json::{Map, Value};
use utoipa_axum::router::OpenApiRouter;

use super::compression;
use crate::links::Links;

pub fn routes() -> OpenApiRouter<Arc<Links>> {
    lists::routes()
        .merge(compile::routes())
        .merge(links::routes())
        .merge(neighbours::routes())
        .route_layer(middleware::map_response(repeat_cause))
}

/// Those clients look for a problem's cause in `error`.
async fn repeat_cause(response: Response) -> Response {
    const PROBLEM: &str = "application/problem+json";
    if !compression::lists(response.headers(), header::CONTENT_TYPE, PROBLEM) {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let bytes = to_bytes(body, usize::MAX).await.unwrap_or_default();
    let mut problem: Map<String, Value> = serde_json::from_slice(&bytes).unwrap_or_default();
    let cause = problem.get("detail").cloned().unwrap_or_default();
    problem.insert("error".into(), cause);
    parts.headers.remove(header::CONTENT_LENGTH);
    Response::from_parts(parts, Value::Object(problem).to_string().into())
}

/// Whether an option asks for anything. Clients send `null`, `false`, `[]` or `{}` for "no".
fn is_asked(option: &Value) -> bool {
    match option {
        Value::Null => false,
        Value::Bool(on) => *on,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.trim().is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
    }
}

/// A client's word, short enough for a message.
fn quoted(word: &str) -> String {
    format!("{:?}", &word[..word.floor_char_boundary(80)])
}

/// What these clients can ask for and we do not have.
mod unsupported {
    pub const EXECUTION: &str =
        "Execution is not supported: this server compiles, and runs nothing.";
    pub const LIBRARIES: &str = "Choosing libraries is not supported: include those that the \
        toolchain has, and send your own headers as files.";
    pub const TOOLS: &str = "Tools are not supported.";
    pub const OVERRIDES: &str = "Compiler overrides are not supported: use flags.";
    pub const PROJECTS: &str = "CMake and other projects are not supported: send one source, \
        with its headers as files.";
}
