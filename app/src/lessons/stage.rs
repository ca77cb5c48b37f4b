//! Puts a step's state on screen, and takes it away again.

use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::lesson::Stage;
use web_sys::File;

use super::Route;
use crate::server::http;
use crate::state::Page;

#[derive(Clone, Copy)]
pub struct Staging {
    pub page: Page,
    /// Where the stage's binary comes from, and its name.
    pub binary: RwSignal<Option<(String, String)>>,
    /// `None` while the binary is on its way.
    pub fetched: RwSignal<Option<Result<(), String>>>,
}

impl Staging {
    /// For as long as the calling component lives. Then the user's own work comes back.
    pub fn new(page: Page) -> Self {
        let is_visiting = page.setting(|workspace| workspace.own.is_some());
        // The page itself offers the way back, too.
        let has_visited = ArcRwSignal::new(false);
        let visited = has_visited.clone();
        Effect::new(move || match is_visiting.get() {
            true => visited.set(true),
            false if visited.get_untracked() => {
                visited.set(false);
                page.lesson.set(Route::Closed);
            }
            false => {}
        });
        let binary = ArcRwSignal::new(None);
        let staging = Self {
            page,
            binary: binary.clone().into(),
            fetched: RwSignal::new(Some(Ok(()))),
        };
        on_cleanup(move || {
            if binary.read_untracked().is_some() {
                page.binary.close();
            }
            if has_visited.get_untracked() {
                page.leave();
            }
        });
        staging
    }

    /// `binary_path` is where the server builds the stage's binary.
    pub fn show(self, stage: &Stage, binary_path: String) {
        let page = self.page;
        page.open(stage.scene.clone(), Vec::new());
        let binary = stage.binary.clone().map(|name| (binary_path, name));
        self.binary.set(binary.clone());
        self.fetched.set(binary.is_none().then_some(Ok(())));
        let Some((path, name)) = binary.clone() else {
            return page.binary.close();
        };
        spawn_local(async move {
            let bytes = async { http::bytes(http::fetch(&path).await?).await };
            let bytes = bytes.await.map_err(|it| it.detail());
            if self.binary.try_get_untracked() != Some(binary) {
                return;
            }
            let file = |bytes: js_sys::Uint8Array| {
                let file = File::new_with_u8_array_sequence(&Array::of1(&bytes), &name);
                file.map_err(|_| "The browser cannot hold it.".to_owned())
            };
            let opened = bytes.and_then(file).map(|file| page.binary.open(file));
            if opened.is_err() {
                page.binary.close();
            }
            self.fetched.set(Some(opened));
        });
    }
}
