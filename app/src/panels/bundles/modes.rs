//! What the builds ask of the driver.

use leptos::prelude::*;
use offload::output_mode::{Bundling, OffloadDriver, OutputMode, Side};

use crate::state::Page;
use crate::widgets::{Button, Segments, Toggle};

/// A label, and the change to the mode. It shows as chosen when it would change nothing.
type Change = (&'static str, fn(&mut OutputMode));

const GROUPS: [(&str, &[Change]); 4] = [
    (
        "Side",
        &[
            ("whole", |it| it.side = Side::Whole),
            ("device", |it| it.side = Side::Device),
            ("host", |it| it.side = Side::Host),
        ],
    ),
    (
        "Stage",
        &[
            ("-c", |it| it.assembly = false),
            ("-S", |it| it.assembly = true),
        ],
    ),
    (
        "Bundling",
        &[
            ("default", |it| it.bundling = Bundling::Default),
            ("bundled", |it| it.bundling = Bundling::Bundled),
            ("unbundled", |it| it.bundling = Bundling::Unbundled),
        ],
    ),
    (
        "Driver",
        &[
            ("default", |it| it.driver = OffloadDriver::Default),
            ("old", |it| it.driver = OffloadDriver::Old),
            ("new", |it| it.driver = OffloadDriver::New),
        ],
    ),
];

#[component]
pub fn Modes(page: Page) -> impl IntoView {
    let mode = page.setting(|workspace| workspace.output);
    let change = move |change: fn(&mut OutputMode)| change(&mut page.workspace.write().output);
    let groups = GROUPS.map(|(label, changes)| {
        let chosen = Signal::derive(move || {
            let holds = |(_, change): &Change| {
                let mut changed = mode.get();
                change(&mut changed);
                changed == mode.get()
            };
            changes.iter().position(holds).unwrap_or_default()
        });
        let options = changes.iter().map(|(label, _)| *label).collect();
        view! { <Segments label options chosen on_choose=move |at: usize| change(changes[at].1) /> }
    });
    let switch = move |label, title, is_on: fn(OutputMode) -> bool, flip: fn(&mut OutputMode)| {
        let pressed = Signal::derive(move || is_on(mode.get()));
        view! { <Toggle label title pressed on_press=move || change(flip) /> }
    };
    let switches = [
        switch(
            "-o",
            "Name the output file",
            |it| !it.unnamed,
            |it| it.unnamed ^= true,
        ),
        switch(
            "--offload-arch",
            "Name the columns' architectures. Without it, the driver picks its default.",
            |it| !it.default_arch,
            |it| it.default_arch ^= true,
        ),
        switch(
            "relocatable",
            "Relocatable device code",
            |it| it.relocatable,
            |it| it.relocatable ^= true,
        ),
        switch(
            "compressed",
            "Compress the device code",
            |it| it.compressed,
            |it| it.compressed ^= true,
        ),
    ];
    view! {
        <div class="output-modes">
            {groups}
            <div class="segments" role="group" aria-label="With">
                <span>"With"</span>
                <div>{switches}</div>
            </div>
            <code title="What the driver gets">{move || mode.get().flags().join(" ")}</code>
            <Button
                label="Reset"
                attr:disabled=move || mode.get().is_default()
                on_press=move || change(|it| *it = OutputMode::default())
            />
        </div>
    }
}
