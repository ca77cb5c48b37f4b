//! Finds the lines at the top of a source that can be compiled ahead of the rest.

use std::path::Path;

/// Directives and comments, up to the last of the leading includes. Ending early is always safe.
#[derive(Debug, Default, PartialEq)]
pub struct Preamble {
    /// How much of the source it covers: whole lines.
    pub bytes: usize,
    /// The same lines, those without a directive left empty, so that a comment can be edited freely.
    pub text: String,
}

/// An include of one of `user_files` ends the preamble, since those are edited too.
pub fn preamble(source: &str, user_files: &[&str]) -> Preamble {
    let mut found = Preamble::default();
    let (mut text, mut text_bytes) = (String::new(), 0);
    let mut rest = source.trim_prefix('\u{feff}');
    let (mut depth, mut has_new_include) = (0_usize, false);
    while let Some((line, code)) = logical_line(rest) {
        rest = &rest[line.len()..];
        let code = code.trim_ascii();
        if code.is_empty() {
            text.extend(line.matches('\n'));
            continue;
        }
        let Some(directive) = code.strip_prefix('#').map(str::trim_ascii_start) else {
            break;
        };
        let (name, operand) = directive.split_at(
            directive
                .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .unwrap_or(directive.len()),
        );
        match name {
            _ if operand.contains("__has_") && user_files.len() > 1 => break,
            "include" if names_a_library_header(operand.trim_ascii(), user_files) => {
                has_new_include = true
            }
            "define" | "undef" => {}
            "if" | "ifdef" | "ifndef" => depth += 1,
            "elif" | "else" if depth > 0 => {}
            "endif" if depth > 0 => depth -= 1,
            // A precompiled header keeps the effect of some pragmas but not of others.
            _ => break,
        }
        if name == "include" && line.matches('\n').count() == 1 {
            // No diagnostic quotes this line, so its comment can go.
            text.extend([code, "\n"]);
        } else {
            text.push_str(line);
        }
        if depth == 0 && std::mem::take(&mut has_new_include) {
            (found.bytes, text_bytes) = (source.len() - rest.len(), text.len());
        }
    }
    text.truncate(text_bytes);
    Preamble { text, ..found }
}

fn names_a_library_header(operand: &str, user_files: &[&str]) -> bool {
    let name = |open, close| operand.strip_circumfix(open, close);
    let is_users = |name: &str| {
        name.starts_with(['.', '/'])
            || user_files
                .iter()
                .any(|file| file.split('/').next() == name.split('/').next())
    };
    // As it is found beside a main file in a folder, or through `-I`.
    let ends_users = |name: &str| {
        user_files
            .iter()
            .any(|file| Path::new(file).ends_with(name))
    };
    let library = name('<', '>').or(name('"', '"').filter(|name| !is_users(name)));
    library.is_some_and(|name| !ends_users(name))
}

/// The next line with its continuations, and its code without comments. `None` if it has no end,
/// or has something that takes a real lexer or that the compiler may warn of.
fn logical_line(text: &str) -> Option<(&str, String)> {
    let (mut code, mut quote, mut rest) = (String::new(), None, text);
    loop {
        let c = rest.chars().next()?;
        let taken = if let Some(splice) = ["\\\n", "\\\r\n"]
            .into_iter()
            .find(|splice| rest.starts_with(splice))
        {
            // A splice inside a token could hide a comment's opening.
            (!code.ends_with('/')).then_some(splice.len())?
        } else if c == '\n' {
            let line = &text[..text.len() - rest.len() + 1];
            let is_plain = quote.is_none()
                && !line.contains("??")
                && !line.contains("R\"")
                && !line.replace("\r\n", "").contains(['\r', '\0']);
            return is_plain.then_some((line, code));
        } else if quote.is_none() && rest.starts_with("//") {
            let end = rest.find('\n')?;
            (!rest[..end].trim_ascii_end().ends_with('\\')).then_some(end)?
        } else if quote.is_none() && rest.starts_with("/*") {
            let inside = &rest[2..2 + rest[2..].find("*/")?];
            let is_plain = !inside.contains("/*")
                && !inside
                    .lines()
                    .any(|line| line.trim_ascii_end().ends_with('\\'));
            code.push(' ');
            is_plain.then_some(inside.len() + 4)?
        } else {
            let mut taken = c.len_utf8();
            match c {
                '\\' if quote.is_some() => taken += rest[1..].chars().next()?.len_utf8(),
                '\\' => return None,
                '"' | '\'' if quote.is_none() => quote = Some(c),
                _ if quote == Some(c) => quote = None,
                _ => {}
            }
            code.push_str(&rest[..taken]);
            taken
        };
        rest = &rest[taken..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` marks where the preamble should end.
    #[track_caller]
    fn check(marked: &str) {
        let found = preamble(&marked.replace('|', ""), &["k.cu", "util.h", "inc/deep.h"]);
        assert_eq!(Some(found.bytes), marked.find('|'), "{marked:?}");
    }

    #[test]
    fn ends_after_the_last_leading_include() {
        check("|int x;\n#include <a>\n");
        check("#include <a>\n # include \"b.h\" // why\n|#define N 3\nint x;");
        check("\u{feff}#define A \\\r\n 1\r\n#include <a>\r\n|");
        check("/* one\n two */ #include <a>\n|#include <b>");
        check(
            "#if A\n#include <a>\n#else\n#include <b>\n#endif\n|#if B\n#include <c>\nint x;\n#endif\n",
        );
        check("#define URL \"http://x/*\"\n#include <a>\n|// */\n");
    }

    #[test]
    fn ends_before_anything_doubtful() {
        for doubtful in [
            "#pragma push_macro(\"A\")",
            "#include \"util.h\"",
            "#include \"./util.h\"",
            "#include \"inc/deep.h\"",
            "#include \"k.cu\"",
            "#include \"deep.h\"",
            "#include <deep.h>",
            "#include HEADER",
            "#if __has_include(\"util.h\")\n#endif",
            "#line 7",
            "#endif",
            "// continued \\",
            "/* nested /* */",
            "#define N 1'000",
            "// old line end\rint x;",
        ] {
            check(&format!("#include <a>\n|{doubtful}\n#include <b>\n"));
        }
    }

    #[test]
    fn comments_do_not_change_the_text() {
        let text = |source| preamble(source, &[]).text;
        assert_eq!(
            text("// a\n/* b\nc */\n#include <a> // d\n"),
            "\n\n\n#include <a>\n"
        );
    }

    #[test]
    fn any_source_splits_at_a_line_end_and_keeps_its_line_numbers() {
        let pieces = [
            "#include <a>",
            "#if 1",
            "#endif",
            "#define A",
            "\n",
            "\n",
            "\n",
            "\r\n",
            "/*",
            "*/",
            "//",
            "\\",
            "\"",
            "é",
            " ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut nonempty = 0;
        for _ in 0..20_000 {
            let source: String = (0..random.usize(..14))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            let found = preamble(&source, &[]);
            let covered = &source[..found.bytes];
            assert!(covered.is_empty() || covered.ends_with('\n'), "{source:?}");
            assert_eq!(
                covered.matches('\n').count(),
                found.text.matches('\n').count(),
                "{source:?}"
            );
            assert_eq!(preamble(covered, &[]), found, "{source:?}");
            nonempty += usize::from(found.bytes > 0);
        }
        assert!(nonempty > 200);
    }
}
