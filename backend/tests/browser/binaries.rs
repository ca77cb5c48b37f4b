//! Opening a file of one's own.

use std::path::Path;

use memchr::memmem;
use offload::container;
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::page::Page;
use crate::support::libraries;
use crate::wiretap::Wiretap;
use crate::workshop::{KERNELS, Workshop};

fn choose_file(page: &Page, file: &Path) {
    page.choose_file(file);
    await_listing(page, file);
}

fn drop_on_editor(page: &Page, file: &Path) {
    let data = json!({"items": [], "files": [file], "dragOperationsMask": 1});
    for kind in ["dragEnter", "dragOver", "drop"] {
        if kind == "drop" {
            page.wait_for("!$('.drop-zone').hidden");
        }
        let event = json!({"type": kind, "x": 200, "y": 80, "data": data});
        page.devtools("Input.dispatchDragEvent", event);
    }
    page.wait_for("$('.drop-zone').hidden");
}

fn await_listing(page: &Page, file: &Path) {
    page.wait_for_text(".file-name", file.file_name().unwrap().to_str().unwrap());
    page.settle();
}

#[test]
fn nothing_of_a_file_is_sent_but_an_entry_that_the_user_uploads() {
    let shop = Workshop::new();
    shop.run(
        "clang -x hip --offload-arch=gfx90a --offload-arch=gfx1100 --offload-compress \
         -c k.cu -o amd.o",
    );
    shop.run("clang -x cuda --offload-arch=sm_80 --cuda-include-ptx=all -c k.cu -o nvidia.o");
    let page = Page::open();
    let wiretap = Wiretap::before(page.url());
    Browser::open(&page, &wiretap.url);
    page.settle();
    let sent = || String::from_utf8_lossy_owned(wiretap.take());
    assert!(!sent().contains("GET /reader"));

    choose_file(&page, &shop.path("nvidia.o"));
    page.open_entry("compute_80");
    page.click_button(".entry-pane", "PTX");
    page.wait_for_text(".entry-pane .listing", ".target sm_80");

    let source = page.source();
    drop_on_editor(&page, &shop.path("amd.o"));
    await_listing(&page, &shop.path("amd.o"));
    assert_eq!(page.source(), source);
    page.wait_for_text(".format", "compressed (v");
    page.open_entry("gfx90a");
    page.wait_for_text(".kernel", "1024 B LDS");
    assert_eq!(page.text(".kernel code"), KERNELS.join("\n"));
    let bundles = shop.open("amd.o");
    let extracted = Workshop::extracted("amd.o", &bundles);
    let is_wanted = |it: &&(&container::Entry, String)| it.0.id.ends_with("gfx90a");
    let (_, path) = extracted.iter().find(is_wanted).unwrap();
    let entry = shop.read(path);
    assert_eq!(page.download(path.rsplit('/').next().unwrap()), entry);
    page.wait_for_text(".consent", "nothing else of the file");

    let requests = sent();
    let mut lines: Vec<_> = requests
        .lines()
        .filter(|it| it.contains(" HTTP/"))
        .collect();
    lines.sort_unstable();
    lines.dedup();
    // The page's own code for the panel.
    lines.retain(|it| !it.starts_with("GET /chunk_") && !it.starts_with("GET /split_"));
    let expected = ["reader.js", "reader_bg.wasm", "worker.js"];
    assert_eq!(lines, expected.map(|it| format!("GET /{it} HTTP/1.1")));
    assert!(!requests.to_lowercase().contains("content-length"));

    page.click_button(".consent", "Upload this entry and disassemble it");
    page.wait_for_text(".entry-pane .listing", "s_load");
    let upload = wiretap.take();
    let head = memmem::find(&upload, b"\r\n\r\n").unwrap();
    assert_eq!(upload[head + 4..], entry);
    page.open_entry("gfx1100");
    page.wait_for("$('.consent')");
    assert_eq!(sent(), "");

    page.click_button(".bundles", "Close file");
    page.wait_for_text(".vendor", "a.o");
    shop.write("more.cuh", "// dropped text");
    drop_on_editor(&page, &shop.path("more.cuh"));
    page.wait_for_text(".cm-content", "// dropped text");
}

#[test]
fn a_library_is_summarised_and_judged_and_a_damaged_file_says_where() {
    let page = Page::open();
    let shop = Workshop::new();
    shop.link("libcurand.so", libraries::libcurand());
    choose_file(&page, &shop.path("libcurand.so"));
    let report = shop.json(&["libcurand.so", "--device", "A100"]);
    let summary = report["summary"].as_array().unwrap().iter();
    let expected = summary.map(|it| json!([it["arch"], it["kind"], it["size"]]));
    let shown = page.eval(
        "$$('.summary').map(({ children: [, arch, kind, size] }) =>
            [arch.innerText, kind.innerText, +size.innerText.replaceAll(',', '')])",
    );
    assert_eq!(shown, expected.collect::<Value>());
    assert_eq!(page.eval("$$('.entry').length < 60"), true);

    page.click(".summary:has([title=sm_90])");
    let archs =
        "[...new Set($$('button.entry:not(.summary)').map(it => it.children[1].innerText))]";
    assert_eq!(page.eval(archs), json!(["sm_90"]));

    page.click_button(".bundles", "Will it load?");
    page.wait_for("$('[data-verdict]')");
    let a100 = "[data-vendor=NVIDIA] tbody tr:first-child";
    assert_eq!(
        page.text(&format!("{a100} td:nth-child(2) p")),
        report["load"]["reason"]
    );
    page.click_button("[data-vendor=NVIDIA] .pager", "Next");
    page.wait_for_text("[data-vendor=NVIDIA] thead", "4. fatbin");
    page.wait_for_text("[data-vendor=AMD] td", "no code for AMD GPUs");

    page.click_button(".bundles", "Contents");
    shop.run(
        "clang -x hip --offload-arch=gfx90a --offload-arch=gfx1100 \
         --cuda-device-only -c k.cu -o whole",
    );
    let whole = shop.read("whole");
    let cut = &whole[..whole.len() - 100];
    shop.write("cut", cut);
    choose_file(&page, &shop.path("cut"));
    let contents = container::read(cut);
    page.wait_for_text(".trees .problem", &contents.problems[0].to_string());
    assert_eq!(
        page.text(".damaged code"),
        "hipv4-amdgcn-amd-amdhsa--gfx90a"
    );
    page.wait_for_text(".entry", "code-object");

    shop.write("other", b"\0neither a source nor a container");
    choose_file(&page, &shop.path("other"));
    page.wait_for_text(".trees", "No device code found.");
}
