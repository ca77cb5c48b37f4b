//! The diagnostics of all compiles, merged for the editor.

use std::collections::HashMap;

use leptos::prelude::*;
use offload::report::{Diagnostic, Severity};
use serde::Serialize;

use super::EditorHandle;
use super::binding::Editor;
use crate::state::{Page, Results};

/// More than anyone reads; each column's log has them all.
const MOST_PER_COMPILE: usize = 500;

#[derive(Clone, Default, PartialEq)]
pub struct Marks {
    all: Vec<Mark>,
    /// They may fail at no line, as with a bad flag.
    failed_libraries: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize)]
struct Mark {
    /// The key of its tab.
    file: String,
    line: u32,
    column: Option<u32>,
    severity: Severity,
    message: String,
    reporters: String,
}

impl Marks {
    pub fn errors(&self, key: &str) -> usize {
        let is_error = |it: &&Mark| it.file == key && it.severity == Severity::Error;
        let has_failed = self.failed_libraries.iter().any(|name| name == key);
        self.all
            .iter()
            .filter(is_error)
            .count()
            .max(has_failed.into())
    }
}

/// Keeps the editor's marks up to date. Between answers it moves them along with the text.
pub fn follow(page: Page) -> Memo<Marks> {
    let fresh = page.result(move |results| current(results, page.editor));
    Effect::new(move |had_marks: Option<bool>| {
        let had_marks = had_marks.unwrap_or_default();
        let Some(Marks { all, .. }) = &*fresh.read() else {
            return had_marks;
        };
        if had_marks || !all.is_empty() {
            page.editor.send(all, Editor::set_marks);
        }
        !all.is_empty()
    });
    Memo::new(move |last| fresh.get().or_else(|| last.cloned()).unwrap_or_default())
}

/// The marks for the text as it is now, or `None` while too little is known to replace the old.
fn current(results: &Results, editor: EditorHandle) -> Option<Marks> {
    let mut merged = Merged {
        editor,
        marks: Vec::new(),
        places: HashMap::new(),
    };
    let mut failed_libraries = Vec::new();
    let (mut waiting, mut broken) = (false, false);
    for result in results.targets.iter().filter(|it| !it.pinned) {
        match &result.compile.value {
            Some(target) if result.compile.revision == result.wanted => {
                broken |= !target.run.ok;
                merged.add(&target.run.diagnostics, &result.arch, 0);
                for (_, step) in result.steps.iter().filter(|it| it.0 == result.wanted) {
                    if let Some(file) = step.library_file() {
                        merged.add(&step.run.diagnostics, &result.arch, 0);
                        failed_libraries.extend((!step.run.ok).then(|| file.to_owned()));
                    }
                }
            }
            _ => waiting = true,
        }
    }
    // A build repeats the device compiles. What it alone reports comes from a later step.
    let from_devices = merged.marks.len();
    for result in &results.builds {
        if let Some(build) = &result.build.value
            && result.build.revision == results.wanted
        {
            let step = build.failed_step.as_deref().unwrap_or("build");
            let reporter = format!("{} {step}", build.vendor.name());
            merged.add(&build.run.diagnostics, &reporter, from_devices);
        }
    }
    (broken || !waiting).then_some(Marks {
        all: merged.marks,
        failed_libraries,
    })
}

struct Merged<'a> {
    editor: EditorHandle,
    marks: Vec<Mark>,
    places: HashMap<(&'a str, u32, Option<u32>, &'a str), usize>,
}

impl<'a> Merged<'a> {
    /// Leaves the first `closed` marks as they are.
    fn add(&mut self, diagnostics: &'a [Diagnostic], reporter: &str, closed: usize) {
        let located = diagnostics.iter().filter_map(|it| Some((it.line?, it)));
        for (line, diagnostic) in located.take(MOST_PER_COMPILE) {
            let message = &diagnostic.message;
            let file = self.editor.key(diagnostic.file.as_deref());
            let key = (file, line, diagnostic.column, message.as_str());
            let place = *self.places.entry(key).or_insert(self.marks.len());
            match self.marks.get_mut(place) {
                Some(mark) if place >= closed && !mark.reporters.ends_with(reporter) => {
                    mark.reporters += ", ";
                    mark.reporters += reporter;
                }
                Some(_) => {}
                None => self.marks.push(Mark {
                    file: file.into(),
                    line,
                    column: diagnostic.column,
                    severity: diagnostic.severity,
                    message: message.clone(),
                    reporters: reporter.into(),
                }),
            }
        }
    }
}
