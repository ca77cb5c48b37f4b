//! Text as a FileCheck pattern.

use crate::report::Syntax;

/// Matches `text` itself: nothing in it opens a regular expression or a variable.
pub fn literal(text: &str) -> String {
    let mut pattern = String::new();
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        let next = characters.peek().copied().unwrap_or(' ');
        match c {
            '{' if matches!(next, '{' | '[') || next.is_control() => pattern += "{{[{]}}",
            '[' if next == '[' => pattern += "{{[[]}}",
            '\t' => pattern.push(' '),
            _ if c.is_control() => pattern += "{{.*}}",
            _ => pattern.push(c),
        }
    }
    pattern
}

/// Matches an instruction however its registers, values and labels are numbered.
pub fn instruction(line: &str, syntax: Syntax) -> String {
    let tails: &[&str] = match syntax {
        Syntax::Llvm => &[", !", " ;"],
        Syntax::Ptx => &["//"],
        Syntax::Gcn => &[";"],
        _ => &["#"],
    };
    let end = tails.iter().filter_map(|tail| line.find(tail)).min();
    let code = &line[..end.filter(|&end| end > 0).unwrap_or(line.len())];
    let is_apart = |c: char| !c.is_ascii_alphanumeric() && !"_%$.#[:".contains(c);
    let mut pattern = String::new();
    for word in literal(code).split_whitespace() {
        pattern.extend((!pattern.is_empty()).then_some(' '));
        for operand in word.split_inclusive(is_apart) {
            let mut in_number = false;
            let is_numbered = is_numbered(operand.trim_start_matches('['));
            for c in operand.chars() {
                let was_in_number = in_number;
                in_number = is_numbered && c.is_ascii_digit();
                match (in_number, was_in_number) {
                    (true, true) => {}
                    (true, false) => pattern += "{{[0-9]+}}",
                    (false, _) => pattern.push(c),
                }
            }
        }
    }
    pattern
}

fn is_numbered(operand: &str) -> bool {
    let after_bank = operand.strip_prefix(['v', 's', 'a']).unwrap_or_default();
    let number = after_bank.trim_start_matches('[');
    ["%", "#", ".L", "$L"]
        .iter()
        .any(|it| operand.starts_with(it))
        || number.starts_with(|c: char| c.is_ascii_digit())
}
