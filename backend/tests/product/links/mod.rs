//! Frozen links, from the API, a browser without scripts and the terminal.

mod backups;
mod pages;
mod place;
mod postgres;
mod quota;
mod sharing;
mod storage;

use std::process::Output;

use serde_json::{Value, json};

use self::place::{Kind, Place, in_both};
use crate::support::{self, Reply, Server};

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

/// Only the layout differs from one to the next, so that one compile serves them all.
fn numbered(number: usize) -> Value {
    with(json!({"layout": {"devices": [format!("sm_80 ({number})")]}}))
}

fn server_with(options: &[&str]) -> Server {
    let own = [
        "--no-warm-up",
        "--plain",
        "--time-limit",
        "300",
        "--link-rate",
        "0",
    ];
    Server::with(&[&own, options].concat())
}

fn server(data: &Place, options: &[&str]) -> Server {
    let [option, place] = &data.options();
    server_with(&[&[&**option, place], options].concat())
}

/// Asks again for as long as the server says to, as it may on a busy machine.
#[track_caller]
fn patiently(ask: impl Fn() -> Reply) -> Reply {
    support::eventually("an answer without Retry-After", || {
        Some(ask()).filter(|reply| !reply.headers.contains_key("retry-after"))
    })
}

/// The new link's ID.
#[track_caller]
fn share(server: &Server, request: &Value) -> String {
    let reply = patiently(|| server.post("/api/v1/links", request));
    assert_eq!(reply.status, 200, "{}", reply.json());
    reply.json()["id"].as_str().unwrap().into()
}

#[track_caller]
fn open(server: &Server, id: &str) -> Value {
    let reply = patiently(|| server.get(&format!("/api/v1/links/{id}")));
    assert_eq!(reply.status, 200, "{}", reply.json());
    reply.json()
}

/// `offload-explorer links …`
fn operate(data: &Place, arguments: &[&str]) -> Output {
    let mut command = support::command();
    command.arg("links").args(arguments).args(data.options());
    command.output().unwrap()
}

fn import(data: &Place, archive: &str) -> Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, archive).unwrap();
    operate(data, &["import", file.path().to_str().unwrap()])
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}
