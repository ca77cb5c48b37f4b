//! Dims the lines that the focused column's preprocessor passes over.

use leptos::prelude::*;
use offload::request::View;
use offload::sides::may_have_conditionals;

use crate::editor::LineStyle;
use crate::state::Page;

const LAYER: &str = "skipped";

pub fn dim_skipped_lines(page: Page) {
    let has_conditionals = page.setting(|workspace| {
        let mut headers = workspace.draft.files.iter().filter(|it| it.link.is_none());
        may_have_conditionals(&workspace.draft.source)
            || headers.any(|it| may_have_conditionals(&it.source))
    });
    Effect::new(move || {
        if has_conditionals.get() {
            page.want(View::Skipped);
        }
    });

    // `None` while an answer is awaited: the editor moves the last one's lines with each edit.
    let answer = page.result(move |results| {
        let focused = page.focused.get().filter(|_| has_conditionals.get());
        match focused.and_then(|id| results.target(id)) {
            Some(target) if !target.pinned => (target.skipped.revision == target.wanted)
                .then(|| (target.skipped.value.clone()).zip(Some(target.arch.clone()))),
            _ => Some(None),
        }
    });
    Effect::new(move || {
        let Some(answer) = answer.get() else {
            return;
        };
        page.editor.clear(LAYER);
        let Some((skipped, arch)) = answer else {
            return;
        };
        for ranges in skipped.chunk_by(|one, other| one.file == other.file) {
            let lines = ranges.iter().map(|range| LineStyle {
                first: range.first,
                last: range.last,
                class: LAYER.into(),
                title: format!("Not seen when compiling for {arch}"),
            });
            (page.editor).decorate(LAYER, Some(&ranges[0].file), &Vec::from_iter(lines));
        }
    });
}
