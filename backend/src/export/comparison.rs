//! Two toolchains' results for one input, for the terminal and Markdown to render.

use offload::changes::{self, Changes};
use offload::diff;
use offload::report::Report;
use offload::scene::ToolchainIdentity;

use super::columns::{self, LISTING_VIEWS};
use super::tables::{self, Table};

pub struct Comparison {
    /// Such as `saxpy.cu on sm_80, gfx90a`.
    pub title: String,
    pub toolchains: [ToolchainIdentity; 2],
    pub code: Vec<CodeChange>,
    pub tables: Vec<Table>,
    /// Why something was not compared.
    pub gaps: Vec<String>,
    /// Whether the code of an architecture is among those.
    pub is_incomplete: bool,
}

pub struct CodeChange {
    /// Such as `sm_80 PTX: +3 −1`.
    pub title: String,
    pub unified: String,
}

impl Comparison {
    pub fn new(file: &str, [old, new]: [&Report; 2], toolchains: [ToolchainIdentity; 2]) -> Self {
        let (mut all, mut code, mut is_incomplete) = (Changes::default(), Vec::new(), false);
        let names = [&*old.toolchain, &*new.toolchain];
        for after in &new.targets {
            let Some(before) = old.targets.iter().find(|it| it.arch == after.arch) else {
                continue;
            };
            let changes = changes::of_targets(before, after);
            is_incomplete |= !(before.run.ok && after.run.ok) && changes.found.is_empty();
            all.found.extend(changes.found);
            all.gaps.extend(changes.gaps);
            for view in LISTING_VIEWS {
                let Some((old, new)) = before.listing(view).zip(after.listing(view)) else {
                    continue;
                };
                let diff = changes::in_code(diff::compare(old, new, false), old, new);
                if diff.added + diff.removed > 0 {
                    let kind = columns::kind(after, view);
                    code.push(CodeChange {
                        title: format!("{} {kind}: +{} −{}", after.arch, diff.added, diff.removed),
                        unified: diff.unified(old, new, names[0], names[1]),
                    });
                }
            }
        }
        let builds = changes::of_builds(old, new);
        all.found.extend(builds.found);
        all.gaps.extend(builds.gaps);
        let archs = Vec::from_iter(new.targets.iter().map(|it| &*it.arch));
        Self {
            title: format!("{file} on {}", archs.join(", ")),
            toolchains,
            code,
            tables: tables::changes(&all.found, names),
            gaps: all.gaps,
            is_incomplete,
        }
    }

    pub fn differs(&self) -> bool {
        !self.code.is_empty() || !self.tables.is_empty()
    }

    /// Such as `Changed: code, resources.`
    pub fn verdict(&self) -> String {
        let code = (!self.code.is_empty()).then(|| "code".to_owned());
        let others = self.tables.iter().map(|it| it.title.to_lowercase());
        let changed = Vec::from_iter(code.into_iter().chain(others));
        match (changed.is_empty(), self.gaps.is_empty()) {
            (true, true) => "No change.".into(),
            (true, false) => "No change in what could be compared.".into(),
            (false, _) => format!("Changed: {}.", changed.join(", ")),
        }
    }
}
