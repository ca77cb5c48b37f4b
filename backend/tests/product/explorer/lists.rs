//! Languages, compilers, and the small things that clients ask for beside them.

use std::collections::HashSet;

use serde_json::json;

use super::{CUDA, HIP, SOURCE, compile, each, get, post, text};
use crate::support::{Server, catalogue};

#[test]
fn each_toolchain_and_architecture_that_compiles_is_a_compiler_and_the_default_is_first() {
    let server = catalogue::server(&["nvcc", "clang-14", "clang-19"]);
    let (toolchains, all) = (
        get(&server, "/api/v1/toolchains"),
        get(&server, "/api/compilers/"),
    );
    let mut accepted = HashSet::new();
    for toolchain in toolchains.as_array().unwrap() {
        let id = toolchain["id"].as_str().unwrap();
        let mut archs = each(&toolchain["archs"], "name");
        let is_clang = toolchain["compiler"] == "clang";
        archs.extend(is_clang.then_some("host"));
        for language in ["cuda"].into_iter().chain(is_clang.then_some("hip")) {
            accepted.extend(archs.iter().map(|arch| format!("{language}-{id}-{arch}")));
        }
    }
    let ids = each(&all, "id");
    assert!(ids.iter().all(|id| accepted.remove(*id)));
    // What is left is accepted by its driver, and then fails in the back end.
    accepted.retain(|id| {
        let starts = [
            "cuda-nvcc-",
            "hip-clang-19-gfx",
            "hip-clang-21-gfx",
            "hip-clang-21-sm",
        ];
        starts.iter().any(|it| id.starts_with(it))
    });
    let mut broken = HashSet::new();
    for arch in ["gfx600", "gfx601", "gfx602"] {
        broken.extend([19, 21].map(|it| format!("hip-clang-{it}-{arch}")));
    }
    for family in ["9", "10-1", "10-3", "11", "12"] {
        broken.insert(format!("hip-clang-19-gfx{family}-generic"));
    }
    assert_eq!(accepted, broken);
    for (flags, code) in [("", 1), ("-mcode-object-version=6", 0)] {
        let body = json!({"source": SOURCE, "options": {"userArguments": flags}});
        let result = compile(&server, "hip-clang-19-gfx11-generic", body);
        assert_eq!(result["code"], code, "{result}");
    }
    // Some clients choose by name.
    let names: HashSet<_> = each(&all, "name").into_iter().collect();
    assert_eq!(names.len(), ids.len());
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
    assert!(ids.iter().all(|id| id.chars().all(is_safe)));

    assert_eq!(ids[0], CUDA);
    assert_eq!(get(&server, "/api/compilers/hip")[0]["id"], HIP);
    let languages = get(&server, "/api/languages?fields=id,defaultCompiler");
    assert_eq!(each(&languages, "defaultCompiler"), [CUDA, HIP]);

    // Every ID leads back to its compiler; a refusal shows that without a compile.
    let mut random = fastrand::Rng::with_seed(1);
    let execution = json!({"source": "", "options": {"filters": {"execute": true}}});
    for _ in 0..60 {
        let id = ids[random.usize(..ids.len())];
        assert_eq!(compile(&server, id, execution.clone())["code"], -1);
    }
    for (id, mark) in [
        ("cuda-nvcc-sm_80", "NVVM"),
        ("hip-clang-14-sm_80", ".target sm_80"),
        ("CUDA-clang-21-gfx11-generic", "--gfx11-generic"),
        ("hip-clang-21-gfx90a:xnack-", "--gfx90a:xnack-"),
    ] {
        let options = json!({"filters": {"commentOnly": false}});
        let result = compile(&server, id, json!({"source": SOURCE, "options": options}));
        let listing = each(&result["asm"], "text").concat();
        assert!(listing.contains(mark), "{id}: {result}");
    }
    for id in [
        "hip-nvcc-sm_80",
        "cuda-nvcc-gfx90a",
        "cuda-nvcc-host",
        "cuda-clang-21-sm_35",
        "cuda-clang-1-sm_80",
        "cuda--sm_80",
        "cuda-clang-21",
    ] {
        let reply = post(&server, &format!("/api/compiler/{id}/compile"), &execution);
        assert_eq!(reply.status, 404, "{id}");
        assert!(reply.json()["error"].as_str().unwrap().contains(id));
    }
}

#[test]
fn lists_are_text_unless_json_is_preferred_and_have_the_fields_asked_for() {
    let server = Server::plain();
    let table = "Id   | Name\ncuda | CUDA C++\nhip  | HIP\n";
    let is_json = |accept: &str| {
        let reply = server.send("GET", "/api/languages", &[("accept", accept)], b"");
        assert!(text(&reply) == table || reply.json().is_array());
        text(&reply) != table
    };
    for (accept, json) in [
        ("*/*", false),
        ("text/html,application/xml;q=0.9,*/*;q=0.8", false),
        ("text/plain, application/json", false),
        ("application/json;q=0", false),
        ("application/json;q=0.5, */*", false),
        ("Application/JSON", true),
        ("*/*, application/json", true),
        ("application/json, text/plain, */*", true),
        ("text/plain;q=0.4, application/*; q=0.5", true),
    ] {
        assert_eq!(is_json(accept), json, "{accept}");
    }
    let pieces = [
        "text/plain",
        "text/*",
        "*/*",
        ",",
        ";",
        "q=",
        "0.5",
        "NaN",
        "-1",
        "1e99",
        " ",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..100 {
        let noise = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]);
        let noise: String = noise.collect();
        assert!(
            !is_json(&format!("application/json;q=0,{noise}")),
            "{noise}"
        );
    }

    let first = get(&server, "/api/compilers/cuda")[0].take();
    let expected = json!({
        "id": CUDA, "name": "CUDA clang-21 sm_80 (A100)", "lang": "cuda",
        "compilerType": "clang-cuda", "semver": "21.1.8", "instructionSet": "ptx",
    });
    assert_eq!(first, expected);
    let chosen = get(
        &server,
        "/api/compilers/hip?fields=id%2CsupportsExecute,other",
    );
    assert_eq!(chosen[0], json!({"id": HIP, "supportsExecute": false}));
    let all = get(&server, "/api/compilers/hip?fields=all");
    assert_eq!(all[0]["supportsBinaryObject"], true);
    assert!(each(&all, "name").contains(&"HIP clang-21 sm_80 (A100, bridged)"));
    assert_eq!(get(&server, "/api/compilers/rust"), json!([]));
    let reply = server.get("/api/compilers");
    assert!(text(&reply).starts_with("Compiler Name "));
    assert!(text(&reply).lines().nth(1).unwrap().starts_with(CUDA));
}

#[test]
fn what_editors_ask_for_at_the_start_of_a_session_is_answered() {
    let server = Server::plain();
    for path in ["/api/libraries/cuda", "/api/tools/hip", "/api/formats"] {
        assert_eq!(get(&server, path), json!([]));
    }
    let first = get(&server, "/source/builtin/list")[0].take();
    let [lang, file] = ["lang", "file"].map(|it| first[it].as_str().unwrap());
    let example = get(&server, &format!("/source/builtin/load/{lang}/{file}"));
    assert!(example["file"].as_str().unwrap().contains("__global__"));
    assert_eq!(
        get(&server, "/api/languages?fields=all")[0]["example"],
        example["file"]
    );

    for path in ["/api/asm/ptx/fma.rn.f32", "/api/asm/gcn/s_waitcnt"] {
        let entry = get(&server, path);
        assert!(entry["tooltip"].as_str().unwrap().len() > 10);
        assert!(entry["url"].as_str().unwrap().starts_with("https://"));
    }
    for (reply, cause) in [
        (
            server.get("/api/asm/amd64/mov"),
            "no explanation of \"mov\"",
        ),
        (
            post(&server, "/api/format/clangformat", &json!({})),
            "Formatting is not",
        ),
    ] {
        assert_eq!(reply.status, 404);
        assert!(reply.json()["error"].as_str().unwrap().contains(cause));
    }
}
