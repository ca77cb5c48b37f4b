//! All that the user chose, as one serialisable value.

use offload::examples::OPENING;
use offload::load::Device;
use offload::output_mode::OutputMode;
use offload::report::Filters;
use offload::request::{CompileRequest, Language, SourceFile};
use offload::scene::Panel;
use serde::{Deserialize, Serialize};

use super::{Column, ColumnId};

/// Saved in browsers, so a new field needs a default.
#[derive(Clone, Serialize, Deserialize)]
pub struct Workspace {
    pub draft: Draft,
    /// Drafts that were replaced, the latest first.
    #[serde(default)]
    pub earlier: Vec<Draft>,
    /// Likewise for closed tabs.
    #[serde(default)]
    pub closed: Vec<SourceFile>,
    /// Tells whether the draft is still the example that was opened last.
    #[serde(default)]
    pub(super) example: u64,
    /// `None` follows the server's default.
    pub toolchain: Option<String>,
    /// Empty only until the server has named the opening ones.
    #[serde(default)]
    pub columns: Vec<Column>,
    #[serde(default)]
    pub(super) last_id: ColumnId,
    pub library_functions_shown: bool,
    pub theme: Theme,
    #[serde(default)]
    pub splits: Splits,
    #[serde(default)]
    pub filters: Filters,
    #[serde(default = "yes")]
    pub scroll_together: bool,
    /// Whether listings fold the functions of headers and libraries.
    #[serde(default = "yes")]
    pub fold_library: bool,
    #[serde(default)]
    pub remarks_shown: bool,
    #[serde(default)]
    pub output: OutputMode,
    /// The tab of the lower left panel.
    #[serde(default = "first_table")]
    pub table: Panel,
    /// The tab of the enlarged bundle panel. The small one shows its contents.
    #[serde(default)]
    pub panel: Option<PanelTab>,
    /// The rows of "Will it load?", each as a `Device` displays.
    #[serde(default = "first_devices")]
    pub devices: Vec<String>,
    /// The user's own workspace, while this one shows a link or a lesson.
    #[serde(default)]
    pub own: Option<Box<Workspace>>,
    /// The draft that the link or lesson opened with.
    #[serde(skip)]
    pub(super) opened: Option<Draft>,
    /// The first saved form had these two in place of `columns`.
    #[serde(default, skip_serializing)]
    pub(super) archs: Vec<String>,
    #[serde(default, skip_serializing)]
    pub(super) views: Vec<(String, Column)>,
    /// And this in place of `earlier`.
    #[serde(default, skip_serializing)]
    pub(super) set_aside: Option<Draft>,
}

/// The sizes that the user dragged the page's parts to, in pixels.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Splits {
    pub source: Option<u32>,
    pub panels: Option<u32>,
    pub tables: Option<u32>,
}

impl Splits {
    /// As the variables that `layout.css` reads.
    pub fn css(self) -> String {
        let sizes = [
            ("source", self.source),
            ("panels", self.panels),
            ("tables", self.tables),
        ];
        let variable = |(name, size): (&str, Option<u32>)| Some(format!("--{name}: {}px;", size?));
        sizes.into_iter().filter_map(variable).collect()
    }
}

fn yes() -> bool {
    true
}

fn first_table() -> Panel {
    Panel::Denormals
}

/// Between them, they show an exact fit, a compatible one and none for the opening columns.
fn first_devices() -> Vec<String> {
    let nvidia = ["sm_80 (A100)", "sm_89 (RTX 4090)", "sm_90 (H100)"];
    let amd = [
        "gfx90a (MI250X)",
        "gfx942 (MI300X)",
        "gfx1100 (RX 7900 XTX)",
    ];
    nvidia.into_iter().chain(amd).map(String::from).collect()
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PanelTab {
    Contents,
    Load,
    Jobs,
}

/// What an example replaces.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub language: Language,
    pub flags: String,
    pub source: String,
    /// The main file's name, if it has one of its own.
    #[serde(default)]
    pub filename: Option<String>,
    /// Headers and device libraries.
    #[serde(default)]
    pub files: Vec<SourceFile>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    System,
    Light,
    Dark,
}

impl From<&CompileRequest> for Draft {
    fn from(request: &CompileRequest) -> Self {
        Self {
            language: request.language,
            flags: request.flags.clone(),
            source: request.source.clone(),
            filename: request.filename.clone(),
            files: request.files.clone(),
        }
    }
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            draft: Draft::from(&OPENING.request(Vec::new())),
            earlier: Vec::new(),
            closed: Vec::new(),
            example: 0,
            set_aside: None,
            toolchain: None,
            columns: Vec::new(),
            last_id: ColumnId::default(),
            library_functions_shown: false,
            theme: Theme::System,
            splits: Splits::default(),
            filters: Filters::default(),
            scroll_together: true,
            fold_library: true,
            remarks_shown: false,
            output: OutputMode::default(),
            table: first_table(),
            panel: None,
            devices: first_devices(),
            own: None,
            opened: None,
            archs: Vec::new(),
            views: Vec::new(),
        }
    }
}

impl Workspace {
    /// Turns the first saved form into today's.
    pub(super) fn upgrade(mut self) -> Self {
        self.earlier.extend(self.set_aside.take());
        for arch in std::mem::take(&mut self.archs) {
            self.add_column(&arch);
        }
        for (arch, view) in std::mem::take(&mut self.views) {
            let column = match self.columns.iter().position(|it| it.arch == arch) {
                Some(index) => &mut self.columns[index],
                None => {
                    let column = self.add_column(&arch);
                    column.from_flags = true;
                    column
                }
            };
            (column.tab, column.raw) = (view.tab, view.raw);
        }
        self
    }

    pub(super) fn show_panel(&mut self, panel: Panel) {
        self.panel = match panel {
            Panel::Contents => Some(PanelTab::Contents),
            Panel::Load => Some(PanelTab::Load),
            Panel::Jobs => Some(PanelTab::Jobs),
            Panel::Denormals | Panel::Resources | Panel::Sides => {
                self.table = panel;
                None
            }
        };
    }

    /// They come first, where they are seen.
    pub fn add_devices(&mut self, devices: &[Device]) {
        let added: Vec<_> = devices.iter().map(Device::to_string).collect();
        self.devices.retain(|known| !added.contains(known));
        self.devices.splice(..0, added);
    }
}
