//! Views whose code is fetched when they are first shown.

use leptos::prelude::*;
pub use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::Button;

/// What a function marked `#[wasm_split(part, fallible)]` returns to [`lazy`].
pub type Loaded = Result<AnyView, SplitLoaderError>;

/// Shows nothing while the code is on its way, and offers to try again if it does not come.
pub fn lazy<F: Future<Output = Loaded> + Send + 'static>(
    load: impl Fn() -> F + Copy + Send + 'static,
) -> AnyView {
    let again = Trigger::new();
    let failure = move || {
        view! {
            <p class="empty" role="alert">
                "This view could not be fetched from the server. "
                <Button label="Try again" on_press=move || again.notify() />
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
