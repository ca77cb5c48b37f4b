use leptos::html::Dialog;
use leptos::prelude::*;

use super::Topic;
use super::facts::Facts;
use super::sweep::SweepPane;
use crate::server::refresh_toolchains;
use crate::state::Page;
use crate::widgets::{Button, Loaded, Toggle, wasm_split};

#[wasm_split(versions, fallible)]
pub(super) fn versions(page: Page) -> Loaded {
    refresh_toolchains(page);
    let toolchains = Memo::new(move |_| {
        let mut toolchains = page.toolchains.get();
        offload::versions::sort(&mut toolchains);
        toolchains
    });
    let dialog = NodeRef::<Dialog>::new();
    dialog.on_load(|dialog| request_animation_frame(move || _ = dialog.show_modal()));
    let close = move || dialog.get_untracked().iter().for_each(|it| it.close());
    let topic = Memo::new(move |_| page.versions.get());
    let topics = [(Topic::Installed, "Installed"), (Topic::Sweep, "Sweep")];
    let tabs = topics.map(|(this, label)| {
        let pressed = Signal::derive(move || topic.get() == Some(this));
        let on_press = move || page.versions.set(Some(this));
        view! { <Toggle label pressed on_press /> }
    });
    let body = move || {
        topic.get().map(|topic| match topic {
            Topic::Installed => view! { <Facts toolchains /> }.into_any(),
            Topic::Sweep => view! { <SweepPane page toolchains on_leave=close /> }.into_any(),
        })
    };
    let is_alone = move || toolchains.read().len() == 1;
    let view = view! {
        <dialog
            class="versions"
            aria-label="Versions"
            node_ref=dialog
            on:close=move |_: web_sys::Event| page.versions.set(None)
        >
            <div class="title">
                <h2>"Versions"</h2>
                <div class="topics" role="group" aria-label="View">{tabs}</div>
                <Button label="Close" on_press=close />
            </div>
            <div class="topic" role="group" aria-label="Toolchains" tabindex="0">{body}</div>
            <p class="more-toolchains">
                <b hidden=move || !is_alone()>"Only one toolchain is installed. "</b>
                "On the server, "<code>"offload-explorer toolchains list"</code>" shows what else there is, "
                <code>"toolchains install ID"</code>" installs it, and "
                <code>"toolchains add NAME PATH"</code>" takes your own build. No restart is needed."
            </p>
        </dialog>
    };
    Ok(view.into_any())
}
