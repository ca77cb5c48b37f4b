//! Compiles through HTTP and the command line.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use offload::examples::EXAMPLES;
use offload_explorer::toolchain::Toolchain;
use serde_json::{Value, json};

use crate::support::{self, Server, processes};
use crate::timing::{figure, geometric_mean, median, medians, pause, row, timed, timed_compile};
use crate::workload::{self, Workload, commands, folder_for, fresh_number, plain_time, run_plain};

fn edit_times(server: &Server, workload: &Workload) -> (f64, f64) {
    workload.warm(server);
    medians(9, || {
        pause();
        let request = workload.edit();
        let (ours, report) = timed_compile(server, &request);
        pause();
        (plain_time(&request, &report), ours)
    })
}

pub fn one_edit() {
    let server = Server::start();
    let ratios: Vec<_> = workload::ordinary()
        .iter()
        .map(|workload| row(workload.name, edit_times(&server, workload)))
        .collect();
    figure("geometric mean", geometric_mean(&ratios), "x");

    let printf = workload::printf();
    let (plain, ours) = edit_times(&server, &printf);
    row(printf.name, (plain, ours));
    row(
        "  against its back end alone",
        (back_end_time(&server, &printf), ours),
    );
}

pub fn each_clang() {
    let (ids, all) = (
        ["clang-19", "clang-21", "clang-22", "clang-23"],
        workload::ordinary(),
    );
    support::catalogue::install(&ids);
    let server = Server::from_command(support::catalogue::command(), &["--no-warm-up"]);
    for (id, workload) in ids
        .into_iter()
        .flat_map(|id| [(id, &all[0]), (id, &all[1])])
    {
        let edit = || {
            let mut request = workload.edit();
            request["toolchain"] = json!(id);
            request
        };
        workload::warm(&server, edit);
        let root = Toolchain::root(&support::catalogue::cache(), id);
        let times = medians(5, || {
            pause();
            let request = edit();
            let (ours, mut report) = timed_compile(&server, &request);
            let command = &mut report["targets"][0]["command"];
            *command = json!(
                command
                    .as_str()
                    .unwrap()
                    .replace("$TOOLCHAIN", root.to_str().unwrap())
            );
            pause();
            (plain_time(&request, &report), ours)
        });
        row(&format!("{id}, {}", workload.name), times);
    }
}

/// What no handling of headers can save, by the compiler's own clock.
fn back_end_time(server: &Server, workload: &Workload) -> f64 {
    let request = workload.edit();
    let (folder, report) = (folder_for(&request), server.compile(request));
    let command = report["targets"][0]["command"].as_str().unwrap();
    let traced = json!({"command": format!("{command} -Xclang -ftime-trace=trace.json")});
    median((0..5).map(|_| {
        run_plain(&traced, folder.path());
        let trace: Value =
            serde_json::from_slice(&fs::read(folder.path().join("trace.json")).unwrap()).unwrap();
        let total = trace["traceEvents"]
            .as_array()
            .unwrap()
            .iter()
            .find(|event| event["name"] == "Total Backend");
        total.unwrap()["dur"].as_f64().unwrap() / 1000.0
    }))
}

pub fn first_compile() {
    let server = Server::start();
    let all = workload::ordinary();
    for workload in [&all[0], &all[1]] {
        let new_flags = || {
            let mut request = workload.edit();
            request["flags"] = json!(format!("-O3 -DNEW={}", fresh_number()));
            request
        };
        let (mut alone, mut while_preparing, mut plain) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..9 {
            alone.push(timed_compile(&server, &new_flags()).0);
            let request = new_flags();
            let (ours, report) = timed_compile(&server, &request);
            while_preparing.push(ours);
            server.await_idle();
            plain.push(plain_time(&request, &report));
        }
        let plain = median(plain);
        row(workload.name, (plain, median(alone)));
        row(
            "  while the last one is being prepared for",
            (plain, median(while_preparing)),
        );
    }
    let request = all[0].edit();
    let report = server.compile(request.clone());
    server.await_idle();
    row(
        "a repeat",
        (
            plain_time(&request, &report),
            median((0..200).map(|_| timed_compile(&server, &request).0)),
        ),
    );
}

pub fn all_views() {
    let server = Server::start();
    let edit = || crate::typists::edit().1;
    workload::warm(&server, edit);
    let mut in_parallel = Vec::new();
    let (in_turn, ours) = medians(5, || {
        pause();
        let request = edit();
        let (ours, report) = timed_compile(&server, &request);
        server.await_idle();
        let runs: Vec<_> = commands(&report)
            .into_iter()
            .filter(|run| run["name"] != "ptxas")
            .collect();
        let run = |run| run_plain(run, folder_for(&request).path()).0;
        in_parallel.push(
            timed(|| {
                thread::scope(|scope| runs.iter().for_each(|it| drop(scope.spawn(|| run(it)))))
            })
            .0,
        );
        (runs.iter().copied().map(run).sum(), ours)
    });
    row("the plain commands one after another", (in_turn, ours));
    row(
        "the plain commands all at once",
        (median(in_parallel), ours),
    );
}

pub fn many_clients() {
    const CLIENTS: usize = 16;
    let (server, all) = (Server::start(), workload::ordinary());
    all.iter().for_each(|workload| workload.warm(&server));
    server.await_idle();
    let sample = |workload: &Workload| {
        let request = workload.edit();
        (server.compile(request.clone()), request)
    };
    let samples: Vec<_> = all.iter().map(sample).collect();
    let time_per_edit = |rounds: usize, edit: &(dyn Fn(usize) + Sync)| {
        let (next, total) = (AtomicUsize::new(0), rounds * all.len());
        let client = || {
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&n| n < total)
                .for_each(|n| edit(n % all.len()))
        };
        timed(|| thread::scope(|scope| (0..CLIENTS).for_each(|_| drop(scope.spawn(client))))).0
            / total as f64
    };
    let plain = time_per_edit(4, &|which| {
        _ = plain_time(&samples[which].1, &samples[which].0)
    });
    let ours = time_per_edit(30, &|which| {
        assert_eq!(
            server.post("/api/v1/compile", &all[which].edit()).status,
            200
        )
    });
    row("time per edit, all cores busy", (plain, ours));
    figure(
        "edits per second per core",
        1000.0 / ours / thread::available_parallelism().unwrap().get() as f64,
        "",
    );
}

pub fn command_line() {
    let prepared = tempfile::tempdir().unwrap();
    let time = |workload: &Workload| {
        let run = || {
            let request = workload.edit();
            let (folder, mut command) = (folder_for(&request), support::command());
            command.args([
                "compile",
                workload::file_name(&request),
                "--json",
                "--arch",
                workload.arch,
                "--prepared-dir",
            ]);
            command
                .arg(prepared.path())
                .args(["--", "-O3"])
                .current_dir(&folder);
            let (time, output) = timed(|| command.output().unwrap());
            (
                time,
                request,
                serde_json::from_slice::<Value>(&output.stdout).unwrap(),
            )
        };
        support::eventually("the fast path", || {
            (run().2["targets"][0]["path"] == "preamble").then_some(())
        });
        medians(5, || {
            pause();
            let (ours, request, report) = run();
            (plain_time(&request, &report), ours)
        })
    };
    let ratios: Vec<_> = workload::ordinary()
        .iter()
        .map(|workload| row(workload.name, time(workload)))
        .collect();
    figure("geometric mean", geometric_mean(&ratios), "x");
}

pub fn memory() {
    let server = Server::with(&[]);
    let megabytes =
        |id, name| processes::field(id, "smaps_rollup", name).unwrap_or(0) as f64 / 1000.0;
    server.await_log("The examples are warm");
    figure(
        "idle server after warming up, resident",
        megabytes(server.process.id(), "Rss:"),
        " MB",
    );
    let others = || {
        processes::descendants(server.process.id())
            .iter()
            .fold(0.0, |sum, process| sum + megabytes(process.id, "Pss:"))
    };
    figure("  its other processes", others(), " MB");
    server.compile(json!(
        EXAMPLES[0].request(["sm_80", "gfx90a", "gfx1100"].map(String::from).into())
    ));
    server.await_idle();
    figure(
        "  its other processes for a minute after an edit",
        others(),
        " MB",
    );
}
