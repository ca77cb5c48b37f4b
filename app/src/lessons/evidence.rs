//! The lines that answer a step, which the server finds in the results on screen.

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::lesson::{Evidence, Sight, Stage};
use offload::request::View;
use offload::scene::Scene;

use crate::server::http;
use crate::state::{Freshness, Page};

#[component]
pub fn Findings(page: Page, after: Stage, path: String) -> impl IntoView {
    let found = RwSignal::new(Ok(Vec::<Evidence>::new()));
    // Lines move with each answer, and are counted in the form that each column shows.
    let revision = page.result(|results| {
        let mut targets = results.targets.iter();
        let is_in = targets.all(|it| it.freshness(View::Asm) != Freshness::Stale);
        is_in.then_some(results.wanted)
    });
    let forms = page.setting(|workspace| {
        let columns = workspace.columns.iter();
        columns.map(|it| (it.id, it.raw)).collect::<Vec<_>>()
    });
    let (asked, answered) = (RwSignal::new(0), RwSignal::new(0));
    Effect::new(move || {
        forms.track();
        *asked.write() += 1;
        if revision.get().is_none() {
            return;
        }
        // An opened binary does not follow the editor.
        let has_binary = after.binary.is_some();
        let scene = if has_binary {
            after.scene.clone()
        } else {
            page.scene()
        };
        let (path, number) = (format!("{path}/evidence"), asked.get_untracked());
        spawn_local(async move {
            let mut evidence = ask(&path, &scene).await;
            if asked.try_get_untracked() != Some(number) {
                return;
            }
            for it in evidence.iter_mut().flatten().filter(|_| has_binary) {
                it.pointer = None;
            }
            if answered.get_untracked() == 0
                && let Some(first) = evidence.iter().flatten().next()
            {
                point(page, first);
            }
            answered.set(number);
            found.set(evidence);
        });
    });
    let found = Memo::new(move |_| found.get());
    let items = move || match found.get() {
        Ok(all) => all
            .into_iter()
            .map(|it| item(page, it))
            .collect_view()
            .into_any(),
        Err(cause) => view! { <li>"The lines cannot be found. "{cause}</li> }.into_any(),
    };
    let state = move || {
        if answered.get() == asked.get() {
            "fresh"
        } else {
            "stale"
        }
    };
    view! { <ul class="evidence ages" aria-label="Where to look" data-state=state>{items}</ul> }
}

async fn ask(path: &str, scene: &Scene) -> Result<Vec<Evidence>, String> {
    let body = serde_json::to_string(scene).map_err(|cause| cause.to_string())?;
    let answer =
        async { http::json(http::send(path, http::JSON, &body.into(), None).await?).await };
    answer.await.map_err(|trouble| trouble.detail())
}

fn point(page: Page, evidence: &Evidence) {
    match evidence.sight {
        Some(Sight::Panel(panel)) => page.show_panel(panel),
        Some(Sight::Column(position, view)) => {
            if let Some(id) = untrack(|| page.column_at(position)) {
                page.change_column(id, |column| column.set_view(view));
            }
        }
        None => {}
    }
    page.pointer.set(evidence.pointer.clone());
}

fn item(page: Page, evidence: Evidence) -> AnyView {
    let Evidence {
        subject,
        holds,
        relation,
        text,
        ..
    } = evidence.clone();
    let item = view! {
        <li class:differs=!holds>
            <button title="Show it" on:click=move |_| point(page, &evidence)>
                <b>{subject}</b>" "{relation}" "<code>{text}</code>
                {(!holds).then(|| view! { <em>" Not as the lesson expects."</em> })}
            </button>
        </li>
    };
    item.into_any()
}
