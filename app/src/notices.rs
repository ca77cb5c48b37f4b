//! Messages that concern no one column. They stand under the editor, where they move nothing.

use leptos::prelude::*;

use crate::state::{Page, Trouble, Workspace};
use crate::widgets::{Button, CopyButton};

#[component]
pub fn Notices(page: Page) -> impl IntoView {
    view! {
        <div class="notices" role="status">
            {missing_vendors(page)}
            {notes(page)}
            {own_work(page)}
            {storage(page)}
            {trouble(page)}
        </div>
    }
}

/// Stands in for a view that a link's report was made without.
pub fn not_stored(page: Page) -> AnyView {
    let view = view! {
        <p class="body empty not-stored">
            "This view was not stored with the link."
            <Button label="Compile it" on_press=move || page.run_again() />
        </p>
    };
    view.into_any()
}

fn notice(class: &'static str, title: String, text: String, actions: impl IntoAny) -> AnyView {
    fn build(class: &'static str, title: String, text: String, actions: AnyView) -> AnyView {
        let view = view! {
            <div class=format!("notice {class}")>
                <p><strong>{title}</strong>" "{text}</p>
                {actions}
            </div>
        };
        view.into_any()
    }
    build(class, title, text, actions.into_any())
}

fn trouble(page: Page) -> impl IntoView {
    // A column with an input of its own shows its own refusal.
    let trouble = page.result(|results| {
        let others = results.targets.iter().filter_map(|it| it.trouble.as_ref());
        let others = others.filter(|it| !matches!(it, Trouble::Refused(_)));
        let first = results.trouble.iter().chain(others).next().cloned();
        first.or_else(|| results.pause.clone().map(Trouble::Busy))
    });
    let is_overdue = page.result(|results| results.overdue > 0);
    move || {
        let Some(trouble) = trouble.get() else {
            let text = "The compile is long, or waits for its turn on a busy server.";
            return (is_overdue.get())
                .then(|| notice("info", "Still working.".into(), text.into(), ()));
        };
        Some(match trouble {
            Trouble::Refused(detail) => notice("error", "Not compiled.".into(), detail, ()),
            Trouble::Unavailable(detail) => notice("warning", detail, "Trying again…".into(), ()),
            Trouble::Busy(detail) => {
                notice("warning", "Waiting for the server:".into(), detail, ())
            }
            Trouble::SignedOut => {
                let text = "The server asks for its access token again. Your work stays here.";
                let sign_in = view! { <a href="/sign-in" target="_blank">"Sign in"</a> };
                notice("warning", "Signed out.".into(), text.into(), sign_in)
            }
            Trouble::ServerFailed(detail) => {
                let retry =
                    view! { <Button label="Try again" on_press=move || page.retry.notify() /> };
                notice("error", "The server failed.".into(), detail, retry)
            }
        })
    }
}

fn notes(page: Page) -> impl IntoView {
    let notes = page.result(|results| results.notes.clone());
    let note = |note| notice("info", String::new(), note, ());
    move || notes.get().into_iter().map(note).collect_view()
}

fn missing_vendors(page: Page) -> impl IntoView {
    let dismissed = RwSignal::new(false);
    move || {
        let toolchain = page.toolchain.get().filter(|_| !dismissed.get())?;
        let notices = toolchain.missing.into_iter().map(|missing| {
            let title = format!("No {} targets.", missing.vendor.name());
            let dismiss = view! { <Button label="Dismiss" on_press=move || dismissed.set(true) /> };
            notice("info", title, missing.advice, dismiss)
        });
        Some(notices.collect_view())
    }
}

/// Once an opened link or lesson has been edited, it is what the browser saves.
fn own_work(page: Page) -> impl IntoView {
    let untouched = Workspace::default().draft;
    let set_aside = page.setting(move |workspace| {
        let own = workspace.own.as_ref();
        own.is_some_and(|own| own.draft != untouched) && !workspace.is_unedited_scene()
    });
    let offer = move || {
        let actions = view! {
            <Button label="Back to it" on_press=move || page.leave() />
            <Button label="Stay here" on_press=move || page.workspace.write().adopt_scene() />
        };
        notice(
            "info",
            String::new(),
            "Your earlier work is kept.".into(),
            actions,
        )
    };
    move || set_aside.get().then(offer)
}

fn storage(page: Page) -> impl IntoView {
    let refused = Memo::new(move |_| page.storage.read().refused);
    let damaged = Memo::new(move |_| page.storage.read().damaged.is_some());
    let refusal = move || {
        let source = move || page.workspace.read_untracked().draft.source.clone();
        notice(
            "warning",
            "Your work is not being saved.".into(),
            "The browser's storage is full or turned off, so a reload would lose it.".into(),
            view! { <CopyButton label="Copy source" text=source /> },
        )
    };
    let damage = move || {
        let text = move || {
            page.storage
                .read_untracked()
                .damaged
                .clone()
                .unwrap_or_default()
        };
        notice(
            "warning",
            "Saved work could not be read.".into(),
            "What the browser had stored is kept until you discard it.".into(),
            view! {
                <CopyButton label="Copy it" text />
                <Button label="Discard" on_press=move || page.storage.write().discard_damaged() />
            },
        )
    };
    (
        move || damaged.get().then(damage),
        move || refused.get().then(refusal),
    )
}
