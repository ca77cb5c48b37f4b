//! The cases, the fast path and every view, on each clang of the catalogue.

use std::collections::BTreeSet;

use offload::report::{CompilePath, DenormalMode, Report};
use offload::request::{CompileRequest, View};
use serde::Deserialize;
use serde_json::json;

use crate::cases::{self, Expected};
use crate::same_output::Pair;
use crate::support::catalogue;

/// Takes the place of what a case expects of the default toolchain.
#[derive(Deserialize)]
struct Difference {
    /// `None` for every case on that architecture.
    case: Option<String>,
    toolchains: Vec<String>,
    expect: Expected,
}

/// Each case is compiled twice, so that the second run meets the fast path and is compared.
async fn cases_hold_on_both_paths(toolchain: &str) -> (usize, usize) {
    catalogue::install(&[toolchain]);
    let differences: Vec<Difference> =
        serde_json::from_str(include_str!("../versions.json")).unwrap();
    let pair = Pair::in_cache(&catalogue::cache());
    let (mut failures, mut quick, mut all) = (Vec::new(), 0, 0);
    for case in cases::all() {
        let request = CompileRequest {
            archs: case.archs.clone(),
            flags: case.flags.clone(),
            toolchain: Some(toolchain.into()),
            views: case.views(),
            ..CompileRequest::new(case.language, &*case.source)
        };
        let mut report = pair.compare(&request).await;
        let is_plain = |report: &Report| {
            report
                .targets
                .iter()
                .any(|it| it.run.ok && it.run.path == CompilePath::Plain)
        };
        if toolchain != "clang-14" && is_plain(&report) {
            report = pair.compare(&request).await;
        }
        for expected in &case.expect {
            let differing = differences.iter().find(|it| {
                it.case.as_ref().is_none_or(|id| *id == case.id)
                    && it.expect.arch == expected.arch
                    && it.toolchains.iter().any(|id| id == toolchain)
            });
            let target = report
                .targets
                .iter()
                .find(|it| it.arch == expected.arch)
                .unwrap();
            let raw = target.asm.iter().flat_map(|listing| listing.raw.lines());
            let raw =
                raw.filter(|line| !line.starts_with("\t.loc\t") && !line.starts_with("\t.file\t"));
            let expected = differing.map_or(expected, |it| &it.expect);
            let faults = cases::faults(expected, target, &Vec::from_iter(raw).join("\n"));
            failures.extend(
                faults
                    .iter()
                    .map(|fault| format!("{} on {}: {fault}", case.id, target.arch)),
            );
            quick += usize::from(target.run.path == CompilePath::Preamble);
            all += 1;
        }
    }
    assert!(
        failures.is_empty(),
        "{quick} of {all} were quick\n{}",
        failures.join("\n")
    );
    (quick, all)
}

#[tokio::test]
async fn cases_on_clang_14() {
    cases_hold_on_both_paths("clang-14").await;
}

#[tokio::test]
async fn cases_on_clang_19() {
    let (quick, all) = cases_hold_on_both_paths("clang-19").await;
    assert!(quick * 3 > all * 2, "{quick} of {all}");
}

#[tokio::test]
async fn cases_on_clang_22() {
    let (quick, all) = cases_hold_on_both_paths("clang-22").await;
    assert!(quick * 3 > all * 2, "{quick} of {all}");
}

#[tokio::test]
async fn cases_on_clang_23() {
    let (quick, all) = cases_hold_on_both_paths("clang-23").await;
    assert!(quick * 3 > all * 2, "{quick} of {all}");
}

#[test]
fn every_view_answers_or_is_known_to_be_lacking() {
    let ids = ["clang-14", "clang-19", "clang-22-cuda-13.2", "clang-23"];
    let server = catalogue::server(&ids);
    let described = server.get("/api/v1/toolchains").json();
    let source = "extern \"C\" __device__ float scale(float);
__global__ void k(float *p) {
  *p = scale(sqrtf(*p)) * 3;
#ifndef __CUDA_ARCH__
  p = 0;
#endif
}";
    for id in ids {
        let library = json!({"name": "l.c", "source": "float scale(float x) { return x / 3; }", "link": "builtin", "flags": "-O1"});
        let report = server.compile(json!({
            "language": "cuda", "source": source, "archs": ["sm_80", "gfx90a"], "toolchain": id,
            "flags": "-O3 -fgpu-flush-denormals-to-zero", "views": View::ALL, "files": [library],
        }));
        let report: Report = serde_json::from_value(report).unwrap();
        let mut refusals = BTreeSet::new();
        for target in &report.targets {
            assert!(target.run.ok, "{id}: {}", target.run.stderr);
            let failed = target.steps.iter().filter(|step| !step.run.ok);
            refusals
                .extend(failed.map(|step| {
                    format!("{:?}", step.run.diagnostics.last().map(|it| &it.message))
                }));
            for view in [
                View::Asm,
                View::Ir,
                View::LinkedIr,
                View::Preprocessed,
                View::Machine,
            ] {
                let mut lines = target.listing(view).into_iter().flat_map(|it| &it.lines);
                let is_lacking = view == View::Machine && target.machine.is_none();
                assert!(
                    is_lacking || lines.any(|line| line.source_line == Some(3)),
                    "{id} {view:?}"
                );
            }
            assert!(
                target.preprocessed.as_ref().unwrap().lines.len() < 20,
                "{id}"
            );
            let kernel = target
                .denormals
                .iter()
                .find(|row| row.function == "k")
                .unwrap();
            assert_eq!(
                [kernel.f32.input, kernel.f64.input],
                [DenormalMode::PreserveSign, DenormalMode::Ieee],
                "{id}"
            );
            assert!(
                target.kernels[0].resources.as_ref().unwrap().registers > 0,
                "{id}"
            );
            assert!(
                target.trails.is_some() && !target.remarks.is_empty(),
                "{id}"
            );
            assert_eq!(
                json!(target.sides)["functions"][1]["side"],
                "kernel",
                "{id}"
            );
        }
        // The square root is inlined from a header. Before clang 21 nothing says from where.
        let lines = &report.targets[0].asm.as_ref().unwrap().lines;
        let root = lines
            .iter()
            .find(|line| line.text.contains("sqrt."))
            .unwrap();
        assert_eq!(root.source_line, (id > "clang-20").then_some(3), "{id}");

        let failed = report.builds.iter().filter(|build| !build.run.ok);
        refusals.extend(
            failed.map(|build| format!("{:?}", build.run.diagnostics.last().map(|it| &it.message))),
        );
        let info = described
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["id"] == id)
            .unwrap();
        let lacks = info["lacks"].as_array().unwrap().iter();
        assert_eq!(
            refusals,
            lacks
                .map(|it| format!("{:?}", it["reason"].as_str()))
                .collect(),
            "{id}"
        );
    }
}
