//! What an instruction does and where it came from, beside its row.

use leptos::prelude::*;
use offload::glossary;
use offload::report::Role;

use super::sheet::Sheet;
use super::viewer::{Card, Viewer};
use crate::widgets::{LINE_HEIGHT, Loaded, count, wasm_split};

/// Of a longer chain, the middle is left out.
const FRAMES_SHOWN: usize = 8;
/// The listing's padding, less the overlap that lets the mouse into the card.
const GAP: f64 = 5.0;

#[wasm_split(glossary, fallible)]
pub fn card(viewer: Viewer) -> Loaded {
    let card = Memo::new(move |_| viewer.card.get());
    Ok((move || contents(viewer, card.get()?)).into_any())
}

fn contents(viewer: Viewer, Card { row, explains }: Card) -> Option<AnyView> {
    let (sheet, syntax) = (viewer.sheet.get(), viewer.listing.get()?.syntax);
    let entry = explains.then(|| glossary::explain(syntax, sheet.shown(row)?.0));
    let (entry, chain) = (entry.flatten(), chain(&sheet, row));
    if entry.is_none() && chain.is_empty() {
        return None;
    }
    let has_link = entry.is_some();
    let denormals = match sheet.own(row).and_then(|(_, line)| line.role) {
        Some(Role::Flush) => " It flushes denormals to zero.",
        Some(Role::ModeSwitch) => " It changes the denormal mode.",
        _ => "",
    };
    let entry = entry.map(|entry| {
        view! {
            <p>
                <code>{entry.term}</code> " " {entry.text} {denormals} " "
                <a href=entry.url target="_blank" rel="noreferrer">"Manual"</a>
            </p>
        }
    });
    let frame = |(text, path)| view! { <li title=path>{text}</li> };
    let chain = (!chain.is_empty())
        .then(|| view! { <ul>{chain.into_iter().map(frame).collect_view()}</ul> });

    let (above, below) = viewer.scroller.room_around(row);
    let row_height = f64::from(LINE_HEIGHT);
    let (top, bottom) = match below >= above {
        true => (Some(above + row_height + GAP), None),
        false => (None, Some(below + row_height - GAP - 2.0)),
    };
    let pixels =
        |length: Option<f64>| length.map_or("auto".into(), |it| format!("{}px", it as i32));
    let card = view! {
        <div
            class="card"
            class:linked=has_link
            role="status"
            style:top=pixels(top)
            style:bottom=pixels(bottom)
        >
            {entry}
            {chain}
        </div>
    };
    Some(card.into_any())
}

/// A line of text and a whole path for each step, innermost first.
fn chain(sheet: &Sheet, row: usize) -> Vec<(String, String)> {
    let frames = (sheet.own(row).into_iter()).flat_map(|(listing, line)| listing.chain(line));
    let step = |(index, (path, line)): (usize, (&str, u32))| {
        let verb = if index == 0 { "from" } else { "inlined at" };
        let name = path.rsplit('/').next().unwrap_or(path);
        (format!("{verb} {name}:{line}"), path.into())
    };
    let mut steps = Vec::from_iter(frames.enumerate().map(step));
    if steps.len() > FRAMES_SHOWN + 1 {
        let middle = FRAMES_SHOWN / 2..steps.len() - FRAMES_SHOWN / 2;
        let summary = format!("… {}", count(middle.len(), "more call"));
        steps.splice(middle, [(summary, String::new())]);
    }
    steps
}
