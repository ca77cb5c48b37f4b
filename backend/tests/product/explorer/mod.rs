//! Compiler Explorer's API, as its clients use it.

mod cexpl;
mod compiling;
mod lists;
mod states;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Reply, Server};

const CUDA: &str = "cuda-clang-21-sm_80";
const HIP: &str = "hip-clang-21-gfx90a";
const SOURCE: &str = "__global__ void twice(float *x) {\n  x[0] *= 2;\n}\n";
const JSON: [(&str, &str); 2] = [
    ("accept", "application/json"),
    ("content-type", "application/json; charset=utf-8"),
];

/// With a store of its own, which lasts as long as the folder.
fn sharing_server() -> (Server, TempDir) {
    let data = TempDir::new().unwrap();
    let store = ["--data-dir", data.path().to_str().unwrap()];
    let options = ["--no-warm-up", "--plain", "--time-limit", "300"];
    (Server::with(&[&options[..], &store].concat()), data)
}

#[track_caller]
fn get(server: &Server, path: &str) -> Value {
    let reply = server.send("GET", path, &JSON[..1], b"");
    assert_eq!(reply.status, 200, "{path}: {}", text(&reply));
    reply.json()
}

fn post(server: &Server, path: &str, body: &Value) -> Reply {
    server.send("POST", path, &JSON, body.to_string().as_bytes())
}

#[track_caller]
fn compile(server: &Server, id: &str, body: Value) -> Value {
    let reply = post(server, &format!("/api/compiler/{id}/compile"), &body);
    assert_eq!(reply.status, 200, "{}", text(&reply));
    reply.json()
}

fn text(reply: &Reply) -> &str {
    std::str::from_utf8(&reply.body).unwrap()
}

/// One member of each object of an array.
#[track_caller]
fn each<'a>(array: &'a Value, member: &str) -> Vec<&'a str> {
    let items = array.as_array().unwrap().iter();
    items.map(|it| it[member].as_str().unwrap()).collect()
}
