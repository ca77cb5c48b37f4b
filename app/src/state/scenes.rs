//! To and from the scenes that links and lessons speak of.
//!
//! An opened scene stands in front of the user's own workspace, which it keeps whole.

use std::mem::take;
use std::sync::Arc;

use leptos::prelude::*;
use offload::report::{Disassembly, Report};
use offload::request::CompileRequest;
use offload::scene::{ColumnLayout, Layout, Panel, Pointer, Scene};

use super::orders::same_sources;
use super::{Column, Draft, Order, Page, PanelTab, Pin, Shared, Workspace, same_input};

/// A report that came with a scene, and stands in for compiling its request.
pub struct Stored {
    pub request: Shared<CompileRequest>,
    pub report: Report,
    /// A baseline's report is not for the live column beside it, even if their inputs are equal.
    pub pinned: bool,
}

#[derive(Clone)]
pub struct OpenedLink {
    pub id: String,
    pub pointer: Option<Pointer>,
    /// The text of the bundle entry that it points at.
    pub entry: Option<Shared<Disassembly>>,
}

impl Stored {
    pub fn answers(&self, order: &Order) -> bool {
        let (stored, asked) = (&*self.request, &order.request);
        let has = |arch: &String| self.report.targets.iter().any(|it| it.arch == *arch);
        (order.pinned || !self.pinned)
            && same_input(stored, asked)
            && stored.filters == asked.filters
            && (order.id.is_some() || stored.output == asked.output)
            && asked.archs.iter().all(has)
    }
}

impl Page {
    pub fn scene(self) -> Scene {
        let workspace = self.workspace.read_untracked();
        let orders = workspace.orders(&self.wants.read_untracked());
        let layout = |column: &Column| ColumnLayout {
            request: (orders.iter().position(|it| it.columns.contains(&column.id))).unwrap_or(0),
            arch: column.arch.clone(),
            view: column.view(),
            raw: column.raw,
            pinned: column.pin.is_some(),
            diff_against: column.diff_against.and_then(|id| workspace.position(id)),
            blind: column.blind,
        };
        let is_in_sight = |pointer: &Pointer| {
            !matches!(pointer, Pointer::Entry { .. }) || workspace.panel == Some(PanelTab::Contents)
        };
        let layout = Layout {
            columns: workspace.columns.iter().map(layout).collect(),
            panel: Some(match workspace.panel {
                None => workspace.table,
                Some(PanelTab::Contents) => Panel::Contents,
                Some(PanelTab::Load) => Panel::Load,
                Some(PanelTab::Jobs) => Panel::Jobs,
            }),
            pointer: self.pointer.get_untracked().filter(is_in_sight),
            devices: workspace.devices.clone(),
            library_functions: workspace.library_functions_shown,
        };
        let requests = orders.into_iter().map(|order| order.request).collect();
        Scene { requests, layout }
    }

    /// `reports` go with the scene's requests, in order. A request without one is compiled.
    pub fn open(self, scene: Scene, reports: Vec<Option<Report>>) {
        let Scene {
            requests,
            mut layout,
        } = scene;
        let Some(main) = requests.first() else {
            return;
        };
        if layout.columns.is_empty() {
            layout.columns = plain_columns(main, reports.first().and_then(Option::as_ref));
        }
        self.saver.flush();
        self.change_workspace(|workspace| workspace.visit(&requests, &layout));

        let count = requests.len();
        let stored = |(index, (request, report)): (usize, (CompileRequest, Option<Report>))| {
            let pinned = layout
                .columns
                .iter()
                .any(|it| it.request == index && it.pinned);
            let stored = Stored {
                report: report?,
                request: request.into(),
                pinned: pinned && index > 0,
            };
            Some(stored.into())
        };
        let stored: Vec<_> = (requests
            .into_iter()
            .zip(reports)
            .enumerate()
            .filter_map(stored))
        .collect();
        self.frozen.set(stored.len() == count);
        self.stored.set(stored);
        self.link.set(None);
        self.pointer.set(layout.pointer);
        self.held.set(false);
    }

    /// Tells a table of each change of the pointer. Typing over a selection clears it, but is no
    /// reason for a table to close what it has open.
    pub fn follow_pointer(self, follow: impl Fn(Option<Pointer>) + 'static) {
        Effect::new(move |was_in_source: Option<bool>| {
            let pointer = self.pointer.get();
            let is_in_source = matches!(pointer, Some(Pointer::Source { .. }));
            if pointer.is_some() || was_in_source != Some(true) {
                follow(pointer);
            }
            is_in_source
        });
    }

    /// Goes back from an opened scene to the user's own workspace.
    pub fn leave(self) {
        self.change_workspace(Workspace::end_visit);
        self.pointer.set(None);
        self.run_again();
    }

    /// Compiles whatever shows from a stored report.
    pub fn run_again(self) {
        self.stored.set(Vec::new());
        self.frozen.set(false);
    }

    /// For a change that may replace the draft, which the editor has to follow.
    fn change_workspace(self, change: impl FnOnce(&mut Workspace)) {
        let old = self.workspace.read_untracked().draft.clone();
        self.workspace.update(change);
        let new = self.workspace.read_untracked().draft.clone();
        if old != new {
            self.editor.replace(&old, &new);
            // The editor respells line ends, which must not pass for an edit.
            self.workspace.write().draft = new;
        }
    }
}

fn plain_columns(request: &CompileRequest, report: Option<&Report>) -> Vec<ColumnLayout> {
    let column = |arch: &String| ColumnLayout {
        request: 0,
        arch: arch.clone(),
        view: Column::default().view(),
        raw: false,
        pinned: false,
        diff_against: None,
        blind: false,
    };
    match report {
        Some(report) => report.targets.iter().map(|it| column(&it.arch)).collect(),
        None => request.archs.iter().map(column).collect(),
    }
}

impl Workspace {
    /// Whether it shows a scene whose draft is still as it was opened.
    pub fn is_unedited_scene(&self) -> bool {
        self.opened.as_ref() == Some(&self.draft)
    }

    fn visit(&mut self, requests: &[CompileRequest], layout: &Layout) {
        match self.own {
            None => self.own = Some(Box::new(self.clone())),
            Some(_) => self.set_edits_aside(),
        }
        let main = &requests[0];
        self.draft = Draft::from(main);
        self.opened = Some(self.draft.clone());
        self.toolchain = main.toolchain.clone();
        (self.filters, self.output) = (main.filters, main.output);
        self.show_panel(layout.panel.unwrap_or(Panel::Denormals));

        self.library_functions_shown = layout.library_functions;
        if !layout.devices.is_empty() {
            self.devices = layout.devices.clone();
        }

        self.columns.clear();
        for shown in &layout.columns {
            let request = requests.get(shown.request).unwrap_or(main);
            let column = self.add_column(&shown.arch);
            column.set_view(shown.view);
            (column.raw, column.blind) = (shown.raw, shown.blind);
            if shown.pinned || !same_sources(request, main) {
                column.pin = Some(Arc::new(Pin {
                    draft: Draft::from(request),
                    toolchain: request.toolchain.clone(),
                }));
            } else if shown.request > 0 {
                let own_toolchain = request.toolchain != main.toolchain;
                let own_flags = request.flags != main.flags || !own_toolchain;
                column.toolchain =
                    own_toolchain.then(|| request.toolchain.clone().unwrap_or_default());
                column.flags = own_flags.then(|| request.flags.clone());
            }
        }
        for (index, shown) in layout.columns.iter().enumerate() {
            let other = shown.diff_against.filter(|other| *other != index);
            self.columns[index].diff_against = other.and_then(|it| Some(self.columns.get(it)?.id));
        }
    }

    fn end_visit(&mut self) {
        if let Some(own) = self.own.take() {
            self.set_edits_aside();
            *self = Self {
                earlier: take(&mut self.earlier),
                closed: take(&mut self.closed),
                theme: self.theme,
                splits: self.splits,
                last_id: self.last_id,
                ..*own
            };
        }
    }

    /// Makes the edited scene the user's own workspace. Their former drafts are set aside.
    pub fn adopt_scene(&mut self) {
        if let Some(own) = self.own.take() {
            let edited = self.draft.clone();
            // A pin may hold the only copy of its source.
            let pinned = own
                .columns
                .iter()
                .filter_map(|it| Some(it.pin.as_ref()?.draft.clone()));
            for draft in pinned.chain([own.draft.clone()]) {
                self.draft = draft;
                self.set_draft_aside();
            }
            (self.draft, self.opened) = (edited, None);
        }
    }

    fn set_edits_aside(&mut self) {
        // Changed flags alone are not worth one of the few places.
        if self
            .opened
            .as_ref()
            .is_none_or(|it| it.fingerprint() != self.draft.fingerprint())
        {
            self.set_draft_aside();
        }
    }
}
