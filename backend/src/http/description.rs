//! What the OpenAPI document needs beyond what the routes and types say of themselves.

use data_encoding::BASE64URL_NOPAD;
use serde_json::{Map, Value, json};
use utoipa::PartialSchema;
use utoipa::openapi::OpenApi;

use crate::export::Format;
use crate::install::catalogue::DEFAULT;

const KERNEL: &str = "__global__ void twice(float *x) { x[threadIdx.x] *= 2; }\n";
const BYTES: &str = "application/octet-stream";

pub fn complete(description: OpenApi) -> Value {
    let mut document = json!(description);
    let schemas = &mut document["components"]["schemas"];
    // A type that only a path names is not collected.
    schemas["ExportFormat"] = json!(Format::schema());
    flatten_link_request(schemas);
    give_fields_examples(schemas);
    for name in ["Pointer", "Keep", "ColumnLayout"] {
        tighten(&mut schemas[name]);
    }

    for (path, operations) in document["paths"].as_object_mut().into_iter().flatten() {
        for (_, operation) in operations.as_object_mut().into_iter().flatten() {
            give_examples(path, operation);
            name_content(path, operation);
        }
    }
    // No body is an empty source.
    document["paths"]["/api/compiler/{id}/compile"]["post"]["requestBody"]["required"] =
        json!(false);
    let follow =
        |operation| json!({"operationId": operation, "parameters": {"id": "$response.body#/id"}});
    document["paths"]["/api/v1/links"]["post"]["responses"]["200"]["links"] = json!({
        "open": follow("link"),
        "export": follow("export_link"),
        "state": follow("state_of_link"),
    });
    document
}

/// As derived it is all of two schemas, the first of which forbids the second's fields.
fn flatten_link_request(schemas: &mut Value) {
    let derived = schemas["LinkRequest"].take();
    let mut flat = schemas["CompileRequest"].clone();
    for (name, field) in derived["allOf"][1]["properties"]
        .as_object()
        .into_iter()
        .flatten()
    {
        flat["properties"][name] = field.clone();
    }
    flat["description"] = derived["description"].clone();
    schemas["LinkRequest"] = flat;
}

/// For a type of requests: as derived, its numbers have no end, and its variants take any field.
fn tighten(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(tighten),
        Value::Object(keys) => {
            keys.values_mut().for_each(tighten);
            let kind = keys.get("type").cloned().unwrap_or_default();
            if kind == "object" {
                keys.insert("additionalProperties".into(), json!(false));
            } else if keys.get("minimum").is_some_and(|it| it == 0) {
                // utoipa calls a `u32` an `int32`, and gives a `usize` no format.
                let most = keys.remove("format").map_or(u64::MAX, |_| u32::MAX.into());
                keys.insert("maximum".into(), json!(most));
            }
        }
        _ => {}
    }
}

/// For the fields whose type does not say what they take.
fn give_fields_examples(schemas: &mut Value) {
    const REQUESTS: &[&str] = &["CompileRequest", "LinkRequest"];
    for (types, field, example) in [
        (REQUESTS, "source", json!(KERNEL)),
        (REQUESTS, "filename", json!("twice.cu")),
        (REQUESTS, "archs", json!(["sm_80", "gfx90a:xnack+"])),
        (REQUESTS, "flags", json!("-O3")),
        (REQUESTS, "toolchain", json!(DEFAULT)),
        (&["SourceFile"], "name", json!("scale.c")),
        (
            &["SourceFile"],
            "source",
            json!("float scale(float x) { return 2 * x; }\n"),
        ),
        (&["SourceFile"], "flags", json!("-O1")),
        (&["ColumnLayout"], "arch", json!("sm_80")),
    ] {
        for name in types {
            schemas[name]["properties"][field]["examples"] = json!([example]);
        }
    }
}

/// A request made of an operation's examples succeeds, unless it needs a link's ID.
fn give_examples(path: &str, operation: &mut Value) {
    let compiler = format!("cuda-{DEFAULT}-sm_80");
    let state = json!({"sessions": [{"source": KERNEL, "compilers": [{"id": compiler}]}]});
    let parameters = operation
        .get_mut("parameters")
        .and_then(Value::as_array_mut);
    for parameter in parameters.into_iter().flatten() {
        tighten(&mut parameter["schema"]);
        parameter["example"] = match parameter["name"].as_str().unwrap_or_default() {
            "id" if path.contains("/examples/") => json!("saxpy"),
            "id" if path.contains("/lessons/") => json!("no-kernel-image"),
            "state" => json!(BASE64URL_NOPAD.encode(state.to_string().as_bytes())),
            "step" => json!(1),
            "when" => {
                parameter["schema"]["enum"] = json!(["before", "after"]);
                json!("after")
            }
            "format" => json!("markdown"),
            "vendor" => json!("nvidia"),
            "bundle" | "entry" => json!(0),
            "kind" => json!("ptx"),
            "toolchain" => json!(DEFAULT),
            _ => continue,
        };
    }

    let request = json!({
        "language": "cuda",
        "source": KERNEL,
        "archs": ["sm_80", "gfx90a"],
        "flags": "-O3",
        "views": ["asm", "ir", "denormals", "bundle", "resources"],
    });
    for (media_type, body) in contents(operation, "/requestBody/content")
        .into_iter()
        .flatten()
    {
        body["example"] = match media_type.as_str() {
            BYTES => json!(".version 8.0\n.target sm_80\n"),
            "text/plain" => json!(KERNEL),
            _ if path == "/api/shortener" => state.clone(),
            _ if path.starts_with("/api/compiler/") => json!({"source": KERNEL}),
            _ if path.ends_with("/evidence") => json!({"requests": [request], "layout": {}}),
            _ => request.clone(),
        };
    }
}

/// utoipa takes bytes for text, and knows one type of export.
fn name_content(path: &str, operation: &mut Value) {
    for place in ["/requestBody/content", "/responses/200/content"] {
        if let Some(bytes) = contents(operation, place).and_then(|it| it.get_mut(BYTES)) {
            bytes["schema"]["format"] = json!("binary");
        }
    }
    if path.contains("/exports/") {
        let content = &mut operation["responses"]["200"]["content"];
        for media_type in ["text/markdown", "text/html"] {
            content[media_type] = content["text/plain"].clone();
        }
    }
}

fn contents<'a>(operation: &'a mut Value, place: &str) -> Option<&'a mut Map<String, Value>> {
    operation.pointer_mut(place)?.as_object_mut()
}
