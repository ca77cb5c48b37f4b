//! The optimiser's remarks for the focused column, under the lines that they are about.

use leptos::prelude::*;
use offload::report::Remark;
use offload::request::View;

use super::Note;
use crate::state::{Freshness, Page};
use crate::widgets::{Loaded, Toggle, lazy, wasm_split};

const LAYER: &str = "remarks";
/// Of one kind on one line, as a template's instances give.
const MOST_TOGETHER: usize = 3;

#[component]
pub fn Remarks(page: Page) -> impl IntoView {
    let shown = page.setting(|workspace| workspace.remarks_shown);
    view! {
        <div class="remarks">
            {move || shown.get().then(|| lazy(move || remark_notes(page)))}
            <Toggle
                label="Remarks"
                title="Show what was unrolled, inlined and spilled, at its line"
                pressed=shown.into()
                on_press=move || page.workspace.write().remarks_shown ^= true
            />
        </div>
    }
}

#[wasm_split(resources, fallible)]
fn remark_notes(page: Page) -> Loaded {
    // A pinned column's lines are those of another source.
    let column = Memo::new(move |_| {
        let devices = page.device_columns.get();
        let focused = page.focused.get().filter(|id| devices.contains(id));
        let mut candidates = focused.into_iter().chain(devices);
        candidates.find(|id| !page.column(*id).pinned)
    });
    Effect::new(move || {
        if let Some(id) = column.get() {
            page.want_in(id, View::Remarks);
        }
    });
    let answer = page.result(move |results| {
        let id = column.get()?;
        let target = results.target(id)?;
        let is_current = target.remarks.revision == target.wanted;
        let remarks = target.remarks.value.clone().filter(|_| is_current);
        Some((id, remarks, target.freshness(View::Remarks)))
    });
    // Between answers the editor moves the notes that it has along with the text.
    let summary = RwSignal::new(String::new());
    Effect::new(move |noted: Option<_>| {
        let (id, remarks, _) = answer
            .get()
            .unwrap_or((Default::default(), None, Freshness::Stale));
        if remarks.is_some() || noted != Some(id) {
            page.editor.clear(LAYER);
            summary.set(String::new());
        }
        if let Some(remarks) = remarks {
            for of_file in remarks.chunk_by(|a, b| a.file == b.file) {
                let file = Some(of_file[0].file.as_str());
                page.editor.annotate(LAYER, file, &notes(of_file));
            }
            let label = untrack(|| page.column(id).label);
            summary.set(match remarks.len() {
                0 => format!("none for {label}"),
                count => format!("{count} for {label}"),
            });
        }
        id
    });
    on_cleanup(move || page.editor.clear(LAYER));
    let state = move || answer.read().as_ref().map(|it| it.2.name());
    Ok(view! { <span class="ages" data-state=state>{summary}</span> }.into_any())
}

fn notes(remarks: &[Remark]) -> Vec<Note> {
    let mut notes = Vec::new();
    for of_line in remarks.chunk_by(|a, b| a.line == b.line) {
        let mut of_line = Vec::from_iter(of_line);
        of_line.sort_by_key(|it| (it.kind, &it.message));
        of_line.dedup_by_key(|it| &it.message);
        for alike in of_line.chunk_by(|a, b| a.kind == b.kind) {
            let messages = alike
                .iter()
                .take(MOST_TOGETHER)
                .map(|it| it.message.as_str());
            let mut text = messages.collect::<Vec<_>>().join("; ");
            if alike.len() > MOST_TOGETHER {
                text += &format!("; and {} more", alike.len() - MOST_TOGETHER);
            }
            notes.push(Note {
                line: alike[0].line,
                class: format!("remark {}", alike[0].kind.name()),
                text,
            });
        }
    }
    notes
}
