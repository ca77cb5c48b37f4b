//! Where nvcc's columns differ from clang's.

use anyhow::Result;
use offload::event::{Content, Detail};
use offload::report::{Run, Step};
use offload::request::{Language, View};
use offload::toolchain::Feature;
use offload::{denormals, listing};

use super::{Column, off_thread};
use crate::engine::plan::{Passes, Plan};
use crate::toolchain::nvcc::lacks;

/// Why nvcc cannot run `passes`. `None` too for another compiler.
pub fn obstacle(plan: &Plan, passes: &Passes) -> Option<&'static str> {
    let asked = [
        (plan.language == Language::Hip, Feature::HipSource),
        (passes.host, Feature::Host),
        (!plan.libraries.is_empty(), Feature::DeviceLibraries),
    ];
    let (_, feature) = asked.into_iter().find(|(is_asked, _)| *is_asked)?;
    plan.driver.is_nvcc().then(|| lacks::feature(feature))
}

impl Column {
    /// `view` is `Denormals` or `Trails`. Both are read from the listing, with no further compile.
    pub(super) async fn modes_from_ptx(self, view: View) -> Result<Option<Detail>> {
        let runner = &self.engine.runner;
        let demangled = runner
            .demangle(&self.plan.driver, &self.assembly().stdout)
            .await?;
        off_thread(move || {
            let context = listing::Context {
                user_files: &self.plan.sources.names(),
                ..listing::Context::new(&self.plan.sources.main_file, &demangled.names)
            };
            let trails = denormals::trails_from_ptx(&self.assembly().stdout, &context);
            let run = Run {
                ok: true,
                command: self.target().run.command.clone(),
                ..Run::default()
            };
            let name = view.name().into();
            Some(Detail {
                step: Step { name, run },
                content: Some(match view {
                    View::Trails => Content::Trails(trails),
                    _ => {
                        Content::Denormals(trails.functions.into_iter().map(|it| it.row).collect())
                    }
                }),
            })
        })
        .await
    }
}
