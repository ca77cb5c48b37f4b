//! An edit with each further view open: through HTTP, the command line and the page.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::page;
use crate::support::{self, Server};
use crate::timing::{figure, median, medians, pause, row, timed, timed_compile};
use crate::workload::{self, Workload, file_name, folder_for, fresh_number};

/// The view, what opens it on the page, and the element that shows it.
const VIEWS: [(&str, &str, &str); 9] = [
    ("denormals", "", ".denormals"),
    ("trails", "$('.function .modes').click()", ".trail"),
    (
        "resources",
        "press('.tables', 'Resources')",
        ".panel.resources",
    ),
    ("sides", "press('.tables', 'Host/device')", ".panel.sides"),
    (
        "machine",
        "press('.tables', 'Denormals'), press('.column', 'SASS')",
        ".column",
    ),
    ("ir", "press('.column', 'IR')", ".column"),
    ("linked-ir", "stage(1)", ".column"),
    ("preprocessed", "stage(0)", ".column"),
    (
        "remarks",
        "press('.column', 'PTX'), press('.source', 'Remarks')",
        ".source span.ages",
    ),
];
const CONTROLS: &str = "void Object.assign(window, {
    press: (scope, label) => $$(scope + ' button').find(it => it.textContent == label).click(),
    stage(index) {
        const select = $('.column select');
        select.selectedIndex = index;
        select.dispatchEvent(new Event('change', { bubbles: true }));
    },
})";
const ROUNDS: usize = 3;

fn with_view(workload: &Workload, view: &str) -> Value {
    let mut request = workload.edit();
    request["views"] = json!(["asm", view]);
    request
}

/// Runs `compile` on a new edit, and returns its time and output.
fn command_line(
    workload: &Workload,
    view: &str,
    prepared: &Path,
    options: &[&str],
) -> (f64, Vec<u8>) {
    let request = workload.edit();
    let (folder, mut command) = (folder_for(&request), support::command());
    command.args([
        "compile",
        file_name(&request),
        "--arch",
        workload.arch,
        "--view",
        "asm",
        "--view",
        view,
    ]);
    command
        .arg("--prepared-dir")
        .arg(prepared)
        .args(options)
        .args(["--", "-O3"]);
    let (time, output) = timed(|| command.current_dir(&folder).output().unwrap());
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    (time, output.stdout)
}

/// The exported script holds the plain commands behind a view.
fn plain_time(workload: &Workload, view: &str, prepared: &Path) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let (_, script) = command_line(workload, view, prepared, &["--export", "script"]);
    fs::write(folder.path().join("script"), script).unwrap();
    let (time, output) = timed(|| support::shell("sh script", folder.path()).output().unwrap());
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    time
}

pub fn each_view() {
    let (server, all) = (Server::start(), workload::ordinary());
    let prepared = server.prepared.path();
    for workload in [&all[0], &all[8]] {
        println!(
            "  {}: times for plain, HTTP, `compile` and the page",
            workload.name
        );
        let browser = page::open_alone(&server, CONTROLS);
        workload.warm(&server);
        for (view, opener, shown) in VIEWS {
            for _ in 0..2 {
                server.compile(with_view(workload, view));
                server.await_idle();
            }
            let time = |once: &dyn Fn() -> f64| median((0..ROUNDS).map(|_| (pause(), once()).1));
            let http = time(&|| timed_compile(&server, &with_view(workload, view)).0);
            let terminal = time(&|| command_line(workload, view, prepared, &[]).0);
            let plain = plain_time(workload, view, prepared);
            let in_page = on_the_page(&browser, &server, workload, opener, shown);
            let ratios = [http, terminal, in_page]
                .map(|ours| format!("{ours:7.0} ms {:5.1}x", plain / ours));
            println!("    {view:14}{plain:7.0} ms{}", ratios.concat());
        }
    }
}

fn on_the_page(
    browser: &Browser,
    server: &Server,
    workload: &Workload,
    opener: &str,
    shown: &str,
) -> f64 {
    browser.eval(&format!(
        "void (0, {})",
        if opener.is_empty() { "0" } else { opener }
    ));
    browser.wait_for(&format!("$({})", json!(shown)));
    let edit = || {
        page::settle(browser, server);
        page::time_paste(browser, workload.edit()["source"].as_str().unwrap(), shown)
    };
    let time = median((0..ROUNDS).map(|_| edit()));
    page::settle(browser, server);
    time
}

pub fn denormal_table() {
    let (server, all) = (Server::start(), workload::ordinary());
    for workload in [&all[0], &all[1], &all[5], &all[8]] {
        workload::warm(&server, || with_view(workload, "denormals"));
        let time = |request| (pause(), timed_compile(&server, &request).0).1;
        let (alone, with_table) = medians(9, || {
            (
                time(workload.edit()),
                time(with_view(workload, "denormals")),
            )
        });
        figure(
            &format!("{}, with the table over without", workload.name),
            with_table / alone,
            " times",
        );
    }

    let with_library = |edit: u32| {
        let source = format!("__device__ float root(float x) {{ return sqrtf(x) * {edit}; }}");
        let mut request = all[0].edit();
        request["files"] =
            json!([{"name": "lib.cu", "source": source, "flags": "-O2", "link": "builtin"}]);
        request
    };
    support::eventually("the fast path", || {
        (server.compile(with_library(0))["targets"][0]["path"] == "preamble").then_some(())
    });
    let time = |edit| (pause(), timed_compile(&server, &with_library(edit)).0).1;
    row(
        "a CUDA library changed, and unchanged",
        medians(5, || (time(fresh_number()), time(0))),
    );

    let browser = page::open_alone(&server, CONTROLS);
    for count in [1250, 5000] {
        let function =
            |n| format!("__device__ float f{n}(float x) {{ return x * {n}.5f + EDIT; }}\n");
        let workload = workload::workload(
            "",
            "cuda",
            "sm_80",
            &(0..count).map(function).collect::<String>(),
        );
        workload.warm(&server);
        let http = median(
            (0..ROUNDS).map(|_| timed_compile(&server, &with_view(&workload, "denormals")).0),
        );
        figure(
            &format!("{count} functions, an edit with the table"),
            http,
            " ms",
        );
        let source = workload.edit()["source"].take();
        figure(
            "  on the page",
            page::time_paste(&browser, source.as_str().unwrap(), ".denormals"),
            " ms",
        );
        page::settle(&browser, &server);
    }
}
