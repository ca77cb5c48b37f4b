//! "Run again": each frozen column becomes the baseline of a live one.

use leptos::prelude::*;
use offload::report::Report;
use offload::request::View;
use offload::scene::{ColumnLayout, Frozen, Layout, Scene};

use crate::state::{ColumnId, Freshness, Page, Results, Shared, same_sources};

#[component]
pub fn RunAgain(page: Page, frozen: Shared<Frozen>) -> impl IntoView {
    let own = StoredValue::new(frozen.reports[0].toolchain.clone());
    let picked = RwSignal::new(None::<String>);
    let chosen = Memo::new(move |_| {
        let toolchains = page.toolchains.read();
        let same = toolchains.iter().find(|it| it.id == *own.read_value());
        picked
            .get()
            .or_else(|| Some(same.or(toolchains.first())?.id.clone()))
    });
    let options = move || {
        let option = |it: &offload::toolchain::ToolchainInfo| {
            let selected = chosen.read().as_ref() == Some(&it.id);

            view! { <option value=it.id.clone() prop:selected=selected>{it.id.clone()}</option> }
        };
        page.toolchains.read().iter().map(option).collect_view()
    };

    // Running the link again would take the edits off the screen.
    let is_edited = page.setting(|workspace| !workspace.is_unedited_scene());
    let pairs = RwSignal::new(Vec::new());
    let run = move |_| {
        let Some(toolchain) = chosen.get_untracked() else {
            return;
        };
        let (scene, reports) = comparison(&frozen, &toolchain);
        if scene.layout.columns.is_empty() {
            return page.run_again();
        }
        let link = page.link.get_untracked();
        page.open(scene, reports);
        page.link.set(link);
        let workspace = page.workspace.read_untracked();
        let compared = workspace
            .columns
            .iter()
            .filter_map(|it| Some((it.diff_against?, it.id)));
        pairs.set(compared.collect());
    };
    let verdict = Memo::new(move |_| {
        let workspace = page.workspace.read();
        let pairs = pairs.read();
        let named = pairs
            .iter()
            .filter(|_| workspace.is_unedited_scene())
            .filter_map(|&(old, new)| {
                let column = workspace.column(old).and(workspace.column(new))?;
                let changes = changes(&page.results.read(), old, new, column.view());
                Some(changes.map(|changes| (column.arch.clone(), changes)))
            });
        verdict(named.collect())
    });
    view! {
        <p class="verdict" role="status" title=verdict>{verdict}</p>
        <select
            aria-label="Toolchain to run again with"
            on:change:target=move |event| picked.set(Some(event.target().value()))
        >
            {options}
        </select>
        <button disabled=move || chosen.read().is_none() || is_edited.get() on:click=run>"Run again"</button>
    }
}

/// Columns that do not follow the editor are left out: they are baselines already.
fn comparison(frozen: &Frozen, toolchain: &str) -> (Scene, Vec<Option<Report>>) {
    let Scene { requests, layout } = &frozen.scene;
    let mut live = requests.clone();
    for request in &mut live {
        request.toolchain = Some(toolchain.into());
    }
    let follows =
        |it: &&ColumnLayout| !it.pinned && same_sources(&requests[it.request], &requests[0]);

    let mut columns = Vec::new();
    let mut reports = vec![None; 2 * requests.len()];
    for column in layout.columns.iter().filter(follows) {
        let baseline = ColumnLayout {
            request: requests.len() + column.request,
            pinned: true,
            diff_against: None,
            ..column.clone()
        };
        reports[baseline.request].get_or_insert_with(|| frozen.reports[column.request].clone());
        let again = ColumnLayout {
            pinned: false,
            diff_against: Some(columns.len()),
            ..column.clone()
        };
        columns.extend([baseline, again]);
    }
    let scene = Scene {
        requests: [live, requests.clone()].concat(),
        layout: Layout {
            columns,
            pointer: None,
            ..layout.clone()
        },
    };
    (scene, reports)
}

/// What differs among the results that both columns have, or `None` while some are awaited.
fn changes(
    results: &Results,
    old: ColumnId,
    new: ColumnId,
    view: Option<View>,
) -> Option<Vec<&'static str>> {
    let view = view.unwrap_or(View::Asm);
    let awaited = [view, View::Denormals, View::Resources];
    if awaited
        .iter()
        .any(|view| results.view_freshness(new, *view) == Freshness::Stale)
    {
        return None;
    }
    let (old, new) = (results.target(old)?, results.target(new)?);
    let (before, after) = (
        &old.compile.value.as_ref()?.run,
        &new.compile.value.as_ref()?.run,
    );
    if before.ok != after.ok {
        return Some(vec![if after.ok {
            "compiles now"
        } else {
            "no longer compiles"
        }]);
    }
    let code = old
        .listing(view)
        .zip(new.listing(view))
        .is_some_and(|(old, new)| {
            old.lines
                .iter()
                .map(|it| &it.text)
                .ne(new.lines.iter().map(|it| &it.text))
        });
    let kernels = old.kernels.value.as_ref().zip(new.kernels.value.as_ref());
    let resources = kernels.is_some_and(|(old, new)| {
        let mut pairs = old.iter().zip(new.iter());
        pairs.any(|(old, new)| old.resources.is_some() && old.resources != new.resources)
    });
    let rows = old
        .denormals
        .value
        .as_ref()
        .zip(new.denormals.value.as_ref());
    let modes = rows.is_some_and(|(old, new)| {
        let mode = |it: &offload::report::FunctionDenormals| (it.symbol.clone(), it.f32, it.f64);
        !old.is_empty() && old.iter().map(mode).ne(new.iter().map(mode))
    });
    let all = [
        (code, "code"),
        (resources, "resources"),
        (modes, "denormal table"),
        (before.diagnostics != after.diagnostics, "diagnostics"),
    ];
    Some(all.into_iter().filter(|it| it.0).map(|it| it.1).collect())
}

fn verdict(columns: Option<Vec<(String, Vec<&str>)>>) -> String {
    let Some(columns) = columns else {
        return "Running…".into();
    };
    let changed = columns.iter().filter(|(_, changes)| !changes.is_empty());
    let changed: Vec<_> = changed
        .map(|(arch, changes)| format!("{arch} ({})", changes.join(", ")))
        .collect();
    match (columns.is_empty(), changed.is_empty()) {
        (true, _) => String::new(),
        (false, true) => "Nothing changed in these columns.".into(),
        (false, false) => format!("Changed: {}.", changed.join(", ")),
    }
}
