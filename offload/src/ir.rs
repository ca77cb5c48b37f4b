//! The parts of textual LLVM IR that listings and denormal modes both read.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::spelling::{is_file, split_number, split_string, unescape_ir};

const LINKAGES: [&str; 7] = [
    "private",
    "internal",
    "available_externally",
    "linkonce",
    "linkonce_odr",
    "weak",
    "weak_odr",
];

/// A `define` line.
pub struct Definition<'a> {
    pub symbol: Cow<'a, str>,
    pub linkage: &'a str,
    pub kernel: bool,
    pub attribute_group: Option<u32>,
    /// The number of its `DISubprogram`.
    pub subprogram: Option<u32>,
}

pub fn definitions(module: &str) -> Vec<Definition<'_>> {
    let mut definitions = Vec::new();
    // Before LLVM 20 metadata names NVIDIA's kernels, and they have no calling convention.
    let mut annotated = HashSet::new();
    for line in module.lines() {
        if let Some(header) = line.strip_prefix("define ") {
            definitions.extend(definition(header));
        } else if line.starts_with('!')
            && line.ends_with(", !\"kernel\", i32 1}")
            && let Some((_, name)) = line.split_once('@')
        {
            annotated.insert(unescape_ir(split_name(name).0));
        }
    }
    for definition in &mut definitions {
        definition.kernel |= annotated.contains(&definition.symbol);
    }
    definitions
}

fn definition(header: &str) -> Option<Definition<'_>> {
    let (before, name) = header.split_once('@')?;
    let (symbol, after) = split_name(name);
    let linkage = before.split(' ').next().filter(|w| LINKAGES.contains(w));
    let number_after = |marker: &str| Some(split_number(after.rsplit_once(marker)?.1)?.0);
    Some(Definition {
        symbol: unescape_ir(symbol),
        linkage: linkage.unwrap_or("external"),
        kernel: (before.split(' '))
            .any(|w| matches!(w, "amdgpu_kernel" | "ptx_kernel" | "spir_kernel")),
        attribute_group: number_after(" #"),
        subprogram: number_after(" !dbg !"),
    })
}

/// Splits after the name that follows a sigil. The name loses its quotes and keeps its escapes.
pub fn split_name(text: &str) -> (&str, &str) {
    if let Some(quoted) = text.strip_prefix('"') {
        return split_string(quoted);
    }
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$.-".contains(byte);
    text.split_at(text.bytes().take_while(is_name).count())
}

enum Node {
    File { path: String, users: bool },
    Scope { file: u32, line: Option<u32> },
    Location(Location),
}

struct Location {
    line: u32,
    scope: u32,
    inlined_at: Option<u32>,
}

/// A module's debug metadata, as far as it tells where code came from.
pub struct DebugInfo(HashMap<u32, Node>);

impl DebugInfo {
    pub fn new(module: &str, user_files: &[&str]) -> Self {
        let nodes = module.lines().filter_map(|line| {
            let (number, rest) = split_number(line.strip_prefix('!')?)?;
            let rest = rest.strip_prefix(" = ")?.trim_start_matches("distinct ");
            Some((number, node(rest, user_files)?))
        });
        Self(nodes.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a subprogram or block stands in one of the user's files.
    pub fn is_users(&self, scope: u32) -> bool {
        matches!(self.0.get(&scope), Some(Node::Scope { file, .. })
            if matches!(self.0.get(file), Some(Node::File { users: true, .. })))
    }

    /// The file and line at which a subprogram starts.
    pub fn start(&self, subprogram: u32) -> Option<(&str, u32)> {
        let (file, line) = self.scope(subprogram)?;
        Some((file, line?))
    }

    fn scope(&self, number: u32) -> Option<(&str, Option<u32>)> {
        let Node::Scope { file, line } = self.0.get(&number)? else {
            return None;
        };
        match self.0.get(file)? {
            Node::File { path, .. } => Some((path, *line)),
            _ => None,
        }
    }

    /// The file and line of a `DILocation`, then of the call that it was inlined at, and so on.
    pub fn frames(&self, location: u32) -> Vec<(&str, u32)> {
        // Deeper than clang instantiates templates; it only ends a cycle.
        const INLINING_DEPTH: usize = 2048;
        let get = |number: u32| match self.0.get(&number)? {
            Node::Location(location) => Some(location),
            _ => None,
        };
        std::iter::successors(get(location), |inner| get(inner.inlined_at?))
            .take(INLINING_DEPTH)
            .filter_map(|location| Some((self.scope(location.scope)?.0, location.line)))
            .collect()
    }
}

fn node(text: &str, user_files: &[&str]) -> Option<Node> {
    let (kind, fields) = text.split_once('(')?;
    let number = |key: &str| {
        let mut fields = fields.split(',').map(str::trim_ascii_start);
        Some(split_number(fields.find_map(|field| field.strip_prefix(key))?)?.0)
    };
    match kind {
        "!DIFile" => {
            let path = unescape_ir(split_string(fields.strip_prefix("filename: \"")?).0);
            let users = user_files.iter().any(|name| is_file(&path, name));
            let path = path.into_owned();
            Some(Node::File { path, users })
        }
        "!DISubprogram" | "!DILexicalBlock" | "!DILexicalBlockFile" => Some(Node::Scope {
            file: number("file: !")?,
            line: number("line: "),
        }),
        "!DILocation" => Some(Node::Location(Location {
            line: number("line: ")?,
            scope: number("scope: !")?,
            inlined_at: number("inlinedAt: !"),
        })),
        _ => None,
    }
}
