//! The device code of each vendor's build, or of an opened file.

mod builds;
mod devices;
mod entry;
mod facts;
mod file;
mod jobs;
mod load;
mod modes;
mod reading;
mod selection;
mod tree;

use leptos::prelude::*;

use self::builds::Builds;
use self::entry::EntryPane;
use self::file::{FileContents, FileName};
use self::jobs::Jobs;
use self::load::LoadMatrix;
use self::modes::Modes;
use self::selection::{Origin, Selection};
use self::tree::{Tree, TreeHead};
use crate::state::{Page, PanelTab};
use crate::widgets::{Loaded, Toggle, lazy, wasm_split};

#[component]
pub fn Bundles(page: Page) -> impl IntoView {
    let selection = Selection::new(page);
    let enlarged = page.setting(|workspace| workspace.panel.is_some());
    let tab = page.setting(|workspace| workspace.panel.unwrap_or(PanelTab::Contents));
    let has_file = Memo::new(move |_| page.binary.opened.read().is_some());
    let show = move |tab| page.workspace.write().panel = tab;

    let tabs = [
        (
            PanelTab::Contents,
            "Contents",
            "Containers, entries and kernels",
        ),
        (
            PanelTab::Load,
            "Will it load?",
            "What each GPU makes of them",
        ),
        (PanelTab::Jobs, "Jobs", "The commands that the driver runs"),
    ];
    let tabs = tabs.map(|(this, label, title)| {
        view! {
            <Toggle
                label
                title
                pressed=Signal::derive(move || tab.get() == this)
                attr:hidden=move || this == PanelTab::Jobs && has_file.get()
                on_press=move || show(Some(this))
            />
        }
    });
    let flags = page.setting(|workspace| workspace.output.flags().join(" "));
    let subject = move || match has_file.get() {
        true => view! { <FileName page /> }.into_any(),
        false => view! {
            <button
                class="flags-asked"
                title="Choose what the driver is asked for"
                hidden=enlarged
                on:click=move |_| show(Some(PanelTab::Contents))
            >
                "Output "<code>{flags}</code>
            </button>
        }
        .into_any(),
    };
    let mode_bar = move || (enlarged.get() && !has_file.get()).then(|| lazy(move || modes(page)));
    let body = move || match tab.get() {
        PanelTab::Contents => view! { <Contents selection has_file enlarged /> }.into_any(),
        PanelTab::Load => lazy(move || load_matrix(page)),
        PanelTab::Jobs => lazy(move || job_graphs(page)),
    };
    view! {
        <section class="panel bundles" class:enlarged=enlarged>
            <header>
                <h2>"Bundles"</h2>
                <div class="tabs" role="group" aria-label="View">{tabs}</div>
                <div class="subject">{subject}</div>
                <button
                    class="enlarge"
                    on:click=move |_| show((!enlarged.get()).then_some(PanelTab::Contents))
                >
                    {move || if enlarged.get() { "Shrink" } else { "Enlarge" }}
                </button>
            </header>
            {mode_bar}
            {body}
        </section>
    }
}

#[component]
fn Contents(selection: Selection, has_file: Memo<bool>, enlarged: Memo<bool>) -> impl IntoView {
    let page = selection.page;
    let trees = move || {
        if has_file.get() {
            return view! { <FileContents selection /> }.into_any();
        }
        let tree =
            move |vendor| view! { <Tree selection origin=Origin::Build(vendor) /> }.into_any();
        view! { <TreeHead /> <Builds page body=tree /> }.into_any()
    };
    view! {
        <div class="contents">
            <div class="trees">{trees}</div>
            {move || enlarged.get().then(|| lazy(move || entry_pane(selection)))}
        </div>
    }
}

#[wasm_split(bundles, fallible)]
fn load_matrix(page: Page) -> Loaded {
    Ok(view! { <LoadMatrix page /> }.into_any())
}

#[wasm_split(bundles, fallible)]
fn job_graphs(page: Page) -> Loaded {
    let graph = move |vendor| view! { <Jobs page vendor /> }.into_any();
    Ok(view! { <Builds page body=graph /> }.into_any())
}

#[wasm_split(bundles, fallible)]
fn modes(page: Page) -> Loaded {
    Ok(view! { <Modes page /> }.into_any())
}

#[wasm_split(bundles, fallible)]
fn entry_pane(selection: Selection) -> Loaded {
    Ok(view! { <EntryPane selection /> }.into_any())
}
