//! The rows under the tabs: a file's new name, and how it is built.

use leptos::html;
use leptos::prelude::*;
use offload::files::LibraryLanguage;
use offload::request::{Link, SourceFile};
use web_sys::{KeyboardEvent, SubmitEvent};

use super::binding::MAIN;
use super::files;
use crate::state::Page;
use crate::widgets::{Loaded, wasm_split};

#[wasm_split(files, fallible)]
pub fn name_form(page: Page) -> Loaded {
    let editor = page.editor;
    let name = match editor.shown.get_untracked() {
        key if key == MAIN => editor.main_name.get_value(),
        key => key,
    };
    let fault = RwSignal::new(None::<String>);
    let input = NodeRef::<html::Input>::new();
    input.on_load(move |input| {
        input.set_value(&name);
        let stem = &name[..name.rfind('.').unwrap_or(name.len())];
        let _ = input.focus();
        let _ = input.set_selection_range(0, stem.encode_utf16().count() as u32);
    });
    let end = move || {
        editor.renaming.set(false);
        editor.focus();
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let typed = input
            .get_untracked()
            .map(|it| it.value())
            .unwrap_or_default();
        match files::rename(page, &typed) {
            Ok(()) => end(),
            Err(cause) => fault.set(Some(cause)),
        }
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            end();
        }
    };
    let form = view! {
        <form class="file-bar naming" on:submit=submit on:keydown=on_key>
            <label>
                <span>"Name"</span>
                <input
                    node_ref=input
                    spellcheck="false"
                    autocomplete="off"
                    autocapitalize="off"
                    aria-describedby="name-fault"
                    aria-invalid=move || fault.read().is_some().to_string()
                    on:input:target=move |event| {
                        fault.set(files::renamed(page, &event.target().value()).err());
                    }
                />
            </label>
            <button type="submit">"OK"</button>
            <button type="button" on:click=move |_| end()>"Cancel"</button>
            <p id="name-fault" role="alert">{fault}</p>
        </form>
    };
    Ok(form.into_any())
}

const USES: [(Option<Link>, &str); 3] = [
    (None, "Header"),
    (Some(Link::Builtin), "Builtin bitcode"),
    (Some(Link::File), "Bitcode file"),
];

#[wasm_split(files, fallible)]
pub fn library_bar(page: Page) -> Loaded {
    let shown = page.editor.shown;
    let settings = page.setting(move |workspace| {
        let mut files = workspace.draft.files.iter();
        let file = files.find(|file| file.name == *shown.read());
        file.map(|it| (it.link, it.flags.clone()))
            .unwrap_or_default()
    });
    let change = move |change: &dyn Fn(&mut SourceFile)| {
        let files = &mut page.workspace.write().draft.files;
        let open = files
            .iter_mut()
            .find(|it| it.name == *shown.read_untracked());
        open.map(change);
    };
    let choose = move |label: String| {
        let link = USES.iter().find(|it| it.1 == label).and_then(|it| it.0);
        change(&|file| {
            file.link = link;
            // A header is compiled with the flags of whatever includes it.
            if link.is_none() {
                file.flags.clear();
            }
        });
    };
    let options = USES.map(|(link, label)| {
        view! { <option prop:selected=move || settings.read().0 == link>{label}</option> }
    });
    let is_library = move || settings.read().0.is_some();
    let about = move || match settings.read().0 {
        None => "Not compiled unless it is included",
        Some(Link::Builtin) => {
            "-mlink-builtin-bitcode: what is called becomes internal, and takes the main file's modes"
        }
        Some(Link::File) => "-mlink-bitcode-file: all of it is linked as it is",
    };
    let bar = view! {
        <div class="file-bar linking">
            <select
                aria-label="Use this file as"
                title=about
                hidden=move || LibraryLanguage::of(&shown.read()).is_err()
                on:change:target=move |event| choose(event.target().value())
            >
                {options}
            </select>
            <label hidden=move || !is_library()>
                <span>"Flags"</span>
                <input
                    aria-label="Flags of this library"
                    spellcheck="false"
                    autocomplete="off"
                    autocapitalize="off"
                    prop:value=move || settings.get().1
                    on:input:target=move |event| change(&|it| it.flags = event.target().value())
                />
            </label>
            <code hidden=is_library>{move || format!("#include \"{}\"", shown.read())}</code>
        </div>
    };
    Ok(bar.into_any())
}
