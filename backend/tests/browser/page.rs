//! The page as a user meets it.

use std::fs;
use std::ops::Deref;
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use fantoccini::key::Key;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::browser::Browser;
use crate::support::{Server, eventually};

/// Keeps each compile request in `requests`, with its abort signal.
const RECORD_REQUESTS: &str = "window.requests = [];
    const plainFetch = fetch;
    window.fetch = (url, init) => {
        if (url == '/api/v1/compile/stream') {
            requests.push({ ...JSON.parse(init.body), signal: init.signal });
        }
        return plainFetch(url, init);
    };";

/// A browser and a server for each core would starve the compilers into their time limit.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// The examples' headers, prepared once a run. Parsing them would take most of each test's time.
static PREPARED: LazyLock<&str> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/prepared-for-pages");
    fs::remove_dir_all(folder).ok();
    Server::with(&["--prepared-dir", folder]).await_log("The examples are warm");
    folder
});

pub struct Page {
    browser: Browser,
    server: Server,
    data: TempDir,

    _turn: MutexGuard<'static, ()>,
}

impl Deref for Page {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}

pub fn column(arch: &str) -> String {
    format!(".column[data-arch=\"{arch}\"]")
}

/// Counts from 1.
pub fn nth_column(position: usize) -> String {
    format!(".column:nth-child({position})")
}

impl Page {
    /// A first visit, with everything answered.
    pub fn open() -> Self {
        Self::open_after("")
    }

    /// Likewise, with `script` run before the page's own on every load.
    pub fn open_after(script: &str) -> Self {
        Self::start(Server::with, &["--prepared-dir", *PREPARED], script)
    }

    /// Likewise on a server with the toolchains in `cache`.
    pub fn open_with(cache: &Path) -> Self {
        let mut command = crate::support::command();
        command.env("OFFLOAD_EXPLORER_CACHE", cache);
        let server = |options: &[&str]| Server::from_command(command, options);
        Self::start(server, &["--plain"], "")
    }

    fn start(server: impl FnOnce(&[&str]) -> Server, options: &[&str], script: &str) -> Self {
        let data = TempDir::new().unwrap();
        let store = ["--data-dir", data.path().to_str().unwrap()];
        // On a busy machine the builds, which run at a low priority, outlast the default limit.
        let options = [options, &store, &["--no-warm-up", "--time-limit", "300"]].concat();
        let page = Self {
            _turn: ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner),
            server: server(&options),
            browser: Browser::start(),
            data,
        };
        let source = format!("{RECORD_REQUESTS}{script}");
        page.devtools(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({"source": source}),
        );
        page.reload();
        page
    }

    pub fn reload(&self) {
        self.browser.open(&self.server.url);
        self.settle();
    }

    /// Where its server keeps links.
    pub fn data(&self) -> &Path {
        self.data.path()
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// Waits until nothing on screen awaits an answer.
    #[track_caller]
    pub fn settle(&self) {
        self.wait_for("$('.column') && !$('[data-state=stale]:not([hidden])')");
    }

    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        let text = self.eval(&format!("text({})", json!(selector)));
        text.as_str().unwrap().into()
    }

    #[track_caller]
    pub fn wait_for_text(&self, selector: &str, wanted: &str) {
        self.wait_for(&format!(
            "text({}).includes({})",
            json!(selector),
            json!(wanted)
        ));
    }

    /// `arch=state` for each column.
    pub fn columns(&self) -> Value {
        self.eval("$$('.column').map(c => `${c.dataset.arch}=${c.dataset.state}`).join(' ')")
    }

    /// The columns' labels, from left to right.
    pub fn labels(&self) -> Value {
        self.eval("$$('.column').map(c => c.ariaLabel).join(', ')")
    }

    pub fn open_options(&self, label: &str) {
        self.click(&format!("[aria-label='Options of {label}']"));
        self.wait_for("$('.options')");
    }

    pub fn source(&self) -> String {
        let lines = self.eval("$$('.cm-line').map(line => line.textContent).join('\\n')");
        lines.as_str().unwrap().into()
    }

    pub fn flags(&self) -> Value {
        self.eval("$('.flags input').value")
    }

    /// Clicks the button with this text inside `scope`.
    #[track_caller]
    pub fn click_button(&self, scope: &str, label: &str) {
        let buttons = json!(format!("{scope} button"));
        let button = format!("$$({buttons}).find(b => b.innerText == {})", json!(label));
        self.wait_for(&button);
        self.eval("$('[data-wanted]')?.removeAttribute('data-wanted')");
        self.eval(&format!("{button}.dataset.wanted = ''"));
        self.click("[data-wanted]");
    }

    pub fn control(&self, key: impl std::fmt::Display) {
        self.press(&format!("{}{key}", Key::Control));
    }

    /// Pastes over the whole source, without waiting for the answer.
    pub fn paste_source(&self, source: &str) {
        self.select_source();
        self.paste(source);
    }

    pub fn set_source(&self, source: &str) {
        self.paste_source(source);
        self.settle();
    }

    pub fn set_flags(&self, flags: &str) {
        self.fill(".flags input", flags);
    }

    /// Replaces a field's text in one edit.
    pub fn fill(&self, field: &str, text: &str) {
        self.click(field);
        self.control('a');
        self.devtools("Input.insertText", json!({"text": text}));
        self.settle();
    }

    /// Picks the option of a `select` whose text starts like this.
    pub fn select(&self, select: &str, start: &str) {
        self.wait_for(&format!("$({})", json!(select)));
        self.eval(&format!(
            "(select => {{
                [...select.options].find(it => it.text.startsWith({})).selected = true;
                select.dispatchEvent(new Event('change'));
            }})($({}))",
            json!(start),
            json!(select)
        ));
        self.settle();
    }

    /// Opens a chooser, searches it and takes the first match.
    pub fn choose(&self, chooser: &str, query: &str) {
        self.click(&format!("{chooser} > button"));
        self.wait_for("document.activeElement.role == 'combobox'");
        self.press(&format!("{query}{}", Key::Enter));
        self.settle();
    }

    /// Leaves only the sm_80 column.
    pub fn close_amd_columns(&self) {
        self.click("[aria-label='Close gfx90a']");
        self.click("[aria-label='Close gfx1100']");
        self.settle();
    }

    pub fn clipboard(&self) -> String {
        let permissions = json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]});
        self.devtools("Browser.grantPermissions", permissions);
        let text = self.eval("navigator.clipboard.readText()");
        text.as_str().unwrap().into()
    }

    /// Clicks a copy button and returns what it copied.
    pub fn copy(&self, scope: &str, label: &str) -> String {
        self.click_button(scope, label);
        self.wait_for_text(scope, "Copied");
        self.clipboard()
    }

    /// Clicks the open entry's download button and returns the file, which must have this name.
    pub fn download(&self, name: &str) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let behavior = json!({"behavior": "allow", "downloadPath": folder.path()});
        self.devtools("Browser.setDownloadBehavior", behavior);
        self.click_button(".entry-pane", "Download");
        let saved = || fs::read(folder.path().join(name)).ok();
        eventually(name, || saved().filter(|bytes| !bytes.is_empty()))
    }

    /// Opens the entry whose ID ends like this.
    pub fn open_entry(&self, id: &str) {
        self.click(&format!(".entry:has(code[title$='{id}'])"));
        self.wait_for("$('.entry-pane .bar')");
        self.settle();
    }

    /// The server's report on the request that the page sent last.
    pub fn report(&self) -> Value {
        self.server.compile(self.last_request())
    }

    pub fn last_request(&self) -> Value {
        self.eval("(({ signal, ...request }) => request)(requests.at(-1))")
    }
}
