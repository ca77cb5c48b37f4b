//! Checks a layout against its requests and results, so that whoever shows a link can trust it.

use offload::limits;
use offload::request::{CompileRequest, View};
use offload::scene::{ColumnLayout, Frozen, Panel, Pointer, Scene};
use offload::target;

use crate::engine::Refusal;
use crate::export::columns::{self, LISTING_VIEWS};

const MOST_REQUESTS: usize = 32;
/// Also bounds the architectures over all requests, and the devices.
const MOST_COLUMNS: usize = 64;

/// Refuses what is too large or refers to nothing, and asks for the views that the layout shows.
pub fn prepare(scene: &mut Scene) -> Result<(), Refusal> {
    let Scene { requests, layout } = scene;
    let archs = requests.iter().map(|it| it.archs.len().max(1)).sum();
    let longest = layout.devices.iter().map(String::len).max().unwrap_or(0);
    for (what, found, most) in [
        ("the number of requests", requests.len(), MOST_REQUESTS),
        ("the number of architectures in all", archs, MOST_COLUMNS),
        ("the number of columns", layout.columns.len(), MOST_COLUMNS),
        ("the number of devices", layout.devices.len(), MOST_COLUMNS),
        ("the length of a device's name", longest, limits::NAME_BYTES),
    ] {
        if found > most {
            return Err(Refusal::TooLarge { what, most });
        }
    }
    check_indices(scene)?;

    let Scene { requests, layout } = scene;
    let table = match layout.pointer {
        Some(Pointer::Cell { table, .. }) => Some(table),
        Some(Pointer::Entry { .. }) => Some(Panel::Contents),
        _ => None,
    };
    for panel in layout.panel.into_iter().chain(table) {
        let (view, concerned) = match panel {
            Panel::Denormals => (View::Denormals, requests.len()),
            Panel::Resources => (View::Resources, requests.len()),
            Panel::Sides => (View::Sides, 1),
            Panel::Contents | Panel::Load => (View::Bundle, 1),
            Panel::Jobs => (View::Jobs, 1),
        };
        for request in &mut requests[..concerned] {
            ask(request, view);
        }
    }
    for column in &mut layout.columns {
        column.arch = target::normalize(&column.arch);
        if let Some(view) = column.view {
            ask(&mut requests[column.request], view);
        }
    }
    Ok(())
}

fn ask(request: &mut CompileRequest, view: View) {
    if !request.views.contains(&view) {
        request.views.push(view);
    }
}

fn check_indices(Scene { requests, layout }: &Scene) -> Result<(), Refusal> {
    if requests.is_empty() {
        return Err(Refusal::Invalid("there is no request".into()));
    }
    for (index, column) in layout.columns.iter().enumerate() {
        let is_no_other = |other| other == index || other >= layout.columns.len();
        let fault = if column.request >= requests.len() {
            "names a request that is not there"
        } else if column.diff_against.is_some_and(is_no_other) {
            "is compared with itself, or with a column that is not there"
        } else if column
            .view
            .is_some_and(|view| !LISTING_VIEWS.contains(&view))
        {
            "shows a view that is not a listing"
        } else {
            continue;
        };
        return Err(Refusal::Invalid(format!("column {index} {fault}")));
    }
    Ok(())
}

/// Spells out the default columns, and drops a pointer that hits nothing.
pub fn settle(frozen: &mut Frozen) -> Result<(), Refusal> {
    let Scene { requests, layout } = &mut frozen.scene;
    if layout.columns.is_empty() {
        layout.columns = columns::layouts(&requests[0], &frozen.reports[0]);
    }
    check(frozen)?;
    let pointer = frozen.scene.layout.pointer.take();
    frozen.scene.layout.pointer = pointer.filter(|pointer| hits(frozen, pointer) == Some(true));
    Ok(())
}

/// What holds of every link, and so of one that is imported.
pub fn check(frozen: &Frozen) -> Result<(), Refusal> {
    check_indices(&frozen.scene)?;
    if frozen.reports.len() != frozen.scene.requests.len() {
        return Err(Refusal::Invalid("a request has no report".into()));
    }
    let mut columns = frozen.scene.layout.columns.iter();
    match columns.position(|column| target_of(frozen, column).is_none()) {
        Some(index) => Err(Refusal::Invalid(format!(
            "column {index} shows an architecture that its request does not have"
        ))),
        None => Ok(()),
    }
}

pub fn target_of<'a>(
    frozen: &'a Frozen,
    column: &ColumnLayout,
) -> Option<&'a offload::report::Target> {
    let targets = &frozen.reports.get(column.request)?.targets;
    targets.iter().find(|target| target.arch == column.arch)
}

/// The text of one of `request`'s files; `None` names the main one.
pub fn source_of<'a>(request: &'a CompileRequest, file: Option<&str>) -> Option<&'a str> {
    match file.filter(|name| *name != request.main_file()) {
        Some(name) => Some(&request.files.iter().find(|it| it.name == name)?.source),
        None => Some(&request.source),
    }
}

fn hits(frozen: &Frozen, pointer: &Pointer) -> Option<bool> {
    let within = |first: &u32, last: &u32, lines: usize| {
        (1..=*last).contains(first) && *last as usize <= lines
    };
    let column = |index: &usize| frozen.scene.layout.columns.get(*index);
    Some(match pointer {
        Pointer::Source { file, first, last } => {
            let source = source_of(&frozen.scene.requests[0], file.as_deref())?;
            within(first, last, source.split('\n').count())
        }
        Pointer::Listing {
            column: index,
            first,
            last,
        } => {
            let column = column(index)?;
            let listing = target_of(frozen, column)?.listing(column.view?)?;
            match column.raw {
                true => within(first, last, listing.raw.lines().count()),
                false => within(first, last, listing.lines.len()),
            }
        }
        Pointer::Cell {
            table,
            column: index,
            symbol,
        } => {
            let target = target_of(frozen, column(index)?)?;
            match table {
                Panel::Denormals => target.denormals.iter().any(|it| it.symbol == *symbol),
                Panel::Resources => target.kernels.iter().any(|it| it.symbol == *symbol),
                _ => true,
            }
        }
        Pointer::Entry { bundle, entry } => {
            *entry < frozen.reports[0].bundles.get(*bundle)?.entries.len()
        }
    })
}
