//! One step: a question, a prediction, a click and the answer.

use leptos::html;
use leptos::prelude::*;
use offload::lesson::{Lesson, Prediction};

use super::evidence::Findings;
use super::stage::Staging;
use crate::state::Shared;

/// For a heading where a keyboard or a screen reader starts on new content.
pub fn focused_heading() -> NodeRef<html::H2> {
    let heading = NodeRef::<html::H2>::new();
    heading.on_load(|heading| _ = heading.focus());
    heading
}

#[component]
pub fn StepView(
    staging: Staging,
    lesson: Shared<Lesson>,
    /// From 1.
    number: usize,
    /// The step's address in the API.
    path: String,
    /// Opens a step; past the last one, the list.
    go: Callback<usize>,
) -> impl IntoView {
    let (count, step) = (lesson.steps.len(), lesson.steps[number - 1].clone());
    let (path, stages) = (
        StoredValue::new(path),
        StoredValue::new([step.before, step.after]),
    );
    let (changed, chosen) = (RwSignal::new(false), RwSignal::new(None));
    let is_possible = step.missing.is_none();
    Effect::new(move || {
        let (index, when) = if changed.get() {
            (1, "after")
        } else {
            (0, "before")
        };
        let binary = format!("{}/binary/{when}", path.read_value());
        match is_possible {
            true => untrack(|| staging.show(&stages.read_value()[index], binary)),
            false => staging.page.held.set(false),
        }
    });

    let introduction = (number == 1).then(|| lesson.introduction_html.clone());
    let has_options = !step.options.is_empty();
    let options = step.options.into_iter().enumerate();
    let options = options.map(|(index, it)| option(index, it, chosen, changed));
    let label = move || match (changed.get(), is_possible) {
        (false, true) => step.button.clone(),
        (false, false) => "Show the answer".into(),
        (true, _) => "Back to the question".into(),
    };
    let answer = move || {
        let html = changed.get().then(|| step.answer_html.clone())?;
        let findings = is_possible.then(|| {
            let after = stages.read_value()[1].clone();
            view! { <Findings page=staging.page after path=path.get_value() /> }
        });
        Some(view! { <div class="prose" inner_html=html></div> {findings} })
    };
    let answer_box = NodeRef::<html::Div>::new();
    let toggle = move |_| {
        changed.update(|it| *it = !*it);
        request_animation_frame(move || {
            if let Some(Some(answer)) = answer_box.try_get_untracked() {
                let options = web_sys::ScrollIntoViewOptions::new();
                options.set_block(web_sys::ScrollLogicalPosition::Nearest);
                answer.scroll_into_view_with_scroll_into_view_options(&options);
            }
        });
    };
    view! {
        <div class="lesson-text">
            <h2 tabindex="-1" node_ref=focused_heading()>{lesson.title.clone()}</h2>
            // The server has made all that the author wrote plain text.
            <div class="prose introduction" inner_html=introduction></div>
            <h3>{step.title}</h3>
            {step.missing.map(|it| view! { <div class="notice warning"><p>{it}</p></div> })}
            <div class="prose" inner_html=step.question_html></div>
            <fieldset hidden=!has_options disabled=changed>
                <legend>"Your prediction"</legend>
                {options.collect_view()}
            </fieldset>
            <button class="change" class:done=changed on:click=toggle>{label}</button>
            <div class="answer" aria-live="polite" node_ref=answer_box>{answer}</div>
            {move || binary(staging)}
        </div>
        <nav aria-label="Steps">
            <button disabled={number == 1} on:click=move |_| go.run(number - 1)>"Previous"</button>
            <span>{format!("Step {number} of {count}")}</span>
            <button class="next" class:due=changed on:click=move |_| go.run(number + 1)>
                {if number == count { "Finish" } else { "Next" }}
            </button>
        </nav>
    }
}

fn option(
    index: usize,
    Prediction { html, right }: Prediction,
    chosen: RwSignal<Option<usize>>,
    changed: RwSignal<bool>,
) -> AnyView {
    let verdict = move || match (right, chosen.get() == Some(index)) {
        _ if !changed.get() => "",
        (true, true) => "✓ You were right",
        (true, false) => "✓ The answer",
        (false, true) => "✕ Not so",
        (false, false) => "",
    };
    let option = view! {
        <label class:right=move || right && changed.get()>
            <input type="radio" name="prediction" on:change=move |_| chosen.set(Some(index)) />
            <span><span inner_html=html></span>" "<b>{verdict}</b></span>
        </label>
    };
    option.into_any()
}

fn binary(staging: Staging) -> Option<AnyView> {
    let (path, name) = staging.binary.get()?;
    let line = match staging.fetched.get() {
        None => view! { <p class="built" data-state="stale">"Building "{name}"…"</p> }.into_any(),
        Some(Err(cause)) => view! {
            <div class="notice error"><p>{name}" was not built. "{cause}</p></div>
        }
        .into_any(),
        Some(Ok(())) => view! {
            <p class="built">
                "For a terminal, "<a href=path download=name.clone()>"download it"</a>" and run "
                <code>"offload-explorer inspect "{name.clone()}</code>"."
            </p>
        }
        .into_any(),
    };
    Some(line)
}
