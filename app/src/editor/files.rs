//! Adding, renaming and closing the files beside the main one.

use leptos::prelude::*;
use offload::files::{LibraryLanguage, check_names};
use offload::limits;
use offload::request::{Link, SourceFile};
use offload::scene::Pointer;

use super::binding::MAIN;
use super::handle::Message;
use crate::state::{Draft, Page};

/// The extensions that a new file can have, and what each makes it.
pub const KINDS: [(&str, &str); 6] = [
    ("h", "Header"),
    ("c", "Library in C"),
    ("cl", "Library in OpenCL C"),
    ("cu", "Library in CUDA"),
    ("hip", "Library in HIP"),
    ("ll", "Library in LLVM IR"),
];

/// Hands the draft's files to the editor, which keeps the history of those that it knows.
pub fn load(page: Page) {
    for file in &page.workspace.read_untracked().draft.files {
        page.editor
            .with(|editor| editor.load(&file.name, &file.source));
    }
}

/// A library if `as_library`, with the flags and the linking that most want.
pub fn new_file(name: String, source: String, as_library: bool) -> SourceFile {
    SourceFile {
        name,
        source,
        flags: if as_library { "-O2" } else { "" }.into(),
        link: as_library.then_some(Link::Builtin),
    }
}

pub fn add(page: Page, extension: &str) {
    let wanted = format!(
        "{}.{extension}",
        if extension == "h" { "util" } else { "lib" }
    );
    let name = unused_name(&page.workspace.read_untracked().draft, &wanted);
    // Two libraries must not define the same function.
    let function = name.replace('.', "_");
    let usage = format!("Declare it as\n// extern \"C\" __device__ float {function}(float);");
    let definition = format!("float {function}(float x) {{\n  return x * 0.5f;\n}}\n");
    let source = match extension {
        "h" => "#pragma once\n\n".into(),
        "c" | "cl" => format!("// {usage}\n{definition}"),
        "ll" => format!(
            "; {}\ndefine float @{function}(float %x) {{\n  %y = fmul float %x, 0.5\n  ret float %y\n}}\n",
            usage.replace("//", ";")
        ),
        _ => format!("// {usage}\nextern \"C\" __device__ {definition}"),
    };
    if insert(page, new_file(name, source, extension != "h")) {
        page.editor.renaming.set(true);
    }
}

/// `index` counts among the closed files, from the latest.
pub fn reopen(page: Page, index: usize) {
    let Some(mut file) = page.workspace.read_untracked().closed.get(index).cloned() else {
        return;
    };
    file.name = unused_name(&page.workspace.read_untracked().draft, &file.name);
    if insert(page, file) {
        page.workspace.write().closed.remove(index);
        page.editor.focus();
    }
}

fn insert(page: Page, file: SourceFile) -> bool {
    let (name, mut draft) = (
        file.name.clone(),
        page.workspace.read_untracked().draft.clone(),
    );
    draft.files.push(file);
    let fault = check(&draft).err();
    page.editor.message.set(fault.clone().map(Message::Refused));
    if fault.is_none() {
        page.workspace.write().draft = draft;
        load(page);
        page.editor.show(&name);
    }
    fault.is_none()
}

pub fn close(page: Page, name: &str) {
    let names = |draft: &Draft| draft.files.iter().position(|file| file.name == name);
    let Some(index) = names(&page.workspace.read_untracked().draft) else {
        return;
    };
    if *page.editor.shown.read_untracked() == name {
        let left = page.workspace.with_untracked(|workspace| {
            Some(workspace.draft.files[index.checked_sub(1)?].name.clone())
        });
        page.editor.show(left.as_deref().unwrap_or(MAIN));
    }
    page.workspace.update(|workspace| {
        let file = workspace.draft.files.remove(index);
        workspace.keep_closed(file);
    });
    forget_pointer(page, name);
    page.editor.message.set(Some(Message::Closed(name.into())));
}

/// The draft with the open tab renamed, or why the server would refuse that name.
pub fn renamed(page: Page, name: &str) -> Result<Draft, String> {
    let (name, key) = (name.trim(), page.editor.shown.get_untracked());
    if name.is_empty() {
        return Err("A file needs a name.".into());
    }
    let mut draft = page.workspace.read_untracked().draft.clone();
    match draft.files.iter().position(|file| file.name == key) {
        Some(index) => draft.files[index].name = name.into(),
        None if name == draft.main_file() => {}
        None => draft.filename = Some(name.into()),
    }
    check(&draft).map(|()| draft)
}

pub fn rename(page: Page, name: &str) -> Result<(), String> {
    let draft = renamed(page, name)?;
    if draft == page.workspace.read_untracked().draft {
        return Ok(());
    }
    let (name, key) = (name.trim(), page.editor.shown.get_untracked());
    page.workspace.write().draft = draft;
    if key != MAIN {
        page.editor.with(|editor| editor.rename(&key, name));
        forget_pointer(page, &key);
    }
    Ok(())
}

fn forget_pointer(page: Page, name: &str) {
    let is_there = |it: &Option<Pointer>| matches!(it, Some(Pointer::Source { file: Some(file), .. }) if file == name);
    if page.pointer.with_untracked(is_there) {
        page.pointer.set(None);
    }
}

/// The server's rules for a request's files.
pub fn check(draft: &Draft) -> Result<(), String> {
    let libraries = || draft.files.iter().filter(|file| file.link.is_some());
    let counts = [
        (
            draft.files.len(),
            limits::FILES,
            "files beside the main one",
        ),
        (libraries().count(), limits::LIBRARIES, "device libraries"),
    ];
    if let Some((_, most, what)) = counts.iter().find(|(count, most, _)| count > most) {
        return Err(format!("There can be at most {most} {what}."));
    }
    let names = draft.files.iter().map(|file| file.name.as_str());
    check_names(draft.main_file(), names)
        .and_then(|()| libraries().try_for_each(|file| LibraryLanguage::of(&file.name).map(drop)))
        .map_err(|cause| {
            let mut sentence = format!("{cause}.");
            sentence[..1].make_ascii_uppercase();
            sentence
        })
}

/// `util.h`, or else `util2.h` and so on.
fn unused_name(draft: &Draft, wanted: &str) -> String {
    let (stem, extension) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while name == draft.main_file() || draft.files.iter().any(|file| file.name == name) {
        number += 1;
        name = format!("{stem}{number}{extension}");
    }
    name
}
