//! Puts a lesson's checks to the real toolchain.

use std::sync::Arc;

use anyhow::Result;
use offload::lesson::{Evidence, Stage};
use offload::listing::same_code;
use offload::report::Report;
use offload::request::{CompileRequest, View};
use offload::scene::Scene;
use offload::target::Vendor;
use offload::toolchain::ToolchainInfo;

use super::check::{Check, Claim, Part, Subject};
use super::rows::{self, Rows};
use crate::engine::{self, Engine, Refusal};
use crate::toolchain::catalogue;

pub struct Outcome {
    pub evidence: Evidence,
    /// Where the check does not hold, the lines that it looked through.
    pub searched: Vec<String>,
}

/// What each check finds in the results of the scene's first request.
pub async fn examine(
    engine: &Arc<Engine>,
    scene: &Scene,
    checks: &[Check],
) -> Result<(Vec<Outcome>, Report)> {
    let no_request = || Refusal::Invalid("the scene has no request".into());
    let is_needed = |view: &View| *view == View::Asm || checks.iter().any(|it| it.view() == *view);
    let request = CompileRequest {
        views: View::ALL.into_iter().filter(is_needed).collect(),
        ..scene.requests.first().ok_or_else(no_request)?.clone()
    };
    let report = engine::collect(engine.stream(request)?).await?;
    let outcomes = checks.iter().map(|check| judge(check, scene, &report));
    Ok((outcomes.collect(), report))
}

fn judge(check: &Check, scene: &Scene, report: &Report) -> Outcome {
    let Rows { title, sight, rows } = rows::of(&check.subject, scene, report);
    let present = rows.is_some();
    let rows = rows.unwrap_or_default();
    let mut pointer = None;
    let (holds, relation, text) = match &check.claim {
        Claim::Has(pattern) | Claim::Lacks(pattern) => {
            let wanted = matches!(check.claim, Claim::Has(_));
            match rows.iter().find(|row| pattern.is_in(&row.text)) {
                Some(row) => {
                    pointer.clone_from(&row.pointer);
                    (wanted, "", row.text.clone())
                }
                None => (!wanted, "has no", pattern.0.clone()),
            }
        }
        Claim::SameAs(other, wanted) => match compare(&check.subject, other, report) {
            Some(true) => (*wanted, "has the same instructions as", other.clone()),
            Some(false) => (!wanted, "differs from", other.clone()),
            None => (false, "cannot be compared with", other.clone()),
        },
    };
    // What is missing altogether proves nothing by lacking a line.
    let holds = holds && present;
    let (relation, text) = match present {
        true => (relation, text),
        false => ("is not in this result", String::new()),
    };
    Outcome {
        searched: rows
            .into_iter()
            .filter(|_| !holds)
            .map(|it| it.text)
            .collect(),
        evidence: Evidence {
            subject: title,
            holds,
            relation: relation.into(),
            text,
            sight,
            pointer,
        },
    }
}

fn compare(subject: &Subject, other: &str, report: &Report) -> Option<bool> {
    let Subject::Column(arch, Part::Listing(view)) = subject else {
        return None;
    };
    let listing = |arch| rows::target(report, arch)?.listing(*view);
    Some(same_code(listing(arch)?, listing(other)?))
}

/// The file that a stage opens: what the build for its first GPU column's vendor writes.
pub async fn binary(engine: &Arc<Engine>, stage: &Stage) -> Result<Option<Vec<u8>>> {
    let request = &stage.scene.requests[0];
    let vendor = request.archs.iter().find_map(|arch| Vendor::of(arch));
    match vendor.filter(|_| stage.binary.is_some()) {
        Some(vendor) => engine.built_file(request.clone(), vendor).await,
        None => Ok(None),
    }
}

/// What `installed` lacks for a stage, and how to get it.
pub fn missing(stage: &Stage, installed: &[ToolchainInfo]) -> Option<String> {
    let request = &stage.scene.requests[0];
    let id = request.toolchain.as_deref();
    let is_it = |it: &&ToolchainInfo| id.map_or(it.default, |id| it.id.eq_ignore_ascii_case(id));
    let Some(toolchain) = installed.iter().find(is_it) else {
        let id = id.unwrap_or(catalogue::DEFAULT);
        let cure = match catalogue::find(id) {
            Ok(entry) => format!("`offload-explorer toolchains install {}` gets it", entry.id),
            Err(_) => format!("`offload-explorer toolchains add {id} PATH` names a build of it"),
        };
        return Some(format!(
            "This step needs the toolchain {id}. On the server, {cure}."
        ));
    };
    let is_used = |vendor| {
        request
            .archs
            .iter()
            .any(|it| Vendor::of(it) == Some(vendor))
    };
    let lacking = toolchain.missing.iter().find(|it| is_used(it.vendor))?;
    let vendor = lacking.vendor.name();
    Some(format!(
        "This step needs {vendor} targets. {}",
        lacking.advice
    ))
}
