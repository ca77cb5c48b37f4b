//! The pauses that the server asks for with `Retry-After`.
//!
//! Each holds for one address, so that a limit on links holds up no compile.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use js_sys::{Date, Math};
use leptos::prelude::*;
use web_sys::AbortSignal;

use crate::state::{Page, Trouble};
use crate::widgets::sleep;

/// How soon a wait ends once its request is not wanted any more.
const LOOK_EVERY: Duration = Duration::from_millis(200);

struct Pause {
    path: String,
    until_ms: f64,
    notice: String,
}

thread_local! {
    static PAUSES: RefCell<Vec<Pause>> = const { RefCell::new(Vec::new()) };
    static PAGE: Cell<Option<Page>> = const { Cell::new(None) };
}

pub fn show_on(page: Page) {
    PAGE.set(Some(page));
}

/// Up to half as long again, so that a whole class does not come back at one instant.
pub fn jittered(ms: u32) -> u32 {
    (f64::from(ms) * (1.0 + Math::random() / 2.0)) as u32
}

/// Returns what to tell the user.
pub fn begin(path: &str, seconds: u32, cause: &str) -> String {
    let (now, ms) = (Date::now(), jittered(seconds.max(1).saturating_mul(1000)));
    let notice = format!(
        "{cause}. Your work is kept, and the page asks again in about {}\u{a0}s.",
        ms.div_ceil(1000)
    );
    PAUSES.with_borrow_mut(|pauses| {
        pauses.retain(|it| it.until_ms > now);
        pauses.push(Pause {
            path: path.into(),
            until_ms: now + f64::from(ms),
            notice: notice.clone(),
        });
    });
    notice
}

/// What is left of a pause on `path`, and its notice.
pub fn left(path: &str) -> Option<(Duration, String)> {
    let now = Date::now();
    PAUSES.with_borrow(|pauses| {
        let pause = (pauses.iter()).find(|it| it.path == path && it.until_ms > now)?;
        let left = Duration::from_millis((pause.until_ms - now) as u64 + 1);
        Some((left, pause.notice.clone()))
    })
}

/// Makes the `attempt` again after each pause that the server wants.
pub async fn patiently<T>(
    path: &str,
    abort: Option<&AbortSignal>,
    attempt: impl AsyncFn() -> Result<T, Trouble>,
) -> Result<T, Trouble> {
    loop {
        sit_out(path, abort).await;
        match attempt().await {
            Err(Trouble::Busy(_)) => {}
            answer => return answer,
        }
    }
}

/// Shows the notice for as long as it waits.
async fn sit_out(path: &str, abort: Option<&AbortSignal>) {
    let mut shown = None;
    while let Some((_, notice)) = left(path).filter(|_| !abort.is_some_and(AbortSignal::aborted)) {
        shown = PAGE.get();
        if let Some(page) = shown.filter(|it| it.results.read_untracked().pause.is_none()) {
            page.results.write().pause = Some(notice);
        }
        sleep(LOOK_EVERY).await;
    }
    if let Some(page) = shown {
        page.results.write().pause = None;
    }
}
