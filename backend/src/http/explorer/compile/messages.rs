//! A command's messages as lines, with a tag on each that an editor can mark in the source.

use std::collections::{HashMap, VecDeque};

use offload::diagnostics;
use offload::report::{Diagnostic, Run, Severity};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
#[schema(as = ExplorerMessage)]
pub struct MessageLine {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<Tag>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ExplorerTag)]
struct Tag {
    file: String,
    line: u32,
    /// 0 if it is unknown.
    column: u32,
    text: String,
    /// 3 for an error, 2 for a warning, and otherwise 1.
    severity: u8,
}

impl MessageLine {
    pub fn ours(severity: &str, text: &str) -> Self {
        Self {
            text: format!("offload-explorer: {severity}: {text}"),
            tag: None,
        }
    }
}

pub fn of(run: &Run) -> Vec<MessageLine> {
    // The run's diagnostics have their places, also for one in a header, but not their lines of
    // `stderr`. They are in the same order as those.
    let mut placed = HashMap::<_, VecDeque<_>>::new();
    for diagnostic in &run.diagnostics {
        let same = placed.entry(first_line(diagnostic)).or_default();
        same.push_back(diagnostic);
    }
    let mut tag_of = |line: &str| {
        let alone = diagnostics::parse(line, &[]).pop()?;
        tag(placed.get_mut(first_line(&alone))?.pop_front()?)
    };
    let lines = run.stderr.lines().map(|line| MessageLine {
        text: line.into(),
        tag: tag_of(line),
    });
    // In these cases the first diagnostic is the engine's own.
    let was_cut_short = run.command.is_empty() || run.limit.is_some() || run.crash.is_some();
    let cause = run.diagnostics.first().filter(|_| was_cut_short);
    let cause = cause.map(|it| MessageLine::ours("error", &it.message));
    lines.chain(cause).collect()
}

fn first_line(diagnostic: &Diagnostic) -> &str {
    diagnostic.message.lines().next().unwrap_or_default()
}

fn tag(diagnostic: &Diagnostic) -> Option<Tag> {
    let (word, severity) = match diagnostic.severity {
        Severity::Error => ("error", 3),
        Severity::Warning => ("warning", 2),
        Severity::Remark => ("remark", 1),
        Severity::Note => ("note", 1),
    };
    let mut text = format!("{word}: {}", first_line(diagnostic));
    text.extend(diagnostic.option.iter().map(|it| format!(" [{it}]")));
    Some(Tag {
        file: diagnostic.file.clone()?,
        line: diagnostic.line?,
        column: diagnostic.column.unwrap_or(0),
        text,
        severity,
    })
}
