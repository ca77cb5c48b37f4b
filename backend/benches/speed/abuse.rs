//! One typist's edits, beside a client at the same address that takes all it can.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::exchange::{Exchange, Heard};
use crate::support::{ENDLESS_SOURCE, Server};
use crate::timing::{figure, median, pause, percentile, timed_compile};
use crate::workload::{self, Workload, fresh_number};

const CONNECTIONS: usize = 64;

fn times(server: &Server, workload: &Workload) -> Vec<f64> {
    let edit = |_| {
        pause();
        timed_compile(server, &workload.edit()).0
    };
    (0..80).map(edit).collect()
}

/// Asks again and again, whatever it is told.
fn pester(
    url: &str,
    name: Option<&str>,
    request: &(dyn Fn() -> Value + Sync),
    goes_on: &AtomicBool,
) {
    let headers = Vec::from_iter(name.map(|name| ("offload-client", name)));
    while goes_on.load(Ordering::Relaxed) {
        let mut exchange = Exchange::send(url, &headers, &request());
        while goes_on.load(Ordering::Relaxed) {
            if let Heard::End = exchange.listen(Instant::now() + Duration::from_millis(200)) {
                break;
            }
        }
        // The abuser's own machine is not the server's.
        thread::sleep(Duration::from_millis(100));
    }
}

pub fn beside_an_abuser() {
    let (server, all) = (Server::start(), workload::ordinary());
    let (typed, flooded) = (&all[0], &all[1]);
    [typed, flooded].iter().for_each(|it| it.warm(&server));
    let runaway =
        || json!({"language": "cuda", "source": format!("{ENDLESS_SOURCE}// {}", fresh_number())});
    let flood = || flooded.edit();
    let new_flags = || {
        let mut request = typed.edit();
        request["flags"] = json!(format!("-DNEW={}", fresh_number()));
        request
    };
    let abuses: [(_, _, &(dyn Fn() -> Value + Sync)); 5] = [
        ("runaway compiles under one name", Some("abuser"), &runaway),
        ("runaway compiles under no name", None, &runaway),
        ("quick edits under one name", Some("abuser"), &flood),
        ("quick edits under no name", None, &flood),
        ("ever new flags under one name", Some("abuser"), &new_flags),
    ];
    server.await_idle();
    let alone = median(times(&server, typed));
    figure("alone", alone, " ms");
    for (title, name, request) in abuses {
        let goes_on = AtomicBool::new(true);
        let beside = thread::scope(|scope| {
            for _ in 0..CONNECTIONS {
                scope.spawn(|| pester(&server.url, name, request, &goes_on));
            }
            // On a thread of its own, so that its failure too ends the others.
            let times = scope.spawn(|| times(&server, typed)).join();
            goes_on.store(false, Ordering::Relaxed);
            times.unwrap()
        });
        figure(
            &format!("beside {title}"),
            median(beside.clone()) / alone,
            " times",
        );
        figure("  the slowest edit", percentile(beside, 100), " ms");
        server.await_idle();
    }
}
