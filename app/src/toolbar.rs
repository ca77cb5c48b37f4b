//! The bar above everything.

use leptos::prelude::*;

use offload::request::Language;
use offload::toolchain::ToolchainInfo;

use crate::binary::OpenButton;
use crate::editor::Examples;
use crate::keyboard::Shortcuts;
use crate::lessons::LessonsButton;
use crate::server::refresh_toolchains;
use crate::share::ShareButtons;
use crate::state::{Page, Theme};
use crate::versions::VersionsButton;
use crate::widgets::{Toggle, language_name};

#[component]
pub fn Toolbar(page: Page) -> impl IntoView {
    let flags = page.setting(|workspace| workspace.draft.flags.clone());
    let set_flags = move |flags| page.workspace.write().draft.flags = flags;
    view! {
        <header class="toolbar">
            <h1><img src="/icon.svg" alt="" />"Offload Explorer"</h1>
            <Languages page />
            <Toolchains page />
            <VersionsButton page />
            <label class="flags">
                <span>"Flags"</span>
                <input
                    spellcheck="false"
                    autocomplete="off"
                    autocapitalize="off"
                    placeholder="as in a shell, such as -O3 -ffast-math"
                    prop:value=flags
                    on:input:target=move |event| set_flags(event.target().value())
                />
            </label>
            <Examples page />
            <LessonsButton page />
            <OpenButton page />
            <ShareButtons page />
            <Themes page />
            <Shortcuts />
        </header>
    }
}

#[component]
fn Languages(page: Page) -> impl IntoView {
    let chosen = page.setting(|workspace| workspace.draft.language);
    let buttons = [Language::Cuda, Language::Hip].map(|language| {
        view! {
            <Toggle
                label=language_name(language)
                pressed=Signal::derive(move || chosen.get() == language)
                on_press=move || page.workspace.write().draft.language = language
            />
        }
    });
    view! { <div class="languages" role="group" aria-label="Language">{buttons}</div> }
}

#[component]
fn Toolchains(page: Page) -> impl IntoView {
    let chosen = page.setting(|workspace| workspace.toolchain.clone().unwrap_or_default());
    let options = move || {
        let (chosen, toolchains) = (chosen.get(), page.toolchains.read());
        // The default goes unnamed, as in the requests that the server warms its cache with.
        let value = |it: &ToolchainInfo| match it.default && it.id != chosen {
            true => String::new(),
            false => it.id.clone(),
        };
        let mut options: Vec<_> = toolchains
            .iter()
            .map(|it| (value(it), toolchain_label(it)))
            .collect();
        if !toolchains.is_empty() && options.iter().all(|(value, _)| *value != chosen) {
            options.push((chosen.clone(), format!("{chosen} (not installed)")));
        }
        let option = |(value, label): (String, String)| {
            let selected = value == chosen;
            view! { <option value=value prop:selected=selected>{label}</option> }
        };
        options.into_iter().map(option).collect_view()
    };
    let choose =
        move |id: String| page.workspace.write().toolchain = (!id.is_empty()).then_some(id);
    view! {
        <select
            class="toolchain"
            aria-label="Toolchain"
            on:focus=move |_| refresh_toolchains(page)
            on:change:target=move |event| choose(event.target().value())
        >
            {options}
        </select>
    }
}

pub fn toolchain_label(toolchain: &ToolchainInfo) -> String {
    let mut label = format!("{} ({})", toolchain.id, toolchain.clang_version);
    for (name, version) in [
        ("CUDA", &toolchain.cuda_version),
        ("HIP", &toolchain.hip_version),
    ] {
        if let Some(version) = version {
            let major_minor: Vec<_> = version.split('.').take(2).collect();
            label += &format!(" · {name} {}", major_minor.join("."));
        }
    }
    label
}

#[component]
fn Themes(page: Page) -> impl IntoView {
    const THEMES: [(Theme, &str, &str); 3] = [
        (Theme::System, "light dark", "System theme"),
        (Theme::Light, "light", "Light"),
        (Theme::Dark, "dark", "Dark"),
    ];
    let chosen = page.setting(|workspace| workspace.theme);
    let options = THEMES.map(|(theme, scheme, label)| {
        Effect::new(move || {
            if chosen.get() == theme
                && let Some(root) = document().document_element()
            {
                let _ = root.set_attribute("style", &format!("color-scheme: {scheme}"));
            }
        });
        view! { <option value=scheme prop:selected=move || chosen.get() == theme>{label}</option> }
    });
    let choose = move |scheme: String| {
        if let Some((theme, ..)) = THEMES.into_iter().find(|it| it.1 == scheme) {
            page.workspace.write().theme = theme;
        }
    };
    view! {
        <select
            class="theme"
            aria-label="Theme"
            on:change:target=move |event| choose(event.target().value())
        >
            {options}
        </select>
    }
}
