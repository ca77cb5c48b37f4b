//! The plain driver, started ahead of an edit: it parses the preamble, and waits at an `#include`
//! of the rest. This serves the AST dump, which leaves out whatever a precompiled header holds.

use std::path::Path;

use memchr::memmem;

use super::scan;
use crate::engine::unit::Unit;
use crate::sandbox::{File, Input, Job};

/// No user's file has a name that starts with a dot.
const REST: &str = ".rest";
/// With these, a text can tell whether it is the main file or an included one.
const TELLING: [&str; 2] = ["__INCLUDE_LEVEL__", "system_header"];

pub struct Parked {
    /// The same for each edit below the preamble.
    pub job: Job,
    pub rest: Input,
}

impl Parked {
    /// `plain` is the unit's own job.
    pub fn new(unit: &Unit, plain: Job) -> Option<Self> {
        let (main, name) = (&unit.sources.main, &unit.sources.main_file);
        if can_tell(unit) {
            return None;
        }
        let preamble = scan::preamble(main, &unit.sources.names());
        let line = preamble.text.matches('\n').count() + 1;
        let rest = &main[preamble.bytes..];
        let mut files = unit.sources.others.clone();
        files.push(File::new(
            name,
            format!("{}#include \"{REST}\"\n", preamble.text),
        ));
        Some(Self {
            job: Job {
                files,
                pipe: Some(Path::new(name).with_file_name(REST).to_str()?.into()),
                ..plain
            },
            rest: Input {
                feed: format!(
                    "#line {line} \"{name}\"\n{}",
                    rest.trim_start_matches('\u{feff}')
                )
                .into(),
                ..Input::default()
            },
        })
    }
}

/// So can a text that includes itself, by its name or by `__FILE__`, under `#pragma once`.
fn can_tell(unit: &Unit) -> bool {
    let main = &unit.sources.main;
    let others = unit.sources.others.iter().map(|file| &file.bytes[..]);
    let mut texts = others.chain(unit.command.iter().chain([main]).map(String::as_bytes));
    let has_any = |text| {
        TELLING
            .iter()
            .any(|it| memmem::find(text, it.as_bytes()).is_some())
    };
    main.contains("pragma once") || texts.any(has_any)
}
