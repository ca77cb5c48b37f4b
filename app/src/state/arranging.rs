//! Adding, copying, moving and closing columns.

use std::sync::Arc;

use offload::target::normalize;

use super::{Column, ColumnId, Pin, Workspace};

impl Workspace {
    pub fn column(&self, id: ColumnId) -> Option<&Column> {
        self.columns.iter().find(|column| column.id == id)
    }

    pub fn column_mut(&mut self, id: ColumnId) -> Option<&mut Column> {
        self.columns.iter_mut().find(|column| column.id == id)
    }

    pub fn position(&self, id: ColumnId) -> Option<usize> {
        self.columns.iter().position(|column| column.id == id)
    }

    pub fn add_column(&mut self, arch: &str) -> &mut Column {
        let column = Column {
            id: self.last_id.advance(),
            arch: normalize(arch),
            ..Column::default()
        };
        self.columns.push_mut(column)
    }

    /// The copy stands to the right of the column.
    pub fn duplicate(&mut self, id: ColumnId) -> Option<ColumnId> {
        let position = self.position(id)?;
        let copy = Column {
            id: self.last_id.advance(),
            from_flags: false,
            ..self.columns[position].clone()
        };
        self.columns.insert(position + 1, copy);
        Some(self.last_id)
    }

    /// Pins the column to the draft and the toolchain as they are now.
    pub fn pin(&mut self, id: ColumnId) {
        let pin = Arc::new(Pin {
            draft: self.draft.clone(),
            toolchain: self.toolchain.clone(),
        });
        if let Some(column) = self.column_mut(id) {
            (column.pin, column.from_flags) = (Some(pin), false);
        }
    }

    /// Puts a pinned copy to the left of the column, and has the column diff against it.
    pub fn add_baseline(&mut self, id: ColumnId) -> Option<()> {
        let position = self.position(id)?;
        let baseline = self.duplicate(id)?;
        self.pin(baseline);
        self.columns.swap(position, position + 1);
        self.column_mut(baseline)?.diff_against = None;
        self.column_mut(id)?.diff_against = Some(baseline);
        Some(())
    }

    pub fn move_column(&mut self, id: ColumnId, to: usize) {
        if let Some(from) = self.position(id) {
            let column = self.columns.remove(from);
            self.columns.insert(to.min(self.columns.len()), column);
        }
    }

    /// With no architecture named, the server would choose some.
    pub fn may_close(&self, id: ColumnId) -> bool {
        let others_remain = self.columns.iter().any(|it| it.id != id && !it.from_flags);
        others_remain && self.column(id).is_some_and(|it| !it.from_flags)
    }

    pub fn close(&mut self, id: ColumnId) {
        self.columns.retain(|column| column.id != id);
        for column in &mut self.columns {
            column.diff_against.take_if(|other| *other == id);
        }
    }

    /// Gives exactly these architectures a column on the flags' behalf.
    pub fn set_archs_from_flags(&mut self, archs: &[String]) {
        let is_gone = |it: &&Column| it.from_flags && !archs.contains(&it.arch);
        let gone: Vec<_> = self
            .columns
            .iter()
            .filter(is_gone)
            .map(|it| it.id)
            .collect();
        gone.into_iter().for_each(|id| self.close(id));
        for arch in archs {
            if !self
                .columns
                .iter()
                .any(|it| it.from_flags && it.arch == *arch)
            {
                self.add_column(arch).from_flags = true;
            }
        }
    }
}
