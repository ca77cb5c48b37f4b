//! The log and the metrics.

use std::collections::BTreeMap;
use std::fs;

use data_encoding::BASE64URL;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::{BEARER, Hosted, KERNEL, TOKEN, request};
use crate::support::{ENDLESS_SOURCE, Reply, eventually};

/// Each series with its value, after checking the form of OpenMetrics' text.
pub fn parse(reply: &Reply) -> BTreeMap<String, f64> {
    let media_type = reply.headers["content-type"].to_str().unwrap();
    assert!(media_type.starts_with("application/openmetrics-text"));
    let text = str::from_utf8(&reply.body).unwrap();
    let (mut all, mut family, mut suffixes) = (BTreeMap::new(), "", &[][..]);
    for line in text.strip_suffix("# EOF\n").unwrap().lines() {
        if let Some(declared) = line.strip_prefix("# TYPE ") {
            let (name, kind) = declared.split_once(' ').unwrap();
            family = name;
            suffixes = match kind {
                "counter" => &["_total"],
                "gauge" => &[""],
                "histogram" => &["_sum", "_count", "_bucket"],
                _ => panic!("{line}"),
            };
        } else if !line.starts_with("# HELP ") {
            let (series, value) = line.rsplit_once(' ').unwrap();
            let suffix = series.split('{').next().unwrap().strip_prefix(family);
            assert!(suffixes.contains(&suffix.unwrap()), "{line}");
            assert_eq!(all.insert(series.into(), value.parse().unwrap()), None);
        }
    }
    all
}

#[test]
fn metrics_count_requests_caches_and_kills() {
    let server = Hosted::with(&[]);
    let await_metric = |series: &str, least: f64| {
        eventually(series, || (server.metric(series) >= least).then_some(()));
    };
    server.compile(request(KERNEL));
    server.compile(request(KERNEL));
    server.post("/api/v1/compile", &json!({}));
    await_metric(
        r#"http_requests_total{route="/api/v1/compile",status="200"}"#,
        2.0,
    );
    await_metric(
        r#"http_requests_total{route="/api/v1/compile",status="400"}"#,
        1.0,
    );
    await_metric("connections", 1.0);
    await_metric(r#"cache_lookups_total{result="hit"}"#, 1.0);
    await_metric(r#"queue_started_total{lane="listing"}"#, 1.0);

    // A stream counts once it has ended.
    let streams = r#"http_request_duration_seconds_count{route="/api/v1/compile/stream"}"#;
    let stream = server.begin(&request(ENDLESS_SOURCE));
    await_metric("queue_requests", 1.0);
    assert_eq!(server.metric(streams), 0.0);
    drop(stream);
    await_metric(streams, 1.0);

    let strict = Hosted::with(&["--time-limit", "1"]);
    strict.compile(request(ENDLESS_SOURCE));
    assert!(strict.metric(r#"sandbox_kills_total{limit="time"}"#) >= 1.0);
    assert!(
        !server.log().contains("route"),
        "requests are logged only if asked"
    );
}

#[test]
fn nothing_of_a_users_reaches_the_log_or_the_metrics() {
    let options = [
        "--access-token",
        TOKEN,
        "--log-requests",
        "--log-format",
        "JSON",
    ];
    let mut server = Hosted::with(&options);
    let headers = [
        BEARER,
        ("offload-client", "canary"),
        ("user-agent", "canary"),
    ];
    let post =
        |path, body: &Value| server.send("POST", path, &headers, body.to_string().as_bytes());
    let sound = json!({
        "language": "cuda", "source": "#include \"canary.h\"\n__global__ void canary() {}",
        "flags": "-DCANARY", "archs": ["sm_80"], "files": [{"name": "canary.h", "source": "// canary"}],
    });
    for (field, value) in [
        ("source", json!("canary is not C++")),
        ("source", json!("#pragma clang __debug crash\ncanary")),
        ("flags", json!("--canary")),
        ("flags", json!("'canary")),
        ("archs", json!(["canary"])),
        ("toolchain", json!("canary")),
        ("files", json!([{"name": "../canary", "source": ""}])),
        (
            "files",
            json!([{"name": "canary", "source": ""}, {"name": "canary/canary", "source": ""}]),
        ),
        ("canary", json!("canary")),
    ] {
        let mut faulty = sound.clone();
        faulty[field] = value;
        post("/api/v1/compile", &faulty);
    }
    post("/api/v1/disassemble?kind=cubin&toolchain=canary", &sound);
    let link = post("/api/v1/links", &sound).json();
    let id = link["id"].as_str().unwrap();
    let state = json!({"sessions": [{"language": "cuda", "source": "// canary"}]});
    let state = BASE64URL.encode(state.to_string().as_bytes());
    assert_eq!(
        server
            .ask(&format!("/api/v1/clientstate?state={state}"), &headers)
            .status,
        200
    );
    post("/api/compiler/canary/compile?options=-DCANARY", &sound);
    for path in [
        format!("/s/{id}?canary"),
        format!("/s/{id}/canary"),
        format!("/api/v1/links/{id}/exports/canary"),
        format!("/clientstate/{state}"),
        format!("/z/{id}"),
        format!("/api/shortlinkinfo/{id}"),
        "/canary".into(),
    ] {
        server.ask(&path, &headers);
        server.ask(&path, &[("authorization", "Bearer canary")]);
        server.ask(&path, &[("host", "canary.example")]);
    }
    let metrics = String::from_utf8(server.ask("/metrics", &[BEARER]).body).unwrap();
    server.signal(Signal::TERM);
    server.server.process.wait().unwrap();

    // A failure of the server's own is logged with its cause, and still without the user's part.
    let broken = Hosted::with(&options);
    fs::create_dir(broken.data.path().join("links.sqlite")).unwrap();
    let body = sound.to_string();
    assert_eq!(
        broken
            .send("POST", "/api/v1/links", &headers, body.as_bytes())
            .status,
        503
    );
    broken.ask(&format!("/s/{id}"), &headers);
    broken.await_log("/s/{id}");

    let log = server.log() + &broken.log();
    for secret in ["canary", id, TOKEN, &state[..24]] {
        let has = |text: &str| text.to_lowercase().contains(&secret.to_lowercase());
        assert!(!has(&log) && !has(&metrics), "{secret} in {log}{metrics}");
    }
    let lines = log
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).expect(line));
    let lines: Vec<_> = lines.collect();
    assert!(lines.iter().any(|it| it["level"] != "INFO"));
    let opened = lines
        .iter()
        .find(|it| it["route"] == "/s/{id}" && it["status"] == 200);
    let opened = opened.unwrap();
    assert_eq!(
        [&opened["method"], &opened["address"]],
        ["GET", "127.0.0.1"]
    );
    assert!(opened["ms"].is_f64() && opened["timestamp"].is_string());
}
