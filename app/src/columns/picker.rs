//! Adds a column.

use std::cmp::Reverse;

use leptos::prelude::*;
use offload::target::{self, Feature, HOST, Setting, TargetId, Vendor};
use offload::toolchain::Architecture;

use super::{product_names, runs_on};
use crate::state::Page;
use crate::widgets::{Choice, Chooser, Segments, elements, matches};

const SETTINGS: [Setting; 3] = [Setting::Any, Setting::On, Setting::Off];

/// For each of `Feature::ALL`, an index into `SETTINGS`.
type Chosen = [usize; 2];

#[component]
pub fn Picker(page: Page) -> impl IntoView {
    let chosen = RwSignal::new(Chosen::default());
    let choices = move |query: String| {
        let toolchain = page.toolchain.read();
        let known = toolchain.as_ref().map_or(&[][..], |it| &it.archs);
        let mut choices = search(known, &query);
        choices.retain_mut(|choice| set_features(choice, known, chosen.get()).is_some());
        let columns = &page.workspace.read().columns;
        for choice in &mut choices {
            choice.taken = columns
                .iter()
                .any(|it| it.is_plain() && it.arch == choice.value);
        }
        choices
    };
    let add = move |arch: String| {
        page.workspace.write().add_column(&arch);
        request_animation_frame(|| {
            for strip in elements(".columns") {
                strip.set_scroll_left(strip.scroll_width());
            }
        });
    };
    let features = move || {
        chosen.set(Chosen::default());
        let feature = |(at, feature): (usize, Feature)| {
            view! {
                <Segments
                    label=feature.name()
                    options=SETTINGS.map(Setting::name).into()
                    chosen=Signal::derive(move || chosen.get()[at])
                    on_choose=move |setting| chosen.write()[at] = setting
                />
            }
        };
        Feature::ALL
            .into_iter()
            .enumerate()
            .map(feature)
            .collect_view()
            .into_any()
    };
    view! {
        <Chooser
            class="picker"
            label="+"
            title="Add an architecture"
            placeholder="sm_90, MI300X, gfx90a:xnack+, host …"
            choices
            controls=features
            on_choose=add
        />
    }
}

/// Gives the choice each feature that is set on or off. `None` if its processor lacks one.
fn set_features(choice: &mut Choice, known: &[Architecture], chosen: Chosen) -> Option<()> {
    let settings = Feature::ALL.into_iter().zip(chosen.map(|at| SETTINGS[at]));
    for (feature, setting) in settings.filter(|(_, setting)| *setting != Setting::Any) {
        let id = TargetId::parse(&choice.value).ok()?;
        let arch = known.iter().find(|arch| arch.name == id.processor)?;
        arch.features.iter().find(|it| *it == feature.name())?;
        if id.names(feature) && id.setting(feature) != setting {
            return None;
        }
        choice.value = id.with(feature, setting).to_string();
        choice.label = choice.value.clone();
    }
    Some(())
}

/// The best match comes first, since Enter takes it.
fn search(known: &[Architecture], query: &str) -> Vec<Choice> {
    let query = query.trim();
    let is_query = |name: &str| name.eq_ignore_ascii_case(query);
    let (mut exact, mut others) = (Vec::new(), Vec::new());
    let host = choice(HOST, runs_on(HOST, &[]));
    if matches(query, &host) {
        others.push(host);
    }
    let mut sorted: Vec<_> = known.iter().collect();
    sorted.sort_by_key(|arch| newest_first(arch));
    for arch in sorted {
        let mut products = product_names(&arch.name);
        // A long list is cut short on screen, so the product that was asked for leads it.
        let named = products
            .iter()
            .position(|name| is_query(name) || name.split(' ').any(is_query));
        if let Some(index) = named {
            products[..=index].rotate_right(1);
        }
        let choice = choice(&arch.name, runs_on(&arch.name, &products));
        if is_query(&arch.name) || named.is_some() {
            exact.push(choice);
        } else if matches(query, &choice) {
            others.push(choice);
        }
    }
    exact.extend(others);
    if query.contains(':') || exact.is_empty() {
        return target_ids(known, query);
    }
    exact
}

/// By vendor, with generic targets last. Of two numbers, the one with more digits is the higher.
fn newest_first(arch: &Architecture) -> impl Ord {
    let number = match arch.vendor {
        Vendor::Nvidia => arch.name.trim_end_matches(char::is_alphabetic),
        Vendor::Amd => &arch.name,
    };
    let is_generic = arch.name.ends_with("-generic");
    (arch.vendor, is_generic, Reverse((number.len(), number)))
}

/// Completes a typed target ID with the features that its processor has. Anything else that could
/// be an architecture is offered as it is, for the compiler to judge.
fn target_ids(known: &[Architecture], query: &str) -> Vec<Choice> {
    let typed = query.to_ascii_lowercase().replace(' ', "");
    let processor = typed.split(':').next().unwrap_or_default();
    let mut choices = Vec::new();
    if let Some(arch) = known.iter().find(|arch| arch.name == processor) {
        let mut ids = vec![arch.name.clone()];
        for feature in &arch.features {
            let with = |id: &String| ["+", "-"].map(|sign| format!("{id}:{feature}{sign}"));
            ids.extend(ids.iter().flat_map(with).collect::<Vec<_>>());
        }
        let has_typed = |id: &&String| typed.split(':').all(|part| id.contains(part));
        let detail = runs_on(processor, &product_names(processor));
        choices.extend(
            ids.iter()
                .filter(has_typed)
                .map(|id| choice(id, detail.clone())),
        );
    }
    if choices.is_empty() && Vendor::of(&typed).is_some() {
        choices.push(choice(
            &target::normalize(&typed),
            "not in this toolchain's list".into(),
        ));
    }
    choices
}

fn choice(arch: &str, detail: String) -> Choice {
    Choice {
        value: arch.into(),
        label: arch.into(),
        detail,
        taken: false,
    }
}
