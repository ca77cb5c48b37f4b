//! schemathesis, against the OpenAPI document that the server gives.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::install::user::succeeds;
use crate::support::{self, Server};

const SETTINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/schemathesis.toml");

/// Its checks fail on any 5xx, on a dropped connection, and where an answer is not as described.
#[test]
fn generated_requests_get_the_answers_that_the_document_describes() {
    let folder = TempDir::new().unwrap();
    let data = folder.path().to_str().unwrap();
    let server = Server::with(&["--no-warm-up", "--data-dir", data, "--link-rate", "0"]);
    succeeds(
        Command::new(support::cache().join("tools/python/bin/schemathesis"))
            .args(["--config-file", SETTINGS, "run"])
            .arg(format!("{}/api/v1/openapi.json", server.url))
            .args(["--phases", "examples,fuzzing,stateful", "--seed", "1"])
            .args(["--max-examples", "5", "--report-har-path", "run.har"])
            .env("no_proxy", "127.0.0.1")
            .current_dir(&folder),
    );

    // Refusals alone would prove little.
    let har: Value =
        serde_json::from_slice(&fs::read(folder.path().join("run.har")).unwrap()).unwrap();
    let exchanges = har["log"]["entries"].as_array().unwrap();
    let answered = Vec::from_iter(
        exchanges
            .iter()
            .filter(|it| it["response"]["status"] == 200),
    );
    let document = server.get("/api/v1/openapi.json").json();
    let templates = document["paths"].as_object().unwrap().keys();
    let unanswered = BTreeSet::from_iter(templates.filter(|template| {
        let urls = answered
            .iter()
            .map(|it| it["request"]["url"].as_str().unwrap());
        !urls
            .map(|url| &url[server.url.len()..])
            .any(|path| fits(path, template))
    }));
    assert!(unanswered.is_empty(), "never answered: {unanswered:?}");

    for path in ["/api/v1/compile", "/api/v1/links/{id}"] {
        let has_code = answered.iter().any(|it| {
            let body = it["response"]["content"]["text"]
                .as_str()
                .unwrap_or_default();
            let url = it["request"]["url"].as_str().unwrap();
            fits(&url[server.url.len()..], path) && body.contains(r#""ok":true"#)
        });
        assert!(has_code, "{path} never gave compiled code");
    }
}

/// Two types of one name would share a schema, and the quick run may not reach the wrong one.
#[test]
fn a_functions_side_and_a_builds_side_have_a_schema_each() {
    let document = Server::plain().get("/api/v1/openapi.json").json();
    for (name, value) in [("FunctionSide", "kernel"), ("Side", "whole")] {
        let schema = document["components"]["schemas"][name].to_string();
        assert!(schema.contains(&format!("\"{value}\"")), "{name}: {schema}");
    }
}

fn fits(address: &str, template: &str) -> bool {
    let path = address.split('?').next().unwrap();
    let [parts, wanted] = [path, template].map(|it| Vec::from_iter(it.split('/')));
    parts.len() == wanted.len()
        && (parts.iter().zip(wanted))
            .all(|(part, wanted)| wanted.starts_with('{') || *part == wanted)
}
