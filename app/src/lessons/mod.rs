//! The lessons' pane beside the playground, and its addresses.

mod evidence;
mod reader;
mod stage;
mod step;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::state::Page;
use crate::widgets::lazy;

const ROOT: &str = "/lessons";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = history, js_name = replaceState)]
    fn replace_state(state: JsValue, title: &str, address: &str);
}

#[derive(Clone, PartialEq)]
pub enum Route {
    Closed,
    List,
    /// A lesson's ID as in its address, and a step from 1.
    Step(String, usize),
}

impl Route {
    pub fn of_address() -> Self {
        let path = window().location().pathname().unwrap_or_default();
        let Some(rest) = path.strip_prefix(ROOT) else {
            return Self::Closed;
        };
        let mut parts = rest.split('/').filter(|part| !part.is_empty());
        match (parts.next(), parts.next().and_then(|it| it.parse().ok())) {
            (Some(id), number) => Self::Step(id.into(), number.unwrap_or(1)),
            (None, _) => Self::List,
        }
    }

    fn address(&self) -> String {
        match self {
            Self::Closed => "/".into(),
            Self::List => ROOT.into(),
            Self::Step(id, 1) => format!("{ROOT}/{id}"),
            Self::Step(id, number) => format!("{ROOT}/{id}/{number}"),
        }
    }
}

#[component]
pub fn LessonsButton(page: Page) -> impl IntoView {
    let is_open = move || *page.lesson.read() != Route::Closed;
    view! {
        <button
            class="open lessons"
            title="Short guided pages about offloading"
            aria-expanded=move || is_open().to_string()
            on:click=move |_| page.lesson.set(if is_open() { Route::Closed } else { Route::List })
        >
            "Lessons"
        </button>
    }
}

#[component]
pub fn LessonPane(page: Page) -> impl IntoView {
    // The saved work is not compiled only to be replaced.
    if matches!(*page.lesson.read_untracked(), Route::Step(..)) {
        page.held.set(true);
    }
    Effect::new(move |last: Option<Route>| {
        let route = page.lesson.get();
        let is_step = matches!(route, Route::Step(..));
        // Merely looking at the list leaves a link's address alone.
        if is_step || Route::of_address() != Route::Closed {
            replace_state(JsValue::NULL, "", &route.address());
        }
        if !is_step && matches!(last, Some(Route::Step(..))) {
            page.held.set(false);
        }
        route
    });
    let is_open = Memo::new(move |_| *page.lesson.read() != Route::Closed);
    let close = move |_| {
        page.lesson.set(Route::Closed);
        page.editor.focus();
    };
    let pane = move || {
        view! {
            <aside class="lesson" aria-label="Lessons">
                <header>
                    <button on:click=move |_| page.lesson.set(Route::List)>"All lessons"</button>
                    <button aria-label="Close the lessons" on:click=close>"Close"</button>
                </header>
                {lazy(move || reader::contents(page))}
            </aside>
        }
    };
    move || is_open.get().then(pane)
}
