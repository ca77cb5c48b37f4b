//! The requests that fill the columns: one for each distinct input.

use offload::examples::PAGE_VIEWS;
use offload::output_mode::OutputMode;
use offload::request::{CompileRequest, View};

use super::{Column, ColumnId, PanelTab, Workspace};

/// Names an order through all its edits: `None` for the editor's own, and otherwise the oldest of
/// its columns.
pub type OrderId = Option<ColumnId>;

/// A view that is asked for, in one column or in all.
pub type Want = (Option<ColumnId>, View);

pub struct Order {
    pub id: OrderId,
    pub pinned: bool,
    pub columns: Vec<ColumnId>,
    pub request: CompileRequest,
}

impl Workspace {
    /// The editor's own comes first, even if it has no column.
    pub fn orders(&self, wants: &[Want]) -> Vec<Order> {
        // By age, so that moving a column changes no request.
        let mut columns: Vec<_> = self.columns.iter().collect();
        columns.sort_by_key(|column| column.id);
        let plain = Column::default();
        let mut groups = vec![(&plain, Vec::new())];
        for column in columns {
            match groups.iter_mut().find(|it| it.0.shares_input_with(column)) {
                Some((_, members)) => members.push(column),
                None => groups.push((column, vec![column])),
            }
        }
        let order = |(first, members): (&Column, Vec<&Column>)| Order {
            id: (!first.is_plain()).then_some(first.id),
            pinned: first.pin.is_some(),
            columns: members.iter().map(|it| it.id).collect(),
            request: self.request(first, &members, wants),
        };
        groups.into_iter().map(order).collect()
    }

    fn request(&self, input: &Column, members: &[&Column], wants: &[Want]) -> CompileRequest {
        let (draft, toolchain) = match &input.pin {
            Some(pin) => (&pin.draft, &pin.toolchain),
            None => (&self.draft, &self.toolchain),
        };
        let mut archs = Vec::new();
        for column in members {
            if !column.from_flags && !archs.contains(&column.arch) {
                archs.push(column.arch.clone());
            }
        }
        let mut views = Vec::from(PAGE_VIEWS);
        let is_wanted = |view: &View| {
            let in_column =
                |it: &&Column| it.view() == Some(*view) || wants.contains(&(Some(it.id), *view));
            !PAGE_VIEWS.contains(view)
                && (wants.contains(&(None, *view)) || members.iter().any(in_column))
        };
        views.extend(View::ALL.into_iter().filter(is_wanted));
        views.extend((self.panel == Some(PanelTab::Jobs)).then_some(View::Jobs));
        // The bundle panel shows the editor's own build alone.
        let mut output = self.output;
        if !input.is_plain() {
            views.retain(|view| !matches!(view, View::Bundle | View::Jobs));
            output = OutputMode::default();
        }
        let toolchain = input.toolchain.as_ref().or(toolchain.as_ref());
        CompileRequest {
            filename: draft.filename.clone(),
            files: draft.files.clone(),
            archs,
            flags: input.flags.as_ref().unwrap_or(&draft.flags).clone(),
            toolchain: toolchain.filter(|id| !id.is_empty()).cloned(),
            views,
            highlight: true,
            filters: self.filters,
            output,
            ..CompileRequest::new(draft.language, &*draft.source)
        }
    }
}

/// Whether both give the compiler the same to compile, whatever they ask to see of it.
pub fn same_input(one: &CompileRequest, other: &CompileRequest) -> bool {
    same_sources(one, other) && one.flags == other.flags && one.toolchain == other.toolchain
}

pub fn same_sources(one: &CompileRequest, other: &CompileRequest) -> bool {
    one.language == other.language
        && one.filename == other.filename
        && one.source == other.source
        && one.files == other.files
}
