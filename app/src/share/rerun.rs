//! "Run again": each frozen column becomes the baseline of a live one.

use leptos::prelude::*;
use offload::report::Report;
use offload::scene::{ColumnLayout, Frozen, Layout, Scene};

use super::verdict::{self, Compared};
use crate::state::{Page, Shared, same_sources};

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
    let answers = Memo::new(move |_| {
        let (workspace, results) = (page.workspace.read(), page.results.read());
        let pairs = pairs.read();
        let current = pairs.iter().filter(|_| workspace.is_unedited_scene());
        let each = current.filter_map(|&(old, new)| {
            let column = workspace.column(old).and(workspace.column(new))?;
            Some(Compared::new(&results, old, new, column.view()))
        });
        each.collect()
    });
    let verdict = verdict::follow(answers);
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
