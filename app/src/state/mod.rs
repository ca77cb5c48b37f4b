//! What the page knows.

mod arranging;
mod capabilities;
mod column;
mod drafts;
mod orders;
mod results;
mod scenes;
mod shared;
mod storage;
mod target;
mod workspace;

use leptos::prelude::*;
use offload::request::View;
use offload::scene::{Panel, Pointer};
use offload::target::{HOST, Vendor};
use offload::toolchain::ToolchainInfo;

pub use column::{Column, ColumnId, ColumnInfo, Pin, Stage, Tab};
use orders::Want;
pub use orders::{Order, OrderId, same_input, same_sources};
pub use results::{Freshness, Results, Sent, Trouble};
pub use scenes::{OpenedLink, Stored};
pub use shared::Shared;
use storage::Saver;
pub use storage::StorageState;
pub use target::{Answer, Revision, TargetResult};
pub use workspace::{Draft, PanelTab, Theme, Workspace};

use crate::binary::Binary;
use crate::editor::EditorHandle;
use crate::lessons::Route;
use crate::listing::Mapping;
use crate::versions::Topic;

/// Handed to every component that needs more than its props.
///
/// It is copied into every closure, so it is only a reference to its parts.
#[derive(Clone, Copy)]
pub struct Page(&'static Parts);

pub struct Parts {
    pub workspace: RwSignal<Workspace>,
    pub results: RwSignal<Results>,
    pub storage: RwSignal<StorageState>,
    saver: Saver,
    /// Empty until the server has answered.
    pub toolchains: RwSignal<Vec<ToolchainInfo>>,
    /// The chosen one of `toolchains`.
    pub toolchain: Memo<Option<ToolchainInfo>>,
    /// From left to right.
    pub columns: Memo<Vec<ColumnId>>,
    /// Likewise, without the host's.
    pub device_columns: Memo<Vec<ColumnId>>,
    infos: Memo<Vec<(ColumnId, ColumnInfo)>>,
    /// The column that the user was last in, or else the first.
    pub focused: Memo<Option<ColumnId>>,
    last_focused: RwSignal<Option<ColumnId>>,
    /// What the user selected. Whoever shows it reveals it when it is set from outside.
    pub pointer: RwSignal<Option<Pointer>>,
    /// Those of mounted components, with repeats.
    pub wants: RwSignal<Vec<Want>>,
    pub stored: RwSignal<Vec<Shared<Stored>>>,
    /// The link that `stored` came from.
    pub link: RwSignal<Option<OpenedLink>>,
    /// Whether all on screen is as a link stored it.
    pub frozen: RwSignal<bool>,
    /// While set, nothing is compiled: a scene is about to be opened.
    pub held: RwSignal<bool>,
    pub editor: EditorHandle,
    pub mapping: Mapping,
    pub binary: Binary,
    pub lesson: RwSignal<Route>,
    /// Set while the dialog of versions is open.
    pub versions: RwSignal<Option<Topic>>,
    /// Sends the requests that failed again, unchanged.
    pub retry: Trigger,
}

impl std::ops::Deref for Page {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        self.0
    }
}

impl Page {
    /// Opens on the saved work, and keeps saving it.
    pub fn restore() -> Self {
        let saver = Saver::open();
        let workspace = saver.workspace;
        let toolchains = RwSignal::new(Vec::<ToolchainInfo>::new());
        let chosen = Memo::new(move |_| workspace.read().toolchain.clone());
        let toolchain = Memo::new(move |_| {
            let chosen = chosen.get();
            let is_chosen =
                |info: &&ToolchainInfo| chosen.as_ref().map_or(info.default, |id| *id == info.id);
            toolchains.read().iter().find(is_chosen).cloned()
        });
        let ids = |include: fn(&&Column) -> bool| -> Memo<Vec<ColumnId>> {
            Memo::new(move |_| {
                workspace
                    .read()
                    .columns
                    .iter()
                    .filter(include)
                    .map(|it| it.id)
                    .collect()
            })
        };
        let columns = ids(|_| true);
        let last_focused = RwSignal::new(None);
        let focused = Memo::new(move |_| {
            let columns = columns.read();
            let last = last_focused.get().filter(|id| columns.contains(id));
            last.or(columns.first().copied())
        });
        Self(Box::leak(Box::new(Parts {
            workspace,
            results: RwSignal::default(),
            storage: saver.state,
            saver,
            toolchains,
            toolchain,
            columns,
            device_columns: ids(|it| it.arch != HOST),
            infos: Memo::new(move |_| ColumnInfo::of_all(&workspace.read().columns)),
            focused,
            last_focused,
            pointer: RwSignal::new(None),
            wants: RwSignal::default(),
            stored: RwSignal::default(),
            link: RwSignal::new(None),
            frozen: RwSignal::new(false),
            held: RwSignal::new(false),
            editor: EditorHandle::default(),
            mapping: Mapping::default(),
            binary: Binary::default(),
            lesson: RwSignal::new(Route::of_address()),
            versions: RwSignal::new(None),
            retry: Trigger::new(),
        })))
    }

    /// Whether the editor's own request has an architecture of this vendor, and so a build.
    pub fn has_column(self, vendor: Vendor) -> bool {
        let is_own = |it: &ColumnInfo| !it.pinned && it.flags.is_none() && it.toolchain.is_none();
        let infos = self.infos.read();
        infos
            .iter()
            .any(|(_, it)| is_own(it) && Vendor::of(&it.arch) == Some(vendor))
    }

    /// A part of the workspace, whose readers rerun only when that part changes.
    pub fn setting<T: PartialEq + Send + Sync + 'static>(
        self,
        part: impl Fn(&Workspace) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| part(&self.workspace.read()))
    }

    /// Likewise for the results.
    pub fn result<T: PartialEq + Send + Sync + 'static>(
        self,
        part: impl Fn(&Results) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| part(&self.results.read()))
    }

    /// Likewise for a column. It is the default once the column is closed.
    pub fn column_setting<T: Default + PartialEq + Send + Sync + 'static>(
        self,
        id: ColumnId,
        part: impl Fn(&Column) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        self.setting(move |workspace| workspace.column(id).map(&part).unwrap_or_default())
    }

    /// Likewise for a column's results. It is the default before the first answer.
    pub fn target<T: Default + PartialEq + Send + Sync + 'static>(
        self,
        id: ColumnId,
        part: impl Fn(&TargetResult) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        self.result(move |results| results.target(id).map(&part).unwrap_or_default())
    }

    pub fn column(self, id: ColumnId) -> ColumnInfo {
        let infos = self.infos.read();
        let found = infos.iter().find(|it| it.0 == id);
        found.map(|it| it.1.clone()).unwrap_or_default()
    }

    /// The column's index, as a `Pointer` counts.
    pub fn position(self, id: ColumnId) -> Option<usize> {
        self.columns.read().iter().position(|it| *it == id)
    }

    pub fn column_at(self, position: usize) -> Option<ColumnId> {
        self.columns.read().get(position).copied()
    }

    pub fn change_column(self, id: ColumnId, change: impl FnOnce(&mut Column)) {
        if let Some(column) = self.workspace.write().column_mut(id) {
            change(column);
            column.from_flags &= column.is_plain();
        }
    }

    /// For a change that may move columns. The pointer stays with its own.
    pub fn rearrange(self, change: impl FnOnce(&mut Workspace)) {
        let before = self.columns.get_untracked();
        self.workspace.update(change);
        let mut pointer = self.pointer.get_untracked();
        if let Some(Pointer::Listing { column, .. } | Pointer::Cell { column, .. }) = &mut pointer {
            let id = before.get(*column);
            match id.and_then(|id| self.workspace.read_untracked().position(*id)) {
                Some(position) if position == *column => return,
                Some(position) => *column = position,
                None => pointer = None,
            }
            self.pointer.set(pointer);
        }
    }

    pub fn focus(self, id: ColumnId) {
        if self.last_focused.get_untracked() != Some(id) {
            self.last_focused.set(Some(id));
        }
    }

    pub fn show(self, id: ColumnId, view: View) {
        self.change_column(id, |column| column.set_view(Some(view)));
    }

    pub fn show_panel(self, panel: Panel) {
        self.workspace.write().show_panel(panel);
    }

    /// Has the view asked for in every column, until the calling component or effect is cleaned up.
    pub fn want(self, view: View) {
        self.hold((None, view));
    }

    /// Likewise for one column.
    pub fn want_in(self, id: ColumnId, view: View) {
        self.hold((Some(id), view));
    }

    fn hold(self, want: Want) {
        let wants = self.wants;
        wants.write().push(want);
        on_cleanup(move || {
            wants.try_update(|wants| {
                let index = wants.iter().position(|it| *it == want)?;
                Some(wants.swap_remove(index))
            });
        });
    }
}
