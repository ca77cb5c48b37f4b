//! What `-E` prints. With `-fkeep-system-includes`, a library's header stays one `#include` line.

use super::{Context, Filtered};
use crate::line_markers;
use crate::report::Role;
use crate::spelling::{is_file, unescape_assembly};

const KEPT_INCLUDE: &str = " /* clang -E -fkeep-system-includes */";

/// How the output of gcc, which preprocesses for nvcc, starts.
pub const GCC_OPENING: &str = "# 0 \"";

pub fn filter<'c>(raw: &str, context: &Context<'c>) -> Filtered<'c> {
    let mut filtered = Filtered::new(context);
    let mut shown_file = None;
    for marked in line_markers::lines(raw) {
        let text = marked.text.trim_ascii_end();
        if marked.is_marker {
            if context.filters.directives {
                filtered.push(text.into(), None);
            }
            continue;
        }
        if text.is_empty() {
            // Clang leaves an empty line where a folded header's text would be.
            let last = filtered.lines.last();
            if last.is_none_or(|line| line.role != Some(Role::Folded)) {
                filtered.separate();
            }
            continue;
        }
        let file = unescape_assembly(marked.file);
        // gcc, and a clang before 18, print every header whole.
        if file.starts_with('$') && !file.starts_with("$SCRATCH/") && !text.ends_with(KEPT_INCLUDE)
        {
            if filtered
                .lines
                .last()
                .is_none_or(|line| line.role != Some(Role::Folded))
            {
                let line = filtered.push("// the toolchain's headers, folded".into(), None);
                line.role = Some(Role::Folded);
            }
            continue;
        }
        let is_the_drivers = file.starts_with('<');
        if !is_the_drivers {
            let is_main = is_file(&file, context.main_file);
            let before = shown_file.replace(marked.file);
            if before.map_or(!is_main, |before| before != marked.file) {
                filtered.separate();
                filtered.push(format!("// {}", file.trim_start_matches("./")), None);
            }
        }
        let place = filtered.place(
            (!is_the_drivers)
                .then_some((&*file, marked.line))
                .as_slice(),
        );
        if let Some(include) = text.strip_suffix(KEPT_INCLUDE) {
            let whose = if is_the_drivers {
                ", added by the command"
            } else {
                ""
            };
            let line = filtered.push_at(format!("{include} // folded{whose}"), place);
            line.role = Some(Role::Folded);
        } else {
            filtered.push_at(text.into(), place);
        }
        filtered.has_code = true;
    }
    filtered
}
