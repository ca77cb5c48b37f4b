//! Lessons: Markdown files that set the playground up, and check what they say of it.
//! `docs/lessons.md` describes the format.

mod check;
mod evidence;
mod markdown;
mod parse;
mod rows;
mod setup;
mod shelf;

use offload::lesson::Lesson;

pub use self::check::Check;
pub use self::evidence::{Outcome, binary, examine, missing};
pub use self::parse::parse;
pub use self::shelf::Shelf;

/// Bytes of a lesson's Markdown, and of the sources that it has in the editor at one time.
const TEXT_BYTES: usize = 128 << 10;
const STEPS: usize = 32;
/// Checks in one step.
const CHECKS: usize = 64;
/// Lessons in one folder.
const LESSONS: usize = 200;

/// A lesson with the parts that stay on the server.
#[derive(Debug, PartialEq)]
pub struct Script {
    pub lesson: Lesson,
    /// The first paragraph, as plain text.
    pub about: String,
    /// One for each step.
    pub checks: Vec<Checks>,
}

/// The claims of a step's question, and of its answer.
#[derive(Debug, Default, PartialEq)]
pub struct Checks {
    /// Of the step's heading.
    pub line: usize,
    pub before: Vec<Check>,
    pub after: Vec<Check>,
}

#[derive(Debug, PartialEq)]
pub struct Mistake {
    /// From 1.
    pub line: usize,
    pub cause: String,
}

impl Mistake {
    fn at(line: usize, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { line, cause }
    }
}

/// Text as the editor would hold it, however it was saved.
fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// The first word, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// The value that `word` names among `known`, in any letter case.
fn named<T: Copy>(what: &str, word: &str, known: &[(&str, T)]) -> Result<T, String> {
    let found = known.iter().find(|it| it.0.eq_ignore_ascii_case(word));
    found.map(|it| it.1).ok_or_else(|| {
        let names: Vec<_> = known.iter().map(|it| it.0).collect();
        format!("`{word}` is no {what}; there are: {}", names.join(", "))
    })
}
