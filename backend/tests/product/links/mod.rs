//! Frozen links, from the API, a browser without scripts and the terminal.

mod pages;
mod sharing;
mod storage;

use std::path::Path;
use std::process::Output;

use serde_json::{Value, json};

use crate::support::{self, Server};

const SOURCE: &str = "// Doubles each element.
__global__ void twice(float *x) {
  x[threadIdx.x] *= 2;
}
";

fn request() -> Value {
    json!({"language": "cuda", "source": SOURCE, "archs": ["sm_80"], "flags": "-O2"})
}

/// [`request`] with some fields replaced.
fn with(fields: Value) -> Value {
    let mut request = request();
    let fields = fields.as_object().unwrap().clone();
    request.as_object_mut().unwrap().extend(fields);
    request
}

fn server(data: &Path, options: &[&str]) -> Server {
    let own = [
        "--no-warm-up",
        "--plain",
        "--time-limit",
        "300",
        "--data-dir",
    ];
    Server::with(&[&own, &[data.to_str().unwrap()][..], options].concat())
}

/// The new link's ID.
#[track_caller]
fn share(server: &Server, request: &Value) -> String {
    let reply = server.post("/api/v1/links", request);
    assert_eq!(reply.status, 200, "{}", reply.json());
    reply.json()["id"].as_str().unwrap().into()
}

#[track_caller]
fn open(server: &Server, id: &str) -> Value {
    let reply = server.get(&format!("/api/v1/links/{id}"));
    assert_eq!(reply.status, 200, "{}", reply.json());
    reply.json()
}

/// `offload-explorer links …`
fn operate(data: &Path, arguments: &[&str]) -> Output {
    let mut command = support::command();
    command
        .arg("links")
        .args(arguments)
        .arg("--data-dir")
        .arg(data);
    command.output().unwrap()
}

fn import(data: &Path, archive: &str) -> Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, archive).unwrap();
    operate(data, &["import", file.path().to_str().unwrap()])
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}
