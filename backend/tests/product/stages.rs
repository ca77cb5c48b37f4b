//! The listings before the assembly, and the host's.

use offload::report::{Listing, Report, Role, Run, Target};
use offload::request::View;
use serde_json::json;

use crate::support::{self, Server};

const SOURCE: &str = "#include <cstdio>
#define FACTOR 3
__device__ float scale(float x) { return sqrtf(x) * FACTOR; }
__global__ void k(float *p) {
  *p = scale(*p);
}
int main() { k<<<1, 1>>>(nullptr); }
";

fn compile(archs: &[&str], views: &[&str]) -> Vec<Target> {
    let flags = "-O3 -fgpu-flush-denormals-to-zero";
    let request = json!({
        "language": "cuda", "source": SOURCE, "archs": archs, "views": views, "flags": flags,
        "highlight": true,
    });
    let report: Report = serde_json::from_value(Server::plain().compile(request)).unwrap();
    assert!(report.targets.iter().all(|it| it.run.ok), "{report:?}");
    report.targets
}

fn run(target: &Target, view: View) -> &Run {
    let step = target.steps.iter().find(|it| it.name == view.name());
    step.map_or(&target.run, |step| &step.run)
}

fn by_hand(command: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("source.cu"), SOURCE).unwrap();
    let output = support::shell(command, folder.path()).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn with_role(listing: &Listing, role: Role) -> Vec<&str> {
    let lines = listing.lines.iter().filter(|it| it.role == Some(role));
    lines.map(|it| &*it.text).collect()
}

#[track_caller]
fn source_line(listing: &Listing, text: &str) -> Option<u32> {
    let mut lines = listing.lines.iter();
    lines.find(|it| it.text.contains(text)).unwrap().source_line
}

#[test]
fn each_stage_is_the_drivers_output_mapped_to_the_source() {
    for target in compile(&["sm_80", "gfx90a"], &["preprocessed", "linked-ir", "ir"]) {
        let listing = |view| {
            let listing = target.listing(view).unwrap();
            assert_eq!(listing.raw, by_hand(&run(&target, view).command));
            listing
        };
        let preprocessed = listing(View::Preprocessed);
        assert!(preprocessed.lines.len() < 15, "{preprocessed:?}");
        assert!(with_role(preprocessed, Role::Folded).contains(&"#include <cstdio> // folded"));
        assert_eq!(source_line(preprocessed, "sqrtf(x) * 3;"), Some(3));

        let linked = listing(View::LinkedIr);
        let function = |name| linked.functions.iter().find(|it| it.name == name).unwrap();
        assert!(function("k").kernel && function("sqrtf").library && !function("scale").library);
        let below_header = &linked.lines[function("scale").start as usize + 1].text;
        assert!(below_header.ends_with("-f32\"=\"preserve-sign,preserve-sign\""));
        let mut calls = linked.lines.iter().filter(|it| it.role == Some(Role::Call));
        let call = calls.find(|it| it.text.contains("scale(float)")).unwrap();
        assert_eq!(call.source_line, Some(5));
        assert_eq!(call.targets, [function("scale").start]);

        let optimised = listing(View::Ir);
        assert_eq!(source_line(optimised, "store float"), Some(5));
        assert!(with_role(optimised, Role::Call).is_empty());
        assert!(optimised.lines.iter().all(|it| !it.text.contains("!dbg")));

        // Line information changes no instruction.
        let command = &run(&target, View::Ir).command;
        let instructions = |module: &str| {
            let lines = module.lines().filter(|line| line.starts_with("  "));
            Vec::from_iter(lines.filter_map(|line| Some(line.split(", !").next()?.to_owned())))
        };
        let without = by_hand(&command.replace(" -gline-directives-only", ""));
        assert_eq!(instructions(&optimised.raw), instructions(&without));
    }
}

#[test]
fn the_host_column_has_stubs_registration_and_one_line_for_the_binary() {
    for (device, runtime) in [("sm_80", "cuda"), ("gfx90a", "hip")] {
        let host = compile(&[device, "host"], &["asm", "ir"]).remove(1);
        for view in [View::Asm, View::Ir] {
            let listing = host.listing(view).unwrap();
            assert_eq!(listing.raw, by_hand(&run(&host, view).command));
            let shown = listing.functions.iter().filter(|it| !it.library);
            let shown = Vec::from_iter(shown.map(|it| &*it.name));
            let constructor = format!("__{runtime}_module_ctor");
            for name in ["__device_stub__k", "main", &constructor] {
                assert!(shown.contains(&name), "{shown:?}");
            }
            let calls = with_role(listing, Role::Call).join("\n");
            assert!(calls.contains(&format!("__{runtime}RegisterFunction")));
            assert_eq!(source_line(listing, "PushCallConfiguration"), Some(7));
            assert_eq!(with_role(listing, Role::Binary).len(), 1);
            let mut code = listing.lines.iter().filter(|it| it.source_line.is_some());
            assert!(code.all(|it| !it.spans.is_empty()));
        }
    }
}
