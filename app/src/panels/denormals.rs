//! Denormal modes: a row for each function, a group of cells for each architecture.

use leptos::prelude::*;
use offload::report::{DenormalMode, DenormalModes, FunctionDenormals, Origin};
use offload::request::View;
use offload::target::Vendor;

use super::denormal_rows::Table;
use crate::state::{ColumnId, Freshness, Page};
use crate::widgets::{Rows, count, mode_name};

/// Two lines: f32, and f64 with f16.
const ROW_HEIGHT: u8 = 41;

#[component]
pub fn Denormals(page: Page) -> impl IntoView {
    let columns = page.result(move |results| {
        let functions = |id: &ColumnId| results.target(*id)?.denormals.value.clone();
        page.device_columns
            .read()
            .iter()
            .map(functions)
            .collect::<Vec<_>>()
    });
    let archs = Memo::new(move |_| {
        let columns = page.device_columns.get().into_iter();
        columns.map(|id| page.column(id).arch).collect::<Vec<_>>()
    });
    let table = Memo::new(move |_| Table::new(columns.get()));
    let ages = page.result(move |results| {
        let age = |id: &ColumnId| results.view_freshness(*id, View::Denormals);
        page.device_columns
            .read()
            .iter()
            .map(age)
            .collect::<Vec<_>>()
    });
    // One failed architecture ages only its own cells.
    let freshness = Memo::new(move |_| {
        let ages = ages.read();
        let waiting = ages.iter().find(|age| **age == Freshness::Stale);
        *waiting.or(ages.iter().min()).unwrap_or(&Freshness::Stale)
    });
    let age = move |column: usize| ages.read().get(column).map(|age| age.name());

    let unfolded = page.setting(|workspace| workspace.library_functions_shown);
    let shown = Signal::derive(move || match unfolded.get() {
        true => table.read().all_rows(),
        false => table.read().own_rows,
    });
    let folded = Memo::new(move |_| table.with(|table| table.all_rows() - table.own_rows));
    let fold_label = move || {
        let verb = if unfolded.get() { "Hide" } else { "Show" };
        format!(
            "{verb} {} from headers and libraries",
            count(folded.get(), "function")
        )
    };
    let toggle = move |_| page.workspace.write().library_functions_shown ^= true;

    let row = move |index: usize| {
        let cells = Memo::new(move |_| table.read().row(index));
        let content = move || function_row(&cells.read(), &archs.read(), Callback::new(age));
        view! { <div class="function">{content}</div> }.into_any()
    };
    let head = view! {
        <div class="head">
            <div class="name">"Function"</div>
            <div class="types">"Type"</div>
            {move || archs.get().into_iter().map(arch_head).collect_view()}
        </div>
    };
    let is_empty = move || shown.get() == 0 && freshness.get() == Freshness::Fresh;
    view! {
        <section class="panel denormals" data-state=move || freshness.get().name()>
            <header>

                <span class="about">"after linking, before optimisation"</span>
                <span class="stale-mark">"stale"</span>
                <button class="fold" hidden=move || folded.get() == 0 on:click=toggle>
                    {fold_label}
                </button>
            </header>
            <Rows
                class="table"
                label="Denormal modes"
                count=shown
                row_height=ROW_HEIGHT
                row
                head=head.into_any()
            />
            <p class="empty" hidden=move || !is_empty()>"The source defines no device function."</p>
        </section>
    }
}

fn has_descriptor(arch: &str) -> bool {
    Vendor::of(arch) == Some(Vendor::Amd)
}

fn arch_head(arch: String) -> impl IntoView {
    const DESCRIPTOR: &str = "The kernel descriptor's .amdhsa_float_denorm_mode_32 and _16_64";
    let descriptor = has_descriptor(&arch);
    view! {
        <div class="modes" class:with-descriptor=descriptor>
            <b>{arch}</b>
            <span>"output"</span>
            <span>"input"</span>
            {descriptor.then(|| view! { <span title=DESCRIPTOR>"descr."</span> })}
        </div>
    }
}

fn function_row(
    cells: &[Option<FunctionDenormals>],
    archs: &[String],
    age: Callback<usize, Option<&'static str>>,
) -> Option<impl IntoView + use<>> {
    let first = cells.iter().flatten().next()?;
    let origin = match first.origin {
        _ if first.kernel => "kernel",
        Origin::Header => "header",
        Origin::Library => "library",
        Origin::Source | Origin::Unknown => "device",
    };
    let absent = || {
        vec![cell_view(
            "absent",
            "–".into(),
            "Not defined for this architecture",
        )]
    };
    let groups = cells
        .iter()
        .zip(archs)
        .enumerate()
        .map(|(column, (cell, arch))| {
            let descriptor = has_descriptor(arch);
            let values = cell
                .as_ref()
                .map(|function| mode_cells(function, cells, descriptor));
            view! {
                <div
                    class="modes ages"
                    class:with-descriptor=descriptor
                    data-arch=arch.clone()
                    data-state=move || age.run(column)
                >
                    {values.unwrap_or_else(absent)}
                </div>
            }
        });
    let groups = groups.collect_view();
    Some(view! {
        <div class="name" title=format!("{}\n{}", first.function, first.symbol)>
            <code>{first.function.clone()}</code>
            <span>{format!("{origin} · {}", first.linkage)}</span>
        </div>
        <div class="types"><span>"f32"</span><span>"f64, f16"</span></div>
        {groups}
    })
}

/// Output, input and descriptor field for f32, then the same for f64.
fn mode_cells(
    function: &FunctionDenormals,
    row: &[Option<FunctionDenormals>],
    with_descriptor: bool,
) -> Vec<AnyView> {
    type ModesAndField = (DenormalModes, Option<u8>);
    let types: [fn(&FunctionDenormals) -> ModesAndField; 2] = [
        |it| (it.f32, it.descriptor.map(|it| it.mode_32)),
        |it| (it.f64, it.descriptor.map(|it| it.mode_16_64)),
    ];
    let sides: [fn(DenormalModes) -> DenormalMode; 2] = [|it| it.output, |it| it.input];
    let mut cells = Vec::new();
    for of_type in types {
        let (modes, field) = of_type(function);
        for side in sides {
            let mode = side(modes);
            let across = || row.iter().flatten().map(|other| side(of_type(other).0));
            let agreeing = across().filter(|other| *other == mode).count();
            let class = match mode {
                _ if 2 * agreeing <= across().count() => "mode differs",
                DenormalMode::Ieee => "mode",
                _ => "mode unusual",
            };
            cells.push(cell_view(class, mode_name(mode).into(), meaning(mode)));
        }
        if with_descriptor {
            let (text, title) = match field {
                Some(bits) => (bits.to_string(), descriptor_meaning(bits)),
                None => (String::new(), ""),
            };
            cells.push(cell_view("descriptor", text, title));
        }
    }
    cells
}

fn cell_view(class: &'static str, text: String, title: &'static str) -> AnyView {
    view! { <span class=class title=title>{text}</span> }.into_any()
}

fn meaning(mode: DenormalMode) -> &'static str {
    match mode {
        DenormalMode::Ieee => "Denormals are kept",
        DenormalMode::PreserveSign => "Denormals may become zero with the same sign",
        DenormalMode::PositiveZero => "Denormals may become +0",
        DenormalMode::Dynamic => "Not known at compile time",
        DenormalMode::Unknown => "The IR names a mode that Offload Explorer does not know",
    }
}

fn descriptor_meaning(bits: u8) -> &'static str {
    match bits {
        0 => "The hardware flushes denormal inputs and outputs",
        1 => "The hardware keeps denormal inputs and flushes outputs",
        2 => "The hardware flushes denormal inputs and keeps outputs",
        _ => "The hardware keeps denormal inputs and outputs",
    }
}
