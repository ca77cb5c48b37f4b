//! Files from the user's disk: sources go to the editor, and anything else to the bundle panel.

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::files::{SourceKind, is_name_character};
use offload::limits::SOURCE_BYTES;
use wasm_bindgen_futures::JsFuture;
use wasm_split_helpers::{SplitLoaderError, wasm_split};
use web_sys::File;

use super::binding::MAIN;
use super::files;
use super::handle::Message;
use crate::binary;
use crate::state::{Draft, Page};

pub fn open_files(page: Page, files: Vec<File>) {
    let (sources, others): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| SourceKind::of(&file.name()).is_some());
    let refuse = move |cause: String| page.editor.message.set(Some(Message::Refused(cause)));
    page.editor.message.set(None);
    match &others[..] {
        [] => {}
        [file] => binary::open(page, file.clone()),
        [_, file, ..] => refuse(format!(
            "{} is no source, and binaries open one at a time.",
            file.name()
        )),
    }
    if !sources.is_empty() {
        spawn_local(async move {
            if open_sources(page, sources).await.is_err() {
                refuse("Nothing was opened: the server cannot be reached.".into());
            }
        });
    }
}

#[wasm_split(files, fallible)]
fn open_sources(page: Page, sources: Vec<File>) -> Result<(), SplitLoaderError> {
    spawn_local(async move {
        let opened = async { merge(page, read(page, sources).await?) };
        if let Err(cause) = opened.await {
            let message = Message::Refused(format!("Nothing was opened. {cause}"));
            page.editor.message.set(Some(message));
        }
    });
    Ok(())
}

/// Each file's name and text, as the editor holds them.
async fn read(page: Page, sources: Vec<File>) -> Result<Vec<(String, String)>, String> {
    // Such as `kernel (1).cu`.
    let mend = |c| if is_name_character(c) { c } else { '_' };
    let (mut texts, mut size) = (Vec::new(), 0.0);
    for file in sources {
        let name = file.name();
        if is_text_bundle(&file).await {
            binary::open(page, file);
            continue;
        }
        size += file.size();
        if size > SOURCE_BYTES as f64 {
            return Err(format!(
                "With {name}, the sources are over the limit of {SOURCE_BYTES} bytes."
            ));
        }
        let text = text(&file).await.ok_or(format!("{name} cannot be read."))?;
        if text.contains('\0') {
            return Err(format!("{name} is not UTF-8 text."));
        }
        texts.push((name.chars().map(mend).collect(), text.replace("\r\n", "\n")));
    }
    Ok(texts)
}

async fn text(blob: &web_sys::Blob) -> Option<String> {
    JsFuture::from(blob.text()).await.ok()?.as_string()
}

/// HIP writes the IR of several architectures into one `.ll` file.
async fn is_text_bundle(file: &File) -> bool {
    let Ok(start) = file.slice_with_i32_and_i32(0, 64) else {
        return false;
    };
    (text(&start).await).is_some_and(|it| it.contains("; __CLANG_OFFLOAD_BUNDLE____START__"))
}

/// The first main file replaces the draft's. The others join its tabs, or replace those of their name.
fn merge(page: Page, texts: Vec<(String, String)>) -> Result<(), String> {
    let old = page.workspace.read_untracked().draft.clone();
    let is_main = |name: &str| matches!(SourceKind::of(name), Some(SourceKind::Main(_)));
    let same_name = texts.iter().position(|it| it.0 == old.main_file());
    // A library that is opened again stays one.
    let is_new_main = |name: &str| is_main(name) && old.files.iter().all(|it| it.name != name);
    let main = same_name.or(texts.iter().position(|it| is_new_main(&it.0)));
    let Some(first) = texts.first().map(|it| it.0.clone()) else {
        return Ok(());
    };

    let mut new = old.clone();
    if main.is_some() && page.workspace.read_untracked().shows_example() {
        new.files.clear();
    }
    let mut overwrites = main.is_some();
    for (index, (name, text)) in texts.into_iter().enumerate() {
        if Some(index) == main {
            if let Some(SourceKind::Main(Some(language))) = SourceKind::of(&name) {
                new.language = language;
            }
            (new.filename, new.source) = (Some(name), text);
        } else if let Some(file) = new.files.iter_mut().find(|file| file.name == name) {
            (file.source, overwrites) = (text, true);
        } else {
            let as_library = matches!(
                SourceKind::of(&name),
                Some(SourceKind::Library | SourceKind::Main(Some(_)))
            );
            new.files.push(files::new_file(name, text, as_library));
        }
    }
    files::check(&new)?;
    replace(page, &old, &new, overwrites);
    page.editor.show(if main.is_some() { MAIN } else { &first });
    page.editor.focus();
    Ok(())
}

fn replace(page: Page, old: &Draft, new: &Draft, overwrites: bool) {
    if overwrites && old != new {
        page.workspace.write().set_draft_aside();
        page.editor.replace(old, new);
    } else {
        page.workspace.write().draft.clone_from(new);
        files::load(page);
    }
}
