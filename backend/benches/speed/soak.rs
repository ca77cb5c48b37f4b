//! 100,000 requests of every kind, and what the server holds after each fifth of them.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::json;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::support::exchange::Exchange;
use crate::support::{self, ENDLESS_SOURCE, Server, processes};
use crate::workload::{self, Workload, fresh_number};

const REQUESTS: usize = 100_000;
const PARTS: usize = 5;
const CLIENTS: usize = 8;

fn ask(server: &Server, workloads: &[Workload], link: &str, number: usize) {
    let name = format!("client-{number}");
    let post = |path, body: String| {
        let reply = server.send("POST", path, &[("offload-client", &name)], body.as_bytes());
        reply.status
    };
    let compile = |request: serde_json::Value| post("/api/v1/compile", request.to_string());
    let mut edit = workloads[number / 1000 % 2].edit();
    let repeat =
        json!({"language": "cuda", "source": "__global__ void k() {}", "archs": ["sm_80"]});
    let (status, expected) = match number * 7 % 1000 {
        0 => {
            edit["flags"] = json!(format!("-DNEW={}", fresh_number()));
            (compile(edit), 200)
        }
        1..10 => {
            edit["source"] = json!(format!("{ENDLESS_SOURCE}// {number}"));
            let (mut exchange, soon) = (
                Exchange::send(&server.url, &[], &edit),
                Duration::from_millis(30),
            );
            let _plan = exchange.listen(Instant::now() + soon);
            return thread::sleep(soon);
        }
        10..20 => {
            edit["source"] = json!(format!("{}\nmistake", edit["source"].as_str().unwrap()));
            (compile(edit), 200)
        }
        20..100 => (compile(edit), 200),
        100..110 => (post("/api/v1/links", repeat.to_string()), 200),
        110..200 => (post("/api/v1/compile", format!("{{{number}")), 400),
        200..300 => (server.get(&format!("/api/v1/links/{link}")).status, 200),
        300..350 => (server.get(&format!("/s/{link}")).status, 200),
        350..400 => (server.get(&format!("/s/{number}")).status, 404),
        400..450 => (server.get("/").status, 200),
        450..460 => (server.get("/metrics").status, 200),
        _ => (compile(repeat), 200),
    };
    assert_eq!(status, expected, "request {number}");
}

pub fn soak() {
    let data = TempDir::new().unwrap();
    // The caches are small, so that they are full early and anything that still grows is a leak.
    let options = "--no-warm-up --memory-cache 16 --disk-cache 200 --link-rate 0 --data-dir";
    let options = options.split(' ').chain(data.path().to_str());
    let server = Server::with(&options.collect::<Vec<_>>());
    let workloads = workload::ordinary();
    workloads[..2].iter().for_each(|it| it.warm(&server));
    let link = server.post("/api/v1/links", &workloads[0].edit()).json();
    let (id, link) = (server.process.id(), link["id"].as_str().unwrap());

    println!("  requests  resident MB  descriptors  threads  processes  disk MB");
    for part in 1..=PARTS {
        let (next, end) = (
            AtomicUsize::new((part - 1) * REQUESTS / PARTS),
            part * REQUESTS / PARTS,
        );
        let client = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let numbers = numbers.take_while(|number| *number < end);
            numbers.for_each(|number| ask(&server, &workloads, link, number));
        };
        thread::scope(|scope| (0..CLIENTS).for_each(|_| drop(scope.spawn(client))));
        server.await_idle();
        let scratch = support::cache().join("scratch");
        let files = [server.prepared.path(), data.path(), &scratch].map(WalkDir::new);
        let sizes = files.into_iter().flatten().flatten();
        let disk: u64 = sizes.filter_map(|it| Some(it.metadata().ok()?.len())).sum();
        println!(
            "  {end:8}{:13}{:13}{:9}{:11}{:9}",
            processes::field(id, "status", "VmRSS:").unwrap() / 1000,
            fs::read_dir(format!("/proc/{id}/fd")).unwrap().count(),
            processes::field(id, "status", "Threads:").unwrap(),
            processes::descendants(id).len(),
            disk / 1_000_000,
        );
    }
}
