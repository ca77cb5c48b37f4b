//! Why a function has its side. Of an implicit attribute, the compiler says only that it is one.

use std::collections::HashMap;

use super::ast::{Attributes, Declarations, Function};
use super::header_name;
use crate::line_markers;
use crate::report::{SideCause, SideReason};
use crate::spelling::unescape_assembly;

const PRAGMA: &str = "force_cuda_host_device";
const IMPLICIT_TEMPLATES: &str = "-foffload-implicit-host-device-templates";

/// What makes the compiler add attributes, beside the declarations themselves.
#[derive(Default)]
pub struct Circumstances {
    /// By file: each line from which on a pragma's place holds, or none does.
    forced: HashMap<String, Vec<(u32, Option<usize>)>>,
    pragmas: Vec<(String, u32)>,
    implicit_templates: bool,
}

impl Circumstances {
    /// `preprocessed` is the whole of it, with the headers.
    pub fn new(preprocessed: &str, flags: &[String]) -> Self {
        let mut this = Self {
            implicit_templates: flags.iter().any(|flag| flag == IMPLICIT_TEMPLATES),
            ..Self::default()
        };
        let mut open = Vec::new();
        for marked in line_markers::lines(preprocessed) {
            let pragma = marked.text.trim_ascii_start().strip_prefix("#pragma ");
            let words = pragma.map(|words| Vec::from_iter(words.split_ascii_whitespace()));
            let file = || plain_path(&unescape_assembly(marked.file)).to_owned();
            match words.as_deref() {
                Some(["clang", PRAGMA, "begin"]) => {
                    open.push(this.pragmas.len());
                    this.pragmas.push((file(), marked.line));
                }
                Some(["clang", PRAGMA, "end"]) => _ = open.pop(),
                _ if marked.is_marker => {}
                _ => continue,
            }
            let changes = this.forced.entry(file()).or_default();
            // A file that is read again keeps what held the first time.
            if changes.last().is_none_or(|&(line, _)| line <= marked.line) {
                changes.push((marked.line, open.last().copied()));
            }
        }
        this
    }

    pub fn bytes(&self) -> usize {
        let bytes = |(file, changes): (&String, &Vec<_>)| file.len() + size_of_val(&changes[..]);
        self.forced.iter().map(bytes).sum()
    }

    fn pragma_over(&self, file: &str, line: u32) -> Option<&(String, u32)> {
        let changes = self.forced.get(plain_path(file))?;
        let before = changes.partition_point(|&(from, _)| from <= line);
        self.pragmas.get(changes.get(before.checked_sub(1)?)?.1?)
    }

    pub(super) fn reason(&self, function: &Function, declared: &Declarations) -> SideReason {
        let pragma = (function.implied_at)
            .and_then(|place| self.pragma_over(&declared.files[place.file], place.line));
        let (cause, text) = match (evident(function), pragma) {
            (Some((cause, text)), _) => (cause, text.into()),
            (_, Some((file, line))) if file.contains("/lib/clang/") => (
                SideCause::WrapperHeader,
                format!("forced by clang's wrapper {}:{line}", header_name(file)),
            ),
            (_, Some((file, line))) => (
                SideCause::Pragma,
                format!("forced by the pragma at {}:{line}", header_name(file)),
            ),
            _ if function.defaulted => (SideCause::Defaulted, DEFAULTED.into()),
            _ if function.templated && self.implicit_templates => (
                SideCause::Template,
                format!("implied by {IMPLICIT_TEMPLATES}"),
            ),
            _ if function.constexpr => (SideCause::Constexpr, "implied by constexpr".into()),
            _ => (SideCause::Unknown, "implicit, for an unknown reason".into()),
        };
        SideReason {
            derived: !matches!(cause, SideCause::Written | SideCause::Unmarked),
            cause,
            text,
        }
    }
}

const DEFAULTED: &str = "defaulted, so it follows what it calls";

/// The reason, if the declaration alone tells it.
pub fn evident(function: &Function) -> Option<(SideCause, &'static str)> {
    let Attributes {
        host,
        device,
        global,
    } = function.attributes;
    let present = [host, device, global];
    Some(match function {
        _ if function.builtin && (function.implicit || present.contains(&Some(true))) => {
            (SideCause::Builtin, "built into the compiler")
        }
        _ if function.implicit => (SideCause::Defaulted, DEFAULTED),
        _ if present.contains(&Some(true)) && function.lambda => {
            (SideCause::Lambda, "implied by being a lambda")
        }
        _ if present.contains(&Some(true)) => return None,
        _ if present.contains(&Some(false)) => (SideCause::Written, "written"),
        _ if function.defaulted => (SideCause::Defaulted, DEFAULTED),
        _ => (SideCause::Unmarked, "no attribute means host"),
    })
}

fn plain_path(path: &str) -> &str {
    path.trim_start_matches("./")
}
