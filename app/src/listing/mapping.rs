//! Ties source lines to instructions, in the editor and in every column at once.

use std::time::Duration;

use leptos::prelude::*;
use offload::report::{Line, Listing};
use offload::request::CompileRequest;
use offload::scene::Pointer;

use super::after_each;
use super::together::Lead;
use super::viewer::Viewer;
use crate::editor::{LineStyle, Place};
use crate::state::{ColumnId, Freshness, Page, Shared, Workspace};

/// As many as the style sheet has.
const TINTS: u32 = 7;
/// The editor is coloured once the listings of an edit have been painted.
const COLOURING_DELAY: Duration = Duration::from_millis(60);

/// What all listings share.
#[derive(Clone, Copy, Default)]
pub struct Mapping {
    /// Where the instruction under the mouse came from.
    pub(super) hovered: RwSignal<Option<Place>>,
    chosen: RwSignal<Option<Chosen>>,
    /// The hovered line, or else the chosen one.
    lit: RwSignal<Option<Lit>>,
    pub(super) lead: RwSignal<Option<Lead>>,
}

/// The source line of the editor's cursor, or of a selected instruction.
#[derive(Clone)]
struct Chosen {
    place: Place,
    in_editor: bool,
}

/// A source line, with its file named as listings name it.
#[derive(Clone, PartialEq)]
struct Lit {
    file: String,
    is_main: bool,
    line: u32,
}

impl Lit {
    fn new(page: Page, place: Place) -> Self {
        let draft = &page.workspace.read_untracked().draft;
        let default = || CompileRequest::new(draft.language, "").main_file().into();
        Self {
            is_main: place.file.is_none(),
            file: (place.file.or(draft.filename.clone())).unwrap_or_else(default),
            line: place.line,
        }
    }

    /// Whether `line` came from here, or was inlined here.
    fn covers(&self, listing: &Listing, line: &Line) -> bool {
        (self.is_main && line.source_line == Some(self.line))
            || (listing.chain(line)).any(|(file, line)| line == self.line && file == self.file)
    }
}

pub fn tint(source_line: u32) -> String {
    format!("tint-{}", source_line % TINTS)
}

pub fn is_tied(workspace: &Workspace, id: ColumnId) -> bool {
    let pin = workspace.column(id).and_then(|column| column.pin.as_ref());
    pin.is_none_or(|pin| pin.draft.source == workspace.draft.source)
}

pub fn is_lit(page: Page, listing: &Listing, line: &Line) -> bool {
    let lit = page.mapping.lit.read();
    lit.as_ref().is_some_and(|lit| lit.covers(listing, line))
}

/// Where in the editor a row came from: the main file, or else another of its tabs.
pub fn source_of(viewer: Viewer, row: usize) -> Option<Place> {
    let sheet = viewer.sheet.get();
    let (listing, line) = sheet.own(row).filter(|_| viewer.is_tied.get())?;
    let files = &viewer.page.workspace.read().draft.files;
    let in_tab = || (listing.chain(line)).find(|(file, _)| files.iter().any(|it| it.name == *file));
    let (file, line) = match line.source_line {
        Some(line) => (None, line),
        None => in_tab().map(|(file, line)| (Some(file.into()), line))?,
    };
    Some(Place { file, line })
}

/// Shows the source line of a row that the user selected.
pub fn choose(viewer: Viewer, row: usize) {
    let page = viewer.page;
    let place = source_of(viewer, row);
    if let Some(place) = &place {
        page.editor.reveal(place.file.as_deref(), place.line);
    }
    let in_editor = false;
    set_chosen(page, place.map(|place| Chosen { place, in_editor }));
}

/// A mouse that rests somewhere does not outweigh a later choice.
fn set_chosen(page: Page, chosen: Option<Chosen>) {
    page.mapping.hovered.set(None);
    page.editor.hovered.set(None);
    page.mapping.chosen.set(chosen);
}

/// Brings the code of the line that was chosen in the editor into sight.
pub fn follow_source(viewer: Viewer) {
    let page = viewer.page;
    let follow = move || {
        let Chosen { place, .. } = page.mapping.chosen.get().filter(|it| it.in_editor)?;
        // While the user types, the listing's lines are those of an older source.
        let is_current = viewer.is_fresh.try_get()? && viewer.is_tied.get();
        if !is_current {
            return None;
        }
        let (lit, sheet) = (Lit::new(page, place), viewer.sheet.get());
        let listing = sheet.listing()?;
        let covers =
            |index: &usize| (listing.lines.get(*index)).is_some_and(|it| lit.covers(listing, it));
        let in_sight = viewer.scroller.in_sight();
        if in_sight
            .filter_map(|row| sheet.line_in(row))
            .any(|it| covers(&it))
        {
            return None;
        }
        let line = (0..listing.lines.len()).find(covers)?;
        Some(viewer.reveal(line..line + 1))
    };
    // A frame later, an edit that moved the cursor has made the listing stale.
    let later = move || request_animation_frame(move || _ = untrack(follow));
    after_each(page.mapping.chosen, later);
    // A listing that is removed under the mouse is never told that the mouse has left.
    on_cleanup(move || page.mapping.hovered.set(None));
}

/// Keeps the editor's side of the mapping, for as long as the page lives.
pub fn colour_source(page: Page) {
    let mapping = page.mapping;
    let choose = move |place| {
        set_chosen(
            page,
            Some(Chosen {
                place,
                in_editor: true,
            }),
        )
    };
    Effect::new(move || choose(page.editor.cursor.get()));
    Effect::new(move || {
        if let Some(Pointer::Source { file, first, .. }) = page.pointer.get() {
            choose(Place { file, line: first });
        }
    });
    Effect::new(move || {
        let (of_code, in_editor) = (mapping.hovered.get(), page.editor.hovered.get());
        let chosen = mapping.chosen.get();
        let class = match &chosen {
            _ if of_code.is_some() => "lit",
            // It shows only on lines that have code.
            _ if in_editor.is_some() => "hovered",
            Some(chosen) if !chosen.in_editor => "lit",
            // The editor has its own way of showing its cursor.
            _ => "",
        };
        let place = of_code.or(in_editor).or(chosen.map(|it| it.place));
        page.editor.clear("lit");
        if let Some(Place { file, line }) = place.as_ref().filter(|_| !class.is_empty()) {
            let style = style(*line, class.into());
            page.editor.decorate("lit", file.as_deref(), &[style]);
        }
        mapping.lit.set(place.map(|place| Lit::new(page, place)));
    });

    let listings = Memo::new(move |_| current_listings(page));
    Effect::new(move |timer: Option<Option<TimeoutHandle>>| {
        timer.flatten().inspect(|timer| timer.clear());
        let listings = listings.get()?;
        let colour = move || page.editor.decorate("tints", None, &tints(&listings));
        set_timeout_with_handle(colour, COLOURING_DELAY).ok()
    });
}

/// The listings on screen of the editor's source. `None` while all are old: their colours stay, and
/// move with the text.
fn current_listings(page: Page) -> Option<Vec<Shared<Listing>>> {
    let (workspace, results) = (page.workspace.read(), page.results.read());
    let (mut listings, mut some_are_old) = (Vec::new(), false);
    for column in &workspace.columns {
        if let (Some(view), Some(target)) = (column.view(), results.target(column.id))
            && column.pin.is_none()
        {
            match target.freshness(view) {
                Freshness::Fresh => listings.extend(target.listing(view)),
                Freshness::Stale | Freshness::Failed => some_are_old = true,
            }
        }
    }
    (!listings.is_empty() || !some_are_old).then_some(listings)
}

fn tints(listings: &[Shared<Listing>]) -> Vec<LineStyle> {
    let lines = listings.iter().flat_map(|listing| &listing.lines);
    // A `#line` directive may claim any number.
    let lines = lines.filter_map(|line| {
        line.source_line
            .filter(|&it| it <= offload::limits::SOURCE_BYTES as u32)
    });
    let mut has_code = Vec::new();
    for line in lines.map(|line| line as usize) {
        has_code.resize(has_code.len().max(line + 1), false);
        has_code[line] = true;
    }
    let with_code = (0..).zip(has_code).filter(|(_, has_code)| *has_code);
    with_code.map(|(line, _)| style(line, tint(line))).collect()
}

fn style(line: u32, class: String) -> LineStyle {
    LineStyle {
        first: line,
        last: line,
        class,
        title: String::new(),
    }
}
