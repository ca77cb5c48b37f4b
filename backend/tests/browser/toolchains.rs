//! Several toolchains on one page.

use std::fs;
use std::path::Path;
use std::process::Command;

use offload_explorer::install;
use offload_explorer::toolchain::Toolchain;
use tempfile::TempDir;

use crate::page::{Page, nth_column};
use crate::support::{self, catalogue};

const SOURCE: &str = "#if __clang_major__ < 19
#error too old
#endif
__attribute__((global)) void k(int *p) { *p = __clang_major__ < 23 ? 1111 : 2222; }";

/// Installs one of the catalogue's toolchains in `cache`, at no cost in time or room.
fn link(cache: &Path, id: &str) {
    let [from, to] = [&*catalogue::cache(), cache].map(|it| Toolchain::root(it, id));
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    let copied = Command::new("cp").arg("-al").args([from, to]).status();
    assert!(copied.unwrap().success());
}

#[test]
fn toolchains_are_noticed_explained_and_swept() {
    let later = ["clang-14", "clang-22", "clang-23"];
    catalogue::install(&later);
    let cache = TempDir::new_in(support::cache()).unwrap();
    link(cache.path(), install::catalogue::DEFAULT);
    let page = Page::open_with(cache.path());
    page.click("[aria-label='Close sm_80']");
    page.click("[aria-label='Close gfx1100']");
    page.click_button(".languages", "HIP");
    page.set_flags("-O2 -nogpuinc -nogpulib");
    page.set_source(SOURCE);

    page.click(".versions-button");
    page.wait_for_text(".versions", "Only one toolchain is installed");
    page.wait_for_text(".toolchain-facts", "CUDA version is newer than");
    later.iter().for_each(|id| link(cache.path(), id));
    page.eval("dispatchEvent(new Event('focus'))");
    page.wait_for_text("[data-toolchain=clang-23]", "The bundle view for AMD");

    // The server has no room for one of the sweep's answers at first.
    page.eval(
        r#"(working => window.fetch = async (url, init) => {
            if (!init?.body?.includes?.('"clang-22"')) return working(url, init);
            window.fetch = working;
            window.wasPaused = true;
            return new Response('{"failed": {"detail": "no room", "retry_after": 1}}\n');
        })(fetch) && 0"#,
    );
    page.click_button(".versions", "Sweep");
    page.wait_for("window.wasPaused");
    page.wait_for("$('[data-sweep=done] li')");
    assert_eq!(
        page.eval(
            "$$('.sweep li').map(it => `${it.firstChild.textContent} ${it.className}`).join()"
        ),
        "clang-14 failed,clang-21clang-22 baseline,clang-23 changed first",
        "{}",
        page.text(".sweep")
    );
    assert_eq!(page.text(".sweep .failed .outcome"), "No listing: too old");

    page.click_button(".sweep", "Open diff");
    page.wait_for_text(".line.added", &format!("{:#x}", 2222));
    assert_eq!(page.labels(), "gfx90a, gfx90a clang-22, gfx90a clang-23");
    let disabled = |position| {
        let tabs = format!("{} .tabs :disabled", nth_column(position));
        page.eval(&format!("$$('{tabs}').map(it => it.title).join()"))
    };
    assert_eq!(disabled(2), "");
    assert_eq!(disabled(3), "clang-23 has no lld and no llvm-objdump.");
    page.select(".toolbar .toolchain", "clang-23");
    page.wait_for_text(".build.lacking", "not built: clang-23 has no");

    // As with a rebuild, its identity is another now, and only its column is compiled again.
    page.settle();
    page.eval("requests.length = 0");
    fs::remove_dir_all(Toolchain::root(cache.path(), "clang-22")).unwrap();
    page.eval("dispatchEvent(new Event('focus'))");
    page.wait_for_text(&nth_column(2), "there is no toolchain");
    assert_eq!(
        page.eval("requests.map(it => it.toolchain).join()"),
        "clang-22"
    );
}
