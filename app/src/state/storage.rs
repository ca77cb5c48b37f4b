//! Keeps the workspace across reloads.
//!
//! It is saved twice: in `sessionStorage`, so that each tab reloads to its own work, and in
//! `localStorage`, for the next visit.

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use web_sys::Storage;

use super::Workspace;

const KEY: &str = "offload-explorer";
/// Holds text that was found under `KEY` and could not be read, until the user discards it.
const DAMAGED_KEY: &str = "offload-explorer.damaged";
/// Storage is synchronous, so it stays out of a keystroke's way.
const DELAY: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct StorageState {
    /// Whether the browser refused the last save.
    pub refused: bool,
    pub damaged: Option<String>,
}

impl StorageState {
    pub fn discard_damaged(&mut self) {
        self.damaged = None;
        for store in stores().iter().flatten() {
            let _ = store.remove_item(DAMAGED_KEY);
        }
    }
}

fn stores() -> [Option<Storage>; 2] {
    [window().session_storage(), window().local_storage()].map(|store| store.ok().flatten())
}

#[derive(Clone, Copy)]
pub struct Saver {
    pub workspace: RwSignal<Workspace>,
    pub state: RwSignal<StorageState>,
    unsaved: StoredValue<bool>,
}

impl Saver {
    /// Loads the saved workspace, and saves it again after every change.
    pub fn open() -> Self {
        let mut state = StorageState::default();
        let mut saved = None;
        for store in stores().iter().flatten() {
            saved = saved.or(load(store, &mut state));
        }
        let saver = Self {
            workspace: RwSignal::new(saved.unwrap_or_default()),
            state: RwSignal::new(state),
            unsaved: StoredValue::new(false),
        };
        let schedule = move |_: &(), _: Option<&()>, _| {
            if !std::mem::replace(&mut *saver.unsaved.write_value(), true) {
                set_timeout(move || saver.flush(), DELAY);
            }
        };
        Effect::watch(move || saver.workspace.track(), schedule, false);
        window_event_listener(ev::pagehide, move |_| saver.flush());
        window_event_listener(ev::beforeunload, move |event| {
            saver.flush();
            if saver.state.read_untracked().refused {
                event.prevent_default();
            }
        });
        saver
    }

    /// Merely looking at a link or a lesson leaves what is saved as it is.
    pub fn flush(self) {
        let workspace = self.workspace.read_untracked();
        if std::mem::take(&mut *self.unsaved.write_value()) && !workspace.is_unedited_scene() {
            self.state.write().refused = !save(&workspace);
        }
    }
}

fn load(store: &Storage, state: &mut StorageState) -> Option<Workspace> {
    let get = |key| store.get_item(key).ok().flatten();
    state.damaged = state.damaged.take().or_else(|| get(DAMAGED_KEY));
    let text = get(KEY)?;
    let workspace = serde_json::from_slice(text.as_bytes())
        .ok()
        .map(Workspace::upgrade);
    if workspace.is_none() {
        // Removing it first makes room for the copy. Without one, the notice still offers the text.
        let _ = store.remove_item(KEY);
        let _ = store.set_item(DAMAGED_KEY, &text);
        state.damaged = Some(text);
    }
    workspace
}

fn save(workspace: &Workspace) -> bool {
    let Ok(text) = serde_json::to_string(workspace) else {
        return false;
    };
    let saved = stores().map(|store| store.is_some_and(|store| store.set_item(KEY, &text).is_ok()));
    saved == [true; 2]
}
