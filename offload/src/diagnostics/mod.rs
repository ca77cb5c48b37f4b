//! What the compiler and its tools say on stderr.

mod failure;
mod message;
mod nvcc;
#[cfg(test)]
mod tests;

pub use failure::{crash, failed_step, out_of_memory};

use crate::report::{Diagnostic, Severity};
use crate::spelling::is_file;
use message::{Message, Position};

/// The diagnostics in `stderr`, in order, placed in `user_files` where they concern one.
pub fn parse(stderr: &str, user_files: &[&str]) -> Vec<Diagnostic> {
    let stderr = message::without_colours(stderr);
    let place = |position: &Position| {
        let file = user_files
            .iter()
            .find(|name| is_file(position.path, name))?;
        (position.line != 0).then_some((*file, position.line))
    };
    let mut diagnostics = Vec::new();
    for group in message::read(&stderr).chunk_by(|_, next| next.severity == Severity::Note) {
        // What led into a header: an instantiation or call that a note names, else the `#include`.
        let positions = group.iter().filter_map(|message| message.position.as_ref());
        let cause = positions
            .chain(group[0].includes.iter().rev())
            .find_map(place);
        for message in group {
            let own = message.position.as_ref().and_then(place);
            let shown = own.or(cause.filter(|_| message.position.is_some()));
            let column = own.and(message.position).and_then(|at| at.column);
            diagnostics.push(diagnostic(message, shown, column));
        }
    }
    diagnostics
}

fn diagnostic(message: &Message, place: Option<(&str, u32)>, column: Option<u32>) -> Diagnostic {
    let (text, option) = split_option(&message.text);
    Diagnostic {
        severity: message.severity,
        message: text.to_owned(),
        file: place.map(|(file, _)| file.to_owned()),
        line: place.map(|(_, line)| line),
        column: column.filter(|&column| column != 0),
        option: option.map(str::to_owned),
    }
}

/// Splits off a trailing `[-Werror,-Wunused-variable]`.
fn split_option(text: &str) -> (&str, Option<&str>) {
    match text.strip_suffix(']').and_then(|t| t.rsplit_once(" [")) {
        Some((text, options)) if options.starts_with('-') && !options.contains(' ') => {
            (text, Some(options.trim_start_matches("-Werror,")))
        }
        _ => (text, None),
    }
}
