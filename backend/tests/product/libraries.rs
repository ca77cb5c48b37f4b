//! Device libraries beside the main file.

use std::fs;

use serde_json::{Value, json};

use crate::support::{self, Server};

const ARCHS: [&str; 2] = ["sm_80", "gfx90a"];
const MAIN: &str = "extern \"C\" __device__ float scale(float);
extern \"C\" __global__ void k(float *p) { *p = scale(*p); }\n";
const IN_C: &str =
    "float scale(float x) { return x * 0.25f; }\nfloat spare(float x) { return x + 1; }\n";
const DYNAMIC: &str = "-O1 -fdenormal-fp-math=dynamic";
/// 0.25, as PTX and GCN spell it.
const QUARTER: [&str; 2] = ["0f3E800000", "0x3e800000"];

fn library(name: &str, source: &str, flags: &str, link: &str) -> Value {
    json!({"name": name, "source": source, "flags": flags, "link": link})
}

fn request(archs: &[&str], files: &[Value]) -> Value {
    json!({"language": "cuda", "source": MAIN, "archs": archs, "flags": "-O2", "files": files})
}

fn targets(report: &Value) -> &[Value] {
    report["targets"].as_array().unwrap()
}

fn assembly(target: &Value) -> &str {
    target["asm"]["raw"]
        .as_str()
        .unwrap_or_else(|| panic!("{target:#}"))
}

#[test]
fn builtin_linking_gives_a_library_the_modules_mode_and_plain_linking_does_not() {
    let server = Server::plain();
    for (link, linkage, mode, keeps_spare) in [
        ("builtin", "internal", "preserve-sign", false),
        ("file", "external", "dynamic", true),
    ] {
        let mut request = request(&ARCHS, &[library("lib.c", IN_C, DYNAMIC, link)]);
        request["flags"] = json!("-O2 -fgpu-flush-denormals-to-zero");
        request["views"] = json!(["denormals"]);
        for target in targets(&server.compile(request)) {
            let rows = target["denormals"].as_array().unwrap();
            let row = |name: &str| rows.iter().find(|row| row["function"] == name);
            let scale = row("scale").unwrap_or_else(|| panic!("{target:#}"));
            assert_eq!(
                [&scale["linkage"], &scale["f32"]["output"], &scale["origin"]],
                [linkage, mode, "library"]
            );
            assert_eq!(row("spare").is_some(), keeps_spare);
        }
    }
}

#[test]
fn every_language_links_and_the_shown_commands_give_the_listing() {
    let server = Server::plain();
    let on_device = IN_C.replace("float s", "extern \"C\" __device__ float s");
    let in_hip = format!("#include <hip/hip_runtime.h>\n{on_device}");
    let in_ir = "define float @scale(float %x) {\n  %y = fmul float %x, 0.25\n  ret float %y\n}\n";
    let saved_on_windows = format!("\u{feff}{}", IN_C.replace('\n', "\r\n"));
    let ir_saved_on_windows = format!("\u{feff}{}", in_ir.replace('\n', "\r\n"));
    for (name, source, link) in [
        ("my lib/Scale.C", &*saved_on_windows, "builtin"),
        ("lib.cl", IN_C, "builtin"),
        ("lib.cu", &on_device, "file"),
        ("lib.hip", &in_hip, "builtin"),
        ("lib.ll", in_ir, "file"),
        ("saved.ll", &ir_saved_on_windows, "builtin"),
    ] {
        let report = server.compile(request(&ARCHS, &[library(name, source, "-O2", link)]));
        for (target, quarter) in targets(&report).iter().zip(QUARTER) {
            assert!(assembly(target).contains(quarter), "{name}: {target:#}");
            let step = &target["steps"][0];
            assert_eq!(step["name"], format!("library {name}"));
            let said = step["diagnostics"].as_array().unwrap();
            assert!(
                said.iter()
                    .all(|it| it["option"] == "-Wunknown-cuda-version"),
                "{step:#}"
            );
        }
        if link == "file" {
            let (folder, target) = (tempfile::tempdir().unwrap(), &targets(&report)[1]);
            fs::write(folder.path().join("source.cu"), MAIN).unwrap();
            fs::write(folder.path().join(name), source).unwrap();
            let commands =
                [&target["steps"][0], target].map(|run| run["command"].as_str().unwrap());
            let output = support::shell(&commands.join(" && "), folder.path())
                .output()
                .unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), assembly(target));
        }
    }
}

#[test]
fn a_bundle_links_each_architecture_with_its_own_build() {
    let source =
        "#if __gfx803__ || __CUDA_ARCH__ == 900\n#define K 3.0f\n#else\n#define K 0.25f\n#endif
float scale(float x) { return x * K; }";
    let archs = ["sm_80", "sm_90", "gfx942:xnack+:sramecc-", "fiji", "host"];
    let mut request = request(&archs, &[library("lib.c", source, "-O1", "builtin")]);
    request["views"] = json!(["asm", "bundle"]);
    let report = Server::plain().compile(request);
    let has_quarter = |target| QUARTER.iter().any(|it| assembly(target).contains(it));
    let found: Vec<_> = targets(&report).iter().map(has_quarter).collect();
    assert_eq!(found, [true, false, true, false, false]);
    // A build that lacked the library would fail on the undefined function.
    for build in report["builds"].as_array().unwrap() {
        assert_eq!(build["ok"], true, "{build:#}");
        assert!(
            !build["stderr"].as_str().unwrap().contains("unused"),
            "{build:#}"
        );
    }
    assert_eq!(report["bundles"].as_array().unwrap().len(), 2);
}

#[test]
fn errors_name_the_file_that_has_them() {
    let files = [
        json!({"name": "inc/k.h", "source": "#ifdef __NVPTX__\n#error not here\n#endif\n"}),
        library(
            "lib.c",
            &format!("#include \"inc/k.h\"\n{IN_C}"),
            "",
            "builtin",
        ),
    ];
    let report = Server::plain().compile(request(&ARCHS, &files));
    let [failed, good] = targets(&report) else {
        panic!("{report}")
    };
    assert_eq!([&failed["ok"], &good["ok"]], [false, true]);
    assert_eq!(
        failed["diagnostics"][0]["message"],
        "the device library lib.c does not compile"
    );
    let said = failed["steps"][0]["diagnostics"].as_array().unwrap();
    let error = said.iter().find(|it| it["severity"] == "error").unwrap();
    assert_eq!(
        [&error["file"], &error["line"]],
        [&json!("inc/k.h"), &json!(2)]
    );
}

#[test]
fn a_library_is_rebuilt_only_when_something_that_it_can_read_changes() {
    let server = Server::plain();
    // The compiler's report of its own run time tells one build from another.
    let build = |include: &str, factor: &str, edit: u32| {
        let source = format!("{include}\nfloat scale(float x) {{ return x * K; }}");
        let mut request = request(
            &ARCHS[..1],
            &[
                library("lib.c", &source, "-O1 -ftime-report", "builtin"),
                json!({"name": "outer.h", "source": "#include \"inner.h\""}),
                json!({"name": "inner.h", "source": format!("#define K {factor}")}),
                json!({"name": "unrelated.h", "source": format!("// {edit}")}),
            ],
        );
        request["source"] = json!(format!("{MAIN}// {edit}"));
        let target = server.compile(request)["targets"][0].take();
        (
            target["steps"][0]["stderr"].clone(),
            assembly(&target).contains(QUARTER[0]),
        )
    };
    let include = "#include \"outer.h\"";
    let first = build(include, "0.25f", 1);
    assert!(first.1 && first.0.as_str().unwrap().contains("Wall Time"));
    assert_eq!(build(include, "0.25f", 2), first);
    assert!(!build(include, "3.0f", 2).1);
    let computed = "#define S(x) #x\n#define NAME(a, b) S(a##b.h)\n#include NAME(in, ner)";
    assert!(build(computed, "0.25f", 3).1);
}

#[test]
fn a_mistake_in_a_librarys_settings_is_refused_with_its_file() {
    let server = Server::plain();
    let many: Vec<_> = (0..17)
        .map(|n| library(&format!("l{n}.c"), "", "", "file"))
        .collect();
    for (files, status, cause) in [
        (
            vec![library("lib.h", "", "", "file")],
            422,
            "\"lib.h\" needs a name that tells its language",
        ),
        (vec![library("lib.c", "", "-DX='", "file")], 422, "lib.c: "),
        (
            vec![library("../lib.c", "", "", "file")],
            422,
            "\"../lib.c\" is not allowed",
        ),
        (
            vec![json!({"name": "a.h", "source": "", "flags": "-O1"})],
            422,
            "a.h: only a device library has flags",
        ),
        (
            many,
            413,
            "the number of device libraries is over the limit of 16",
        ),
    ] {
        let reply = server.post("/api/v1/compile", &request(&ARCHS, &files));
        let detail = reply.json()["detail"].to_string().replace("\\\"", "\"");
        assert!(reply.status == status && detail.contains(cause), "{detail}");
    }
}
