//! What a link holds, and what names it.

use std::fs;

use offload::request::View;
use serde_json::{Value, json};
use tempfile::tempdir;

use super::{
    Kind, Place, SOURCE, import, in_both, open, operate, patiently, request, server, share, text,
    with,
};
use crate::support::{self, Server};

in_both!(
    a_link_gives_back_every_field_of_every_view,
    the_same_content_has_one_id_in_a_store_and_another_elsewhere,
    a_result_that_a_limit_cut_short_does_not_take_the_complete_ones_id,
    a_layout_brings_the_views_that_it_shows_and_the_entry_that_it_points_at,
    bad_requests_are_refused_by_name_and_store_nothing,
    a_link_outlives_its_toolchain_and_can_be_the_baseline_of_another,
);

fn a_link_gives_back_every_field_of_every_view(kind: Kind) {
    let data = kind();
    let server = server(&data, &[]);
    let library = "float scale(float x) { return x * 0.5f; }";
    let source = "#include \"unroll.h\"
extern \"C\" __device__ float scale(float);
__device__ float step(float x) { int unused; return scale(x); }
__global__ void sum(float *x) { for (int i = 0; i < N; ++i) x[i] = step(x[i]); }
void launch(float *x) { sum<<<1, 1>>>(x); }";
    let everything = with(json!({
        "source": source, "flags": "-O2 -Wall -fgpu-flush-denormals-to-zero",
        "archs": ["sm_80", "gfx90a:xnack+", "host"], "views": View::ALL, "highlight": true,
        "files": [
            {"name": "unroll.h", "source": "#define N 4\n"},
            {"name": "scale.c", "source": library, "link": "builtin"},
        ],
    }));
    let link = open(&server, &share(&server, &everything));
    assert_eq!(link["report"], server.compile(link["request"].clone()));
    for field in ["source", "flags", "archs", "views", "files"] {
        assert_eq!(link["request"][field], everything[field]);
    }
    assert_eq!(link["report"]["targets"][1]["ok"], true);

    let manifest = fs::read(support::toolchain_root().join("toolchain.json")).unwrap();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap();
    assert_eq!(link["toolchains"][0]["identity"], manifest["identity"]);
    assert_eq!(link["request"]["toolchain"], link["toolchains"][0]["id"]);
}

#[test]
fn results_are_the_plain_drivers_even_when_a_quicker_path_is_ready() {
    let data = tempdir().unwrap();
    let server = Server::with(&["--no-warm-up", "--data-dir", data.path().to_str().unwrap()]);
    let mut edits = (0..).map(|n| with(json!({"source": format!("{SOURCE}// {n}")})));
    let quick = support::eventually("the fast path", || {
        let edit = edits.next()?;
        (server.compile(edit.clone())["targets"][0]["path"] == "preamble").then_some(edit)
    });
    let link = open(&server, &share(&server, &quick));
    assert_eq!(link["report"]["targets"][0]["path"], "plain");
}

fn the_same_content_has_one_id_in_a_store_and_another_elsewhere(kind: Kind) {
    let (data, other_data) = (kind(), kind());
    let first = server(&data, &[]);
    let made = patiently(|| first.post("/api/v1/links", &request())).json();
    let id = made["id"].as_str().unwrap();
    assert_eq!(id.len(), 16);
    assert_eq!(made["url"], format!("{}/s/{id}", first.url));
    assert_eq!(made["local"], true);
    let before = open(&first, id);

    let respelled = json!({"archs": [" SM_80"], "flags": "-O2 ", "views": ["asm", "asm"],
        "toolchain": before["request"]["toolchain"], "filename": "source.cu"});
    assert_eq!(share(&first, &with(respelled)), id);
    let pointer = json!({"pointer": {"source": {"first": 3, "last": 3}}});
    for change in [json!({"flags": "-O1"}), json!({"layout": pointer})] {
        assert_ne!(share(&first, &with(change)), id);
    }
    assert_eq!(open(&first, &id.to_uppercase()), before);

    drop(first);
    assert_eq!(share(&server(&data, &[]), &request()), id);
    assert_ne!(share(&server(&other_data, &[]), &request()), id);
}

fn a_result_that_a_limit_cut_short_does_not_take_the_complete_ones_id(kind: Kind) {
    let data = kind();
    let starved = server(&data, &["--memory-limit", "64"]);
    let hungry = format!("constexpr int ones[] = {{{}}};", "1,".repeat(600_000));
    let hungry = with(json!({"source": hungry}));
    let made = patiently(|| starved.post("/api/v1/links", &hungry)).json();
    assert!(
        made["notes"][0].as_str().unwrap().contains("limit"),
        "{made}"
    );

    let ample = server(&data, &[]);
    let (cut, whole) = (made["id"].as_str().unwrap(), share(&ample, &hungry));
    assert_eq!(open(&ample, &whole)["report"]["targets"][0]["ok"], true);
    assert_eq!(open(&ample, cut)["report"]["targets"][0]["limit"], "memory");
}

fn a_layout_brings_the_views_that_it_shows_and_the_entry_that_it_points_at(kind: Kind) {
    let data = kind();
    let server = server(&data, &[]);
    let layout = json!({
        "columns": [
            {"request": 0, "arch": "sm_80", "view": "asm"},
            {"request": 1, "arch": "sm_80", "view": "ir", "diff_against": 0},
        ],
        "panel": "contents", "pointer": {"entry": {"bundle": 0, "entry": 0}},
    });
    let scene = with(json!({"further": [with(json!({"flags": "-O0"}))], "layout": layout}));
    let link = open(&server, &share(&server, &scene));
    let ir = &link["further"][0]["report"]["targets"][0]["ir"]["raw"];
    assert!(ir.as_str().unwrap().contains("optnone"));
    assert_eq!(link["layout"]["pointer"], layout["pointer"]);
    assert!(
        link["entry"]["listing"]["raw"]
            .as_str()
            .unwrap()
            .contains("twice")
    );

    for pointer in [
        json!({"source": {"first": 3, "last": 99}}),
        json!({"source": {"file": "none.h", "first": 1, "last": 1}}),
        json!({"listing": {"column": 0, "first": 0, "last": 1}}),
        json!({"listing": {"column": 7, "first": 1, "last": 1}}),
        json!({"cell": {"table": "denormals", "column": 0, "symbol": "none"}}),
        json!({"entry": {"bundle": 0, "entry": 9}}),
    ] {
        let made = server
            .post(
                "/api/v1/links",
                &with(json!({"layout": {"pointer": pointer}})),
            )
            .json();
        assert!(
            made["notes"][0]
                .as_str()
                .unwrap()
                .contains("points at nothing"),
            "{pointer}"
        );
        assert_eq!(
            open(&server, made["id"].as_str().unwrap())["layout"]["pointer"],
            Value::Null
        );
    }
}

fn bad_requests_are_refused_by_name_and_store_nothing(kind: Kind) {
    let data = kind();
    let server = server(&data, &[]);
    let column = |column: Value| json!({"layout": {"columns": [column]}});
    for (fields, status, cause) in [
        (
            json!({"report": {"targets": []}}),
            400,
            "unknown field `report`",
        ),
        (json!({"toolchain": "clang-1"}), 422, "no toolchain"),
        (
            json!({"source": " ".repeat(3 << 20)}),
            413,
            "size of the source",
        ),
        (
            json!({"further": vec![request(); 32]}),
            413,
            "number of requests",
        ),
        (
            json!({"keep": {"link": "0000000000000000", "requests": [0]}}),
            422,
            "not here",
        ),
        (
            column(json!({"request": 1, "arch": "sm_80"})),
            422,
            "names a request",
        ),
        (
            column(json!({"request": 0, "arch": "sm_90"})),
            422,
            "an architecture",
        ),
        (
            column(json!({"request": 0, "arch": "sm_80", "view": "jobs"})),
            422,
            "not a listing",
        ),
        (
            column(json!({"request": 0, "arch": "sm_80", "diff_against": 0})),
            422,
            "itself",
        ),
    ] {
        let reply = server.post("/api/v1/links", &with(fields));
        assert_eq!(reply.status, status, "{}", reply.json());
        assert!(text(&reply.body).contains(cause), "{}", reply.json());
    }
    for id in [
        "0000000000000000",
        "x",
        "%ff",
        "%00",
        "..%2f..",
        &"a".repeat(5000),
    ] {
        for path in [
            "/api/v1/links/ID",
            "/s/ID",
            "/s/ID/embed",
            "/s/ID/preview.png",
            "/api/v1/links/ID/exports/lit",
        ] {
            let reply = server.get(&path.replace("ID", id));
            assert_eq!((reply.status, &reply.json()["status"]), (404, &json!(404)));
        }
    }
    assert!(data.holds_nothing());
}

fn a_link_outlives_its_toolchain_and_can_be_the_baseline_of_another(kind: Kind) {
    let (data, later_data) = (kind(), kind());
    let id = share(&server(&data, &[]), &request());
    let archive = operate(&data, &["export"]).stdout;
    let installed = offload_explorer::install::catalogue::DEFAULT;
    assert!(
        import(
            &later_data,
            &text(&archive).replace(installed, "clang-gone")
        )
        .status
        .success()
    );

    let later = server(&later_data, &[]);
    let old = open(&later, &id);
    assert_eq!(old["report"]["toolchain"], "clang-gone");
    assert!(text(&later.get(&format!("/s/{id}")).body).contains("f32"));
    assert_eq!(later.post("/api/v1/compile", &old["request"]).status, 422);

    let keep = json!({"link": id, "requests": [1]});
    let both = open(
        &later,
        &share(
            &later,
            &with(json!({"further": [old["request"]], "keep": keep})),
        ),
    );
    assert_eq!(both["report"]["toolchain"], installed);
    assert_eq!(both["further"][0]["report"], old["report"]);

    // Kept results never stand beside another source than their own.
    let mut edited = old["request"].clone();
    edited["source"] = json!("// something else");
    let forged = with(json!({"further": [edited], "keep": keep}));
    assert_eq!(later.post("/api/v1/links", &forged).status, 422);
}

#[test]
fn the_terminal_shares_a_file() {
    let (data, folder) = (Place::sqlite(), tempdir().unwrap());
    let server = server(&data, &[]);
    let file = folder.path().join("twice.cu");
    fs::write(&file, SOURCE).unwrap();
    let run = |server: &str, options: &[&str]| {
        let mut command = support::command();
        command
            .arg("share")
            .arg(&file)
            .args(["--server", server, "--arch", "sm_80"]);
        command.args(options).output().unwrap()
    };

    let shared = run(&server.url, &["--lines", "2-3", "--", "-O1"]);
    assert!(
        text(&shared.stderr).contains("only on this machine"),
        "{shared:?}"
    );
    let id = text(&shared.stdout)
        .trim()
        .strip_prefix(&format!("{}/s/", server.url));
    let link = open(&server, id.unwrap());
    assert_eq!(link["request"]["filename"], "twice.cu");
    assert_eq!(link["request"]["flags"], "-O1");
    assert_eq!(link["layout"]["pointer"]["source"]["last"], 3);
    assert_eq!(
        link["report"]["targets"][0]["denormals"][0]["function"],
        "twice"
    );

    for (output, cause) in [
        (
            run(&server.url, &["--toolchain", "clang-1"]),
            "no toolchain",
        ),
        (
            run(&server.url["http://".len()..], &[]),
            "must start with http",
        ),
    ] {
        assert_eq!(output.status.code(), Some(2));
        assert!(text(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
fn a_link_over_the_size_limit_is_refused() {
    let data = Place::sqlite();
    let server = server(&data, &[]);
    // Short to send, and over a megabyte of IR, which each request holds again.
    let large = with(json!({"source": "__device__ char text[200000] = \"a\";", "views": ["ir"]}));
    let mut scene = large.clone();
    scene["further"] = json!(vec![large; 31]);
    let reply = server.post("/api/v1/links", &scene);
    assert_eq!(reply.status, 413);
    assert!(text(&reply.body).contains("limit of 33554432"));
    assert!(data.holds_nothing());
}
