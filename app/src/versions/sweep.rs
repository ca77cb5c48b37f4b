//! One column's input through every toolchain.

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::changes::{Change, Stretch, Sweep, Verdict};
use offload::output_mode::OutputMode;
use offload::request::{CompileRequest, View};
use offload::toolchain::ToolchainInfo;
use web_sys::{AbortController, AbortSignal};

use crate::columns::enter;
use crate::listing::compare;
use crate::server;
use crate::state::{ColumnId, Page};
use crate::widgets::{Button, Select, grouped};

/// For each toolchain. `offload-explorer diff` lists them all.
const MOST_CHANGES: usize = 6;

#[derive(Clone, Default, PartialEq)]
struct Progress {
    stretches: Vec<Stretch>,
    /// The toolchain that is compiling.
    awaited: Option<String>,
}

#[component]
pub fn SweepPane(
    page: Page,
    toolchains: Memo<Vec<ToolchainInfo>>,
    #[prop(into)] on_leave: Callback<()>,
) -> impl IntoView {
    let progress = RwSignal::new(Progress::default());
    let input = Memo::new(move |_| input(page, page.focused.get()?));
    Effect::new(move || {
        let ids: Vec<_> = toolchains.read().iter().map(|it| it.id.clone()).collect();
        if let (Some((request, view)), Ok(abort)) = (input.get(), AbortController::new()) {
            spawn_local(run(request, view, ids, progress, abort.signal()));
            let abort = StoredValue::new_local(abort);
            on_cleanup(move || _ = abort.try_with_value(|it| it.abort()));
        }
    });

    let labels = Signal::derive(move || {
        let columns = page.columns.get().into_iter();
        columns.map(|id| page.column(id).label).collect::<Vec<_>>()
    });
    let chosen = Signal::derive(move || {
        let position = page.focused.get().and_then(|id| page.position(id));
        position.unwrap_or_default()
    });
    let choose = move |at: usize| {
        if let Some(id) = page.column_at(at) {
            page.focus(id);
        }
    };
    let open = Callback::new(move |pair: [String; 2]| {
        let swept = page.focused.get_untracked();
        on_leave.run(());
        if let Some(id) = swept {
            open_diff(page, id, pair);
        }
    });
    // A row that stays as it is keeps the focus while later ones arrive.
    let stretches = move || progress.get().stretches;
    let key = |it: &Stretch| (it.toolchains.clone(), it.others.len());
    let state = move || match progress.read().awaited {
        Some(_) => "running",
        None => "done",
    };
    let status = move || summary(&progress.read());
    let shown = move || input.get().map(|it| format!("{} view", it.1.name()));
    view! {
        <div class="sweep" data-sweep=state>
            <div class="swept">
                <Select class="choice" label="Column to sweep" options=labels chosen on_choose=choose />
                <span>{shown}</span>
                <b role="status">{status}</b>
            </div>
            <ol><For each=stretches key=key children=move |it: Stretch| row(it, open) /></ol>
        </div>
    }
}

/// The column's request for its architecture alone, and the listing that it shows.
fn input(page: Page, id: ColumnId) -> Option<(CompileRequest, View)> {
    let workspace = page.workspace.read();
    let column = workspace.column(id)?;
    let view = column.view().unwrap_or(View::Asm);
    let mut orders = workspace.orders(&[]).into_iter();
    let mut views = vec![View::Asm, View::Resources, View::Denormals];
    views.extend((view != View::Asm).then_some(view));
    let request = CompileRequest {
        archs: vec![column.arch.clone()],
        views,
        highlight: false,
        output: OutputMode::default(),
        ..orders.find(|it| it.columns.contains(&id))?.request
    };
    Some((request, view))
}

/// One at a time, which leaves the server to others and holds only two listings.
async fn run(
    mut request: CompileRequest,
    view: View,
    toolchains: Vec<String>,
    progress: RwSignal<Progress>,
    abort: AbortSignal,
) {
    let mut sweep = Sweep::new(view);
    let show = |sweep: &Sweep, awaited| {
        if !abort.aborted() {
            let stretches = sweep.stretches.clone();
            progress.try_set(Progress { stretches, awaited });
        }
    };
    for id in toolchains {
        show(&sweep, Some(id.clone()));
        request.toolchain = Some(id.clone());
        let answer = server::report(&request, &abort).await;
        if abort.aborted() {
            return;
        }
        // Those that the flags name come after the one that was asked for.
        match answer.map(|report| report.targets.into_iter().next()) {
            Ok(Some(target)) => {
                let diff = match sweep.latest().zip(target.listing(view)) {
                    Some((old, new)) => compare(old, new, false, || !abort.aborted()).await,
                    None => None,
                };
                sweep.add(&id, target, diff.unwrap_or_default());
            }
            Ok(None) => sweep.add_failure(&id, "The flags leave no architecture.".into()),
            Err(trouble) => sweep.add_failure(&id, trouble.detail()),
        }
    }
    show(&sweep, None);
}

fn summary(progress: &Progress) -> String {
    if let Some(id) = &progress.awaited {
        return format!("Compiling with {id}…");
    }
    let stretches = || progress.stretches.iter();
    let first = stretches().find(|it| matches!(it.verdict, Verdict::Changed { .. }));
    let compiled = stretches().filter(|it| !matches!(it.verdict, Verdict::Failed(_)));
    let compiled: usize = compiled.map(|it| it.toolchains.len()).sum();
    match (first, compiled) {
        (Some(first), _) => format!("The code first changes with {}.", first.toolchains[0]),
        (None, 0 | 1) => "There are no two listings to compare.".into(),
        (None, _) => format!("The code is the same with {compiled} toolchains."),
    }
}

fn row(stretch: Stretch, open: Callback<[String; 2]>) -> AnyView {
    let mut pair = None;
    let (class, words) = match stretch.verdict {
        Verdict::Baseline => ("baseline", "Baseline".to_owned()),
        Verdict::Same { from } => ("same", format!("The same code as {from}")),
        Verdict::Failed(reason) => ("failed", format!("No listing: {reason}")),
        Verdict::Changed {
            from,
            added,
            removed,
            is_first,
        } => {
            let [added, removed] = [added, removed].map(|it| grouped(it as u64));
            let amount = format!("+{added} −{removed} against {from}");
            pair = Some([from, stretch.toolchains[0].clone()]);
            match is_first {
                true => ("changed first", format!("First change: {amount}")),
                false => ("changed", format!("Changed: {amount}")),
            }
        }
    };
    let button = pair.map(|pair| {
        let name = format!("Open diff of {} and {}", pair[0], pair[1]);
        let on_press = move || open.run(pair.clone());
        view! { <Button label="Open diff" attr:aria-label=name on_press /> }
    });
    let other = |(toolchain, changes): (String, Vec<Change>)| {
        let mut words = Vec::from_iter(changes.iter().take(MOST_CHANGES).map(Change::describe));
        if let rest @ 1.. = changes.len() - words.len() {
            words.push(format!("and {} more", grouped(rest as u64)));
        }
        let text = format!("With {toolchain}: {}", words.join("; "));
        view! { <p class="others">{text}</p> }
    };
    let others = stretch.others.into_iter().map(other).collect_view();
    let names = stretch.toolchains.into_iter();
    let names = names.map(|id| view! { <code>{id}</code> }).collect_view();
    view! {
        <li class=class>
            <div class="names">{names}</div>
            <div><p class="outcome">{words}</p>{others}</div>
            {button}
        </li>
    }
    .into_any()
}

/// Puts two copies of the column beside it, the second with its diff against the first.
fn open_diff(page: Page, id: ColumnId, toolchains: [String; 2]) {
    page.rearrange(|workspace| {
        let mut previous = None;
        for toolchain in toolchains {
            let copy = workspace.duplicate(previous.unwrap_or(id));
            if let Some(column) = copy.and_then(|copy| workspace.column_mut(copy)) {
                (column.toolchain, column.diff_against) = (Some(toolchain), previous);
                (column.raw, column.blind) = (false, false);
                column.set_view(column.view().or(Some(View::Asm)));
            }
            previous = copy;
        }
        if let Some(newer) = previous {
            enter(page, newer);
        }
    });
}
