//! Names and types reduced to what the AST dump and the demangler spell alike.

const OPERATOR: &str = "operator";

/// An unqualified name without its template arguments. All conversions are `operator `.
pub fn simple(name: &str) -> &str {
    let Some(symbol) = operator_symbol(name) else {
        return name.split(['<', '[']).next().unwrap_or(name);
    };
    // The first `<` after which the brackets balance, as in `operator<<<float>`.
    let mut depth = 0;
    for (at, byte) in symbol.bytes().enumerate().rev() {
        depth += i32::from(byte == b'>') - i32::from(byte == b'<');
        if depth <= 0 {
            let is_template = byte == b'<' && depth == 0 && at > 0;
            let length = if is_template { at } else { symbol.len() };
            return without_conversion(name[..OPERATOR.len() + length].trim_ascii_end());
        }
    }
    without_conversion(name)
}

fn without_conversion(name: &str) -> &str {
    match name.strip_prefix("operator ") {
        None | Some("new" | "new[]" | "delete" | "delete[]") => name,
        Some(_) => "operator ",
    }
}

fn operator_symbol(name: &str) -> Option<&str> {
    let symbol = name.strip_prefix(OPERATOR)?;
    symbol.starts_with(|c: char| !is_word(c)).then_some(symbol)
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The parts of a qualified name.
pub fn parts(name: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, byte) in name.bytes().enumerate() {
        match byte {
            _ if at == start && operator_symbol(&name[at..]).is_some() => break,
            b'<' | b'(' => depth += 1,
            b'>' | b')' => depth = depth.saturating_sub(1),
            b':' if depth == 0 && at > start && name[at..].starts_with("::") => {
                parts.push(&name[start..at]);
                start = at + 2;
            }
            _ => {}
        }
    }
    parts.push(&name[start..]);
    parts
}

/// A qualified name without any template arguments.
pub fn plain(name: &str) -> String {
    Vec::from_iter(parts(name).into_iter().map(simple)).join("::")
}

/// The first parameter list in `text`, without qualifiers and scopes.
pub fn parameters(text: &str) -> String {
    let mut kept = String::new();
    let (mut rest, mut depth) = (text.split_once('(').map_or("", |(_, rest)| rest), 0_usize);
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let token;
        (token, rest) = rest.split_at(word.max(first.len_utf8()));
        match token {
            ")" if depth == 0 => break,
            "(" => depth += 1,
            ")" => depth -= 1,
            " " | ":" | "const" | "__restrict" | "restrict" | "struct" | "class" => {}
            _ if rest.starts_with("::") => {}
            _ => kept.push_str(token),
        }
    }
    kept
}
