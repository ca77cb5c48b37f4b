//! Denormal modes, their trails and findings, from the real compiler.

use offload::denormals::control::Choice;
use offload::denormals::explain;
use offload::report::{
    CompilePath, DenormalMode, DenormalModes, FindingKind, Origin, Report, Target, Trail,
};
use serde_json::{Value, json};

use crate::support::{Server, eventually};

const BOTH: [&str; 2] = ["sm_80", "gfx90a"];
/// Without the vendors' headers and libraries a compile takes a few milliseconds.
const BARE: &str = "-O2 -nogpuinc -nogpulib";
const FLUSH: &str = "-fgpu-flush-denormals-to-zero";
const MULTIPLY: &str = r#"extern "C" __attribute__((global)) void k(float *p, double *q) {
  p[0] *= p[1];
  q[0] *= q[1];
}"#;
const USES_SCALE: &str = r#"extern "C" __attribute__((device)) float scale(float);
extern "C" __attribute__((global)) void k(float *p) { *p = scale(*p); }"#;

/// A target for each of `archs`, each compiled in its vendor's own language.
fn compile<const N: usize>(
    server: &Server,
    archs: [&str; N],
    source: &str,
    flags: &str,
    files: Value,
) -> [Target; N] {
    archs.map(|arch| {
        let report = server.compile(json!({
            "language": if arch.starts_with("sm_") { "cuda" } else { "hip" },
            "source": source, "archs": [arch], "flags": flags, "files": files,
            "views": ["denormals", "trails"],
        }));
        let mut report: Report = serde_json::from_value(report).unwrap();
        let target = report.targets.remove(0);
        assert!(
            target.run.ok,
            "{flags}: {:?}\n{:?}",
            target.run, target.steps
        );
        let trails = &target.trails.as_ref().unwrap().functions;
        assert!(trails.iter().map(|it| &it.row).eq(&target.denormals));
        target
    })
}

#[track_caller]
fn trail<'a>(target: &'a Target, function: &str) -> &'a Trail {
    let mut trails = target.trails.as_ref().unwrap().functions.iter();
    trails
        .find(|it| it.row.function == function)
        .expect(function)
}

#[track_caller]
fn tells(target: &Target, function: &str, expected: &[&str]) {
    let chapters = explain(
        &target.arch,
        target.trails.as_ref().unwrap(),
        trail(target, function),
    );
    let told = Vec::from_iter(chapters.into_iter().flat_map(|it| it.lines)).join("\n");
    for expected in expected {
        assert!(told.contains(expected), "no {expected:?} in:\n{told}");
    }
}

fn instructions(trail: &Trail) -> Vec<&str> {
    trail
        .instructions
        .iter()
        .flatten()
        .map(|it| &*it.text)
        .collect()
}

fn findings(target: &Target) -> Vec<(&str, FindingKind)> {
    let rows = target.denormals.iter();
    rows.flat_map(|row| row.findings.iter().map(|it| (&*row.function, it.kind)))
        .collect()
}

fn library(name: &str, source: &str, flags: &str, link: &str) -> Value {
    json!([{"name": name, "source": source, "flags": flags, "link": link}])
}

#[test]
fn each_flag_gives_its_attribute_descriptor_instructions_and_reflect_flag() {
    let server = Server::plain();
    // The modes of f32 and f64, AMD's two fields, PTX's `.ftz` and the reflect flag.
    for (flags, expected) in [
        ("", "ieee ieee 3/3 [] 0"),
        ("-ffast-math", "ieee ieee 3/3 [] 0"),
        (FLUSH, "PS ieee 0/3 [mul.ftz.f32] 1"),
        (
            "-Xclang -fdenormal-fp-math-f32=PS",
            "PS ieee 0/3 [mul.ftz.f32] 1",
        ),
        ("-fdenormal-fp-math=PS", "PS PS 0/0 [mul.ftz.f32] 1"),
        (
            "-fdenormal-fp-math=PS,ieee",
            "PS,ieee PS,ieee 1/1 [mul.ftz.f32] 1",
        ),
        ("-fdenormal-fp-math=ieee,PS", "ieee,PS ieee,PS 2/2 [] 0"),
        (
            "-fdenormal-fp-math=positive-zero",
            "positive-zero positive-zero 3/3 [] 1",
        ),
        ("-fdenormal-fp-math=dynamic", "dynamic dynamic 3/3 [] 1"),
        (
            "-fdenormal-fp-math=PS -Xclang -fdenormal-fp-math-f32=ieee",
            "ieee PS 3/0 [] 0",
        ),
        (
            &format!("{FLUSH} -fdenormal-fp-math=ieee"),
            "ieee ieee 3/3 [] 0",
        ),
    ] {
        let flags = format!("{BARE} {}", flags.replace("PS", "preserve-sign"));
        let [nvidia, amd] = compile(&server, BOTH, MULTIPLY, &flags, json!([]));
        let (ptx, gcn) = (trail(&nvidia, "k"), trail(&amd, "k"));
        assert_eq!(
            (ptx.row.f32, ptx.row.f64),
            (gcn.row.f32, gcn.row.f64),
            "{flags}"
        );
        assert_eq!(ptx.attribute, gcn.attribute, "{flags}");
        let fields = gcn.row.descriptor.unwrap();
        let found = format!(
            "{} {} {}/{} [{}] {}",
            ptx.row.f32,
            ptx.row.f64,
            fields.mode_32,
            fields.mode_16_64,
            instructions(ptx).join(" "),
            nvidia.trails.as_ref().unwrap().reflect_ftz.unwrap(),
        );
        assert_eq!(found.replace("preserve-sign", "PS"), expected, "{flags}");
        if flags.contains("positive-zero") {
            let aside = "keeps inputs and results, although the function states `positive-zero`";
            tells(&amd, "k", &["may become +0, or may be kept", aside]);
        }
    }
}

#[test]
fn the_cause_is_a_flag_only_if_the_drivers_command_needs_it() {
    let server = Server::plain();
    for (arch, flags, deciding, idle) in [
        ("gfx803", "", "", ""),
        ("gfx803", FLUSH, "", FLUSH),
        (
            "gfx803",
            "-fno-gpu-flush-denormals-to-zero",
            "-fno-gpu-flush-denormals-to-zero",
            "",
        ),
        (
            "gfx90a",
            &format!("-ffast-math {FLUSH}"),
            FLUSH,
            "-ffast-math",
        ),
        (
            "gfx803",
            &format!("-fdenormal-fp-math=ieee {FLUSH}"),
            "-fdenormal-fp-math=ieee",
            FLUSH,
        ),
        (
            "sm_80",
            "-Xarch_host -fdenormal-fp-math=dynamic",
            "",
            "-Xarch_host -fdenormal-fp-math=dynamic",
        ),
    ] {
        let [target] = compile(
            &server,
            [arch],
            MULTIPLY,
            &format!("{BARE} {flags}"),
            json!([]),
        );
        let cause = target.trails.as_ref().unwrap().cause.as_ref().unwrap();
        let found = (cause.deciding_flags.join(" "), cause.idle_flags.join(" "));
        assert_eq!(found, (deciding.into(), idle.into()), "{arch} {flags}");
        assert_eq!(cause.default_options.is_empty(), arch != "gfx803");
        if flags.is_empty() {
            let attribute = r#"`"denormal-fp-math-f32"="preserve-sign,preserve-sign"`"#;
            tells(&target, "k", &["is the default for `gfx803`", attribute]);
        }
    }
}

#[test]
fn the_control_gets_the_modes_that_it_asks_for_whatever_the_architectures_default() {
    let server = Server::plain();
    let mut line = BARE.to_owned();
    for (at, mode) in DenormalMode::KNOWN.into_iter().enumerate() {
        let [output, input] = [1, 2].map(|step| DenormalMode::KNOWN[(at + step) % 4]);
        let (both, mixed) = (DenormalModes::both(mode), DenormalModes { output, input });
        for (f32, general) in [
            (Some(both), None),
            (Some(both), Some(mixed)),
            (None, Some(mixed)),
        ] {
            line = Choice { f32, general }.write(&line);
            for target in compile(&server, ["sm_80", "gfx803"], MULTIPLY, &line, json!([])) {
                let row = &trail(&target, "k").row;
                let expected = (f32.or(general).unwrap(), general.unwrap_or_default());
                assert_eq!((row.f32, row.f64), expected, "{line}");
            }
        }
    }
}

#[test]
fn a_dynamic_library_takes_the_modules_mode_only_by_builtin_linking() {
    const SOURCE: &str = "float scale(float x) { return x * 0.5f; }
        float spare(float x) { return x + 1; }";
    let server = Server::plain();
    for (link, flags, own_flags, expected) in [
        ("builtin", FLUSH, "", "scale internal preserve-sign ieee"),
        ("builtin", "", "-g", "scale internal ieee ieee"),
        (
            "file",
            FLUSH,
            "",
            "scale external dynamic dynamic, spare external dynamic dynamic",
        ),
    ] {
        let own_flags = format!("-O1 -fdenormal-fp-math=dynamic {own_flags}");
        let files = library("lib.c", SOURCE, &own_flags, link);
        for target in compile(&server, BOTH, USES_SCALE, &format!("{BARE} {flags}"), files) {
            let rows = target
                .denormals
                .iter()
                .filter(|it| it.library.as_deref() == Some("lib.c"));
            let rows =
                rows.map(|it| format!("{} {} {} {}", it.function, it.linkage, it.f32, it.f64));
            assert_eq!(Vec::from_iter(rows).join(", "), expected);
            tells(
                &target,
                "scale",
                &["Before, in `lib.c`: `dynamic`, with `external` linkage"],
            );
            assert_eq!(findings(&target), []);
        }
    }
}

#[test]
fn the_toolchains_libraries_are_read_before_linking_and_inlined_code_is_traced() {
    const SOURCE: &str = "__global__ void k(float *p) { *p = sinf(p[1]) / p[2]; }";
    let (server, flags) = (Server::plain(), format!("-O2 {FLUSH}"));
    let [nvidia] = compile(&server, ["sm_80"], SOURCE, &flags, json!([]));
    tells(
        &nvidia,
        "__nv_sinf",
        &[
            "Before, in `libdevice.10.bc`: `ieee`, with `external` linkage (no attribute)",
            "f32 `preserve-sign`, other types `ieee`, with `internal` linkage",
            "inlined into callers such as `k`",
            "flushes inputs and results in `mul.ftz.f32`",
            "`nvvm-reflect-ftz` is 1",
        ],
    );
    let source = format!("#include <hip/hip_runtime.h>\n{SOURCE}");
    let [old, new] = compile(&server, ["gfx90a", "gfx1100"], &source, &flags, json!([]));
    tells(
        &old,
        "__ocml_sin_f32",
        &[
            "Before, in `ocml.bc`: `dynamic`, with `linkonce_odr` linkage",
            "`.amdhsa_float_denorm_mode_32 0`: the hardware flushes inputs and results.",
            "hwreg(HW_REG_MODE, 4, 2), 3`: for f32 the hardware keeps inputs and results.",
        ],
    );
    assert_eq!(
        instructions(trail(&new, "k")),
        ["s_denorm_mode 15", "s_denorm_mode 12"]
    );
    for target in [nvidia, old, new] {
        assert_eq!(findings(&target), []);
        let linked = target.trails.unwrap().functions.into_iter();
        let mut linked = linked.filter(|it| it.row.origin == Origin::Library);
        assert_eq!(linked.find(|it| it.before.is_none()), None);
    }
}

#[test]
fn what_a_reviewer_would_say_of_a_library_is_found() {
    use FindingKind::*;
    const SCALE: &str = "float scale(float x) { return x * 0.5f; }";
    const CALL_SITE: &str = r#"define internal float @inner(float %x) #0 { ret float %x }
        define float @scale(float %x) #0 {
          %y = call float @inner(float %x) #1
          ret float %y
        }
        attributes #0 = { "denormal-fp-math"="dynamic,dynamic" }
        attributes #1 = { "denormal-fp-math"="ieee,ieee" }"#;
    // Builtin linking leaves only what `llvm.used` names visible.
    let retained = format!("__attribute__((used, retain)) {SCALE}");
    let server = Server::plain();
    for (files, flags, expected, words) in [
        (
            library("lib.c", SCALE, "-O1", "file"),
            FLUSH,
            &[("k", IncompatibleCall)][..],
            "other types `ieee`) calls `scale` (`ieee`). LLVM does not inline",
        ),
        (
            library("lib.ll", CALL_SITE, "-O0", "file"),
            "",
            &[("scale", CallSiteAttribute)],
            r#"`"denormal-fp-math"="ieee,ieee"` on a call to `inner`"#,
        ),
        (
            library(
                "lib.c",
                &retained,
                "-O1 -fdenormal-fp-math=dynamic",
                "builtin",
            ),
            FLUSH,
            &[("scale", Specialised)],
            "its linkage is still `external`",
        ),
        (
            library(
                "lib.c",
                SCALE,
                "-O1 -fdenormal-fp-math=preserve-sign",
                "file",
            ),
            "",
            &[("k", IncompatibleCall), ("k", LibraryFlushes)],
            "uses the library function `scale`, which is `preserve-sign`",
        ),
    ] {
        for target in compile(&server, BOTH, USES_SCALE, &format!("{BARE} {flags}"), files) {
            assert_eq!(findings(&target), expected, "{}", target.arch);
            tells(&target, expected[0].0, &[words]);
        }
    }
}

#[test]
fn libdevice_flushing_under_a_dynamic_mode_is_found_and_the_users_own_ftz_is_not() {
    const SOURCE: &str = r#"__global__ void root(float *p) { *p = p[1] * sqrtf(p[2]); }
        __global__ void own(float *p) { asm("add.ftz.f32 %0, %0, %0;" : "+f"(*p)); }"#;
    let server = Server::plain();
    for (flags, is_found) in [("-O2", false), ("-O2 -fdenormal-fp-math=dynamic", true)] {
        let [target] = compile(&server, ["sm_80"], SOURCE, flags, json!([]));
        let mut found = findings(&target);
        found.retain(|(_, kind)| *kind == FindingKind::LibraryFlushes);
        assert_eq!(
            found,
            Vec::from_iter(is_found.then_some(("root", FindingKind::LibraryFlushes)))
        );
        assert_eq!(instructions(trail(&target, "own")), ["add.ftz.f32"]);
        if is_found {
            tells(
                &target,
                "root",
                &["has `sqrt.approx.ftz.f32`. `nvvm-reflect-ftz` is 1"],
            );
        }
    }
}

#[test]
fn the_fast_path_gives_the_same_trails_where_linking_renames_functions() {
    let library = |name: &str, mode: &str| {
        json!({
            "name": format!("{name}.c"), "link": "file",
            "flags": format!("-O0 -fdenormal-fp-math={mode}"),
            "source": format!("static float helper(float x) {{ return x * 3; }}
                float {name}(float x) {{ return helper(x); }}"),
        })
    };
    let files = json!([library("one", "dynamic"), library("two", "preserve-sign")]);
    let (quick, plain) = (Server::start(), Server::plain());
    for arch in BOTH {
        let mut edits = 0;
        let mut compile_edit = |server, step| {
            edits += step;
            let source = format!(
                r#"#include <hip/hip_runtime.h>
                extern "C" __device__ float one(float), two(float);
                __global__ void k(float *p) {{ *p = one(expf(p[{edits}])) + two(*p); }}"#
            );
            let source = if arch == "sm_80" {
                source.split_once('\n').unwrap().1
            } else {
                &source
            };
            let [target] = compile(server, [arch], source, "-O2", files.clone());
            target
        };
        let target = eventually("the fast path", || {
            quick.await_idle();
            Some(compile_edit(&quick, 1)).filter(|it| it.run.path == CompilePath::Preamble)
        });
        assert_eq!(target.trails, compile_edit(&plain, 0).trails);
        let helpers = target
            .denormals
            .iter()
            .filter(|it| it.symbol.starts_with("helper"));
        let homes = helpers.map(|it| format!("{} {}", it.library.as_ref().unwrap(), it.f32));
        assert_eq!(
            Vec::from_iter(homes),
            ["one.c dynamic", "two.c preserve-sign"]
        );
    }
}
