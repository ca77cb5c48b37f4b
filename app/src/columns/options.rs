//! Makes a column differ from the rest, and compares it with another.

use leptos::prelude::*;
use offload::toolchain::ToolchainInfo;

use super::ColumnOf;
use super::moving::{enter, step};
use crate::server::refresh_toolchains;
use crate::toolbar::toolchain_label;
use crate::versions::Topic;
use crate::widgets::{Button, Loaded, Select, Toggle, wasm_split};

#[wasm_split(options, fallible)]
pub(super) fn options(of: ColumnOf) -> Loaded {
    let view = view! {
        <div class="options" role="group" aria-label="Options">
            <Flags of />
            <Toolchain of />
            <Diff of />
            <Pinning of />
            <Placing of />
        </div>
    };
    Ok(view.into_any())
}

#[component]
fn Flags(of: ColumnOf) -> impl IntoView {
    let ColumnOf { page, id, .. } = of;
    let flags = page.setting(move |workspace| {
        let column = workspace.column(id)?;
        let draft = column
            .pin
            .as_ref()
            .map_or(&workspace.draft, |pin| &pin.draft);
        Some(column.flags.as_ref().unwrap_or(&draft.flags).clone())
    });
    let set = move |flags| page.change_column(id, |column| column.flags = flags);
    view! {
        <span>"Flags"</span>
        <div>
            <input
                aria-label="This column's flags"
                spellcheck="false"
                autocomplete="off"
                autocapitalize="off"
                prop:value=move || flags.get().unwrap_or_default()
                on:input:target=move |event| set(Some(event.target().value()))
            />
            <Button
                label="Reset"
                attr:disabled=move || page.column(id).flags.is_none()
                on_press=move || {
                    set(None);
                    enter(page, id);
                }
            />
        </div>
    }
}

#[component]
fn Toolchain(of: ColumnOf) -> impl IntoView {
    let ColumnOf { page, id, .. } = of;
    refresh_toolchains(page);
    let is_host = of.is_host();
    let choices = Memo::new(move |_| {
        let column = page.column(id);
        let inherited = if column.pinned {
            "as when pinned"
        } else {
            "as in the toolbar"
        };
        let mut choices = vec![(None, inherited.to_owned())];
        let installed = page.toolchains.read();
        let label = |it: &ToolchainInfo| match is_host || it.knows(&column.arch) {
            true => toolchain_label(it),
            false => format!("{} (has no {})", it.id, column.arch),
        };
        choices.extend(installed.iter().map(|it| (Some(it.id.clone()), label(it))));
        if choices.iter().all(|it| it.0 != column.toolchain) {
            let label = match column.toolchain.as_deref().unwrap_or_default() {
                "" => "the server's default".into(),
                id => format!("{id} (not installed)"),
            };
            choices.push((column.toolchain, label));
        }
        choices
    });
    let chosen = page.column_setting(id, |column| column.toolchain.clone());
    let choose = move |toolchain| page.change_column(id, |column| column.toolchain = toolchain);
    let sweep = move || {
        page.focus(id);
        page.versions.set(Some(Topic::Sweep));
    };
    view! {
        <span>"Toolchain"</span>
        <div>
            {select("This column's toolchain", choices, chosen, choose)}
            <Button
                label="Sweep"
                attr:title="Compile it with every toolchain, and find the first change"
                on_press=sweep
            />
        </div>
    }
}

#[component]
fn Diff(of: ColumnOf) -> impl IntoView {
    let ColumnOf { page, id, .. } = of;
    let choices = Memo::new(move |_| {
        let others = page.columns.get().into_iter().filter(|other| *other != id);
        let others = others.map(|other| (Some(other), page.column(other).label));
        [(None, "nothing".to_owned())]
            .into_iter()
            .chain(others)
            .collect::<Vec<_>>()
    });
    let chosen = page.column_setting(id, |column| column.diff_against);
    let choose = move |other| page.change_column(id, |column| column.diff_against = other);
    view! { <span>"Diff against"</span><div>{select("Diff against", choices, chosen, choose)}</div> }
}

#[component]
fn Pinning(of: ColumnOf) -> impl IntoView {
    let ColumnOf { page, id, .. } = of;
    let pin = page.column_setting(id, |column| column.pin.clone());
    let pinned = Memo::new(move |_| pin.read().is_some());
    let toggle = move || match pinned.get_untracked() {
        true => page.change_column(id, |column| column.pin = None),
        false => page.workspace.write().pin(id),
    };
    let restore = move || {
        let old = page.workspace.read_untracked().draft.clone();
        if let Some(pin) = pin.get_untracked() {
            page.workspace.write().set_draft_aside();
            page.editor.replace(&old, &pin.draft);
        }
    };
    view! {
        <span>"Source"</span>
        <div>
            <Toggle
                label="Pinned"
                title="Keep compiling the source, flags and toolchain as they are now"
                pressed=pinned.into()
                on_press=toggle
            />
            <Button
                label="Add a baseline"
                attr:title="Add a pinned copy of this column, and diff against it"
                attr:hidden=pinned
                on_press=move || page.rearrange(|workspace| _ = workspace.add_baseline(id))
            />
            <Button
                label="Update"
                attr:title="Pin it to the editor's source as it is now"
                attr:hidden=move || !pinned.get()
                on_press=move || page.workspace.write().pin(id)
            />
            <Button
                label="Restore"
                attr:title="Put the pinned source and flags back into the editor"
                attr:hidden=move || !pinned.get()
                on_press=restore
            />
        </div>
    }
}

#[component]
fn Placing(of: ColumnOf) -> impl IntoView {
    let ColumnOf { page, id, .. } = of;
    let duplicate = move || {
        page.rearrange(|workspace| {
            if let Some(copy) = workspace.duplicate(id) {
                enter(page, copy);
            }
        })
    };
    view! {
        <span>"Column"</span>
        <div>
            <Button label="Duplicate" on_press=duplicate />
            <Button label="←" attr:aria-label="Move left" on_press=move || step(of, -1) />
            <Button label="→" attr:aria-label="Move right" on_press=move || step(of, 1) />
        </div>
    }
}

fn select<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    choices: Memo<Vec<(T, String)>>,
    chosen: Memo<T>,
    choose: impl Fn(T) + Send + Sync + 'static,
) -> impl IntoView {
    let options =
        Signal::derive(move || choices.get().into_iter().map(|it| it.1).collect::<Vec<_>>());
    let chosen = Signal::derive(move || {
        let chosen = chosen.get();
        choices
            .read()
            .iter()
            .position(|it| it.0 == chosen)
            .unwrap_or(0)
    });
    let on_choose = move |at: usize| {
        if let Some((value, _)) = choices.get_untracked().into_iter().nth(at) {
            choose(value);
        }
    };
    view! { <Select class="wide" label options chosen on_choose /> }
}
