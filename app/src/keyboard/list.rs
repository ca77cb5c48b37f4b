//! The list of shortcuts.

use leptos::html::Dialog;
use leptos::prelude::*;

use crate::widgets::{Button, Loaded, wasm_split};

/// Keys, parted by spaces, and what they do.
type Shortcut = (&'static str, &'static str);

const GROUPS: [(&str, &[Shortcut]); 6] = [
    (
        "Anywhere",
        &[
            (
                "F6 Shift+F6",
                "Next or previous part: flags, editor, each column, each panel",
            ),
            ("F1 ?", "This list"),
        ],
    ),
    (
        "In the editor",
        &[
            ("Ctrl+F", "Search"),
            ("F8", "Next diagnostic"),
            ("Ctrl+Shift+M", "List the diagnostics"),
            ("Esc", "Let the next Tab leave the editor"),
            ("← →", "On a file's tab: previous or next file"),
            ("F2 Delete", "On a file's tab: rename or close it"),
        ],
    ),
    (
        "In a column",
        &[
            ("1…9", "Go to that column"),
            ("T Shift+T", "Next or previous tab"),
            ("< >", "Move it left or right"),
            ("O", "Its options: flags, toolchain, diff, pin"),
            ("B", "Add a pinned baseline, and diff against it"),
            ("Shift+X", "Close it"),
        ],
    ),
    (
        "In a listing",
        &[
            (
                "↑ ↓ Home End",
                "Select a line and show its source; Shift extends",
            ),
            ("Enter", "Follow a branch or call, or fold a function"),
            ("Backspace", "Go back"),
            ("F", "Pick a function"),
            ("/ Ctrl+F", "Find"),
            ("R", "Mark the uses of the line's next register"),
            ("N Shift+N", "Next or previous match or use"),
            ("] [", "Next or previous change of a diff"),
            ("I", "Explain the instruction"),
            ("Ctrl+A Ctrl+C", "Select all; copy the selected lines"),
            ("Esc", "Clear the selection"),
        ],
    ),
    (
        "In the denormal table",
        &[
            ("← → ↑ ↓", "Go to another cell"),
            ("Enter", "Open its trail"),
            ("Esc", "Close the trail"),
        ],
    ),
    (
        "On the edge of a column or panel",
        &[("← → ↑ ↓", "Resize"), ("Enter", "Reset the size")],
    ),
];

#[wasm_split(options, fallible)]
pub(super) fn shortcut_list(open: RwSignal<bool>) -> Loaded {
    let dialog = NodeRef::<Dialog>::new();
    dialog.on_load(|dialog| request_animation_frame(move || _ = dialog.show_modal()));
    let close = move || dialog.get_untracked().iter().for_each(|it| it.close());
    let shortcut = |&(keys, action): &Shortcut| {
        let keys = keys.split(' ').map(|key| view! { <kbd>{key}</kbd> });
        view! { <dt>{keys.collect_view()}</dt><dd>{action}</dd> }
    };
    let groups = GROUPS.map(|(title, shortcuts)| {
        view! { <div><h3>{title}</h3><dl>{shortcuts.iter().map(shortcut).collect_view()}</dl></div> }
    });
    let view = view! {
        <dialog
            class="shortcuts"
            aria-label="Keyboard shortcuts"
            node_ref=dialog
            on:close=move |_: web_sys::Event| open.set(false)
        >
            <div class="title">
                <h2>"Keyboard shortcuts"</h2>
                <Button label="Close" on_press=close />
            </div>
            <div class="groups" role="group" aria-label="Shortcuts" tabindex="0">{groups}</div>
        </dialog>
    };
    Ok(view.into_any())
}
