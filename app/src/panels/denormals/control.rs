//! Asks for a mode by writing flags into the flag line, and shows which.

use leptos::prelude::*;
use offload::denormals::control::Choice;
use offload::report::{DenormalMode, DenormalModes};

use crate::state::Page;
use crate::widgets::Select;

type OfType = fn(&mut Choice) -> &mut Option<DenormalModes>;
type OfSide = fn(&mut DenormalModes) -> &mut DenormalMode;

/// With the names of the two menus.
const TYPES: [(&str, OfType, [&str; 2]); 2] = [
    (
        "All types",
        |it| &mut it.general,
        ["All types output", "All types input"],
    ),
    ("f32 apart", |it| &mut it.f32, ["f32 output", "f32 input"]),
];
const MODES: [Option<DenormalMode>; 5] = {
    let [a, b, c, d] = DenormalMode::KNOWN;
    [None, Some(a), Some(b), Some(c), Some(d)]
};

pub fn control(page: Page) -> AnyView {
    let line = page.setting(|workspace| workspace.draft.flags.clone());
    let choice = Memo::new(move |_| Choice::read(&line.read()));
    let menu = move |of_type: OfType, side: &'static str, label: &'static str, of_side: OfSide| {
        let chosen = Signal::derive(move || {
            let mode = of_type(&mut choice.get()).as_mut().map(|it| *of_side(it));
            MODES.iter().position(|it| *it == mode).unwrap_or(0)
        });
        let choose = move |index: usize| {
            let mut choice = choice.get_untracked();
            let modes = of_type(&mut choice);
            // A flag states both sides, so the first pick is for both.
            *modes = MODES[index].map(|mode| {
                let mut pair = modes.unwrap_or(DenormalModes::both(mode));
                *of_side(&mut pair) = mode;
                pair
            });
            let written = choice.write(&line.read_untracked());
            page.workspace.write().draft.flags = written;
        };
        let name =
            |mode: Option<DenormalMode>| mode.map_or("not set", DenormalMode::name).to_owned();
        let options = Signal::stored(Vec::from(MODES.map(name)));
        view! { <label>{side}<Select class="" label options chosen on_choose=choose /></label> }
    };
    let group = |(types, of_type, [output, input]): (&'static str, OfType, [&'static str; 2])| {
        view! {
            <div>
                <b>{types}</b>
                {menu(of_type, "output", output, |it| &mut it.output)}
                {menu(of_type, "input", input, |it| &mut it.input)}
            </div>
        }
    };
    let written = move || match choice.get().flags() {
        flags if flags.is_empty() => "No flag: each architecture has its default.".into_any(),
        flags => view! { <code>{flags}</code> }.into_any(),
    };
    let unreached = move || {
        let columns = page
            .device_columns
            .get()
            .into_iter()
            .map(|id| page.column(id));
        let apart = columns.filter(|it| it.pinned || it.flags.is_some());
        let labels = Vec::from_iter(apart.map(|it| it.label));
        (!labels.is_empty()).then(|| format!(" Not for {}.", labels.join(", ")))
    };
    view! {
        <div class="mode-control" role="group" aria-label="Denormal mode">
            {TYPES.map(group)}
            <output>{written}{unreached}</output>
        </div>
    }
    .into_any()
}
