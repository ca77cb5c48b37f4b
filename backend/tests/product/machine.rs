//! Machine code, remarks and the glossary, against the plain driver and the vendors' tools.

use std::collections::BTreeSet;
use std::fs;

use offload::examples::EXAMPLES;
use offload::glossary;
use offload::report::{Line, Listing, RemarkKind, Report, Step, Target};
use offload::target::Vendor;
use serde_json::{Value, json};

use crate::support::{Server, shell};

pub const KERNELS: &str = include_str!("machine/kernels.cu");
pub const SPILL: &str = include_str!("machine/spill.cu");
const UTIL: &str = "template <class T> __device__ T square(T x) {\n  return x * x + 1;\n}\n";

pub fn request(source: &str, archs: &[&str], flags: &str, views: &[&str]) -> Value {
    json!({
        "language": "cuda", "source": source, "archs": archs, "flags": flags, "views": views,
        "files": [{"name": "util.h", "source": UTIL}],
    })
}

/// All of which must compile.
#[track_caller]
pub fn targets(server: &Server, request: Value) -> Vec<Target> {
    let report: Report = serde_json::from_value(server.compile(request)).unwrap();
    for target in &report.targets {
        assert!(target.run.ok, "{}: {}", target.arch, target.run.stderr);
    }
    report.targets
}

#[track_caller]
pub fn step<'a>(target: &'a Target, name: &str) -> &'a Step {
    let found = target.steps.iter().find(|step| step.name == name);
    found.unwrap_or_else(|| panic!("no {name} among {:#?}", target.steps))
}

/// What a shell prints for `command`, beside the source and the listing under the names shown.
#[track_caller]
pub fn by_hand(target: &Target, source: &str, command: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let listing = &target.asm.as_ref().unwrap().raw[..];
    for (name, text) in [
        ("source.cu", source),
        ("util.h", UTIL),
        ("a.ptx", listing),
        ("a.s", listing),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let output = shell(command, folder.path()).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command}\n{stderr}");
    String::from_utf8(output.stdout).unwrap()
}

/// The target's own command, made to write the object `plain.o` with no line information.
pub fn plain_object(target: &Target) -> String {
    let listing = " -S -gline-directives-only -o - ";
    assert!(target.run.command.contains(listing));
    (target.run.command).replace(listing, " -c --no-gpu-bundle-output -o plain.o ")
}

fn machine(target: &Target) -> &Listing {
    let listing = target.machine.as_ref();
    listing.unwrap_or_else(|| panic!("{}: {:#?}", target.arch, target.steps))
}

fn instructions(listing: &Listing) -> impl Iterator<Item = &Line> {
    let is_instruction = |line: &&Line| {
        let code = line.text.strip_prefix("  ").unwrap_or_default();
        code.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@')
    };
    listing.lines.iter().filter(is_instruction)
}

#[test]
fn the_instructions_are_those_of_the_plain_drivers_object() {
    let server = Server::plain();
    for (archs, flags) in [
        (
            &["sm_61", "sm_80", "sm_120", "gfx90a:xnack+", "gfx1100"][..],
            "-O3",
        ),
        (&["sm_90", "gfx942"], "-O0"),
        (&["sm_86"], "-O1 -Xcuda-ptxas -O0"),
        (&["sm_80"], "-O2 -Xcuda-ptxas -maxrregcount=24 -fgpu-rdc"),
        (&["gfx1030"], "-O2 -mcumode -mcode-object-version=5"),
    ] {
        for target in targets(&server, request(KERNELS, archs, flags, &["asm", "machine"])) {
            let (tool, mark) = match target.vendor {
                Vendor::Nvidia => ("cuda/bin/nvdisasm -c", "*/ "),
                Vendor::Amd => ("llvm/bin/llvm-objdump -d --symbolize-operands", " // "),
            };
            let plain = format!("{} && $TOOLCHAIN/{tool} plain.o", plain_object(&target));
            let plain = by_hand(&target, KERNELS, &plain);
            let [plain, shown] = [&plain, &machine(&target).raw].map(|dump| {
                let lines = dump.lines().filter(|line| line.contains(mark));
                // ptxas numbers a relocatable shared variable by its line in the PTX.
                Vec::from_iter(lines.map(|line| match line.contains("$___Z") {
                    true => line.rsplit_once("__").unwrap().0,
                    false => line,
                }))
            });
            let difference = plain.iter().zip(&shown).find(|(a, b)| a != b);
            assert_eq!(difference, None, "{} {flags}", target.arch);
            assert!(plain.len() == shown.len() && plain.len() > 200);
        }
    }
}

#[test]
fn instructions_are_mapped_to_the_lines_that_the_tools_give() {
    let server = Server::plain();
    let archs = ["sm_80", "gfx90a", "gfx1100"];
    let views = ["asm", "machine", "resources"];
    let targets = targets(&server, request(KERNELS, &archs, "-O3", &views));
    for target in &targets {
        let listing = machine(target);
        let command = &step(target, "machine").run.command;
        assert_eq!(by_hand(target, KERNELS, command), listing.raw);

        let kernels = listing.functions.iter().filter(|it| it.kernel);
        assert_eq!(
            BTreeSet::from_iter(kernels.map(|it| it.name.as_str())),
            ["assorted<double>", "assorted<float>", "tiled"].into()
        );
        let squares =
            instructions(listing).filter(|it| listing.chain(it).next() == Some(("util.h", 2)));
        assert_eq!(
            BTreeSet::from_iter(squares.map(|line| line.source_line)),
            [Some(19), Some(25)].into()
        );
        let mut destinations = Vec::new();
        for line in instructions(listing) {
            let term = glossary::term(&line.text);
            if ["BRA", "CALL", "s_cbranch", "s_branch", "s_swappc"]
                .iter()
                .any(|it| term.starts_with(it))
            {
                assert_eq!(line.targets.len(), 1, "{}", line.text);
                destinations.push(listing.lines[line.targets[0] as usize].text.as_str());
            }
        }
        assert!(destinations.contains(&"third(float):"), "{destinations:?}");
    }

    // The time that ptxas prints shows that the two views had one run of it.
    let (sass, nvidia) = (machine(&targets[0]), &targets[0]);
    let [ptxas, both] = ["ptxas", "machine"].map(|name| &step(nvidia, name).run);
    assert!(ptxas.stderr.contains("Compile time") && ptxas.stderr == both.stderr);

    let innermost = |listing: &Listing, line: &Line| {
        let inlined = listing.chain(line).next().map(|(_, line)| line);
        inlined.or(line.source_line)
    };
    let told = by_hand(nvidia, KERNELS, &both.command.replace(" -gp ", " -g "));
    // With `-g` it tells the innermost line, before the first instruction that comes from there.
    let (mut ours, mut place, mut compared) = (instructions(sass).peekable(), None, 0);
    for line in told.lines() {
        let offset = line
            .trim()
            .strip_prefix("/*")
            .and_then(|it| it.split_once('*'));
        if let Some((_, number)) = line.split_once("\", line ") {
            place = number.parse().ok();
        } else if let Some((offset, _)) = offset
            && let Some(ours) = ours.next_if(|it| it.text.ends_with(offset))
            && let Some(place) = place.take().filter(|_| ours.source_line.is_some())
        {
            assert_eq!(innermost(sass, ours), Some(place), "{}", ours.text);
            compared += 1;
        }
    }
    assert!(ours.next().is_none() && compared > 50);

    for target in &targets[1..] {
        let places = |listing| {
            let lines = instructions(listing).filter(|it| !it.text.contains("s_nop"));
            Vec::from_iter(lines.map(|line| {
                let chain = Vec::from_iter(listing.chain(line));
                (glossary::term(&line.text), line.source_line, chain)
            }))
        };
        assert_eq!(
            places(machine(target)),
            places(target.asm.as_ref().unwrap())
        );
    }
}

#[test]
fn a_tool_that_fails_is_named_and_a_compile_without_machine_code_says_so() {
    let server = Server::plain();
    let source = "__device__ int absent(); __global__ void k(int *p) { *p = absent(); }";
    let views = ["asm", "machine"];
    let failed = targets(
        &server,
        request(source, &["sm_80", "gfx90a"], "-O1", &views),
    );
    for (target, tool) in failed.iter().zip(["ptxas", "linker"]) {
        let run = &step(target, tool).run;
        assert!(!run.ok && run.stderr.contains("absent"), "{run:?}");
        assert!(target.machine.is_none() && target.asm.is_some());
    }
    for (arch, flags, source, reason) in [
        ("gfx90a", "-fgpu-rdc", source, "left to the link"),
        ("sm_80", "-emit-llvm", source, "left to the link"),
        (
            "sm_80",
            "-O1",
            "__device__ void unused() {}",
            "holds no code",
        ),
        ("gfx90a", "-O1", "", "holds no code"),
    ] {
        let target = &targets(&server, request(source, &[arch], flags, &views))[0];
        let said = machine(target).empty_reason.as_deref();
        assert!(
            said.is_some_and(|it| it.contains(reason)),
            "{arch} {flags}: {said:?}"
        );
    }
}

#[test]
fn remarks_stand_at_the_users_lines() {
    let server = Server::plain();
    let remarks = |source| {
        let request = request(source, &["sm_80", "gfx90a"], "-O3", &["remarks"]);
        targets(&server, request).into_iter().map(|it| it.remarks)
    };
    for remarks in remarks(KERNELS) {
        for (line, kind, words) in [
            (16, RemarkKind::Unrolled, "16 iterations"),
            (
                19,
                RemarkKind::Inlined,
                "'square<float>' inlined into 'tiled'",
            ),
            (
                25,
                RemarkKind::NotInlined,
                "'third' not inlined into 'assorted<double>'",
            ),
        ] {
            let mut there = remarks
                .iter()
                .filter(|it| (it.line, it.kind) == (line, kind));
            assert!(there.any(|it| it.message.contains(words)), "{remarks:#?}");
        }
        // Where clang puts what happened inside a header.
        assert!(
            remarks.iter().all(|it| ![1, 2, 8, 22].contains(&it.line)),
            "{remarks:#?}"
        );
    }
    for remarks in remarks(SPILL) {
        let spills = Vec::from_iter(remarks.iter().filter(|it| it.kind == RemarkKind::Spill));
        assert_eq!(spills[0].line, 1);
        assert!(spills.iter().all(|it| it.line < 12), "{spills:#?}");
    }
}

#[test]
fn the_glossary_explains_all_that_the_examples_and_test_kernels_give() {
    let server = Server::plain();
    let far_apart = [
        "sm_52", "sm_75", "sm_90", "sm_120", "gfx906", "gfx942", "gfx1030", "gfx1201",
    ];
    let mut requests = vec![
        request(KERNELS, &far_apart, "-O3", &[]),
        request(KERNELS, &["sm_80", "gfx1100"], "-O0", &[]),
        request(SPILL, &["sm_80", "gfx90a"], "-O3", &[]),
    ];
    let opening = Vec::from(["sm_80", "gfx90a", "gfx1100"].map(String::from));
    requests.extend(EXAMPLES.iter().map(|it| json!(it.request(opening.clone()))));
    let (mut known, mut unknown) = (BTreeSet::new(), BTreeSet::new());
    for mut request in requests {
        request["views"] = json!(["asm", "machine"]);
        request["highlight"] = json!(false);
        request["filters"] = json!({"directives": true, "metadata": true, "mangled": true});
        let report: Report = serde_json::from_value(server.compile(request)).unwrap();
        let listings = report.targets.iter().flat_map(|it| [&it.asm, &it.machine]);
        for listing in listings.flatten() {
            // What follows is YAML.
            let lines = listing.lines.iter().map(|line| line.text.as_str());
            for line in lines.take_while(|line| *line != "---") {
                let term = glossary::term(line);
                if term.starts_with(|c: char| c.is_ascii_alphabetic() || c == '.') && term != "..."
                {
                    match glossary::explain(listing.syntax, line) {
                        Some(entry) => known.insert(entry.term),
                        None => unknown.insert(term.to_owned()),
                    };
                }
            }
        }
    }
    assert_eq!(unknown, BTreeSet::new());
    assert!(known.len() > 500, "only {} terms", known.len());
}
