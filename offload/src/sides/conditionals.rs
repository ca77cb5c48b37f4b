//! Asks the preprocessor which branches it takes: each branch of a copy of the user's files defines
//! a macro, and `-E -dM` prints those that were defined.

use std::collections::HashSet;
use std::fmt::Write;

use super::directives::directives;
use crate::report::SkippedLines;

const MARK: &str = "#define offload_explorer_branch_";

/// With these, a condition can depend on more than the directives before it.
const CONTEXT: [&str; 3] = ["__LINE__", "__COUNTER__", "_Pragma"];

/// A quick test, which a comment can pass too.
pub fn may_have_conditionals(source: &str) -> bool {
    source.contains("endif")
}

pub struct Probe {
    /// In the order of their marks, which is that of their first lines. Each file is one too.
    branches: Vec<SkippedLines>,
}

impl Probe {
    /// Takes names and texts, the main file's first, and gives the copy of each. A copy has the
    /// directives alone, so editing code does not change it.
    pub fn new(files: &[(&str, &str)]) -> (Self, Vec<String>) {
        let needs_context = |(_, text): &(&str, &str)| CONTEXT.iter().any(|it| text.contains(it));
        let keeps_code = files.iter().any(needs_context);
        let mut probe = Self {
            branches: Vec::new(),
        };
        let copy = |(name, source): &(&str, &str)| {
            probe.add(name, source.trim_start_matches('\u{feff}'), keeps_code)
        };
        let copies = files.iter().map(copy).collect();
        (probe, copies)
    }

    fn add(&mut self, name: &str, source: &str, keeps_code: bool) -> String {
        let mut text = String::new();
        let last = source.lines().count() as u32;
        let mut begin = |text: &mut String, first: u32| {
            _ = writeln!(text, "{MARK}{}", self.branches.len());
            let file = name.into();
            self.branches.push(SkippedLines { file, first, last });
            self.branches.len() - 1
        };
        begin(&mut text, 1);
        let (mut open, mut ends, mut copied, mut next_line) = (Vec::new(), Vec::new(), 0, 1);
        for directive in directives(source) {
            if keeps_code {
                _ = write!(
                    text,
                    "#line {next_line}\n{}",
                    &source[copied..directive.offset]
                );
            }
            text.extend([directive.text, "\n"]);
            copied = source
                .len()
                .min(directive.offset + directive.text.len() + 1);
            next_line = directive.last_line + 1;
            let (closes, opens) = match &*directive.name {
                "if" | "ifdef" | "ifndef" => (false, true),
                "elif" | "elifdef" | "elifndef" | "else" => (true, true),
                name => (name == "endif", false),
            };
            if closes {
                ends.extend(open.pop().zip(Some(directive.first_line - 1)));
            }
            if opens {
                open.push(begin(&mut text, next_line));
            }
        }
        if keeps_code {
            _ = write!(text, "#line {next_line}\n{}", &source[copied..]);
        }
        for (branch, last) in ends {
            self.branches[branch].last = last;
        }
        text
    }

    /// `macros` is what the preprocessor printed for the copies.
    pub fn skipped(self, macros: &str) -> Vec<SkippedLines> {
        let number = |line: &str| line.strip_prefix(MARK)?.trim_ascii().parse().ok();
        let taken: HashSet<usize> = macros.lines().filter_map(number).collect();
        let mut skipped: Vec<SkippedLines> = Vec::new();
        for (index, branch) in self.branches.into_iter().enumerate() {
            let is_within =
                |outer: &SkippedLines| outer.file == branch.file && branch.first <= outer.last;
            if !taken.contains(&index)
                && branch.first <= branch.last
                && !skipped.last().is_some_and(is_within)
            {
                skipped.push(branch);
            }
        }
        // Without the main file's mark, it did not run.
        skipped.retain(|_| taken.contains(&0));
        skipped
    }
}
