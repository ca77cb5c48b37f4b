//! Short links, and states in addresses.

use std::fs;

use data_encoding::{BASE64, BASE64_MIME, BASE64_NOPAD, BASE64URL, BASE64URL_NOPAD};
use miniz_oxide::deflate::compress_to_vec_zlib;
use serde_json::{Value, json};

use super::{CUDA, HIP, SOURCE, each, get, post, sharing_server, text};
use crate::support::{Reply, Server};

fn open(server: &Server, encoded: &str) -> Reply {
    let query: String = url::form_urlencoded::byte_serialize(encoded.as_bytes()).collect();
    server.get(&format!("/api/v1/clientstate?state={query}"))
}

fn translate(server: &Server, state: &Value) -> Reply {
    open(server, &BASE64.encode(state.to_string().as_bytes()))
}

#[track_caller]
fn shorten(server: &Server, state: &Value) -> String {
    let reply = post(server, "/api/shortener", state).json();
    let url = reply["url"].as_str().unwrap_or_else(|| panic!("{reply}"));
    url.strip_prefix(&format!("{}/z/", server.url))
        .unwrap()
        .into()
}

#[test]
fn a_state_becomes_a_frozen_link_with_a_column_for_each_compiler_and_comes_back() {
    let (server, _data) = sharing_server();
    let source = format!("#include \"empty.h\"\n{SOURCE}");
    let amd = "cuda-clang-21-gfx90a";
    let compilers = json!([
        {"id": CUDA, "options": "-O2", "libs": [], "tools": [], "filters": {"demangle": false}},
        {"id": amd, "options": "-O2", "filters": {"demangle": false, "binaryObject": true}},
        {"id": CUDA, "options": "-O1"},
    ]);
    let executors = json!([{"arguments": "", "stdin": "", "compiler": {"id": CUDA}}]);
    let id = shorten(
        &server,
        &json!({"sessions": [
            {"id": 1, "language": "c++", "source": source, "compilers": compilers, "executors": executors},
            {"id": 2, "filename": "empty.h", "source": "// Nothing.", "compilers": []},
        ]}),
    );

    let link = get(&server, &format!("/api/v1/links/{id}"));
    let columns = link["layout"]["columns"].as_array().unwrap().iter();
    let columns =
        Value::from_iter(columns.map(|it| json!([it["request"], it["arch"], it["view"]])));
    assert_eq!(
        columns,
        json!([
            [0, "sm_80", "asm"],
            [0, "gfx90a", "machine"],
            [1, "sm_80", "asm"]
        ])
    );
    assert_eq!(link["request"]["filters"]["mangled"], true);
    assert_eq!(link["further"][0]["request"]["flags"], "-O1");
    assert_eq!(link["report"]["targets"][1]["ok"], true);
    assert!(text(&server.get(&format!("/z/{id}"))).contains("static-link"));
    assert_eq!(text(&server.get(&format!("/z/{id}/code/1"))), source);
    assert_eq!(server.get(&format!("/z/{id}/code/3")).status, 404);

    let state = get(&server, &format!("/api/shortlinkinfo/{id}"));
    assert_eq!(
        each(&state["sessions"], "source"),
        [&*source, "// Nothing."]
    );
    assert_eq!(
        each(&state["sessions"][0]["compilers"], "id"),
        [CUDA, amd, CUDA]
    );
    assert_eq!(shorten(&server, &json!({"config": state})), id);
    assert_eq!(server.get("/api/shortlinkinfo/Km_340").status, 404);
}

#[test]
fn any_link_of_ours_gives_a_state_that_says_what_it_cannot_hold() {
    let (server, _data) = sharing_server();
    let library =
        json!({"name": "lib.c", "source": "int one(void) { return 1; }", "link": "builtin"});
    let link = server.post(
        "/api/v1/links",
        &json!({
            "language": "hip", "source": SOURCE, "archs": ["gfx90a"], "files": [library],
            "flags": "--offload-arch=gfx942:xnack+ '-DA=b c'", "views": ["ir"],
        }),
    );
    let id = link.json()["id"].take();
    let state = get(
        &server,
        &format!("/api/shortlinkinfo/{}", id.as_str().unwrap()),
    );
    let compilers = &state["sessions"][0]["compilers"];
    assert_eq!(each(compilers, "id"), [HIP, "hip-clang-21-gfx942:xnack+"]);
    assert_eq!(each(compilers, "options"), ["'-DA=b c'"; 2]);
    assert_eq!(state["sessions"][1]["filename"], "lib.c");
    let notes = state["notes"].to_string();
    assert!(notes.contains("the view ir") && notes.contains("lib.c is a device library"));
}

#[test]
fn what_a_link_cannot_hold_is_refused_by_name_but_an_address_opens_with_a_note() {
    let (server, data) = sharing_server();
    let with = |compiler: Value| json!({"sessions": [{"source": SOURCE, "compilers": [compiler]}]});
    let editor = json!({"componentName": "codeEditor", "componentState": {"id": 7, "lang": "hip", "source": SOURCE}});
    let pane = |name: &str| {
        let state = json!({"source": 7, "compiler": HIP, "options": "-O1", "id": 1});
        json!({"type": "component", "componentName": name, "componentState": state})
    };
    let panes = |name| json!({"content": [{"type": "row", "content": [pane("compiler"), editor, pane(name)]}]});
    for (state, cause) in [
        (with(json!({"id": "nvcc125"})), "no compiler \"nvcc125\""),
        (
            with(json!({"id": CUDA, "libs": [{"name": "fmt"}]})),
            "libraries",
        ),
        (with(json!({"id": CUDA, "tools": [{"id": "nm"}]})), "Tools"),
        (
            with(json!({"id": CUDA, "specialoutputs": ["ast"]})),
            "\"ast\"",
        ),
        (
            with(json!({"id": CUDA, "filters": {"execute": true}})),
            "Execution",
        ),
        (
            json!({"sessions": [{"source": "", "executors": [{"stdin": "1"}]}]}),
            "Execution",
        ),
        (
            json!({"sessions": [{"source": "", "language": "rust"}]}),
            "\"rust\"",
        ),
        (
            json!({"sessions": [{"source": ""}], "trees": [{"id": 1}]}),
            "CMake",
        ),
        (panes("cfg"), "\"cfg\""),
    ] {
        let reply = post(&server, "/api/shortener", &state);
        assert_eq!(reply.status, 422, "{state}");
        assert!(
            reply.json()["error"].as_str().unwrap().contains(cause),
            "{state}"
        );
        let opened = translate(&server, &state).json();
        assert!(
            opened["notes"][0].as_str().unwrap().contains(cause),
            "{opened}"
        );
    }
    assert_eq!(post(&server, "/api/shortener", &json!({})).status, 422);
    let crowded = json!({"sessions": [{"source": "", "compilers": vec![json!({"id": CUDA}); 33]}]});
    assert_eq!(post(&server, "/api/shortener", &crowded).status, 413);
    let swollen = json!({"sessions": [{"compilers": vec![json!({}); 30_000]}]});
    assert!(text(&post(&server, "/api/shortener", &swollen)).contains("number of values"));

    let opened = translate(&server, &panes("output")).json();
    let request = &opened["scene"]["requests"][0];
    let found = json!([
        request["language"],
        request["source"],
        request["flags"],
        request["archs"]
    ]);
    assert_eq!(found, json!(["hip", SOURCE, "-O1", ["gfx90a"]]));
    assert_eq!(opened["notes"], json!([]));
    assert_eq!(fs::read_dir(data.path()).unwrap().count(), 0);
}

#[test]
fn a_state_opens_in_every_encoding_and_no_damage_is_the_servers_failure() {
    let server = Server::plain();
    let mut random = fastrand::Rng::with_seed(3);
    let pieces = ["???", ">>>", "~~~", "é", "𝄞", "\"", "\n", "</script>", "a"];
    for round in 0..100 {
        let source = (0..random.usize(..40)).map(|_| pieces[random.usize(..pieces.len())]);
        let source: String = source.collect();
        let state = json!({"sessions": [{"source": source, "compilers": [{"id": HIP}]}]});
        let mut bytes = state.to_string().into_bytes();
        if random.bool() {
            bytes = compress_to_vec_zlib(&bytes, random.u8(..10));
        }
        let encoding = [
            BASE64,
            BASE64_NOPAD,
            BASE64URL,
            BASE64URL_NOPAD,
            BASE64_MIME,
        ];
        let encoding = &encoding[round % encoding.len()];
        let encoded = encoding.encode(&bytes);
        assert_eq!(
            open(&server, &encoded).json()["scene"]["requests"][0]["source"],
            source
        );
        let path = format!("/clientstate/{}", encoded.replace("\r\n", "%0D%0A"));
        assert_eq!(server.send("HEAD", &path, &[], b"").status, 200);

        let cut = &encoded[..random.usize(1..encoded.len() - 8)];
        assert_eq!(open(&server, cut).status, 400, "{cut}");
        let at = random.usize(..bytes.len());
        bytes[at] = random.u8(..);
        assert!(open(&server, &encoding.encode(&bytes)).status < 500);
    }
    assert_eq!(server.get("/clientstate/AAAA").status, 400);
    let bomb = BASE64.encode(&compress_to_vec_zlib(&[b' '; 1 << 20], 6));
    let refusal = open(&server, &bomb);
    assert_eq!(refusal.status, 413);
    assert!(text(&refusal).contains("inflated state"));
}

#[test]
fn the_shortener_is_held_to_the_link_rate_also_at_its_old_address() {
    let server = Server::with(&["--no-warm-up", "--link-rate", "1"]);
    let statuses = [(); 3].map(|()| post(&server, "/api/shortener", &json!({})).status);
    assert!(
        statuses[0] == 422 && statuses.contains(&429),
        "{statuses:?}"
    );

    let agent = ureq::Agent::config_builder().max_redirects(0).proxy(None);
    let old = agent
        .build()
        .new_agent()
        .post(format!("{}/shortener", server.url));
    let moved = old.send("{}").unwrap();
    assert_eq!(moved.status(), 307);
    assert_eq!(moved.headers()["location"], "/api/shortener");
}
