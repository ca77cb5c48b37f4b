//! What became of a column's commands.

use leptos::prelude::*;

use super::ColumnOf;
use crate::state::{TargetResult, Trouble};
use crate::widgets::{Problem, RunLog, problems};

/// The compile's problems, our advice on them, and the failures of later steps.
pub fn target_problems(result: &TargetResult) -> Vec<Problem> {
    let notes = result
        .notes
        .iter()
        .map(|it| Problem::new("note", it.clone()));
    let mut all: Vec<_> = notes.collect();
    if let Some(Trouble::Refused(detail)) = &result.trouble {
        all.push(Problem::new("error", format!("Not compiled. {detail}")));
    }
    let Some(target) = &result.compile.value else {
        return all;
    };
    all.extend(problems(&target.run));
    all.extend(
        target
            .hints
            .iter()
            .map(|hint| Problem::new("hint", hint.clone())),
    );
    for (_, step) in result.steps.iter().filter(|(_, step)| !step.run.ok) {
        let errors = problems(&step.run)
            .into_iter()
            .filter(|it| it.kind == "error");
        all.push(Problem::failed_step(&step.name));
        all.extend(errors);
    }
    if result.pinned {
        all.iter_mut().for_each(Problem::unlink);
    }
    all
}

#[component]
pub fn Log(of: ColumnOf) -> impl IntoView {
    let compile = of.result(|target| target.compile.value.clone());
    let steps = of.result(|target| target.steps.clone());
    let names = move || -> Vec<_> { steps.read().iter().map(|it| it.1.name.clone()).collect() };
    let step = move |name: String| {
        let library = steps.with_untracked(|steps| {
            let (_, step) = steps.iter().find(|(_, step)| step.name == name)?;
            Some(format!("Device library {}", step.library_file()?))
        });
        let title = library.unwrap_or_else(|| format!("The {name} step"));
        let run = Signal::derive(move || {
            let steps = steps.read();
            let (_, step) = steps.iter().find(|(_, step)| step.name == name)?;
            Some(step.run.clone())
        });
        view! { <RunLog title run /> }
    };
    let run = Signal::derive(move || Some(compile.get()?.run.clone()));
    let title = if of.is_host() {
        "Host compile"
    } else {
        "Device compile"
    };
    view! {
        <div class="body log">
            <RunLog title=title.into() run />
            <For each=names key=String::clone children=step />
        </div>
    }
}
