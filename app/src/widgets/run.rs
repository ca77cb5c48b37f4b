//! How one command ended: in short as problems, and in full as a log.

use leptos::prelude::*;
use offload::report::{Diagnostic, Run, Severity};

use super::{CopyButton, Lines, Text, count};
use crate::editor::EditorHandle;

/// The log has the rest.
const MOST_PROBLEMS: usize = 50;

#[derive(Clone, PartialEq)]
pub struct Problem {
    /// `error`, `warning`, `remark`, `note` or `hint`.
    pub kind: &'static str,
    pub message: String,
    /// Line and byte column.
    pub place: Option<(u32, Option<u32>)>,
    /// The user's file that the place is in.
    pub file: Option<String>,
}

impl Problem {
    pub fn new(kind: &'static str, message: String) -> Self {
        Self {
            kind,
            message,
            place: None,
            file: None,
        }
    }

    /// For a place in a source that the editor does not hold.
    pub fn unlink(&mut self) {
        if let Some((line, _)) = self.place.take() {
            let file = self.file.take().unwrap_or_default();
            self.message = format!("{file}:{line}: {}", self.message);
        }
    }

    pub fn failed_step(name: &str) -> Self {
        Self::new("error", format!("The {name} step failed."))
    }
}

impl From<&Diagnostic> for Problem {
    fn from(diagnostic: &Diagnostic) -> Self {
        Self {
            kind: match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Remark => "remark",
                Severity::Note => "note",
            },
            message: match &diagnostic.option {
                Some(option) => format!("{} [{option}]", diagnostic.message),
                None => diagnostic.message.clone(),
            },
            place: diagnostic.line.map(|line| (line, diagnostic.column)),
            file: diagnostic.file.clone(),
        }
    }
}

/// Warnings about the toolchain itself, which come with every compile.
fn is_routine(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Warning
        && (diagnostic.option.as_deref() == Some("-Wunknown-cuda-version")
            || diagnostic.message.contains("'image' has been deprecated"))
}

/// What the user should know of `run`, whose diagnostics begin with any limit or crash. A failure
/// always gives at least one error.
pub fn problems(run: &Run) -> Vec<Problem> {
    let mut diagnostics = run.diagnostics.iter().filter(|it| !is_routine(it));
    let mut problems: Vec<_> = diagnostics
        .by_ref()
        .take(MOST_PROBLEMS)
        .map(Problem::from)
        .collect();
    let rest: Vec<_> = diagnostics.collect();
    // Warnings must not crowd out the reason for a failure.
    let errors = rest.iter().filter(|it| it.severity == Severity::Error);
    let shown = problems.len();
    problems.extend(errors.take(MOST_PROBLEMS).map(|it| Problem::from(*it)));
    if let left_out @ 1.. = rest.len() - (problems.len() - shown) {
        let more = count(left_out, "more diagnostic");
        problems.push(Problem::new("note", format!("The log has {more}.")));
    }
    if !run.ok && problems.iter().all(|problem| problem.kind != "error") {
        let last_words = run.stderr.lines().rfind(|line| !line.trim().is_empty());
        let message = last_words.unwrap_or("It failed without a message.");
        problems.push(Problem::new("error", message.into()));
    }
    problems
}

#[component]
pub fn Problems(problems: Signal<Vec<Problem>>, editor: EditorHandle) -> impl IntoView {
    let item = move |problem: Problem| {
        let Problem {
            kind,
            message,
            place,
            file,
        } = problem;
        let link = place.map(|(line, _)| {
            let label = match &file {
                Some(file) => format!("{file}:{line}"),
                None => format!("line {line}"),
            };
            view! { <button class="place">{label}</button> }
        });
        let go = move |_| {
            if let Some((line, column)) = place {
                editor.go_to(file.as_deref(), line, column);
            }
        };
        view! {
            <li class=format!("problem {kind}") on:click=go>
                <b>{kind}</b>" "{link}" "<span>{message}</span>
            </li>
        }
    };
    view! {
        <ul class="problems" tabindex=move || (!problems.read().is_empty()).then_some("0")>
            {move || problems.get().into_iter().map(item).collect_view()}
        </ul>
    }
}

/// A command and all that it printed.
#[component]
pub fn RunLog(title: String, run: Signal<Option<Run>>) -> impl IntoView {
    let field = move |get: fn(&Run) -> &String| {
        Memo::new(move |_| run.read().as_ref().map(get).cloned().unwrap_or_default())
    };
    let (command, stderr) = (field(|run| &run.command), field(|run| &run.stderr));
    let output = Memo::new(move |_| Some(Text::plain(&stderr.read())));
    let line_count = move || output.read().as_ref().map_or(0, Text::line_count);
    view! {
        <section class="run" hidden=move || command.read().is_empty()>
            <h3>
                <span>{title}</span>
                <CopyButton label="Copy command" text=move || command.get_untracked() />
            </h3>
            <pre class="command" tabindex="0">{command}</pre>
            <div
                class="output"
                hidden=move || line_count() == 0
                style=move || format!("--lines: {}", line_count())
            >
                <Lines class="stderr" label="Compiler output" text=output.into() />
            </div>
        </section>
    }
}
