//! The dialog behind Share and Export.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::link::{self, NewLink};
use web_sys::{AbortController, AbortSignal};

use super::exports::Exports;
use crate::server::http;
use crate::state::Page;
use crate::widgets::{Button, CopyButton, copy};

#[derive(Clone, PartialEq)]
enum Progress {
    Unshared,
    Storing,
    Stored { link: NewLink, copied: bool },
    Failed(String),
}

#[component]
pub fn Dialog(page: Page, at_once: bool, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    element.on_load(|dialog| request_animation_frame(move || _ = dialog.show_modal()));
    let close = move || element.get_untracked().inspect(|dialog| dialog.close());

    let body = StoredValue::new(super::body(page));
    let progress = RwSignal::new(Progress::Unshared);
    // A link that waits for the server is not made once the dialog is closed.
    let closing = StoredValue::new_local(AbortController::new().ok());
    let close_down = move |_: web_sys::Event| {
        closing.read_value().iter().for_each(AbortController::abort);
        on_close.run(());
    };
    let pause = page.result(|results| results.pause.clone());
    let share = move || {
        progress.set(Progress::Storing);
        let body = body.get_value();
        let closed = closing.read_value().as_ref().map(AbortController::signal);
        spawn_local(async move {
            let end = match store(body, closed.as_ref()).await {
                // A dialog that was closed leaves the clipboard alone.
                Ok(link) => Progress::Stored {
                    copied: !progress.is_disposed() && copy(link.url.clone()).await,
                    link,
                },
                Err(cause) => Progress::Failed(cause),
            };
            progress.try_set(end);
        });
    };
    if at_once {
        share();
    }

    let link = Memo::new(move |_| match progress.get() {
        Progress::Stored { link, .. } => Some(link),
        _ => None,
    });
    let local = link::is_loopback(&location().hostname().unwrap_or_default());
    let mut sections = [
        view! { <Address progress link local on_share=share /> }.into_any(),
        view! { <Exports body link /> }.into_any(),
    ];
    if local || !at_once {
        sections.reverse();
    }
    view! {
        <dialog
            node_ref=element
            class="share-dialog"
            aria-labelledby="share-title"
            on:close=close_down
        >
            <div class="share-heading">
                <h2 id="share-title">{if at_once { "Share" } else { "Export" }}</h2>
                <Button label="Close" on_press=move || _ = close() />
            </div>
            {sections}
            <div role="status">
                {move || pause.get().map(|text| view! {
                    <div class="notice warning"><p><strong>"Waiting for the server: "</strong>{text}</p></div>
                })}
            </div>
        </dialog>
    }
}

async fn store(body: String, closed: Option<&AbortSignal>) -> Result<NewLink, String> {
    let answer = async {
        http::json(http::send("/api/v1/links", http::JSON, &body.into(), closed).await?).await
    };
    answer.await.map_err(|trouble| trouble.detail())
}

#[component]
fn Address(
    progress: RwSignal<Progress>,
    link: Memo<Option<NewLink>>,
    local: bool,
    #[prop(into)] on_share: Callback<()>,
) -> impl IntoView {
    let url = move || link.get().map(|link| link.url).unwrap_or_default();
    let frame = move || {
        format!(
            r#"<iframe src="{}/embed" title="Offload Explorer" width="100%" height="480"></iframe>"#,
            url()
        )
    };
    let actions = move || match link.read().is_some() {
        true => view! {
            <CopyButton label="Copy" text=url />
            <CopyButton label="Copy embed code" text=frame />
        }
        .into_any(),
        false => view! {
            <button
                disabled=move || *progress.read() == Progress::Storing
                on:click=move |_| on_share.run(())
            >
                "Create link"
            </button>
        }
        .into_any(),
    };
    let status = move || match progress.get() {
        Progress::Unshared => "Nothing is stored until you create a link.".into(),
        Progress::Storing => "Compiling with the plain driver, and storing the results…".into(),
        Progress::Failed(cause) => format!("No link was made: {cause}"),
        Progress::Stored { link, copied } => {
            let done = if copied {
                "Stored, and the address is copied."
            } else {
                "Stored."
            };
            format!("{done} {}", link.notes.join(" "))
        }
    };
    // The link is at the public URL, whichever address this page was opened under.
    let readers = move || link::readers(link.read().as_ref().map_or(local, |it| it.local));
    let failed = move || matches!(*progress.read(), Progress::Failed(_));
    view! {
        <section class="address">
            <h3>"A link that never changes"</h3>
            <div class="row">
                <input
                    readonly
                    aria-label="The link's address"
                    prop:value=url
                    on:focus:target=|event| event.target().select()
                />
                {actions}
            </div>
            <p class="status" class:failed=failed role="status">{status}</p>
            <p>{readers}</p>
        </section>
    }
}
