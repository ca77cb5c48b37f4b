//! Keeps the results in step with the workspace.

mod compiles;
mod entries;
mod events;
pub mod http;
mod patience;
mod stream;

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::toolchain::ToolchainInfo;

pub use self::entries::{disassemble, entry_bytes};
use crate::state::{Page, Trouble};

pub fn connect(page: Page) {
    load_toolchains(page, 0);
    Effect::new(move || open_first_columns(page));
    compiles::follow(page);
}

/// The pause before trying again, after this many failures in a row.
fn retry_delay(failures: u32) -> Duration {
    Duration::from_millis(250 << failures.min(4))
}

fn load_toolchains(page: Page, failures: u32) {
    spawn_local(async move {
        match http::get::<Vec<ToolchainInfo>>("/api/v1/toolchains").await {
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
