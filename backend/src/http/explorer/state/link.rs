//! Turns a link into a state: each column becomes a compiler, and each file an editor.

use std::collections::BTreeSet;

use offload::flags;
use offload::request::{CompileRequest, View};
use offload::scene::Frozen;
use offload::toolchain::Compiler;
use serde::Serialize;
use serde_json::{Value, json};

use super::scene::sources;
use crate::http::explorer::compilers::{self, language_id};
use crate::http::explorer::filters;

#[derive(Serialize)]
pub struct LinkState<'a> {
    pub sessions: Vec<LinkSession<'a>>,
    trees: [(); 0],
    /// What the link has and a state cannot hold.
    notes: BTreeSet<String>,
}

#[derive(Serialize)]
pub struct LinkSession<'a> {
    pub id: usize,
    language: &'static str,
    pub source: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    filename: Option<&'a str>,
    conformanceview: bool,
    compilers: Vec<Value>,
    executors: [(); 0],
}

pub fn of_link(frozen: &Frozen) -> LinkState<'_> {
    let mut state = LinkState {
        sessions: Vec::new(),
        trees: [],
        notes: BTreeSet::new(),
    };
    // For each request, the index of the session with its main file.
    let (requests, mut homes) = (&frozen.scene.requests, Vec::new());
    for (index, request) in requests.iter().enumerate() {
        let same = (requests[..index].iter()).position(|it| sources(it) == sources(request));
        let home = match same {
            Some(earlier) => homes[earlier],
            None => state.add_editors(request),
        };
        homes.push(home);
    }
    for column in &frozen.scene.layout.columns {
        let (request, report) = (&requests[column.request], &frozen.reports[column.request]);
        let view = column.view.unwrap_or(View::Asm);
        if !matches!(view, View::Asm | View::Machine) {
            let (arch, view) = (&column.arch, view.name());
            let note = format!("A column of {arch} shows the view {view}; here it is assembly.");
            state.notes.insert(note);
        }
        let identity = (frozen.toolchains.iter()).find(|it| it.id == report.toolchain);
        let compiler = match identity.is_some_and(|it| it.clang_version.is_empty()) {
            true => Compiler::Nvcc,
            false => Compiler::Clang,
        };
        state.sessions[homes[column.request]].compilers.push(json!({
            "id": compilers::id(request.language, &report.toolchain, &column.arch),
            "options": without_archs(compiler, &request.flags),
            "filters": filters::switches(request.filters, view),
            "libs": [],
            "tools": [],
            "overrides": [],
            "specialoutputs": [],
        }));
    }
    state
}

impl<'a> LinkState<'a> {
    /// Returns the index of the main file's.
    fn add_editors(&mut self, request: &'a CompileRequest) -> usize {
        let first = self.sessions.len();
        let main = (request.filename.as_deref(), &*request.source);
        let others = request
            .files
            .iter()
            .map(|it| (Some(&*it.name), &*it.source));
        for (filename, source) in [main].into_iter().chain(others) {
            self.sessions.push(LinkSession {
                id: self.sessions.len() + 1,
                language: language_id(request.language),
                source,
                filename,
                conformanceview: false,
                compilers: Vec::new(),
                executors: [],
            });
        }
        for library in request.files.iter().filter(|it| it.link.is_some()) {
            let name = &library.name;
            let note = format!("{name} is a device library; here nothing links it.");
            self.notes.insert(note);
        }
        first
    }
}

/// An architecture in the flags would take the place of each compiler's own.
fn without_archs(compiler: Compiler, line: &str) -> String {
    let parsed = flags::parse_for(compiler, line).unwrap_or_default();
    match parsed.archs.is_empty() {
        true => line.into(),
        false => Vec::from_iter(parsed.args.iter().map(|it| crate::toolchain::quote(it))).join(" "),
    }
}
