//! The HTTP API's contract.

use std::fs;

use offload::limits;
use serde_json::{Value, json};

use crate::support::{self, Reply, Server, eventually};

const SCALE: &str = "__global__ void scale(float *v, float by) { v[threadIdx.x] *= by; }\n";

fn cuda(source: &str, archs: &[&str], flags: &str, views: &[&str]) -> Value {
    json!({"language": "cuda", "source": source, "archs": archs, "flags": flags, "views": views})
}

fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("not text: {value}"))
}

/// The values of `field` over a JSON array.
fn each(array: &Value, field: &str) -> Value {
    array
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

#[track_caller]
fn assert_problem(reply: &Reply, status: u16, cause: &str) {
    let problem = reply.json();
    assert_eq!(
        (reply.status, &problem["status"]),
        (status, &json!(status)),
        "{problem}"
    );
    assert_eq!(reply.headers["content-type"], "application/problem+json");
    assert!(text(&problem["detail"]).contains(cause), "{problem}");
}

#[test]
fn every_view_for_both_vendors() {
    let views = ["asm", "ir", "denormals", "bundle", "resources"];
    let report = Server::plain().compile(cuda(
        SCALE,
        &["gfx90a", "sm_80", "gfx1100"],
        "-O3 -fgpu-flush-denormals-to-zero",
        &views,
    ));
    let targets = &report["targets"];
    assert_eq!(each(targets, "arch"), json!(["gfx90a", "sm_80", "gfx1100"]));
    assert_eq!(each(targets, "bridged"), json!([true, false, true]));
    for (target, multiply) in
        targets
            .as_array()
            .unwrap()
            .iter()
            .zip(["v_mul_f32", "mul.ftz.f32", "v_mul_f32"])
    {
        assert_eq!(
            [&target["ok"], &target["path"], &target["limit"]],
            [&json!(true), &json!("plain"), &Value::Null]
        );
        let lines = target["asm"]["lines"].as_array().unwrap();
        assert_eq!(
            lines
                .iter()
                .find(|line| text(&line["text"]).contains(multiply))
                .unwrap()["source_line"],
            1
        );
        assert!(text(&target["ir"]["raw"]).contains("fmul"));
        let kernel = &target["kernels"][0];
        assert_eq!(
            [&kernel["name"], &kernel["symbol"]],
            ["scale", "_Z5scalePff"]
        );
        assert!(kernel["resources"]["registers"].as_u64().unwrap() > 0);
        let row = &target["denormals"][0];
        assert_eq!(
            [
                &row["function"],
                &row["f32"]["input"],
                &row["f64"]["output"]
            ],
            ["scale", "preserve-sign", "ieee"]
        );
    }
    assert_eq!(
        targets[0]["denormals"][0]["descriptor"],
        json!({"mode_32": 0, "mode_16_64": 3})
    );
    let [nvidia, amd] = [0, 1].map(|index| &report["bundles"][index]["entries"]);
    assert_eq!(
        [each(nvidia, "arch"), each(nvidia, "kind")],
        [json!(["sm_80"]), json!(["cubin"])]
    );
    assert_eq!(
        [each(amd, "arch"), each(amd, "kind")],
        [
            json!([null, "gfx1100", "gfx90a"]),
            json!(["host", "code-object", "code-object"])
        ]
    );
}

#[test]
fn the_command_shown_gives_the_output_shown_and_names_no_folder() {
    let source = format!(
        "#include <cassert>\n#include <cuda_fp16.h>\n{SCALE}__global__ void k(__half *p) {{ int unused; assert(p); *p = hsqrt(*p); }}\n"
    );
    let flags = r#"-O2 -Wall -g '-DGREETING="it'\''s $HOME"'"#;
    let report = Server::plain().compile(cuda(
        &source,
        &["sm_80", "gfx90a:xnack+"],
        flags,
        &["asm", "bundle"],
    ));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("source.cu"), &source).unwrap();
    for target in report["targets"].as_array().unwrap() {
        let output = support::shell(text(&target["command"]), folder.path())
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8(output.stdout).unwrap(),
            text(&target["asm"]["raw"])
        );
        assert_eq!(
            String::from_utf8(output.stderr).unwrap(),
            text(&target["stderr"])
        );
    }
    for (index, build) in report["builds"].as_array().unwrap().iter().enumerate() {
        assert!(
            support::shell(text(&build["command"]), folder.path())
                .output()
                .unwrap()
                .status
                .success()
        );
        let built = offload::container::read(&fs::read(folder.path().join("a.o")).unwrap());
        for field in ["id", "size", "kernels"] {
            assert_eq!(
                each(&json!(built.bundles[0].entries), field),
                each(&report["bundles"][index]["entries"], field)
            );
        }
    }
    let in_header = Server::plain()
        .compile(cuda(
            "__global__ void k() { sqrtf(); }",
            &["sm_80", "gfx90a"],
            "-v",
            &["asm"],
        ))
        .to_string();
    assert!(in_header.contains("$TOOLCHAIN/llvm/lib/clang"));
    for report in [report.to_string(), in_header] {
        assert!(
            !report.contains(support::cache().to_str().unwrap()),
            "{report}"
        );
    }
}

#[test]
fn only_language_and_source_are_required() {
    let reply = Server::plain().send(
        "POST",
        "/api/v1/compile",
        &[],
        format!(
            "\u{feff}{}\r\n",
            json!({"language": "cuda", "source": SCALE})
        )
        .as_bytes(),
    );
    let report = reply.json();
    assert_eq!(each(&report["targets"], "arch"), json!(["sm_80"]));
    assert!(text(&report["targets"][0]["asm"]["raw"]).contains(".entry"));
    assert_eq!(
        [&report["targets"][0]["ir"], &report["bundles"]],
        [&Value::Null, &json!([])]
    );
}

#[test]
fn what_the_compiler_rejects_fails_alone() {
    let report = Server::plain().compile(cuda(
        SCALE,
        &["sm_1", "SM_80 ", "a100", "gfx999", "gfx90a"],
        "-O1",
        &["asm", "bundle"],
    ));
    assert_eq!(
        each(&report["targets"], "ok"),
        json!([false, true, false, false, true])
    );
    assert!(text(&report["targets"][3]["stderr"]).contains("gfx999"));
    assert_eq!(
        each(&report["builds"], "archs"),
        json!([["sm_80"], ["gfx90a"]])
    );
    assert!(text(&report["builds"][1]["notes"][0]).contains("gfx999 is left out"));
}

#[test]
fn a_later_step_that_fails_is_named_and_hides_nothing() {
    let server = Server::plain();
    for (body, arch, step) in [
        ("asm volatile(\"no.such.instruction;\");", "sm_80", "ptxas"),
        (
            "asm volatile(\"s_no_such_instruction\");",
            "gfx90a",
            "assembler",
        ),
        ("*p = __CUDA_ARCH__;", "sm_80", "host pass"),
        (
            "extern __device__ int elsewhere(); *p = elsewhere();",
            "gfx90a",
            "linker",
        ),
    ] {
        let report = server.compile(cuda(
            &format!("__global__ void k(int *p) {{ {body} }}"),
            &[arch],
            "-O2",
            &["asm", "bundle"],
        ));
        assert_eq!(report["targets"][0]["kernels"][0]["name"], "k");
        assert_eq!(
            [
                &report["builds"][0]["ok"],
                &report["builds"][0]["failed_step"],
                &report["bundles"]
            ],
            [&json!(false), &json!(step), &json!([])]
        );
    }
    let report = server.compile(cuda(
        SCALE,
        &["gfx90a", "gfx90a:xnack+"],
        "-O2",
        &["bundle"],
    ));
    assert_eq!(each(&report["targets"], "ok"), json!([true, true]));
    assert!(text(&report["builds"][0]["notes"][0]).contains("gfx90a:xnack+"));
}

#[test]
fn pasted_flags_do_what_was_meant() {
    let server = Server::plain();
    let pasted = server.compile(cuda(
        SCALE,
        &[],
        "-O3 \\\r\n --offload-arch=sm_90 --cuda-device-only -S -c -o k.s",
        &["asm", "bundle"],
    ));
    let clean = server.compile(cuda(SCALE, &["sm_90"], "-O3", &["asm", "bundle"]));
    assert_eq!(
        [&pasted["targets"], &pasted["bundles"]],
        [&clean["targets"], &clean["bundles"]]
    );

    let reviewers = "-O3 -Xarch_device -DBY=3 -Xclang -fdenormal-fp-math-f32=positive-zero -mllvm -print-after=instcombine";
    let report = server.compile(cuda(
        "__global__ void k(int *p) { *p = BY; }",
        &["gfx90a"],
        reviewers,
        &["denormals"],
    ));
    assert_eq!(
        report["targets"][0]["denormals"][0]["f32"]["output"],
        "positive-zero"
    );
    assert!(text(&report["targets"][0]["stderr"]).contains("IR Dump After InstCombinePass"));

    let nvcc = &server.compile(cuda(SCALE, &["sm_80"], "--use_fast_math", &["asm"]))["targets"][0];
    assert!(
        text(&nvcc["stderr"]).contains("--use_fast_math")
            && text(&nvcc["hints"][0]).contains("-ffast-math"),
        "{nvcc}"
    );
}

#[test]
fn headers_are_found_and_their_diagnostics_name_them() {
    let mut request = cuda(
        "#include \"inc/by.h\"\n__global__ void k(int *p) { *p = BY; }",
        &["sm_80"],
        "-O2",
        &["asm"],
    );
    request["files"] = json!([{"name": "inc/by.h", "source": "#define BY 4242\n#warning look\n"}]);
    let target = &Server::plain().compile(request)["targets"][0];
    assert!(text(&target["asm"]["raw"]).contains("4242"));
    let warning = &target["diagnostics"][1];
    assert_eq!(
        [&warning["file"], &warning["line"]],
        [&json!("inc/by.h"), &json!(2)]
    );
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let server = Server::plain();
    let header = |name: &str| json!([{"name": name, "source": ""}]);
    for (field, value, status, cause) in [
        (
            "source",
            json!("x".repeat(limits::SOURCE_BYTES + 1)),
            413,
            "size of the source",
        ),
        (
            "flags",
            json!("-g ".repeat(limits::FLAG_BYTES)),
            413,
            "size of the flags",
        ),
        (
            "archs",
            json!(vec!["sm_80"; limits::ARCHS + 1]),
            413,
            "number of architectures",
        ),
        (
            "views",
            json!(vec!["asm"; limits::BODY_VALUES]),
            413,
            "number of values",
        ),
        ("archs", json!(["sm_80,sm_90"]), 422, "comma"),
        ("archs", json!(["native"]), 422, "GPU"),
        ("flags", json!("-DA='1"), 422, "quote"),
        ("flags", json!("-fplugin=x.so"), 422, "-fplugin"),
        ("toolchain", json!("clang-3"), 422, "installed: clang-21"),
        ("files", header("../up.h"), 422, "../up.h"),
        ("files", header("source.cu"), 422, "clashes"),
        ("filename", json!("@flags.cu"), 422, "@flags.cu"),
        ("language", json!("metal"), 400, "metal"),
        ("views", json!(["colour"]), 400, "colour"),
        ("arch", json!("sm_80"), 400, "unknown field `arch`"),
    ] {
        let mut request = json!({"language": "cuda", "source": SCALE});
        request[field] = value;
        assert_problem(&server.post("/api/v1/compile", &request), status, cause);
        assert_problem(
            &server.post("/api/v1/compile/stream", &request),
            status,
            cause,
        );
    }
    assert_problem(
        &server.send("POST", "/api/v1/compile", &[], b"{\"language\""),
        400,
        "EOF",
    );
    assert_problem(
        &server.send(
            "POST",
            "/api/v1/compile",
            &[],
            &vec![b' '; 2 * limits::BODY_BYTES],
        ),
        413,
        "size of the request",
    );
    assert_problem(&server.get("/api/v1/compile"), 405, "method");
    assert_problem(&server.get("/api/v1/nothing"), 404, "nothing");
    assert_eq!(server.get("/healthz").status, 200);
}

#[test]
fn other_sites_are_refused() {
    let server = Server::plain();
    let with = |name, value| server.send("GET", "/healthz", &[(name, value)], b"");
    assert_problem(&with("host", "rebound.example"), 403, "rebound.example");
    assert_problem(&with("host", "127.0.0.1.rebound.example"), 403, "Host");
    for origin in ["http://other.example", "http://127.0.0.1:1", "null"] {
        assert_problem(&with("origin", origin), 403, "Origin");
    }
    assert_eq!(
        [
            with("origin", &server.url),
            with("host", "LOCALHOST:9"),
            with("host", "[::1]:9")
        ]
        .map(|reply| reply.status),
        [200; 3]
    );
}

#[test]
fn limits_and_crashes_are_shown_as_such() {
    let flood = "#define A(x) x x x x x x x x x x\n[[deprecated(A(A(A(A(A(\"long\"))))))]] int old;\nint sum = A(A(old +)) 1;";
    let hoard =
        "#define A(x) x x x x x x x x x x\nint v[] = { A(A(A(A(A(A(A(A(A(1 + ))))))))) 1 };";
    for (option, source, limit, message) in [
        (
            ["--time-limit", "1"],
            support::ENDLESS_SOURCE,
            "time",
            "time limit of 1 s",
        ),
        (
            ["--memory-limit", "400"],
            hoard,
            "memory",
            "memory limit of 400 MiB",
        ),
        (["--time-limit", "300"], flood, "output", "output limit"),
    ] {
        let server = Server::with(&[&["--no-warm-up", "--plain"], &option[..]].concat());
        let target = &server.compile(cuda(source, &["sm_80"], "", &["asm"]))["targets"][0];
        assert_eq!(
            [&target["ok"], &target["limit"]],
            [&json!(false), &json!(limit)]
        );
        assert!(text(&target["diagnostics"][0]["message"]).contains(message));
    }
    let server = Server::plain();
    let crashed = &server.compile(cuda(
        "#pragma clang __debug crash\n",
        &["sm_80"],
        "",
        &["asm"],
    ))["targets"][0];
    assert!(
        crashed["crash"].is_string()
            && text(&crashed["diagnostics"][0]["message"]).contains("crashed"),
        "{crashed}"
    );
    assert!(
        !crashed
            .to_string()
            .contains(support::cache().to_str().unwrap())
    );
    assert_eq!(
        server.compile(cuda(SCALE, &["sm_80"], "", &["asm"]))["targets"][0]["ok"],
        true
    );
}

#[test]
fn identical_requests_share_a_compile_that_stops_with_the_last_of_them() {
    let server = Server::with(&["--no-warm-up", "--time-limit", "600"]);
    let request = cuda(support::ENDLESS_SOURCE, &["sm_80"], "", &["asm"]);
    let (first, second) = (server.begin(&request), server.begin(&request));
    let compilers = eventually("a compiler", || {
        Some(server.compilers()).filter(|found| !found.is_empty())
    });
    drop(first);
    server.compile(cuda("error", &["sm_80"], "--no-such-flag", &["asm"]));
    assert_eq!((compilers.len(), server.compilers()), (1, compilers));
    drop(second);
    eventually("no compiler", || {
        server.compilers().is_empty().then_some(())
    });
}

#[test]
fn a_compiler_killed_from_outside_is_our_failure_and_is_not_remembered() {
    let server = Server::with(&["--no-warm-up", "--plain", "--time-limit", "600"]);
    let request = cuda(support::ENDLESS_SOURCE, &["sm_80"], "", &["asm"]);
    for _ in 0..2 {
        std::thread::scope(|scope| {
            let reply = scope.spawn(|| server.post("/api/v1/compile", &request));
            support::processes::kill(eventually("a compiler", || server.compilers().pop()));
            assert_problem(&reply.join().unwrap(), 503, "killed the compiler");
        });
    }
}

#[test]
fn listings_stream_before_slower_views() {
    let server = Server::plain();
    let request = cuda(
        SCALE,
        &["sm_80", "gfx90a"],
        "-O3",
        &["asm", "denormals", "bundle"],
    );
    let body = server.post("/api/v1/compile/stream", &request).body;
    let events: Vec<Value> = serde_json::Deserializer::from_slice(&body)
        .into_iter()
        .map(Result::unwrap)
        .collect();
    let kinds: Vec<_> = events
        .iter()
        .map(|event| event.as_object().unwrap().keys().next().unwrap().as_str())
        .collect();
    assert_eq!(
        (&kinds[..3], kinds.len(), kinds[7]),
        (&["plan", "target", "target"][..], 8, "done")
    );
    let report: offload::report::Report = events
        .into_iter()
        .map(|event| serde_json::from_value(event).unwrap())
        .collect();
    assert_eq!(json!(report), server.compile(request));
}

#[test]
fn the_architectures_listed_are_those_that_the_driver_accepts() {
    let toolchains = Server::plain().get("/api/v1/toolchains").json();
    let toolchain = &toolchains[0];
    assert_eq!(
        [&toolchain["id"], &toolchain["opening_archs"]],
        [&json!("clang-21"), &json!(["sm_80", "gfx90a", "gfx1100"])]
    );
    let features = |name| {
        toolchain["archs"]
            .as_array()
            .unwrap()
            .iter()
            .find(|arch| arch["name"] == name)
            .map(|arch| arch["features"].clone())
    };
    assert_eq!(features("gfx942"), Some(json!(["sramecc", "xnack"])));
    assert_eq!(features("gfx1010"), Some(json!(["xnack"])));
    for name in ["sm_90a", "sm_120", "gfx1100", "gfx11-generic"] {
        assert_eq!(features(name), Some(json!([])), "{name}");
    }
    // The back end lists these; CUDA 12.9 dropped one, and the other has no device library.
    assert_eq!([features("sm_35"), features("gfx1250")], [None, None]);
}

#[test]
fn the_committed_openapi_document_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/openapi.json");
    let served = format!("{:#}\n", Server::plain().get("/api/v1/openapi.json").json());
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        fs::write(path, &served).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == served,
        "run this test with UPDATE_OPENAPI=1"
    );
}

#[test]
fn json_is_compressed_only_for_a_client_that_asks() {
    let server = Server::plain();
    let body = json!({"language": "cuda", "source": "__global__ void k() {}"}).to_string();
    let send = |coding| {
        server.send(
            "POST",
            "/api/v1/compile/stream",
            &[("accept-encoding", coding)],
            body.as_bytes(),
        )
    };
    let (plain, packed) = (send("gzip"), send("br, zstd"));
    assert!(!plain.headers.contains_key("content-encoding"));
    assert_eq!(packed.headers["content-encoding"], "zstd");
    assert_eq!(zstd::decode_all(&packed.body[..]).unwrap(), plain.body);
}
