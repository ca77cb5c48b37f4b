//! The bundle panel on a build: entries, output modes, jobs and verdicts.

use fantoccini::key::Key;
use offload::container;
use serde_json::{Value, json};

use crate::page::Page;

const AMD: &str = ".build[data-vendor=AMD]";

fn set_mode(page: &Page, group: &str, label: &str) {
    page.click_button(&format!(".output-modes [aria-label={group}]"), label);
    page.settle();
}

#[test]
fn an_entry_explains_itself_opens_as_text_and_downloads() {
    let page = Page::open();
    page.set_source(
        "__global__ void stage(float *p, int at) {
           __shared__ volatile float tile[256];
           tile[at] = p[0];
           p[1] = tile[1];
         }",
    );
    page.open_entry("gfx90a");
    assert_eq!(page.text(".kernel code"), "stage");
    let stored = &page.report()["bundles"][1]["entries"][2];
    let facts = page.text(".facts").replace('\n', " ");
    for fact in [
        "offload kind hipv4 HIP device code",
        "xnack any loads with retry after a page fault on or off",
        &format!("offset {:#x}", stored["offset"].as_u64().unwrap()),
        &format!("code object v{}", stored["elf"]["code_object_version"]),
        "gfx90a, sramecc any, xnack any",
        "symbol _Z5stagePfi",
        "1024 B LDS",
        "argument 2 4 B at 8 by_value",
    ] {
        assert!(facts.contains(fact), "{fact}: {facts}");
    }
    let bars = "$$('[data-vendor=AMD] .size').map(it => it.style.getPropertyValue('--share'))";
    let bars = page.eval(bars);
    assert!(bars[0] == "0%" && bars.as_array().unwrap().contains(&json!("100%")));

    let saved = container::read(&page.download("1.3-gfx90a.hsaco"));
    let saved = json!(saved.bundles[0].entries[0]);
    assert_eq!(
        (&saved["size"], &saved["kernels"]),
        (&stored["size"], &stored["kernels"])
    );

    page.click_button(".entry-pane", "Disassembly");
    page.wait_for_text(".entry-pane .listing", "s_endpgm");
    page.set_source("__global__ void edited() {}");
    page.wait_for_text(".entry-pane .listing", "edited()");
    page.open_entry("sm_80");
    page.wait_for_text(".entry-pane .listing", "EXIT");
    set_mode(&page, "With", "relocatable");
    page.open_entry("gfx90a");
    page.wait_for_text(".entry-pane .listing", "target triple");

    page.click_button(".bundles", "Shrink");
    page.wait_for("$('.denormals').offsetHeight && !$('.entry-pane, .kernel')");
}

#[test]
fn output_modes_show_their_flags_and_files_or_the_drivers_error() {
    let page = Page::open();
    page.click("[aria-label='Close sm_80']");
    page.click(".flags-asked");
    let about = || page.text(&format!("{AMD} .vendor .about"));
    let flags = || page.text(".output-modes > code");
    page.settle();
    assert_eq!(about(), "a.o · host object with offload bundle");

    set_mode(&page, "Side", "device");
    set_mode(&page, "Stage", "-S");
    set_mode(&page, "Bundling", "bundled");
    assert_eq!(flags(), "--cuda-device-only --gpu-bundle-output -S -o a.s");
    assert_eq!(about(), "a.s · text bundle");

    set_mode(&page, "Bundling", "unbundled");
    page.wait_for_text(&format!("{AMD} .problems"), "cannot specify -o");
    assert_eq!(page.text(&format!("{AMD} .entry")), "");

    set_mode(&page, "With", "-o");
    page.reload();
    assert_eq!(flags(), "--cuda-device-only --no-gpu-bundle-output -S");
    let report = page.report();
    let files = report["builds"][0]["files"].as_array().unwrap().iter();
    let files = files.map(|it| format!("{} · assembly", it["name"].as_str().unwrap()));
    assert_eq!(about(), "2 files");
    assert_eq!(page.text(".file"), files.collect::<Vec<_>>().join("\n"));

    page.click_button(".output-modes", "Reset");
    set_mode(&page, "With", "compressed");
    page.wait_for_text(&format!("{AMD} .format"), "compressed (v");
    set_mode(&page, "Side", "host");
    set_mode(&page, "Driver", "new");
    assert_eq!(
        flags(),
        "--cuda-host-only --offload-new-driver --offload-compress -c -o a.o"
    );
    assert_eq!(about(), "a.o · host object");
}

#[test]
fn jobs_are_asked_for_while_their_graph_is_open() {
    let page = Page::open();
    let asks_for_jobs = || page.eval("requests.at(-1).views.includes('jobs')");
    page.click_button(".bundles", "Jobs");
    page.settle();
    assert_eq!(asks_for_jobs(), true);
    let report = page.report();
    let jobs = report["builds"][1]["jobs"].as_array().unwrap();
    let boxes = page.eval(&format!(
        "$$('{AMD} .job').map(it => [it.firstChild.innerText, it.offsetLeft, it.offsetTop])"
    ));
    let boxes = boxes.as_array().unwrap();
    assert_eq!(boxes.len(), jobs.len());
    let mut arrows = 0;
    for (index, (job, shown)) in jobs.iter().zip(boxes).enumerate() {
        assert_eq!(shown[0], job["name"]);
        assert!(!boxes[..index].contains(shown));
        for input in job["inputs"].as_array().unwrap() {
            let input = &boxes[input.as_u64().unwrap() as usize];
            assert!(input[1].as_u64() < shown[1].as_u64());
            arrows += 1;
        }
    }
    let drawn = format!("$('{AMD} path').getAttribute('d').split('M').length - 1");
    assert_eq!(page.eval(&drawn), arrows);
    page.click(&format!("{AMD} .job:nth-of-type(2)"));
    assert_eq!(
        page.copy(&format!("{AMD} .jobs"), "Copy command"),
        jobs[1]["command"]
    );
    page.click_button(".bundles", "Shrink");
    page.settle();
    assert_eq!(asks_for_jobs(), false);
}

/// `device=verdict` for each row.
fn verdicts(page: &Page) -> Value {
    page.eval(
        "$$('.verdicts tbody tr').map(row =>
            `${row.querySelector('code').innerText}=${row.querySelector('td b').innerText.slice(2)}`
        ).join(' ')",
    )
}

#[test]
fn devices_are_chosen_pasted_and_removed_and_each_gets_a_verdict() {
    let page = Page::open();
    page.click_button(".bundles", "Will it load?");
    page.wait_for("$('[data-verdict]')");
    assert_eq!(
        verdicts(&page),
        "sm_80=loads sm_89=loads sm_90=fails gfx90a=loads gfx942=fails gfx1100=loads"
    );
    page.wait_for_text("[data-verdict=fails]", "add --offload-arch=gfx942");
    for _ in 0..6 {
        page.click(".verdicts .remove");
    }

    page.click("[aria-label='Close gfx90a']");
    page.set_flags("-O3 --cuda-include-ptx=all --offload-arch=gfx90a:xnack+");
    page.choose(".products", "b200");
    page.choose(".products", "mi210");
    page.click(".add-devices textarea");
    page.press(&format!("H100, driver 470{}", Key::Enter));
    page.eval(
        r"(clipboardData => {
            clipboardData.setData('text/plain',
                ' Name: gfx90a\r\n Name: amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-\r\n');
            const paste = new ClipboardEvent('paste', { clipboardData, bubbles: true });
            $('textarea').dispatchEvent(paste);
        })(new DataTransfer())",
    );
    page.press(&format!("Voodoo 2{}", Key::Enter));
    page.wait_for_text(".refused", "'voodoo 2' is not the name of one known GPU");
    assert_eq!(page.eval("$('textarea').value"), "Voodoo 2");

    page.reload();
    assert_eq!(
        verdicts(&page),
        "sm_90, driver 470=fails sm_100=JIT gfx90a:sramecc+:xnack-=fails gfx90a=unknown"
    );
    let both = page.text("[data-verdict=unknown]");
    assert!(both.contains("With xnack on, ") && both.contains("with xnack off, "));
    assert_eq!(page.text(".verdicts th p b"), "H100\nB200\n\nMI210");
}
