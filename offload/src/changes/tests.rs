use super::*;
use crate::diff::compare;
use crate::report::{Kernel, Line, Resources};
use crate::request::View;
use crate::target::Vendor;

fn target(code: &str, registers: u32) -> Target {
    let line = |text: &str| Line {
        text: text.into(),
        ..Line::default()
    };
    let mut target = Target::new("sm_80".into(), Vendor::Nvidia, false);
    target.run.ok = true;
    target.asm = Some(Listing {
        raw: code.into(),
        lines: code.lines().map(line).collect(),
        ..Listing::default()
    });
    target.kernels.push(Kernel {
        name: "k".into(),
        symbol: "k".into(),
        resources: Some(Resources {
            registers,
            ..Resources::default()
        }),
    });
    target
}

fn failed(stderr: &str) -> Target {
    let mut target = Target::new("sm_80".into(), Vendor::Nvidia, false);
    (target.run.command, target.run.stderr) = ("clang".into(), stderr.into());
    target
}

#[test]
fn a_sweep_merges_the_same_code_and_marks_the_first_change() {
    let targets = [
        failed("too old"),
        failed("too old"),
        target(".version 8.5\nmul;", 8),
        target(".version 8.7\nmul;", 9),
        failed("broken"),
        target(".version 8.7\nmul;", 9),
        target(".version 8.7\nfma;\nret;", 9),
        target(".version 8.7\nret;", 9),
    ];
    let mut sweep = Sweep::new(View::Asm);
    for (index, target) in targets.into_iter().enumerate() {
        let listings = sweep.latest().zip(target.asm.as_ref());
        let diff = listings.map(|(old, new)| compare(old, new, false));
        sweep.add(&index.to_string(), target, diff.unwrap_or_default());
    }
    let line = |it: &Stretch| format!("{} {:?}", it.toolchains.concat(), it.verdict);
    assert_eq!(
        Vec::from_iter(sweep.stretches.iter().map(line)),
        [
            r#"01 Failed("too old")"#,
            "23 Baseline",
            r#"4 Failed("broken")"#,
            r#"5 Same { from: "3" }"#,
            r#"6 Changed { from: "5", added: 2, removed: 1, is_first: true }"#,
            r#"7 Changed { from: "6", added: 0, removed: 1, is_first: false }"#,
        ]
    );
    let (toolchain, others) = &sweep.stretches[1].others[0];
    assert_eq!(toolchain, "3");
    assert_eq!(
        Vec::from_iter(others.iter().map(Change::describe)),
        ["PTX version 8.5 → 8.7", "k: Registers 8 → 9"]
    );
}

#[test]
fn failing_in_one_is_a_change_and_in_both_or_at_a_limit_is_a_gap() {
    let (good, bad) = (target("ret;", 1), failed("no"));
    let change = of_targets(&good, &bad).found.remove(0);
    assert_eq!(change.describe(), "compile succeeds → fails: no");
    let mut stopped = bad.clone();
    stopped.run.limit = Some(crate::report::Limit::Time);
    for changes in [of_targets(&bad, &bad), of_targets(&good, &stopped)] {
        assert!(changes.found.is_empty());
        assert_eq!(changes.gaps, ["sm_80, compile: no"]);
    }
}

#[test]
fn a_known_denormal_mode_that_differs_is_a_change() {
    let with = |f32: &str, f64: &str| {
        let [f32, f64] = [f32, f64].map(|it| serde_json::json!({"output": it, "input": it}));
        let row = serde_json::json!({"function": "k", "symbol": "k", "linkage": "external",
            "kernel": true, "origin": "source", "f32": f32, "f64": f64});
        let mut target = target("ret;", 1);
        target.denormals.push(serde_json::from_value(row).unwrap());
        target
    };
    let changes = of_targets(&with("ieee", "ieee"), &with("preserve-sign", "unknown"));
    assert_eq!(
        Vec::from_iter(changes.found.iter().map(Change::describe)),
        ["k: f32 denormals ieee → preserve-sign"]
    );
}
