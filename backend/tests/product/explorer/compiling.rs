//! The compile route, against our own.

use serde_json::{Value, json};

use super::{CUDA, HIP, JSON, SOURCE, compile, each, post, text};
use crate::support::{ENDLESS_SOURCE, Server};

/// Keeps the driver from remarking on the version of CUDA.
const QUIET: &str = "-Wno-unknown-cuda-version";
const HEADER: &str = "__device__ __noinline__ float third(float x) { return x / 3; }\n";
const BRANCHING: &str = "#include \"third.h\"
__global__ void scale(float *x, int n) {
  int unused;
  if (n > 4) x[0] = third(x[1]);
}\n";

fn with_header(flags: &str, filters: Value) -> Value {
    json!({
        "source": BRANCHING,
        "files": [{"filename": "third.h", "contents": HEADER}],
        "options": {"userArguments": flags, "filters": filters},
    })
}

#[test]
fn each_filter_gives_the_text_of_our_own_api() {
    let server = Server::plain();
    let mut seen = Vec::new();
    for (theirs, ours, view) in [
        (json!({}), json!({}), "asm"),
        (
            json!({"directives": false}),
            json!({"directives": true, "metadata": true}),
            "asm",
        ),
        (
            json!({"commentOnly": false}),
            json!({"comments": true}),
            "asm",
        ),
        (json!({"labels": false}), json!({"labels": true}), "asm"),
        (json!({"demangle": null}), json!({"mangled": true}), "asm"),
        (json!({"binaryObject": true}), json!({}), "machine"),
    ] {
        let result = compile(&server, HIP, with_header("-O2", theirs.clone()));
        let report = server.compile(json!({
            "language": "hip", "source": BRANCHING, "flags": "-O2", "archs": ["gfx90a"],
            "files": [{"name": "third.h", "source": HEADER}], "filters": ours, "views": [view],
        }));
        let lines = &report["targets"][0][view]["lines"];
        let listing = each(&result["asm"], "text").join("\n");
        assert_eq!(listing, each(lines, "text").join("\n"), "{theirs}");
        for (index, line) in lines.as_array().unwrap().iter().enumerate() {
            let source = &result["asm"][index]["source"];
            let in_main = if source["file"].is_null() {
                &source["line"]
            } else {
                &Value::Null
            };
            assert_eq!(*in_main, line["source_line"]);
        }
        assert_eq!(result["code"], 0);
        assert!(!seen.contains(&listing), "{theirs} changes nothing");
        seen.push(listing);
    }
    let trimmed = compile(&server, HIP, with_header("-O2", json!({"trim": true})));
    let trimmed = each(&trimmed["asm"], "text");
    assert!(trimmed.iter().all(|line| !line.trim().contains("  ")));
    assert!((trimmed.join("\n").split_whitespace()).eq(seen[0].split_whitespace()));
}

#[test]
fn lines_have_their_sources_and_labels_and_messages_their_tags() {
    let server = Server::plain();
    let flags = format!("-O2 -Wall {QUIET} -o x.ptx");
    let result = compile(&server, CUDA, with_header(&flags, json!({})));
    let lines = result["asm"].as_array().unwrap();
    let sources = Vec::from_iter(lines.iter().map(|line| &line["source"]));
    assert!(sources.contains(&&json!({"file": null, "line": 4, "mainsource": true})));
    assert!(sources.contains(&&json!({"file": "third.h", "line": 1, "mainsource": false})));
    let mut names = Vec::new();
    for line in lines {
        for label in line["labels"].as_array().unwrap() {
            let name = label["name"].as_str().unwrap();
            let index = |number: &Value| number.as_u64().unwrap() as usize - 1;
            let range = index(&label["range"]["startCol"])..index(&label["range"]["endCol"]);
            assert_eq!(&line["text"].as_str().unwrap()[range], name);
            let definition = &lines[index(&result["labelDefinitions"][name])];
            assert!(definition["text"].as_str().unwrap().contains(name));
            names.push(name);
        }
    }
    assert_eq!(names, ["$L__BB1_2", "third"]);
    let warning = json!({
        "file": "source.cu", "line": 3, "column": 7, "severity": 2,
        "text": "warning: unused variable 'unused' [-Wunused-variable]",
    });
    assert_eq!(result["stderr"][0]["tag"], warning);
    assert!(result["stderr"][1].get("tag").is_none());
    let note = each(&result["stderr"], "text").pop().unwrap();
    assert!(note.starts_with("offload-explorer: note: ") && note.contains("-o"));

    let broken = "int x = y;\nint z = y;\n";
    let result = compile(&server, CUDA, json!({"source": broken, "lang": "c++"}));
    let ours = server.compile(json!({"language": "cuda", "source": broken}));
    let stderr = each(&result["stderr"], "text").join("\n") + "\n";
    assert_eq!(stderr, ours["targets"][0]["stderr"]);
    assert_eq!(result["code"], 1);
    assert_eq!(each(&result["asm"], "text"), ["<Compilation failed>"]);
    let tags = result["stderr"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|it| it.get("tag"));
    let tags = Value::from_iter(tags.map(|tag| json!([tag["line"], tag["severity"]])));
    assert_eq!(tags, json!([[1, 3], [2, 3]]));
}

#[test]
fn the_defaults_of_editor_plugins_compile_and_hide_library_code() {
    let server = Server::plain();
    let source = "__global__ void wave(double *x) { *x = sin(*x); }";
    let listing = |library_code| {
        let filters =
            json!({"binary": false, "execute": false, "intel": true, "libraryCode": library_code});
        let result = compile(
            &server,
            CUDA,
            json!({
                "source": source, "compiler": {"id": CUDA}, "lang": "cuda", "allowStoreCodeDebug": true,
                "options": {
                    "userArguments": format!("-O2 {QUIET}"), "filters": filters, "tools": {}, "libraries": [],
                    "executeParameters": {"args": "", "stdin": ""},
                    "compilerOptions": {"produceCfg": false, "produceGccDump": {}, "executorRequest": false},
                },
            }),
        );
        assert_eq!(
            [&result["code"], &result["stderr"]],
            [&json!(0), &json!([])]
        );
        result["labelDefinitions"].clone()
    };
    let (whole, own) = (listing(false), listing(true));
    let helper = "__internal_trig_reduction_slowpathd";
    assert!(whole.get(helper).is_some(), "{whole}");
    assert!(
        own.get(helper).is_none() && own.get("wave").is_some(),
        "{own}"
    );
}

#[test]
fn a_text_request_has_its_options_in_the_query() {
    let server = Server::plain();
    let curl = |query: &str, source: &str| {
        let form = [("content-type", "application/x-www-form-urlencoded")];
        let path = format!("/api/compiler/{CUDA}/compile?{query}");
        let reply = server.send("POST", &path, &form, source.as_bytes());
        assert_eq!(reply.status, 200, "{}", text(&reply));
        text(&reply).to_owned()
    };
    let as_json = |filters: Value| {
        let options = json!({"userArguments": "-O1", "filters": filters});
        let result = compile(&server, CUDA, json!({"source": SOURCE, "options": options}));
        each(&result["asm"], "text").join("\n") + "\n"
    };
    for (query, filters) in [
        ("filters=", json!({})),
        (
            "filters=labels,directives",
            json!({"demangle": false, "commentOnly": false}),
        ),
        (
            "addFilters=trim&removeFilters=demangle",
            json!({"trim": true, "demangle": false}),
        ),
    ] {
        assert_eq!(
            curl(&format!("options=-O%31+{QUIET}&{query}"), SOURCE),
            as_json(filters)
        );
    }
    let saved_on_windows = format!("\u{feff}{}", SOURCE.replace('\n', "\r\n"));
    assert_eq!(
        curl(&format!("options=-O1+{QUIET}"), &saved_on_windows),
        as_json(json!({}))
    );
    assert_eq!(
        curl(
            &format!("options=-O1+{QUIET}&skipAsm=true&addFilters=lables"),
            SOURCE
        ),
        "Standard error:\noffload-explorer: note: Unknown filters are ignored: \"lables\".\n"
    );
    let failure =
        "<Compilation failed>\n# Compiler exited with result code 1\nStandard error:\nsource.cu:1:";
    assert!(curl(&format!("options={QUIET}"), "broken").starts_with(failure));
    let other = curl("options=--offload-arch=sm_90", SOURCE);
    assert!(other.contains(".target sm_90") && other.contains("sm_90 in place of sm_80"));
}

#[test]
fn what_is_not_supported_is_refused_by_name_where_clients_show_it() {
    let server = Server::with(&["--no-warm-up", "--plain", "--time-limit", "1"]);
    let check = |result: Value, cause: &str| {
        assert_eq!(result["code"], -1, "{result}");
        for lines in ["asm", "stderr"] {
            assert!(each(&result[lines], "text")[0].contains(cause), "{result}");
        }
    };
    for (options, cause) in [
        (json!({"filters": {"execute": true}}), "Execution is not"),
        (
            json!({"compilerOptions": {"executorRequest": true}}),
            "Execution is not",
        ),
        (
            json!({"compilerOptions": {"produceIr": {"demangle": true}}}),
            "produceIr",
        ),
        (
            json!({"compilerOptions": {"overrides": [{"name": "stdver"}]}}),
            "overrides",
        ),
        (json!({"filters": {"optOutput": true}}), "optOutput"),
        (json!({"tools": [{"id": "clangtidy"}]}), "Tools are not"),
        (
            json!({"libraries": [{"id": "fmt", "version": "400"}]}),
            "libraries is not",
        ),
        (
            json!({"userArguments": "--offload-arch=sm_80,sm_90"}),
            "sm_80 and sm_90",
        ),
        (
            json!({"userArguments": "-DX ".repeat(5000)}),
            "over the limit",
        ),
    ] {
        check(
            compile(&server, CUDA, json!({"source": SOURCE, "options": options})),
            cause,
        );
    }
    let escaping = json!({"source": "", "files": [{"filename": "../x.h", "contents": ""}]});
    check(
        compile(&server, CUDA, escaping),
        "\"../x.h\" is not allowed",
    );
    let binary = json!({"source": "", "options": {"filters": {"binary": true}}});
    check(
        compile(&server, "cuda-clang-21-host", binary),
        "binaryObject",
    );
    for route in ["cmake", "build/cmake"] {
        let path = format!("/api/compiler/{CUDA}/{route}");
        check(post(&server, &path, &json!({"source": ""})).json(), "CMake");
    }

    let path = format!("/api/compiler/{CUDA}/compile");
    for (headers, body, cause) in [
        (&JSON[..], &b"{}"[..], "source"),
        (&JSON[..], b"{\"source\": 1}", "source"),
        (&[], b"// \xff", "UTF-8"),
    ] {
        let reply = server.send("POST", &path, headers, body);
        assert_eq!(reply.status, 400);
        assert!(reply.json()["error"].as_str().unwrap().contains(cause));
    }

    let stopped = compile(&server, CUDA, json!({"source": ENDLESS_SOURCE}));
    let flags = json!([stopped["code"], stopped["timedOut"], stopped["okToCache"]]);
    assert_eq!(flags, json!([1, true, false]));
    assert!(
        each(&stopped["stderr"], "text")
            .concat()
            .contains("time limit")
    );
}
