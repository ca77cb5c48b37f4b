//! Headless Chromium behind blocking calls. Everything that it starts ends when it is dropped.

#![allow(dead_code, reason = "the tests and the benchmark each use a part")]

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use axum::http::Method;
use fantoccini::key::Key;
use fantoccini::wd::{TimeoutConfiguration, WebDriverCompatibleCommand};
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use rustix::process::{Pid, Signal, geteuid, kill_process_group, set_parent_process_death_signal};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::{self, Runtime};
use url::Url;

/// Only ends a test that would otherwise hang.
const GIVE_UP_AFTER: Duration = Duration::from_secs(120);

/// Scripts get `$(selector)`, `$$(selector)` as an array, and `text(selector)` as it is shown.
const HELPERS: &str = "const $ = s => document.querySelector(s),
    $$ = s => [...document.querySelectorAll(s)],
    text = s => $$(s).map(e => e.innerText).join('\\n');";

pub struct Browser {
    client: Client,
    runtime: Runtime,
    _driver: Driver,
}

/// chromedriver, which leads the process group that Chromium runs in.
struct Driver {
    process: Child,
    port: u16,
    profile: TempDir,
}

impl Driver {
    fn start() -> Self {
        let profile = TempDir::new().unwrap();
        let mut command = Command::new("chromedriver");
        // SAFETY: one system call, so that a run that is interrupted leaves no browser.
        unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };
        let mut process = command
            .arg("--port=0")
            .env("TMPDIR", profile.path())
            .process_group(0)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("chromedriver must be on PATH; scripts/test obtains it");
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let port = (&mut output)
            .lines()
            .map_while(Result::ok)
            .find_map(|line| {
                let (_, port) = line.split_once("started successfully on port ")?;
                port.trim_end_matches('.').parse().ok()
            });
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        Self {
            process,
            port: port.expect("chromedriver names its port"),
            profile,
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        let _ = self.process.wait();
    }
}

impl Browser {
    /// A new profile, with a page of 1440 by 900 pixels.
    pub fn start() -> Self {
        let driver = Driver::start();
        let profile = format!("--user-data-dir={}", driver.profile.path().display());
        let mut args = vec![
            "--headless",
            // Chromium ends when this pipe closes.
            "--remote-debugging-pipe",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            &profile,
        ];
        if geteuid().is_root() {
            args.push("--no-sandbox");
        }
        let mut options = json!({"args": args});
        // Without it, chromedriver looks for Google Chrome in the usual places.
        let path = env::var_os("PATH").unwrap_or_default();
        let mut candidates = env::split_paths(&path).map(|folder| folder.join("chromium"));
        if let Some(chromium) = candidates.find(|file| file.is_file()) {
            options["binary"] = json!(chromium);
        }

        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.unwrap();
        let client = runtime.block_on(async {
            let client = ClientBuilder::new(HttpConnector::new())
                .capabilities(
                    [("goog:chromeOptions".into(), options)]
                        .into_iter()
                        .collect(),
                )
                .connect(&format!("http://127.0.0.1:{}", driver.port))
                .await
                .expect("Chromium starts");
            let timeouts = TimeoutConfiguration::new(Some(GIVE_UP_AFTER), None, None);
            client.update_timeouts(timeouts).await.unwrap();
            client
        });
        let browser = Self {
            client,
            runtime,
            _driver: driver,
        };
        browser.resize(1440, 900);
        browser
    }

    pub fn open(&self, url: &str) {
        self.runtime.block_on(self.client.goto(url)).unwrap();
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.devtools(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}),
        );
    }

    /// The value of a JavaScript expression, awaited if it is a promise.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        let script = format!("{HELPERS} return ({expression});");
        match self.runtime.block_on(self.client.execute(&script, vec![])) {
            Ok(value) => value,
            Err(error) => panic!("{expression}: {error}"),
        }
    }

    /// Returns once a JavaScript expression is truthy.
    #[track_caller]
    pub fn wait_for(&self, condition: &str) {
        let deadline = Instant::now() + GIVE_UP_AFTER;
        while self.eval(&format!("!!({condition})")) != true {
            assert!(
                Instant::now() < deadline,
                "never true: {condition}\nThe page shows:\n{}",
                self.eval("text('body')").as_str().unwrap_or_default()
            );
            thread::sleep(Duration::from_millis(30));
        }
    }

    /// Clicks with the mouse, once the element exists.
    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.wait_for(&format!("$({})", json!(selector)));
        let click = async {
            self.client
                .find(Locator::Css(selector))
                .await?
                .click()
                .await
        };
        if let Err(error) = self.runtime.block_on(click) {
            panic!("clicking {selector}: {error}");
        }
    }

    /// Drags from the middle of an element, this many pixels to the right.
    pub fn drag(&self, selector: &str, distance: i64) {
        let bounds = self.eval(&format!("$({}).getBoundingClientRect()", json!(selector)));
        let middle = |start: &str, length: &str| {
            (bounds[start].as_f64().unwrap() + bounds[length].as_f64().unwrap() / 2.0) as i64
        };
        let (x, y) = (middle("x", "width"), middle("y", "height"));
        let steps = [
            ("mousePressed", 0),
            ("mouseMoved", distance),
            ("mouseReleased", distance),
        ];
        for (kind, offset) in steps {
            let event =
                json!({"type": kind, "x": x + offset, "y": y, "button": "left", "clickCount": 1});
            self.devtools("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses keys, which may include `fantoccini::key::Key`s, in the focused element.
    pub fn press(&self, keys: &str) {
        let press = async { self.client.active_element().await?.send_keys(keys).await };
        self.runtime.block_on(press).unwrap();
    }

    pub fn select_source(&self) {
        self.eval("$('.cm-content').focus()");
        self.press(&format!("{}a", Key::Control));
    }

    /// Pastes into the editor.
    pub fn paste(&self, text: &str) {
        self.eval(&format!(
            "(clipboardData => {{
                clipboardData.setData('text/plain', {});
                $('.cm-content').dispatchEvent(new ClipboardEvent('paste', {{ clipboardData }}));
            }})(new DataTransfer())",
            json!(text)
        ));
    }

    /// Picks `file` as if in the dialog of the page's file input.
    pub fn choose_file(&self, file: &Path) {
        let expression = json!({"expression": "document.querySelector('[type=file]')"});
        let input = &self.devtools("Runtime.evaluate", expression)["result"]["objectId"];
        self.devtools(
            "DOM.setFileInputFiles",
            json!({"objectId": input, "files": [file]}),
        );
    }

    /// Calls a method of the DevTools protocol.
    pub fn devtools(&self, method: &str, params: Value) -> Value {
        let command = DevTools(json!({"cmd": method, "params": params}));
        let answer = self.runtime.block_on(self.client.issue_cmd(command));
        answer.unwrap()
    }

    pub fn screenshot(&self, png: &Path) {
        let image = self.runtime.block_on(self.client.screenshot()).unwrap();
        fs::write(png, image).unwrap();
    }
}

#[derive(Debug)]
struct DevTools(Value);

impl WebDriverCompatibleCommand for DevTools {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, url::ParseError> {
        let session = session.unwrap_or_default();
        base.join(&format!("session/{session}/goog/cdp/execute"))
    }

    fn method_and_body(&self, _: &Url) -> (Method, Option<String>) {
        (Method::POST, Some(self.0.to_string()))
    }
}
