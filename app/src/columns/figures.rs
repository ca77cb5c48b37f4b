//! A column's key figures: those of its most demanding kernel, and how the last edit changed them.

use leptos::prelude::*;
use offload::report::{FunctionDenormals, Kernel, Origin};
use offload::resources::Figure;
use offload::scene::{Panel, Pointer};
use offload::target::Vendor;

use super::ColumnOf;
use crate::widgets::Change;

#[derive(Clone, PartialEq)]
struct Shown {
    class: &'static str,
    text: String,
    title: String,
    change: Option<(Figure, String)>,
    /// Of the kernel that it is from.
    symbol: String,
}

#[component]
pub fn Figures(of: ColumnOf) -> impl IntoView {
    let ColumnOf { page, id, arch } = of;
    let is_amd = Vendor::of(&arch.read_value()) == Some(Vendor::Amd);
    let kernels = of.result(|it| (it.kernels.value.clone(), it.previous_kernels.clone()));
    let figures = Memo::new(move |_| match &*kernels.read() {
        (Some(now), before) => key_figures(now, before.as_deref().map_or(&[], |it| it), is_amd),
        (None, _) => Vec::new(),
    });
    let figure = move |shown: Shown| {
        let open = move |_| {
            page.show_panel(Panel::Resources);
            page.pointer
                .set(page.position(id).map(|column| Pointer::Cell {
                    table: Panel::Resources,
                    column,
                    symbol: shown.symbol.clone(),
                }));
        };
        view! {
            <button class="figure ages" title=shown.title on:click=open>
                <span class=shown.class>{shown.text}</span>
                {shown.change.map(|(figure, text)| view! { <Change figure text /> })}
            </button>
        }
    };
    let denormals = of.result(|target| target.denormals.value.clone());
    let mode = Memo::new(move |_| f32_mode(&denormals.get()?));
    let about_mode = "The f32 denormal mode of your functions (output, then input if it differs)";
    view! {
        <div class="figures">
            {move || figures.get().into_iter().map(figure).collect_view()}
            <span class="f32-mode ages" title=about_mode>{mode}</span>
            <span class="stale-mark">"stale"</span>
        </div>
    }
}

fn key_figures(now: &[Kernel], before: &[Kernel], is_amd: bool) -> Vec<Shown> {
    const MOST_NAMED: usize = 20;
    let registers = if is_amd { "VGPRs" } else { "registers" };
    let figures = [
        (Figure::Spills, "spill", "spilled"),
        (Figure::Registers, "registers", registers),
        (Figure::Occupancy, "occupancy", "occ."),
        (Figure::Scratch, "scratch", "scratch"),
        (Figure::Shared, "shared", "shared"),
    ];
    let spills = now
        .iter()
        .flat_map(|it| &it.resources)
        .any(|it| it.spilled());
    let shown = figures.into_iter().filter_map(|(figure, class, unit)| {
        let kernel = worst(figure, now)?;
        let resources = kernel.resources.as_ref()?;
        let value = figure.value(resources);
        // Another source altogether is no change of this one.
        let change = (worst(figure, before)
            .filter(|_| before.iter().any(|it| it.name == kernel.name)))
        .and_then(|old| figure.change(old.resources.as_ref()?, resources));
        let measured = now
            .iter()
            .filter_map(|it| Some((&it.name, it.resources.as_ref()?)));
        let differ = measured.clone().any(|(_, it)| figure.value(it) != value);
        let (class, text) = match (figure, figure.text(resources)) {
            (Figure::Scratch, _) if spills => return None,
            (Figure::Spills, _) if !spills && change.is_some() => ("", "no spills".into()),
            (Figure::Spills | Figure::Scratch | Figure::Shared, _) if value == Some(0) => {
                return None;
            }
            (Figure::Registers, text) if differ => (class, format!("up to {text} {unit}")),
            (Figure::Occupancy, text) if differ => (class, format!("≥ {text} {unit}")),
            (_, text) => (class, format!("{text} {unit}")),
        };
        let lines = measured
            .take(MOST_NAMED)
            .map(|(name, it)| match &it.occupancy {
                Some(occupancy) if figure == Figure::Occupancy => {
                    format!("{name}: {}", occupancy.describe())
                }
                _ => format!("{name}: {} {unit}", figure.text(it)),
            });
        Some(Shown {
            class,
            text,
            title: lines.collect::<Vec<_>>().join("\n"),
            change: change.map(|text| (figure, text)),
            symbol: kernel.symbol.clone(),
        })
    });
    shown.collect()
}

/// The kernel with the lowest occupancy, or with the most of any other figure.
fn worst(figure: Figure, kernels: &[Kernel]) -> Option<&Kernel> {
    let badness = |kernel: &Kernel| {
        let value = figure.value(kernel.resources.as_ref()?)?;
        Some(if figure == Figure::Occupancy {
            !value
        } else {
            value
        })
    };
    let kernels = kernels.iter().rev();
    kernels
        .max_by_key(|it| badness(it))
        .filter(|it| badness(it).is_some())
}

fn f32_mode(functions: &[FunctionDenormals]) -> Option<String> {
    let own = functions
        .iter()
        .filter(|it| it.kernel || it.origin == Origin::Source);
    let mut modes = own.map(|function| function.f32);
    let first = modes.next()?;
    Some(match modes.any(|other| other != first) {
        true => "f32 mixed".into(),
        false => format!("f32 {first}"),
    })
}
