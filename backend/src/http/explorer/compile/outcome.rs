//! The answer to a compile, as JSON or as text.

use std::collections::BTreeMap;

use anyhow::Context;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use offload::report::{Limit, Target};
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::assembly::{Assembly, AssemblyLine};
use super::messages::{self, MessageLine};
use super::order::Order;
use crate::http::explorer::accept::Form;
use crate::http::problem::Problem;

const FAILED: i32 = 1;
const REFUSED: i32 = -1;

#[derive(Default, Serialize, ToSchema)]
#[schema(as = ExplorerResult)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    /// 0, 1 if a command failed, or -1 if the request was refused.
    code: i32,
    asm: Vec<AssemblyLine>,
    /// The line of `asm` that defines each label, from 1.
    label_definitions: BTreeMap<String, usize>,
    /// Always empty.
    stdout: Vec<MessageLine>,
    /// The compiler's, then ours.
    stderr: Vec<MessageLine>,
    compilation_options: Vec<String>,
    timed_out: bool,
    ok_to_cache: bool,
    /// Always empty.
    tools: Vec<Value>,
    /// Says that nothing was executed, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    exec_result: Option<Value>,
}

impl Outcome {
    /// `files` are the names of the user's headers.
    pub fn of(target: &Target, notes: &[String], order: &Order, files: &[String]) -> Self {
        let steps = target.steps.iter().map(|step| &step.run);
        let runs = Vec::from_iter([&target.run].into_iter().chain(steps));
        let is_ok = runs.iter().all(|run| run.ok);
        let listing = target.listing(order.filters.view());
        let assembly = match listing {
            _ if order.skips_listing => Assembly::default(),
            Some(listing) => Assembly::of(listing, &order.filters, files),
            None => Assembly::notice("<Compilation failed>".into()),
        };
        let mut stderr = Vec::from_iter(runs.iter().flat_map(|run| messages::of(run)));
        let emptiness = listing.and_then(|it| it.empty_reason.as_ref());
        let notes = target.hints.iter().chain(notes).chain(emptiness);
        stderr.extend(notes.map(|note| MessageLine::ours("note", note)));
        let command = shlex::split(&target.run.command).unwrap_or_default();
        Self {
            code: if is_ok { 0 } else { FAILED },
            asm: assembly.lines,
            label_definitions: assembly.definitions,
            stderr,
            compilation_options: command.into_iter().skip(1).collect(),
            timed_out: runs.iter().any(|run| run.limit == Some(Limit::Time)),
            ok_to_cache: (runs.iter()).all(|run| run.limit.is_none() && run.crash.is_none()),
            ..Self::default()
        }
    }

    /// Some clients show only the listing and some only the messages, so both have the cause.
    pub fn refused(cause: &str, was_to_execute: bool) -> Self {
        let nothing_run = || {
            let build = json!({"code": REFUSED, "stdout": [], "stderr": []});
            json!({"code": REFUSED, "didExecute": false, "stdout": [], "stderr": [], "buildResult": build})
        };
        let cause = cause.replace(['\r', '\n'], " ");
        Self {
            code: REFUSED,
            asm: Assembly::notice(format!("<Not compiled: {cause}>")).lines,
            stderr: vec![MessageLine::ours("error", &cause)],
            exec_result: was_to_execute.then(nothing_run),
            ..Self::default()
        }
    }

    pub fn respond(&self, form: Form) -> Result<Response, Problem> {
        Ok(match form {
            Form::Text => self.text().into_response(),
            Form::Json => {
                // `Json` writes through a far slower buffer.
                let json = serde_json::to_vec(self).context("writing the result")?;
                ([(header::CONTENT_TYPE, "application/json")], json).into_response()
            }
        })
    }

    /// Scripts look for these two headings.
    fn text(&self) -> String {
        let exit = format!("# Compiler exited with result code {}", self.code);
        let lines = (self.asm.iter().map(|line| &*line.text))
            .chain((self.code != 0).then_some(&*exit))
            .chain((!self.stderr.is_empty()).then_some("Standard error:"))
            .chain(self.stderr.iter().map(|line| &*line.text));
        lines.flat_map(|line| [line, "\n"]).collect()
    }
}
