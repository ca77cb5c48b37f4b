//! Views whose code is fetched when they are first shown.

use std::time::Duration;

use leptos::prelude::*;
pub use wasm_split_helpers::{SplitLoaderError, wasm_split};

const BETWEEN_ATTEMPTS: Duration = Duration::from_secs(2);

/// What a function marked `#[wasm_split(part, fallible)]` returns to [`lazy`].
pub type Loaded = Result<AnyView, SplitLoaderError>;

/// Shows nothing while the code is on its way, and asks again until it comes.
pub fn lazy<F: Future<Output = Loaded> + Send + 'static>(
    load: impl Fn() -> F + Copy + Send + 'static,
) -> AnyView {
    let again = Trigger::new();
    let failure = move || {
        set_timeout(move || again.notify(), BETWEEN_ATTEMPTS);
        view! {
            <p class="empty" role="alert">
                "This view could not be fetched. Trying again… If this lasts, reload the page; your work is kept."
            </p>
        }
        .into_any()
    };
    let attempt = move || {
        again.track();
        let loading = leptos::reactive::computed::ScopedFuture::new_untracked(load());
        Suspend::new(async move { loading.await.unwrap_or_else(|_| failure()) })
    };
    attempt.into_any()
}
