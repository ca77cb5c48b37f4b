//! Source lines, inlining chains, functions and jump targets in the real compiler's output.

use offload::report::{Line, Listing, Report, Role};
use serde_json::json;

use crate::cases::COMPILED;
use crate::support::Server;

const SOURCE: &str = r#"#include "util.h"
__global__ void k(float *p, int n) {
  for (int i = 0; i < n; ++i)
    p[i] = floored(p[i]);
  p[n] = apart(p[n]);
}"#;
const HEADER: &str = "__device__ inline float floored(float x) { return fmaxf(x, 77.0f); }
__device__ __noinline__ float apart(float x) { return x * 48.0f; }";

fn find(listing: &Listing, wanted: impl Fn(&str) -> bool) -> &Line {
    let mut lines = listing.lines.iter();
    let found = lines.find(|line| wanted(&line.text.to_lowercase()));
    found.unwrap_or_else(|| panic!("{}", listing.raw))
}

#[test]
fn inlined_code_maps_to_the_calling_line_in_assembly_and_machine_code() {
    let report = Server::plain().compile(json!({
        "language": "cuda",
        "source": SOURCE,
        "files": [{"name": "util.h", "source": HEADER}],
        "archs": ["sm_80", "gfx90a", "gfx1201"],
        "flags": "-O2",
        "views": ["asm", "machine"],
    }));
    for target in serde_json::from_value::<Report>(report).unwrap().targets {
        for listing in [target.asm.unwrap(), target.machine.unwrap()] {
            let place = format!("{} {:?}", target.arch, listing.syntax);
            let maximum = find(&listing, |text| {
                ["max.f32", "fmnmx", "v_max_"]
                    .iter()
                    .any(|it| text.contains(it))
            });
            assert_eq!(maximum.source_line, Some(4), "{place}");
            let chain = Vec::from_iter(listing.chain(maximum));
            assert!(chain[0].0.ends_with("_math.h"), "{place}: {chain:?}");
            assert!(
                chain.ends_with(&[("util.h", 1), ("source.cu", 4)]),
                "{place}"
            );

            // A header's own function is the user's, but has no line in the main file.
            let mut lines = listing.lines.iter();
            let call = lines.find(|line| line.role == Some(Role::Call)).unwrap();
            assert_eq!(call.source_line, Some(5), "{place}");
            let callee = listing.function_at(call.targets[0] as usize).unwrap();
            assert_eq!((&*callee.name, callee.library), ("apart", false), "{place}");
            let body = &listing.lines[callee.lines()];
            assert!(
                body.iter().all(|line| line.source_line.is_none()),
                "{place}"
            );
            assert!(
                body.iter().any(|it| listing.chain(it).eq([("util.h", 2)])),
                "{place}"
            );
        }
    }
}

#[test]
fn in_every_case_kernels_are_functions_branches_have_targets_and_lines_exist() {
    let mut branches = 0;
    for compiled in &*COMPILED {
        let source_lines = 1..=compiled.case.source.lines().count() as u32;
        for target in &compiled.report.targets {
            let place = format!("{} on {}", compiled.case.id, target.arch);
            for listing in target.asm.iter().chain(&target.machine) {
                for line in &listing.lines {
                    assert!(
                        line.source_line.is_none_or(|it| source_lines.contains(&it)),
                        "{place}"
                    );
                    let is_branch = |word: &str| {
                        matches!(word, "bra" | "bra.uni" | "BRA" | "s_branch")
                            || word.starts_with("s_cbranch_")
                    };
                    if line.text.split_whitespace().take(2).any(is_branch) {
                        branches += 1;
                        let [target] = line.targets[..] else {
                            panic!("{place}: {}", line.text)
                        };
                        assert!(listing.lines[target as usize].text.contains(':'), "{place}");
                    }
                }
            }
            let functions = target.asm.iter().flat_map(|listing| &listing.functions);
            let kernels = functions.filter(|it| it.kernel).map(|it| &it.symbol);
            assert!(
                kernels.eq(target.kernels.iter().map(|it| &it.symbol)),
                "{place}"
            );
        }
    }
    assert!(branches > 0);
}
