//! Chooses what a column shows.

use leptos::prelude::*;
use offload::request::View;
use offload::target::Vendor;

use super::ColumnOf;
use crate::state::{Stage, Tab};
use crate::widgets::{Select, Toggle};

const STAGES: [(Stage, &str); 3] = [
    (Stage::Preprocessed, "preprocessed"),
    (Stage::Linked, "linked"),
    (Stage::Optimised, "optimised"),
];

/// The column's tabs, with their labels and titles.
pub fn tabs(of: ColumnOf) -> Vec<(Tab, &'static str, &'static str)> {
    let mut tabs = match Vendor::of(&of.arch.read_value()) {
        Some(Vendor::Nvidia) => vec![
            (Tab::Asm, "PTX", "The device assembly"),
            (
                Tab::Machine,
                "SASS",
                "What ptxas makes of the PTX: the code that runs",
            ),
        ],
        Some(Vendor::Amd) => vec![
            (Tab::Asm, "GCN", "The device assembly"),
            (
                Tab::Machine,
                "Object",
                "The code object, disassembled, with encodings",
            ),
        ],
        None => vec![(Tab::Asm, "Assembly", "The assembly")],
    };
    tabs.push((Tab::Ir, "IR", "The LLVM IR, and the stages before it"));
    tabs.push((Tab::Log, "Log", "The commands, and what they printed"));
    tabs
}

/// Why the column's toolchain has nothing for the tab. Any compiler has a stage for the IR tab.
pub fn lack(of: ColumnOf, tab: Tab) -> Option<String> {
    (of.page.lack(of.id, View::Machine)).filter(|_| tab == Tab::Machine)
}

#[component]
pub fn Tabs(of: ColumnOf) -> impl IntoView {
    let ColumnOf { page, id, .. } = of;
    let tab = page.column_setting(id, |column| column.tab);
    let button = |(this, label, title): (Tab, &'static str, &'static str)| {
        let pressed = Signal::derive(move || tab.get() == this);
        let on_press = move || page.change_column(id, |column| column.tab = this);
        let lack = Memo::new(move |_| lack(of, this));
        let title = move || lack.get().unwrap_or_else(|| title.into());
        let disabled = move || lack.read().is_some();
        view! { <Toggle label pressed on_press attr:title=title attr:disabled=disabled /> }
    };
    let stages = move || {
        let chosen = page.column_setting(id, |column| {
            STAGES.iter().position(|it| it.0 == column.stage)
        });
        view! {
            <Select
                class="stage"
                label="Stage"
                options=Signal::stored(STAGES.map(|it| it.1.to_owned()).to_vec())
                chosen=Signal::derive(move || chosen.get().unwrap_or_default())
                on_choose=move |at: usize| page.change_column(id, |it| it.stage = STAGES[at].0)
            />
        }
    };
    view! {
        <div class="bar">
            <div class="tabs" role="group" aria-label="View">
                {tabs(of).into_iter().map(button).collect_view()}
            </div>
            {move || (tab.get() == Tab::Ir).then(stages)}
        </div>
    }
}
