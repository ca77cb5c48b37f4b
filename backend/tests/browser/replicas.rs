//! The page behind nginx, while replicas and the database die and come back.

use fantoccini::key::Key;

use crate::browser::Browser;
use crate::page::{Page, column};
use crate::support::cluster::Cluster;

#[test]
fn the_page_recovers_by_itself_when_replicas_and_the_database_come_back() {
    let page = Page::open();
    let mut cluster = Cluster::start(&["--plain"]);
    Browser::open(&page, &cluster.url);
    page.close_amd_columns();
    let write = |name| page.paste_source(&format!("__global__ void {name}(int *x) {{ *x = 1; }}"));
    let see = |name| page.wait_for_text(&column("sm_80"), name);

    // One of these is the page's own replica.
    cluster.kill(0);
    write("on_the_second");
    see("on_the_second");
    cluster.kill(1);
    write("after_both_died");
    page.wait_for_text(".notices", "no replica");
    cluster.revive(0);
    see("after_both_died");
    page.wait_for("!text('.notices').includes('no replica')");

    cluster.postgres.kill();
    write("with_no_database");
    see("with_no_database");
    page.click(".toolbar .share");
    page.wait_for_text(".share-dialog", "database of links is unavailable");
    cluster.postgres.restart();
    page.wait_for_text(".share-dialog .address .status", "Stored");
    let url = page.eval("$('.share-dialog input').value");
    page.press(&Key::Escape.to_string());

    cluster.postgres.kill();
    Browser::open(&page, url.as_str().unwrap());
    page.wait_for_text("body", "database of links is unavailable");
    cluster.postgres.restart();
    page.wait_for("$('.link-banner[data-frozen=true]')");
    see("with_no_database");
}
