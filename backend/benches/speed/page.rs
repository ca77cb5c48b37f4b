//! The page in Chromium.

use fantoccini::key::Key;
use serde_json::json;

use crate::binaries;
use crate::browser::Browser;
use crate::support::{self, Server, processes};
use crate::timing::{figure, median, pause, row, timed, timed_compile};
use crate::workload::{self, folder_for, plain_time, run_plain};

const SETTLED: &str = "$('.column') && !$('[data-state=stale]:not([hidden])')";

/// After the next key or paste, `window.painted` gives for each column the milliseconds until the
/// frame after the one in which it turned fresh.
const WATCH: &str = "void (window.painted = Promise.all($$('.column').map(column => new Promise(done => {
    let start;
    for (const kind of ['keydown', 'paste']) addEventListener(kind, event => start ??= event.timeStamp, { capture: true, once: true });
    const observer = new MutationObserver(() => {
        if (start === undefined || column.dataset.state != 'fresh') return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
    observer.observe(column, { attributeFilter: ['data-state'] });
}))))";

fn painted(browser: &Browser) -> Vec<f64> {
    serde_json::from_value(browser.eval("painted")).unwrap()
}

fn open(server: &Server) -> Browser {
    let browser = Browser::start();
    browser.open(&server.url);
    browser.wait_for(SETTLED);
    browser
}

/// With the NVIDIA column alone, after running `script`.
pub fn open_alone(server: &Server, script: &str) -> Browser {
    let browser = open(server);
    browser.click("[aria-label='Close gfx90a']");
    browser.click("[aria-label='Close gfx1100']");
    browser.eval(script);
    browser
}

pub fn settle(browser: &Browser, server: &Server) {
    browser.wait_for(SETTLED);
    server.await_idle();
}

/// From pasting `source` to the frame after the one in which `shown` is fresh again.
pub fn time_paste(browser: &Browser, source: &str, shown: &str) -> f64 {
    browser.select_source();
    browser.eval(&WATCH.replace(".column", shown));
    browser.paste(source);
    painted(browser)[0]
}

/// The longest task, from 50 ms up, between `act` and the moment that `done` holds.
fn longest_task(browser: &Browser, act: impl FnOnce(), done: &str) -> f64 {
    browser.eval("tasks.length = 0");
    act();
    browser.wait_for(done);
    pause();
    browser.eval("Math.max(0, ...tasks)").as_f64().unwrap()
}

pub fn interactions() {
    let server = Server::with(&["--no-warm-up", "--plain", "--time-limit", "900"]);
    let browser = open_alone(
        &server,
        "(window.tasks = [], new PerformanceObserver(list => tasks.push(...list.getEntries().map(it => it.duration))).observe({ type: 'longtask' }))",
    );
    let (browser, workload) = (&browser, workload::long_listing(100_000));
    let edit = || paste(browser, workload.edit()["source"].as_str().unwrap());
    let keys = |keys: String| {
        move || {
            browser.eval("$$('.listing').at(-1).focus()");
            browser.press(&keys);
        }
    };
    let measure =
        |name, act: &dyn Fn(), done| figure(name, longest_task(browser, act, done), " ms");
    let (enter, escape) = (char::from(Key::Enter), char::from(Key::Escape));
    measure("arriving", &edit, "$('.listing').scrollHeight > 1e6");
    measure(
        "going to the end",
        &keys(Key::End.to_string()),
        "$('.line.selected')",
    );
    measure("the kernel menu", &keys("f".into()), "$('#choices b')");
    measure(
        "picking a kernel",
        &|| browser.press(&format!("77{enter}")),
        "text('.line.selected').includes('77')",
    );
    measure(
        "opening the search",
        &keys("/".into()),
        "document.activeElement.matches('.find input')",
    );
    measure(
        "searching",
        &|| browser.press("fma"),
        "text('.tally').includes(' of ')",
    );
    measure(
        "a register's uses",
        &|| (browser.press(&escape.to_string()), keys("r".into())()).1,
        "text('.find').includes('Uses')",
    );
    measure(
        "a baseline and its diff",
        &keys(format!("{escape}b")),
        "text('.comparison').includes('No change')",
    );
    measure(
        "a diff after an edit",
        &edit,
        "text('.comparison').includes('+')",
    );
}

fn paste(browser: &Browser, source: &str) {
    browser.select_source();
    browser.eval(WATCH);
    browser.paste(source);
}

pub fn keystroke() {
    let server = Server::with(&[]);
    server.await_log("The examples are warm");
    let browser = open(&server);
    let transferred =
        "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)";
    figure(
        "cold page, transferred",
        browser.eval(transferred).as_f64().unwrap() / 1000.0,
        " kB",
    );

    let request = json!(
        offload::examples::EXAMPLES[0]
            .request(["sm_80", "gfx90a", "gfx1100"].map(String::from).into())
    );
    // The keys lengthen a constant in the kernel's last statement.
    paste(
        &browser,
        &request["source"]
            .as_str()
            .unwrap()
            .replace("y[i];\n}\n", "y[i] + 0.5f;}"),
    );
    browser.press(&Key::Left.repeat(3));
    let type_a_key = |key: u32| {
        browser.wait_for(SETTLED);
        server.await_idle();
        browser.eval(WATCH);
        browser.press(&(1 + key % 9).to_string());
        painted(&browser)
    };
    let samples: Vec<_> = (0..15).map(type_a_key).collect();
    server.await_idle();

    let report = server.compile(request.clone());
    for (index, target) in report["targets"].as_array().unwrap().iter().enumerate() {
        let plain = median((0..5).map(|_| run_plain(target, folder_for(&request).path()).0));
        row(
            target["arch"].as_str().unwrap(),
            (plain, median(samples.iter().map(|sample| sample[index]))),
        );
    }
}

pub fn long_listing() {
    let server = Server::with(&[
        "--no-warm-up",
        "--plain",
        "--time-limit",
        "900",
        "--memory-limit",
        "8192",
        "--memory-cache",
        "4096",
    ]);
    let browser = open_alone(&server, "0");
    for lines in [100_000, 1_000_000] {
        let mut request = workload::long_listing(lines).edit();
        // The compiler's output is now remembered, so what follows is all but the compile.
        request["views"] = json!([]);
        server.compile(request.clone());
        paste(&browser, request["source"].as_str().unwrap());
        let in_page = painted(&browser)[0];
        let longest_frame = browser.eval(
            "(async listing => {
                let longest = 0, last = performance.now();
                for (let frame = 0; frame < 120; frame++) {
                    listing.scrollTop += 700;
                    await new Promise(requestAnimationFrame);
                    [longest, last] = [Math.max(longest, performance.now() - last), performance.now()];
                }
                return longest;
            })($('.listing'))",
        );
        paste(&browser, "__global__ void k() {}");
        browser.wait_for(SETTLED);
        pause();

        (request["views"], request["highlight"]) = (json!(["asm"]), json!(false));
        let (over_http, report) = timed_compile(&server, &request);
        let plain = plain_time(&request, &report);
        let shown = report["targets"][0]["asm"]["lines"]
            .as_array()
            .unwrap()
            .len();
        row(
            &format!("{shown} lines, read, sent and painted"),
            (plain, in_page),
        );
        row("  read and sent", (plain, over_http));
        figure(
            "  longest frame while scrolling",
            longest_frame.as_f64().unwrap(),
            " ms",
        );
    }
}

pub fn large_library() {
    let (folder, server) = (binaries::large_library(), Server::plain());
    let browser = open(&server);
    let megabytes = || {
        let all = processes::descendants(std::process::id())
            .into_iter()
            .filter(|process| process.command.contains("chromium"));
        all.filter_map(|process| processes::field(process.id, "status", "RssAnon:"))
            .sum::<u64>() as f64
            / 1000.0
    };
    browser.eval("void (function frame(last) {
        requestAnimationFrame(now => (window.longest = Math.max(window.longest ?? 0, now - last), frame(now)));
    })(performance.now())");
    let (before, mut peak) = (megabytes(), 0.0_f64);
    let (time, ()) = timed(|| {
        browser.choose_file(&folder.path().join("large.a"));
        support::eventually("the listing", || {
            peak = peak.max(megabytes());
            (browser.eval(&format!(
                "text('.file-name').includes('large.a') && {SETTLED}"
            )) == true)
                .then_some(())
        });
    });
    figure("a 2 GB library", time, " ms");
    figure(
        "  the browser's added memory",
        peak.max(megabytes()) - before,
        " MB",
    );
    figure(
        "  longest frame",
        browser.eval("longest").as_f64().unwrap(),
        " ms",
    );
}
