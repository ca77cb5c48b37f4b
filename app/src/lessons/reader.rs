//! Fetches the list of lessons, or the open one.

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::lesson::{Lesson, Summary};
use serde::de::DeserializeOwned;
use web_sys::MouseEvent;

use super::Route;
use super::stage::Staging;
use super::step::StepView;
use crate::server::http;
use crate::state::{Page, Shared};
use crate::widgets::{Button, Loaded, wasm_split};

#[wasm_split(lessons, fallible)]
pub fn contents(page: Page) -> Loaded {
    let open = Memo::new(move |_| match page.lesson.get() {
        Route::Step(id, _) => Some(id),
        Route::Closed | Route::List => None,
    });
    let contents = move || match open.get() {
        Some(id) => {
            let path = format!("/api/v1/lessons/{id}");
            fetched(page, path.clone(), move |it| lesson(page, &id, &path, it))
        }
        None => fetched(page, "/api/v1/lessons".into(), move |it| list(page, it)),
    };
    Ok(contents.into_any())
}

fn fetched<T: DeserializeOwned + Send + Sync + 'static>(
    page: Page,
    path: String,
    show: impl Fn(Shared<T>) -> AnyView + Send + 'static,
) -> AnyView {
    let (answer, path) = (RwSignal::new(None), StoredValue::new(path));
    let fetch = move || {
        let path = path.get_value();
        spawn_local(async move {
            let fetched = http::get::<T>(&path).await;
            if fetched.is_err() {
                page.held.set(false);
            }
            answer.try_set(Some(fetched.map(Shared::from).map_err(|it| it.detail())));
        });
    };
    fetch();
    let view = move || match answer.get() {
        None => view! { <p class="empty" data-state="stale"></p> }.into_any(),
        Some(Ok(value)) => untrack(|| show(value)),
        Some(Err(cause)) => view! {
            <div class="notice error" role="alert">
                <p><strong>"This cannot be shown:"</strong>" "{cause}</p>
                <Button label="Try again" on_press=fetch />
            </div>
        }
        .into_any(),
    };
    view.into_any()
}

fn list(page: Page, summaries: Shared<Vec<Summary>>) -> AnyView {
    let item = |summary: &Summary| {
        let route = Route::Step(summary.id.clone(), 1);
        let address = route.address();
        let open = move |event: MouseEvent| {
            if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
                event.prevent_default();
                page.lesson.set(route.clone());
            }
        };
        view! {
            <li>
                <a href=address on:click=open>{summary.title.clone()}</a>
                <p>{summary.about.clone()}</p>
            </li>
        }
    };
    let heading = super::step::focused_heading();
    let list = view! {
        <div class="lesson-text">
            <h2 tabindex="-1" node_ref=heading>"Lessons"</h2>
            <p>
                "Predict, change one thing, and see what the compiler does. "
                "Your own work comes back when you leave."
            </p>
            <ol class="lesson-list">{summaries.iter().map(item).collect_view()}</ol>
        </div>
    };
    list.into_any()
}

fn lesson(page: Page, id: &str, path: &str, lesson: Shared<Lesson>) -> AnyView {
    let (id, path, count) = (id.to_owned(), path.to_owned(), lesson.steps.len());
    let staging = Staging::new(page);
    let own_id = id.clone();
    // Once another lesson is chosen, this one keeps its step until it is gone.
    let number = Memo::new(move |last: Option<&usize>| match page.lesson.get() {
        Route::Step(id, number) if id == own_id => number.clamp(1, count),
        _ => last.copied().unwrap_or(1),
    });
    let go = Callback::new(move |number| {
        page.lesson.set(match number > count {
            true => Route::List,
            false => Route::Step(id.clone(), number),
        });
    });
    let step = move || {
        let (lesson, number) = (lesson.clone(), number.get());
        let path = format!("{path}/{number}");
        view! { <StepView staging lesson number path go /> }
    };
    step.into_any()
}
