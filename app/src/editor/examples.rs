//! The menu of examples, which also leads back to the drafts that they replaced.

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::examples::MENU;
use offload::request::CompileRequest;

use super::handle::Message;
use crate::server::http;
use crate::state::{Draft, Page};
use crate::widgets::{Choice, Chooser, language_name, matches};

#[component]
pub fn Examples(page: Page) -> impl IntoView {
    let choices = move |query: String| {
        let choice = |value, label: &str, detail: &str| Choice {
            value,
            label: label.into(),
            detail: detail.into(),
            taken: false,
        };
        let examples = MENU.map(|(id, title, it)| choice(id.into(), title, language_name(it)));
        let workspace = page.workspace.read_untracked();
        let earlier = workspace.earlier.iter().enumerate();
        let earlier = earlier
            .filter(|it| *it.1 != workspace.draft)
            .map(|(index, draft)| choice(index.to_string(), "Your previous source", hint(draft)));
        let all = examples.into_iter().chain(earlier);
        all.filter(|it| matches(&query, it)).collect::<Vec<_>>()
    };
    let fetching = RwSignal::new(false);
    let latest = StoredValue::new(String::new());
    let open = move |id: String| {
        latest.set_value(id.clone());
        if let Ok(index) = id.parse::<usize>() {
            let draft = page.workspace.write().earlier.remove(index);
            return replace(page, &draft);
        }
        fetching.set(true);
        spawn_local(async move {
            let fetched = http::get::<CompileRequest>(&format!("/api/v1/examples/{id}")).await;
            match fetched {
                _ if *latest.read_value() != id => {}
                Ok(request) => {
                    replace(page, &Draft::from(&request));
                    page.workspace.write().note_example();
                }
                Err(trouble) => {
                    let cause = format!("The example was not opened. {}", trouble.detail());
                    page.editor.message.set(Some(Message::Refused(cause)));
                }
            }
            fetching.set(false);
        });
    };
    view! {
        <Chooser
            class="examples"
            label="Examples"
            title="Examples"
            placeholder="Search the examples"
            choices
            on_choose=open
            attr:data-state=move || fetching.get().then_some("stale")
        />
    }
}

fn replace(page: Page, new: &Draft) {
    let old = page.workspace.read_untracked().draft.clone();
    page.workspace.write().set_draft_aside();
    page.editor.replace(&old, new);
    page.editor.focus();
}

/// Enough to tell drafts apart: a name, or else the first line that is no directive.
fn hint(draft: &Draft) -> &str {
    let mut lines = draft.source.lines().map(str::trim);
    let line = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    let hint = draft.filename.as_deref().or(line).unwrap_or_default();
    &hint[..hint.floor_char_boundary(60)]
}
