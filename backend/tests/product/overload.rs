//! More work than the machine has room for.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use offload_explorer::engine::capacity;
use serde_json::{Value, json};

use crate::support::exchange::{Exchange, Heard};
use crate::support::{ENDLESS_SOURCE, Server, eventually, processes};

fn server(options: &[&str]) -> Server {
    let always = ["--no-warm-up", "--plain", "--time-limit", "3600"];
    Server::with(&[&always, options].concat())
}

/// Without the vendor's headers it takes a few milliseconds.
fn bare(source: String) -> Value {
    json!({"language": "cuda", "source": source, "archs": ["sm_80"], "flags": "-O3 -nogpuinc -nogpulib"})
}

fn kernel(number: usize) -> String {
    format!("__attribute__((global)) void k(int *p) {{ *p = {number}; }}\n")
}

fn next(exchange: &mut Exchange) -> Value {
    match exchange.listen(Instant::now() + Duration::from_secs(180)) {
        Heard::Json(json) => json,
        _ => panic!("no answer came"),
    }
}

/// Returns with the plan, or with the refusal.
fn runaway(server: &Server, headers: &[(&str, &str)]) -> (Exchange, Value) {
    let source = format!("{ENDLESS_SOURCE}\n{}", kernel(fastrand::usize(..1 << 30)));
    let mut exchange = Exchange::send(&server.url, headers, &bare(source));
    let first = next(&mut exchange);
    (exchange, first)
}

fn assert_answered(server: &Server, name: &str, source: &str, number: usize) {
    let request = bare(format!("{source}\n{}", kernel(number)));
    let mut exchange = Exchange::send(&server.url, &[("offload-client", name)], &request);
    assert!(next(&mut exchange)["plan"].is_object());
    let target = &next(&mut exchange)["target"]["target"];
    let listing = target["asm"]["raw"].as_str().unwrap_or_default();
    assert!(listing.contains(&format!(" {number};")), "{target}");
}

fn metric(server: &Server, name: &str) -> f64 {
    let text = String::from_utf8(server.get("/metrics").body).unwrap();
    let mut samples = text.lines().filter(|line| !line.starts_with('#'));
    let sample = samples.find(|line| line.contains(name)).expect(name);
    sample.rsplit(' ').next().unwrap().parse().unwrap()
}

#[test]
fn past_the_bound_a_client_an_address_and_everyone_are_told_when_to_return() {
    let server = server(&["--queue", "8", "--trusted-proxy", "127.0.0.1"]);
    let mut held = Vec::new();
    let mut ask = |address: &str, name: &str| {
        let headers = [("x-forwarded-for", address), ("offload-client", name)];
        let (exchange, first) = runaway(&server, &headers);
        let status = exchange.status.unwrap();
        assert_eq!(exchange.retry_after.is_some(), status != 200, "{first}");
        held.push(exchange);
        format!("{status} {}", first["detail"].as_str().unwrap_or_default())
    };
    (0..4).for_each(|_| assert_eq!(ask("192.0.2.1", "greedy"), "200 "));
    let own = "429 this client has too many requests waiting";
    assert_eq!(ask("192.0.2.1", "greedy"), own);
    let shared = "429 too many requests from this address are waiting";
    assert_eq!(ask("192.0.2.1", "renamed"), shared);
    (2..6).for_each(|host| assert_eq!(ask(&format!("192.0.2.{host}"), "other"), "200 "));
    assert_eq!(ask("192.0.2.9", "late"), "503 the server's queue is full");
    for path in ["/healthz", "/readyz", "/metrics"] {
        assert_eq!(server.get(path).status, 200, "{path}");
    }

    drop(held);
    eventually("an empty queue", || {
        (server.compilers().is_empty() && server.get("/api/v1/links/none").status == 404)
            .then_some(())
    });
    assert_answered(&server, "late", "", 7001);
}

#[test]
fn runaways_yield_to_other_clients_at_their_address() {
    let cores = capacity::cores();
    for names in [&[("offload-client", "greedy")][..], &[]] {
        let server = server(&[]);
        let runaways = (0..(10 * cores).min(30)).map(|_| runaway(&server, names));
        let _runaways: Vec<_> = runaways.collect();
        // They would hold their places for an hour.
        let mut number = 7000;
        eventually("a runaway at a low priority", || {
            number += 1;
            assert_answered(&server, "typist", "", number);
            let compilers = server.compilers().into_iter();
            let groups = compilers.filter_map(|id| rustix::process::Pid::from_raw(id as i32));
            let own = rustix::process::getpriority_process(None).unwrap();
            groups
                .filter_map(|id| rustix::process::getpriority_process(Some(id)).ok())
                .find(|nice| *nice == (own + 10).min(19))
        });
        let wardens = processes::descendants(server.process.id()).into_iter();
        let working = wardens.filter(|it| it.command.contains("--offload-arch"));
        assert!(working.count() <= 8 * cores + 2);
    }
}

#[test]
fn compiles_that_do_not_fit_in_memory_together_all_succeed_in_turn() {
    // Clang keeps each expansion of a macro until the end.
    const HUNGRY: &str = "#define A(x) x x x x x x x x x x\n#define GONE(...)\n#define DROP(...) GONE(__VA_ARGS__)\n\
        DROP(A(A(A(A(A(A(1 1)))))))\n\
        constexpr long spin(long n) { for (int i = 0; i < 200000; ++i) n += i; return n; }\n\
        static_assert(spin(1) + spin(2) > 0);";
    let server = server(&["--memory-limit", "400", "--total-memory", "400"]);
    thread::scope(|scope| {
        for number in 7001..7005 {
            let server = &server;
            scope.spawn(move || assert_answered(server, "hungry", HUNGRY, number));
        }
    });
    assert!(metric(&server, "restarts") >= 1.0);
}

#[test]
fn a_total_below_one_commands_memory_is_named_at_start() {
    let mut command = crate::support::command();
    let output = command
        .args(["serve", "--total-memory", "100"])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        !output.status.success() && said.contains("less than the 2048 MiB"),
        "{said}"
    );
}

#[test]
fn each_of_many_clients_gets_its_own_answers() {
    let server = server(&[]);
    thread::scope(|scope| {
        for client in 0..60 {
            let server = &server;
            scope.spawn(move || {
                // Neighbours ask for the same, and one of the two gives up.
                let number = 7000 + client / 2;
                if client % 2 == 0 {
                    let mut exchange =
                        Exchange::send(&server.url, &[], &bare(format!("\n{}", kernel(number))));
                    next(&mut exchange);
                } else {
                    assert_answered(server, &client.to_string(), "", number);
                }
            });
        }
    });
}

#[test]
fn the_demangler_is_counted_among_a_clients_tools() {
    let server = server(&[]);
    assert_answered(&server, "typist", "", 7001);
    assert_eq!(metric(&server, "started_total{lane=\"listing\""), 2.0);
}

#[test]
fn a_large_answer_keeps_its_place_in_the_queue_until_it_is_read() {
    let server = server(&[]);
    let mut connection =
        ask_without_reading(&server, "POST /api/v1/compile", &wordy(6).to_string());
    assert_eq!(metric(&server, "queue_requests "), 1.0);

    let mut rest = String::new();
    connection.read_to_string(&mut rest).unwrap();
    let (head, body) = rest.split_once("\r\n\r\n").unwrap();
    assert!(
        head.contains(&format!("content-length: {}", body.len())),
        "{head}"
    );
    eventually("an empty queue", || {
        (metric(&server, "queue_requests ") == 0.0).then_some(())
    });
}

/// Its PTX, which is not asked for but is held, has 10 MB for each architecture.
fn wordy(archs: usize) -> Value {
    let mut request = bare(format!(
        "__attribute__((device)) char text[] = \"{}\";",
        "x".repeat(2_000_000)
    ));
    let all = ["sm_70", "sm_75", "sm_80", "sm_86", "sm_89", "sm_90"];
    request["archs"] = json!(all[..archs]);
    request["views"] = json!(["preprocessed"]);
    request
}

fn last_event(server: &Server, request: &Value) -> Value {
    let mut stream = Exchange::send(&server.url, &[], request);
    let mut events = std::iter::repeat_with(|| next(&mut stream));
    events
        .find(|it| it["failed"].is_object() || it["done"].is_object())
        .unwrap()
}

#[test]
fn results_that_the_server_cannot_hold_are_refused_with_the_limit() {
    let server = server(&["--memory-limit", "256", "--total-memory", "256"]);
    let cause =
        "the size in MiB of the results, over all architectures and views, is over the limit of 56";
    let entry = "/api/v1/compile/entry?vendor=nvidia&bundle=0&entry=0";
    for path in ["/api/v1/compile", "/api/v1/exports/markdown", entry] {
        let refusal = server.post(path, &wordy(6));
        assert_eq!(
            (refusal.status, &refusal.json()["detail"]),
            (413, &json!(cause))
        );
    }
    let failed = json!({"detail": cause, "refused": true, "retry_after": null});
    assert_eq!(last_event(&server, &wordy(6))["failed"], failed);

    // The listings are small, since nothing uses the array.
    let mut linked = wordy(6);
    let library = "char ballast[12 << 20] = \"text\";";
    linked["source"] = json!(kernel(1));
    linked["files"] = json!([{"name": "lib.c", "source": library, "link": "builtin"}]);
    assert_eq!(server.post("/api/v1/compile", &linked).status, 413);
    assert_eq!(server.compile(wordy(1))["targets"][0]["ok"], true);
}

/// Returns when the answer has begun.
fn ask_without_reading(server: &Server, route: &str, body: &str) -> TcpStream {
    let address = &server.url["http://".len()..];
    let mut connection = TcpStream::connect(address).unwrap();
    let head = format!("{route} HTTP/1.1\r\nhost: {address}\r\nconnection: close");
    write!(
        connection,
        "{head}\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    connection.read_exact(&mut [0]).unwrap();
    connection
}

#[test]
fn unread_answers_hold_back_large_ones_only() {
    let data = tempfile::tempdir().unwrap();
    let folder = data.path().to_str().unwrap();
    let server = server(&[
        "--memory-limit",
        "256",
        "--total-memory",
        "256",
        "--data-dir",
        folder,
    ]);
    let mut large = wordy(1);
    large["views"] = json!(["asm"]);
    let link = server.post("/api/v1/links", &large).json();
    let link = format!("/api/v1/links/{}", link["id"].as_str().unwrap());
    let unread = [(); 2].map(|()| ask_without_reading(&server, &format!("GET {link}"), ""));

    let cause = "the server holds too many large results just now";
    // Beside their 44 MB, a third passes the address's share, and the compile's 30 the server's 64 MiB.
    for (refusal, status) in [
        (server.get(&link), 429),
        (server.post("/api/v1/compile", &large), 503),
    ] {
        assert_eq!(refusal.json()["detail"], cause);
        assert_eq!(refusal.status, status);
    }
    let failed = &last_event(&server, &large)["failed"];
    assert_eq!(failed["detail"], cause);
    assert!(failed["retry_after"].as_u64() >= Some(1));
    assert_answered(&server, "typist", "", 7001);
    drop(unread);
    eventually("room for it", || {
        (server.get(&link).status == 200).then_some(())
    });
}

#[test]
fn compiles_that_wait_take_the_fast_path_once_it_is_prepared() {
    let server = Server::start();
    let send = |number: usize| {
        let source = format!("__global__ void k(int *p) {{ *p = {number}; }}");
        let request = json!({"language": "cuda", "source": source, "archs": ["sm_80"]});
        Exchange::send(&server.url, &[], &request)
    };
    let mut class: Vec<_> = (0..50 * capacity::cores().min(8)).map(send).collect();
    let path = |exchange: &mut Exchange| {
        assert!(next(exchange)["plan"].is_object());
        next(exchange)["target"]["target"]["path"].clone()
    };
    let paths: Vec<_> = class.iter_mut().map(path).collect();
    assert!(paths.contains(&json!("plain")) && paths.contains(&json!("preamble")));
}
