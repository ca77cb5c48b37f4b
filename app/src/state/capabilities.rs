//! What the toolchain of a column or a request is, and what it cannot do.

use leptos::prelude::*;
use offload::request::View;
use offload::target::Vendor;
use offload::toolchain::ToolchainInfo;

use super::{ColumnId, Page};

fn find<'a>(toolchains: &'a [ToolchainInfo], id: Option<&str>) -> Option<&'a ToolchainInfo> {
    let id = id.filter(|id| !id.is_empty());
    (toolchains.iter()).find(|it| id.map_or(it.default, |id| id == it.id))
}

impl Page {
    /// Why the column's toolchain cannot give `view`.
    pub fn lack(self, id: ColumnId, view: View) -> Option<String> {
        let (workspace, toolchains) = (self.workspace.read(), self.toolchains.read());
        let column = workspace.column(id)?;
        let inherited = (column.pin.as_ref()).map_or(&workspace.toolchain, |pin| &pin.toolchain);
        let named = column.toolchain.as_deref().or(inherited.as_deref());
        let reason = find(&toolchains, named)?.lack(view, Vendor::of(&column.arch)?)?;
        // A link shows what its own toolchain gave.
        (!self.frozen.get()).then(|| reason.to_owned())
    }

    /// Empty if it is not installed, and `None` until the server has said what is.
    pub fn identity(self, toolchain: Option<&str>) -> Option<String> {
        let toolchains = self.toolchains.read();
        let identity = find(&toolchains, toolchain).map(|it| it.identity.clone());
        (!toolchains.is_empty()).then(|| identity.unwrap_or_default())
    }
}
