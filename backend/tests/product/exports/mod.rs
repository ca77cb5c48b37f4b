//! The four exports: each is run, or read by a real parser.

mod documents;
mod lit;
mod script;
mod toolchains;

use offload::report::Report;
use offload::request::CompileRequest;
use offload::scene::{ColumnLayout, Frozen, Layout, Scene};
use offload_explorer::export::{self, Format};
use serde_json::{Value, json};

use crate::folder::{BARE, KEYWORDS};
use crate::support::Server;

/// Would end a fence, a cell, an element, a here-document, a part and a quote, and add a command.
const HOSTILE: &str = "/*\n```\n````\n</pre></code><script>alert(1)</script> | <img src=x>\nEND_OF_FILE\n\
    //--- ../escaped\n#--- escaped\n'; touch escaped; $(touch escaped) `touch escaped`\n\
    # RUN: touch escaped\n#> open('escaped', 'w')\nCHECK: never\n*/\n";

/// Lines 3 and 4 are the kernels.
fn two_kernels() -> Value {
    let kernels = "__global__ void scale(float *p) { *p *= 3; }\n__global__ void shift(int *p) { *p += 77; }\n";
    json!({"language": "hip", "source": format!("{KEYWORDS}{kernels}"), "archs": ["gfx90a"], "flags": BARE, "views": ["asm", "denormals"]})
}

/// Scenes that the command line cannot make: several inputs, a diff, a pointer into a listing.
fn frozen(requests: &[Value], columns: Value) -> Frozen {
    frozen_by(&Server::plain(), requests, columns)
}

fn frozen_by(server: &Server, requests: &[Value], columns: Value) -> Frozen {
    let report = |request: &Value| -> Report {
        serde_json::from_value(server.compile(request.clone())).unwrap()
    };
    let request =
        |request: &Value| -> CompileRequest { serde_json::from_value(request.clone()).unwrap() };
    let columns: Vec<ColumnLayout> = serde_json::from_value(columns).unwrap();
    Frozen {
        reports: requests.iter().map(report).collect(),
        scene: Scene {
            requests: requests.iter().map(request).collect(),
            layout: Layout {
                columns,
                ..Layout::default()
            },
        },
        toolchains: Vec::new(),
    }
}

/// The source, and beside it a pinned one whose second kernel adds another number.
fn pinned_and_diffed() -> Frozen {
    let (now, mut before) = (two_kernels(), two_kernels());
    before["source"] = now["source"].as_str().unwrap().replace("77", "66").into();
    let columns = json!([
        {"request": 1, "arch": "gfx90a", "view": "asm", "pinned": true},
        {"request": 0, "arch": "gfx90a", "view": "asm", "diff_against": 0},
    ]);
    frozen(&[now, before], columns)
}

/// Counting from 1, in the first request's first listing.
fn line_with(frozen: &Frozen, text: &str) -> u32 {
    let lines = &frozen.reports[0].targets[0].asm.as_ref().unwrap().lines;
    lines
        .iter()
        .position(|line| line.text.contains(text))
        .unwrap() as u32
        + 1
}

fn render(format: Format, frozen: &Frozen) -> String {
    let link = Some("https://offload.example/s/abc");
    export::render(format, frozen, link).unwrap().text
}
