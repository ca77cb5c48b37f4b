//! Keeps the results in step with the workspace.

mod compiles;
mod entries;
mod events;
pub mod http;
mod patience;
mod pauses;
mod stream;
mod whole;

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::toolchain::ToolchainInfo;

pub use self::entries::{disassemble, entry_bytes};
pub use self::whole::report;
use crate::state::{Page, Trouble};

const STREAM: &str = "/api/v1/compile/stream";

pub fn connect(page: Page) {
    pauses::show_on(page);
    load_toolchains(page, 0);
    window_event_listener(ev::focus, move |_| refresh_toolchains(page));
    Effect::new(move || open_first_columns(page));
    compiles::follow(page);
}

/// The pause before trying again, after this many failures in a row.
pub fn retry_delay(failures: u32) -> Duration {
    Duration::from_millis(pauses::jittered(250 << failures.min(4)).into())
}

async fn toolchains() -> Result<Vec<ToolchainInfo>, Trouble> {
    http::get("/api/v1/toolchains").await
}

/// Notices those that were installed, removed or rebuilt. On failure the old list stays.
pub fn refresh_toolchains(page: Page) {
    if page.toolchains.read_untracked().is_empty() {
        return;
    }
    spawn_local(async move {
        if let Ok(now) = toolchains().await
            && page.toolchains.with_untracked(|known| *known != now)
        {
            page.toolchains.set(now);
        }
    });
}

fn load_toolchains(page: Page, failures: u32) {
    spawn_local(async move {
        match toolchains().await {
            Ok(toolchains) => {
                page.toolchains.set(toolchains);
                // A stored report is shown with no request, whose answer would take this back.
                if failures > 0 {
                    page.results.write().trouble = None;
                }
            }
            Err(trouble) => {
                page.results.write().trouble = Some(trouble);
                let again = move || load_toolchains(page, failures + 1);
                set_timeout(again, retry_delay(failures));
            }
        }
    });
}

fn open_first_columns(page: Page) {
    if page.held.get() || page.toolchains.read().is_empty() || !page.columns.read().is_empty() {
        return;
    }
    match page.toolchain.get() {
        Some(toolchain) => {
            for arch in &toolchain.opening_archs {
                page.workspace.write().add_column(arch);
            }
        }
        None => {
            let detail = "The server does not have the toolchain to compile with.".into();
            page.results.write().trouble = Some(Trouble::Refused(detail));
        }
    }
}
