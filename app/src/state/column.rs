//! One column: what it compiles, and how it shows that.

use std::sync::Arc;

use offload::request::View;
use serde::{Deserialize, Serialize};

use super::Draft;

/// Never given twice, and higher for a later column.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ColumnId(u32);

impl ColumnId {
    pub(super) fn advance(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Column {
    pub id: ColumnId,
    pub arch: String,
    /// It lasts as long as an `--offload-arch` in the flags names it.
    pub from_flags: bool,
    /// In place of the draft's.
    pub flags: Option<String>,
    /// In place of the workspace's. Empty for the server's default.
    pub toolchain: Option<String>,
    pub pin: Option<Arc<Pin>>,
    pub tab: Tab,
    pub stage: Stage,
    pub raw: bool,
    pub diff_against: Option<ColumnId>,
    /// Whether the diff overlooks the numbering of registers and labels.
    pub blind: bool,
    /// In pixels. Without it, the column shares the room that is left.
    pub width: Option<u32>,
}

/// What a pinned column goes on compiling, whatever becomes of the editor and the toolbar.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    pub draft: Draft,
    pub toolchain: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    #[default]
    Asm,
    Machine,
    Ir,
    Log,
}

/// What the IR tab shows.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Preprocessed,
    Linked,
    #[default]
    Optimised,
}

impl Column {
    /// The listing shown, or `None` for the log.
    pub fn view(&self) -> Option<View> {
        match (self.tab, self.stage) {
            (Tab::Asm, _) => Some(View::Asm),
            (Tab::Machine, _) => Some(View::Machine),
            (Tab::Ir, Stage::Preprocessed) => Some(View::Preprocessed),
            (Tab::Ir, Stage::Linked) => Some(View::LinkedIr),
            (Tab::Ir, Stage::Optimised) => Some(View::Ir),
            (Tab::Log, _) => None,
        }
    }

    pub fn set_view(&mut self, view: Option<View>) {
        (self.tab, self.stage) = match view {
            None => (Tab::Log, self.stage),
            Some(View::Machine) => (Tab::Machine, self.stage),
            Some(View::Preprocessed) => (Tab::Ir, Stage::Preprocessed),
            Some(View::LinkedIr) => (Tab::Ir, Stage::Linked),
            Some(View::Ir) => (Tab::Ir, Stage::Optimised),
            Some(_) => (Tab::Asm, self.stage),
        };
    }

    /// Whether it compiles just what the editor and the toolbar say.
    pub fn is_plain(&self) -> bool {
        self.flags.is_none() && self.toolchain.is_none() && self.pin.is_none()
    }

    pub fn shares_input_with(&self, other: &Self) -> bool {
        self.flags == other.flags && self.toolchain == other.toolchain && self.pin == other.pin
    }
}

/// What names a column, wherever it is mentioned.
#[derive(Clone, Default, PartialEq)]
pub struct ColumnInfo {
    pub arch: String,
    /// Tells it from every other column.
    pub label: String,
    pub flags: Option<String>,
    pub toolchain: Option<String>,
    pub pinned: bool,
}

impl ColumnInfo {
    pub fn of_all(columns: &[Column]) -> Vec<(ColumnId, Self)> {
        let describe = |column: &Column| Self {
            arch: column.arch.clone(),
            label: String::new(),
            flags: column.flags.clone(),
            toolchain: column.toolchain.clone(),
            pinned: column.pin.is_some(),
        };
        let name = |info: Self| {
            let pinned = info.pinned.then(|| "pinned".to_owned());
            let parts = [Some(info.arch.clone()), pinned, info.overrides()];
            parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
        };
        let names: Vec<_> = columns.iter().map(describe).map(name).collect();
        let label = |(column, name): (&Column, &String)| {
            let is_elder_namesake =
                |(it, its): &(&Column, &String)| it.id < column.id && *its == name;
            let label = match columns.iter().zip(&names).filter(is_elder_namesake).count() {
                0 => name.clone(),
                elders => format!("{name} ({})", elders + 1),
            };
            (
                column.id,
                Self {
                    label,
                    ..describe(column)
                },
            )
        };
        columns.iter().zip(&names).map(label).collect()
    }

    /// Its own toolchain and flags in words, if it has either.
    pub fn overrides(&self) -> Option<String> {
        let word = |own: &Option<String>, blank: &str| match own.as_ref()?.trim() {
            "" => Some(blank.to_owned()),
            text => Some(text.to_owned()),
        };
        let parts = [
            word(&self.toolchain, "default toolchain"),
            word(&self.flags, "no flags"),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join(" "))
    }
}
