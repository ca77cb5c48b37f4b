//! Takes apart a report's command, to tell our placeholders from users' text.

use offload::files::LibraryLanguage;
use offload::request::CompileRequest;

const PLACEHOLDERS: [&str; 2] = ["$TOOLCHAIN", "$BRIDGE"];

/// One argument.
#[derive(Debug, Default, PartialEq)]
pub struct Word {
    pub before: String,
    /// `$TOOLCHAIN` or `$BRIDGE`.
    pub placeholder: Option<&'static str>,
    pub after: String,
}

/// Reads what `Driver::show` writes: single quotes and `\'` around text, placeholders outside them.
/// Several commands are joined by `&&`.
pub fn commands(line: &str) -> Vec<Vec<Word>> {
    let (mut commands, mut words) = (Vec::new(), Vec::new());
    let (mut current, mut rest) = (None::<Word>, line);
    while let Some(first) = rest.chars().next() {
        if first == ' ' {
            words.extend(current.take());
            rest = &rest[1..];
            if let Some(next) = rest.strip_prefix("&& ") {
                commands.push(std::mem::take(&mut words));
                rest = next;
            }
            continue;
        }
        let word = current.get_or_insert_default();
        let placeholder = PLACEHOLDERS.into_iter().find(|it| rest.starts_with(it));
        let text;
        (text, rest) = match (first, placeholder) {
            (_, Some(placeholder)) if word.placeholder.is_none() => {
                word.placeholder = Some(placeholder);
                ("", &rest[placeholder.len()..])
            }
            ('\'', _) => rest[1..].split_once('\'').unwrap_or((&rest[1..], "")),
            ('\\', _) if rest.starts_with("\\'") => ("'", &rest[2..]),
            ('"', _) => ("", &rest[1..]),
            _ => rest.split_at(first.len_utf8()),
        };
        match word.placeholder {
            None => word.before += text,
            Some(_) => word.after += text,
        }
    }
    words.extend(current);
    commands.extend((!words.is_empty()).then_some(words));
    commands
}

/// Lines of a readable length.
pub fn wrap(words: Vec<String>) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in words {
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line = word,
            Some(line) if line.len() + word.len() < 88 => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    lines
}

/// A request's files by name, the main one first.
pub fn files(request: &CompileRequest) -> impl Iterator<Item = (&str, &str)> {
    let others = request.files.iter().map(|file| {
        // clang skips this mark in all but IR, where the engine takes it away.
        let is_ir =
            file.link.is_some() && LibraryLanguage::of(&file.name) == Ok(LibraryLanguage::Ir);
        let unmarked = file.source.strip_prefix('\u{feff}').filter(|_| is_ir);
        (&*file.name, unmarked.unwrap_or(&file.source))
    });
    [(request.main_file(), &*request.source)]
        .into_iter()
        .chain(others)
}

/// Where the files of a scene's request go.
pub fn source_folder(request: usize) -> String {
    match request {
        0 => "source".into(),
        _ => format!("source-{}", request + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchain::quote;

    #[test]
    fn quoted_text_comes_back_and_is_never_a_placeholder() {
        let pieces = ["'", "\"", "\\", " ", "$TOOLCHAIN", "é", "\n", "a", " && "];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let text: String = (0..random.usize(..6))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            let ours = Word {
                before: "-I".into(),
                placeholder: Some("$BRIDGE"),
                after: "/x".into(),
            };
            let command = format!("-I\"$BRIDGE\"/x {}", quote(&text));
            let users = Word {
                before: text,
                ..Word::default()
            };
            assert_eq!(commands(&command), [[ours, users]]);
        }
    }
}
