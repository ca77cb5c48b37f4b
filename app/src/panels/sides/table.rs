//! Each function's side, as one column's pass and the host's see it.

use leptos::prelude::*;
use offload::report::{Emission, FunctionSides, Pass, Sides};
use offload::request::View;
use offload::scene::{Panel, Pointer};

use crate::state::{ColumnId, Page, TargetResult};
use crate::widgets::{Problem, Problems, Rows, Scroller, problems};

/// The column's log has the rest.
const MOST_ERRORS: usize = 10;
const ROW_HEIGHT: u8 = 39;
/// In a tooltip.
const MOST_NAMES: usize = 20;

#[component]
pub fn SidesTable(page: Page) -> impl IntoView {
    page.want(View::Sides);
    let column = Memo::new(move |_| shown_column(page));

    let sides = page.result(move |results| results.target(column.get()?)?.sides.value.clone());
    let state = page.result(move |results| {
        let id = column.get()?;
        Some(results.view_freshness(id, View::Sides).name())
    });
    let errors = page.result(move |results| results.target(column.get()?).map(errors));
    let count = Memo::new(move |_| sides.read().as_ref().map_or(0, |it| it.functions.len()));
    let scroller = Scroller::new(count.into(), ROW_HEIGHT);
    let pointed = Memo::new(move |_| {
        let Some(Pointer::Cell {
            table: Panel::Sides,
            symbol,
            ..
        }) = page.pointer.get()
        else {
            return None;
        };
        sides
            .read()
            .as_ref()?
            .functions
            .iter()
            .position(|it| it.function == symbol)
    });
    Effect::new(move || {
        if let Some(index) = pointed.get() {
            scroller.reveal(index);
        }
    });
    let row = move |index: usize| {
        let is_pointed_at = Memo::new(move |_| pointed.get() == Some(index));
        let function = Memo::new(move |_| sides.read().as_ref()?.functions.get(index).cloned());
        (move || {
            function
                .get()
                .map(|it| function_row(page, it, is_pointed_at))
        })
        .into_any()
    };
    let label = move || column.get().map(|id| page.column(id).label);
    let about = move || match (sides.get(), label()) {
        (Some(sides), Some(label)) => {
            (sides.refusal()).unwrap_or_else(|| format!("As {label} and the host see it"))
        }
        _ => String::new(),
    };
    let device = move || Some(sides.read().as_ref()?.device.arch.clone());
    let head = view! {
        <div class="head">
            <span>"Function"</span>
            <span>"Side"</span>
            <span>"The compiler's attributes, and why"</span>
            <span class="emitted" title="Whether code was emitted, before any inlining">
                "Code for "<b>{device}</b>
            </span>
            <span class="emitted" title="Whether code was emitted, before any inlining">
                "Code for "<b>"host"</b>
            </span>
        </div>
    };
    let nothing = move || {
        let is_accepted = sides.read().as_ref().map(|it| it.device.ok);
        let text = match (column.get(), is_accepted, state.get()) {
            (None, ..) => "Add a column to see which functions are its own.",
            (_, Some(true), _) => "The source has no function.",
            (_, Some(false), _) | (_, _, Some("failed")) => "There is no result to show.",
            _ => "Reading the source\u{2026}",
        };
        (count.get() == 0).then(|| view! { <p class="empty">{text}</p> })
    };
    view! {
        <section class="panel sides" aria-label="Host and device" data-state=move || state.get()>
            <header>
                <span class="about" role="status" title=about>
                    {about}
                </span>
                <span class="stale-mark">"stale"</span>
            </header>
            <Problems
                problems=Signal::derive(move || errors.get().unwrap_or_default())
                editor=page.editor
            />
            <Rows
                class="table ages"
                label="Functions by side"
                count=count.into()
                row_height=ROW_HEIGHT
                scroller
                row=row
                head=head.into_any()
            />
            {nothing}
        </section>
    }
}

/// The focused column, unless another says more: the host's is part of every device column's
/// answer, and a pinned one's lines are not the editor's.
fn shown_column(page: Page) -> Option<ColumnId> {
    let devices = page.device_columns.get();
    let candidates = page
        .focused
        .get()
        .into_iter()
        .chain(devices.iter().copied());
    let is_live = |id: &ColumnId| !page.column(*id).pinned;
    let mut candidates = candidates.filter(|id| devices.contains(id));
    (candidates.find(is_live)).or_else(|| page.columns.get().into_iter().find(is_live))
}

fn errors(target: &TargetResult) -> Vec<Problem> {
    let mut steps = target.steps.iter().map(|(_, step)| step);
    if let Some(step) = steps.find(|step| step.name == View::Sides.name() && !step.run.ok) {
        return problems(&step.run);
    }
    let Some(Sides { device, host, .. }) = target.sides.value.as_deref() else {
        return Vec::new();
    };
    let refused = |pass: &Pass, other: &Pass| {
        let errors = pass.errors.iter().take(MOST_ERRORS);
        Vec::from_iter(errors.map(|error| {
            let mut problem = Problem::from(error);
            let who = match other.errors.contains(error) {
                true => "both sides",
                false => &pass.arch,
            };
            problem.message = format!("{who}: {}", problem.message);
            problem
        }))
    };
    let mut errors = refused(device, host);
    for error in refused(host, device) {
        if !errors.contains(&error) {
            errors.push(error);
        }
    }
    errors
}

fn function_row(page: Page, row: FunctionSides, is_pointed_at: Memo<bool>) -> AnyView {
    let place = match &row.header {
        Some(header) => format!("from {header}"),
        None => format!("{}:{}", row.file, row.line),
    };
    let verb = if row.header.is_some() {
        "Called"
    } else {
        "Written"
    };
    let title = format!(
        "{}\n{}\n{verb} at {}:{}",
        row.function, row.signature, row.file, row.line
    );
    let attributes = row.attribute_words();
    let reason = row.reason.words();
    let (file, line) = (row.file, row.line);
    view! {
        <button
            class="row"
            class:pointed=is_pointed_at
            data-function=row.function.clone()
            on:click=move |_| page.editor.go_to(Some(&file), line, None)
        >
            <span title=title>
                <code>{row.function.clone()}</code>
                <small>{format!("{place} \u{b7} {}", row.signature)}</small>
            </span>
            <b class="side" data-side=row.side.name()>
                {row.side.name()}
            </b>
            <span title=format!("{attributes}\n{reason}")>
                <code class="attributes">{attributes.clone()}</code>
                <small class="reason" class:derived=row.reason.derived>
                    {reason.clone()}
                </small>
            </span>
            {emission("device", row.on_device)}
            {emission("host", row.on_host)}
        </button>
    }
    .into_any()
}

fn emission(side: &'static str, emission: Emission) -> AnyView {
    let words = emission.words();
    let (class, title) = match emission {
        Emission::Yes(names) => ("yes", names[..names.len().min(MOST_NAMES)].join("\n")),
        Emission::No => ("no", format!("The {side} pass emitted no code for it")),
        Emission::Refused => ("refused", format!("The {side} pass refused the source")),
        Emission::Unknown => (
            "no",
            "The code that was emitted may be that of another function with this name".into(),
        ),
    };
    view! {
        <span class=format!("emitted {class}") title=title>
            <span class="unseen">{format!("{side} code: ")}</span>
            {words}
        </span>
    }
    .into_any()
}
