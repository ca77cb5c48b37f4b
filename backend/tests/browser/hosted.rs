//! The page of a server that is private, busy, or away for a while.

use fantoccini::key::Key;
use serde_json::json;

use crate::browser::Browser;
use crate::page::Page;
use crate::support::{ENDLESS_SOURCE, Server};

/// Refuses each request whose address has `refused.path`, and keeps all of them in `asked`.
const REFUSALS: &str = "window.asked = [];
    const served = fetch;
    window.fetch = (url, init) => {
        const client = init?.headers?.get?.('offload-client');
        asked.push({ url: String(url), client, body: init?.body, at: Date.now() });
        const { path, status, headers, failed } = window.refused ?? {};
        if (!String(url).includes(path)) return served(url, init);
        if (failed) return Promise.resolve(new Response(JSON.stringify({ failed }) + '\\n'));
        if (!status) return Promise.reject(new TypeError('no network'));
        return Promise.resolve(Response.json({ detail: 'too many at once' }, { status, headers }));
    };";

#[test]
fn a_pause_is_explained_and_obeyed_and_the_newest_text_follows() {
    let page = Page::open_after(REFUSALS);
    page.close_amd_columns();
    let names = "[...new Set(asked.filter(it => it.url.startsWith('/api/')).map(it => it.client))]";
    let first_name = page.eval(names);
    assert!(first_name[0].is_string() && first_name[1].is_null());

    page.eval(
        "asked = [], refused = { path: '/stream', status: 429, headers: { 'retry-after': 2 } }",
    );
    page.paste_source("__global__ void refused() {}");
    page.wait_for_text(".notice", "Waiting for the server: too many at once.");
    assert_eq!(page.columns(), "sm_80=stale");
    assert!(page.text(".listing").contains("saxpy"));
    for name in ["second", "third", "newest"] {
        page.paste_source(&format!("__global__ void {name}() {{}}"));
    }
    page.eval("refused = null");
    page.wait_for_text(".listing", "newest");
    page.wait_for("!$('.notice')");
    // However slow the machine, the second request cannot rightly be early.
    assert_eq!(page.eval("asked[1].at - asked[0].at >= 2000"), true);

    page.paste_source(ENDLESS_SOURCE);
    page.wait_for_text(".notice", "Still working.");
    page.set_source("__global__ void quick() {}");
    page.wait_for("!$('.notice')");

    page.reload();
    assert_ne!(page.eval(names), first_name);
}

#[test]
fn a_stream_that_ends_for_want_of_room_is_a_pause_or_a_refusal_and_no_failure() {
    let page = Page::open_after(REFUSALS);
    page.close_amd_columns();
    page.eval("refused = { path: '/stream', failed: { detail: 'no room now', refused: false, retry_after: 1 } }");
    page.paste_source("__global__ void patient() {}");
    page.wait_for_text(".notice", "Waiting for the server: no room now.");
    page.eval("refused = null");
    page.wait_for_text(".listing", "patient");

    page.eval("refused = { path: '/stream', failed: { detail: 'too large', refused: true } }");
    page.paste_source("__global__ void huge() {}");
    page.wait_for_text(".notice", "Not compiled.");
    assert!(page.text(".notice").contains("too large"));
}

#[test]
fn sharing_and_views_go_on_by_themselves() {
    let page = Page::open_after(REFUSALS);
    page.close_amd_columns();
    page.eval("refused = { path: '.wasm' }");
    page.click(".toolbar .share");
    page.wait_for_text(".sharing", "could not be fetched");
    page.eval("refused = { path: '/links', status: 503, headers: { 'retry-after': 1 } }");
    page.wait_for_text(".share-dialog .notice", "too many at once");
    page.eval("refused = null");
    page.wait_for_text(".share-dialog .status", "Stored");
    page.wait_for("!$('.notice')");
    let link = page.eval("$('.share-dialog input').value");
    page.press(&Key::Escape.to_string());
    page.wait_for("!$('.share-dialog')");

    // Closing the dialog ends its wait, and the pause on links holds up no compile.
    page.eval("refused = { path: '/links', status: 429, headers: { 'retry-after': 3600 } }");
    page.click(".toolbar .share");
    page.wait_for("$('.share-dialog .notice')");
    page.press(&Key::Escape.to_string());
    page.wait_for("!$('.notice')");
    page.set_source("__global__ void meanwhile() {}");
    page.wait_for_text(".listing", "meanwhile");

    let script = json!({"source": "window.refused = { path: '/links/' }"});
    page.devtools("Page.addScriptToEvaluateOnNewDocument", script);
    Browser::open(&page, link.as_str().unwrap());
    page.wait_for("asked.some(it => it.url.includes('/links/'))");
    page.eval("refused = null");
    page.wait_for("$('.link-banner') && !$('.static-link')");
}

#[test]
fn signing_in_leads_to_what_was_asked_for_and_again_loses_nothing() {
    const TOKEN: &str = "open-sesame+/=42";
    let page = Page::open();
    let data = page.data().to_str().unwrap();
    let private = ["--access-token", TOKEN, "--data-dir", data];
    let server = Server::with(&[&private[..], &["--no-warm-up", "--plain"]].concat());
    let sign_in = |token: &str| {
        page.click("#token");
        page.press(&format!("{token}{}", Key::Enter));
    };
    let asked = format!("{}/?from=mail#here", server.url);
    Browser::open(&page, &asked);
    sign_in("guessed-it");
    page.wait_for_text("[role=alert]", "not this server's token");
    sign_in(TOKEN);
    page.settle();
    assert_eq!(
        page.eval("[location.href, document.cookie]"),
        json!([asked, ""])
    );

    // A link on another site opens at once.
    Browser::open(
        &page,
        &format!("data:text/html,<a href='{}'>link</a>", server.url),
    );
    page.click("a");
    page.settle();

    page.devtools("Network.clearBrowserCookies", json!({}));
    page.paste_source("__global__ void signed_out() {}");
    page.wait_for_text(".notice", "Signed out.");
    // What the form in the other tab sends.
    let signed_in = page.eval(&format!(
        "fetch($('.notice a[target=_blank]').href, {{
            method: 'POST',
            headers: {{ accept: 'text/html', 'content-type': 'application/x-www-form-urlencoded' }},
            body: new URLSearchParams({{ token: '{TOKEN}' }}),
        }}).then(it => it.text())"
    ));
    assert!(signed_in.as_str().unwrap().contains("You are signed in."));
    page.wait_for_text(".listing", "signed_out");
    page.wait_for("!$('.notice')");
}
