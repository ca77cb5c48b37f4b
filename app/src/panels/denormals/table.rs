//! The table. Only the rows in sight exist, and the arrow keys move among its cells.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use offload::denormals::{FROM_PTX, stands_out};
use offload::report::{DenormalMode, DenormalModes, DescriptorModes, FunctionDenormals, Origin};
use offload::request::View;
use offload::target::Vendor;

use super::board::{Aside, Board, Place, find};
use crate::state::{ColumnId, ColumnInfo};
use crate::widgets::Rows;

/// Two lines: f32, and f64 with f16.
const ROW_HEIGHT: u8 = 41;

pub fn table(board: Board) -> AnyView {
    let page = board.page;
    let columns = Memo::new(move |_| {
        let ids = page.device_columns.read();
        Vec::from_iter(ids.iter().map(|&id| (id, page.column(id))))
    });
    let selected = Memo::new(move |_| {
        let (id, symbol) = board
            .selected
            .get()
            .filter(|_| board.aside.get() == Some(Aside::Trail))?;
        board.grid.read().place(id, &symbol)
    });
    Effect::new(move || {
        if let Some(place) = selected.get() {
            untrack(|| reveal(board, place));
        }
    });

    let row = move |row: usize| {
        let cells =
            Memo::new(move |_| Vec::from_iter(board.grid.read().row(row).map(|it| it.cloned())));
        let content = move || {
            let cells = cells.read();
            let name = name(cells.iter().flatten().next()?);
            let columns = columns.read();
            let cell =
                |(column, heading)| cell(board, Place { row, column }, heading, &cells, selected);
            Some((name, columns.iter().enumerate().map(cell).collect_view()))
        };
        view! { <div class="function">{content}</div> }.into_any()
    };
    let head = view! {
        <div class="head">
            <div class="name">"Function"</div>
            <div class="types">"Type"</div>
            {move || {
                let heading = |(id, column)| heading(column, board.grid.read().is_from_ptx(id));
                columns.get().into_iter().map(heading).collect_view()
            }}
        </div>
    };
    view! {
        <Rows
            class="table"
            label="Denormal modes"
            count=Signal::derive(move || board.shown_rows())
            row_height=ROW_HEIGHT
            row
            head=head.into_any()
        />
    }
    .into_any()
}

fn reveal(board: Board, place: Place) {
    if place.row >= board.shown_rows() {
        board.page.workspace.write().library_functions_shown = true;
    }
    board.cursor.set(place);
    // By then the table has its new rows and its new width.
    request_animation_frame(move || _ = scroll_to(place));
}

fn scroll_to(Place { row, column }: Place) -> Option<()> {
    let (table, name) = (find(".table")?, find(".head .name")?);
    let heading = find(&format!(".head > :nth-child({})", column + 3))?;
    let top = row as i32 * i32::from(ROW_HEIGHT);
    let bottom = top + i32::from(ROW_HEIGHT) + heading.offset_height();
    table.set_scroll_top(
        table
            .scroll_top()
            .max(bottom - table.client_height())
            .min(top),
    );
    let right = heading.offset_left() + heading.offset_width();
    let left = heading.offset_left() - name.offset_width();
    table.set_scroll_left(
        table
            .scroll_left()
            .max(right - table.client_width())
            .min(left),
    );
    Some(())
}

fn step(board: Board, Place { row, column }: Place, event: &KeyboardEvent) -> Option<()> {
    let (row, column) = match &*event.key() {
        _ if event.alt_key() || event.ctrl_key() || event.meta_key() => return None,
        "ArrowUp" => (row.checked_sub(1)?, column),
        "ArrowDown" => (row + 1, column),
        "ArrowLeft" => (row, column.checked_sub(1)?),
        "ArrowRight" => (row, column + 1),
        _ => return None,
    };
    event.prevent_default();
    find(&format!("[data-place='{row},{column}']"))?
        .focus()
        .ok()?;
    let place = Place { row, column };
    if board.aside.get_untracked() == Some(Aside::Trail) {
        board.select(place);
    }
    scroll_to(place)
}

fn has_descriptor(column: &ColumnInfo) -> bool {
    Vendor::of(&column.arch) == Some(Vendor::Amd)
}

fn heading(column: ColumnInfo, from_ptx: bool) -> impl IntoView {
    const DESCRIPTOR: &str = "The kernel descriptor's .amdhsa_float_denorm_mode_32 and _16_64";
    let descriptor = has_descriptor(&column);
    view! {
        <div class="modes" class:with-descriptor=descriptor>
            <b title=column.label.clone()>{column.label.clone()}</b>
            <span title=from_ptx.then_some(FROM_PTX)>{if from_ptx { "PTX output" } else { "output" }}</span>
            <span title=from_ptx.then_some(FROM_PTX)>{if from_ptx { "PTX input" } else { "input" }}</span>
            {descriptor.then(|| view! { <span title=DESCRIPTOR>"descr."</span> })}
        </div>
    }
}

fn name(function: &FunctionDenormals) -> AnyView {
    let origin = match (&function.library, function.origin) {
        _ if function.kernel => "kernel",
        (Some(file), _) => file,
        (_, Origin::Header) => "header",
        (_, Origin::Library) => "library",
        (_, Origin::Source | Origin::Unknown) => "device",
    };
    view! {
        <div class="name" title=format!("{}\n{}", function.function, function.symbol)>
            <code>{function.function.clone()}</code>
            <span>{format!("{origin} · {}", function.linkage)}</span>
        </div>
        <div class="types"><span>"f32"</span><span>"f64, f16"</span></div>
    }
    .into_any()
}

fn cell(
    board: Board,
    place: Place,
    (id, column): &(ColumnId, ColumnInfo),
    row: &[Option<FunctionDenormals>],
    selected: Memo<Option<Place>>,
) -> AnyView {
    let (id, descriptor) = (*id, has_descriptor(column));
    let function = row.get(place.column).and_then(Option::as_ref);
    let values = match function {
        Some(function) => values(function, row, descriptor),
        None => vec![("absent", "–".into(), "Not defined in this column")],
    };
    let has_findings = function.is_some_and(|it| !it.findings.is_empty());
    let label = match function {
        Some(it) => {
            let differs = values.iter().any(|(class, ..)| class.ends_with("differs"));
            let differs = if differs {
                ", differs from other columns"
            } else {
                ""
            };
            let findings = if has_findings { ", has findings" } else { "" };
            let basis = if it.from_ptx {
                ", as the PTX shows"
            } else {
                ""
            };
            let (name, label) = (&it.function, &column.label);
            format!(
                "{name} on {label}: f32 {}, f64 {}{basis}{differs}{findings}",
                it.f32, it.f64
            )
        }
        None => format!("Not defined on {}", column.label),
    };
    let value = |(class, text, title)| view! { <span class=class title=title>{text}</span> };
    let age = board
        .page
        .result(move |it| it.view_freshness(id, View::Denormals));
    view! {
        <button
            class="modes ages"
            class:with-descriptor=descriptor
            class:with-findings=has_findings
            data-arch=column.arch.clone()
            data-place=format!("{},{}", place.row, place.column)
            data-state=move || age.get().name()
            title=label
            aria-disabled=function.is_none().then_some("true")
            aria-pressed=move || (selected.get() == Some(place)).to_string()
            tabindex=move || if is_stop(board, place) { "0" } else { "-1" }
            on:focus=move |_| board.cursor.set(place)
            on:keydown=move |event| _ = step(board, place, &event)
            on:click=move |_| match selected.get_untracked() == Some(place) {
                true => board.close(),
                false => board.select(place),
            }
        >
            {values.into_iter().map(value).collect_view()}
        </button>
    }
    .into_any()
}

/// The cursor's cell, or the nearest that is left.
fn is_stop(board: Board, place: Place) -> bool {
    let (cursor, columns) = (board.cursor.get(), board.grid.read().columns.len());
    place.row + 1 == board.shown_rows().min(cursor.row + 1)
        && place.column + 1 == columns.min(cursor.column + 1)
}

/// Class, text and title of output, input and descriptor field for f32, then the same for f64.
fn values(
    function: &FunctionDenormals,
    row: &[Option<FunctionDenormals>],
    with_descriptor: bool,
) -> Vec<(&'static str, String, &'static str)> {
    type ModesAndField = (DenormalModes, Option<u8>);
    let types: [fn(&FunctionDenormals) -> ModesAndField; 2] = [
        |it| (it.f32, it.descriptor.map(|it| it.mode_32)),
        |it| (it.f64, it.descriptor.map(|it| it.mode_16_64)),
    ];
    let sides: [fn(DenormalModes) -> DenormalMode; 2] = [|it| it.output, |it| it.input];
    let mut values = Vec::new();
    for of_type in types {
        let (modes, field) = of_type(function);
        for side in sides {
            let mode = side(modes);
            let across = row.iter().flatten().map(|other| side(of_type(other).0));
            let (class, title) = match mode {
                _ if stands_out(mode, across) => ("mode differs", "Differs from other columns"),
                DenormalMode::Ieee => ("mode", ""),
                _ => ("mode unusual", ""),
            };
            values.push((class, mode.name().into(), title));
        }
        if with_descriptor {
            let text = field.map(|it| it.to_string()).unwrap_or_default();
            values.push((
                "descriptor",
                text,
                field.map_or("", DescriptorModes::meaning),
            ));
        }
    }
    values
}
