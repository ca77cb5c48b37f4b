//! A line of explanation for each family of instructions and directives.
//!
//! The tables beside this file have a family on each line: `class | patterns | link | text`. The
//! first that matches counts. In a pattern `*` stands for any text, and each part after a dot for
//! a modifier anywhere in the mnemonic. A link is appended to the address of the last `@` line.

#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use crate::report::{InstructionClass, Syntax};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The mnemonic or directive, as the line spells it.
    pub term: String,
    pub text: &'static str,
    /// In the vendor's manual.
    pub url: String,
}

/// Explains the instruction or directive on a line of a listing.
pub fn explain(syntax: Syntax, line: &str) -> Option<Entry> {
    let term = term(line);
    let sets: &[_] = match syntax {
        Syntax::Ptx => &[InstructionSet::Ptx],
        Syntax::Gcn => &[InstructionSet::Gcn],
        Syntax::Disassembly => &[InstructionSet::Sass, InstructionSet::Gcn],
        _ => &[],
    };
    // A demangled name may start with any word.
    let is_label = !line.starts_with([' ', '\t']) && line.ends_with(':');
    let family = sets.iter().find_map(|set| set.family(term));
    family.filter(|_| !is_label).map(|family| Entry {
        term: term.into(),
        text: family.text,
        url: [family.manual, family.link].concat(),
    })
}

/// The mnemonic or directive of a line, past its label, predicate and linkage.
pub fn term(line: &str) -> &str {
    let words = line.split_ascii_whitespace();
    let mut words = words
        .map(|word| word.trim_start_matches('{'))
        .filter(|word| !word.is_empty() && !word.starts_with('@') && !word.ends_with(':'));
    let first = words.next().unwrap_or_default();
    let is_linkage = matches!(first, ".visible" | ".weak" | ".extern" | ".common");
    let declared = words.next().filter(|it| is_linkage && it.starts_with('.'));
    declared.unwrap_or(first).trim_end_matches([';', '}'])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InstructionSet {
    Ptx,
    Gcn,
    Sass,
}

impl InstructionSet {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ptx => "PTX",
            Self::Gcn => "GCN",
            Self::Sass => "SASS",
        }
    }

    /// `None` for a directive or a comment.
    pub fn class(self, term: &str) -> Option<InstructionClass> {
        if !term.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let is_float = ["f16", "f32", "f64"].iter().any(|it| term.contains(it));
        Some(match self.family(term).map_or("", |family| family.class) {
            "matrix" => InstructionClass::Matrix,
            "float" => InstructionClass::Float,
            "typed" if is_float => InstructionClass::Float,
            "typed" | "integer" => InstructionClass::Integer,
            "move" => InstructionClass::Move,
            "scalar" => InstructionClass::Scalar,
            "memory" => InstructionClass::Memory,
            "shared" => InstructionClass::Shared,
            "scratch" => InstructionClass::Scratch,
            "control" => InstructionClass::Control,
            "sync" => InstructionClass::Sync,
            _ => InstructionClass::Other,
        })
    }

    fn families(self) -> &'static [Family] {
        static PTX: LazyLock<Vec<Family>> = LazyLock::new(|| table(include_str!("ptx.txt")));
        static GCN: LazyLock<Vec<Family>> = LazyLock::new(|| table(include_str!("gcn.txt")));
        static SASS: LazyLock<Vec<Family>> = LazyLock::new(|| table(include_str!("sass.txt")));
        match self {
            Self::Ptx => &PTX,
            Self::Gcn => &GCN,
            Self::Sass => &SASS,
        }
    }

    fn family(self, term: &str) -> Option<&'static Family> {
        let parts = parts(term);
        self.families().iter().find(|family| {
            let mut patterns = family.patterns.iter();
            patterns.any(|pattern| covers(pattern, &parts))
        })
    }
}

struct Family {
    class: &'static str,
    /// Each split into its parts.
    patterns: Vec<Vec<&'static str>>,
    manual: &'static str,
    link: &'static str,
    text: &'static str,
}

fn table(text: &'static str) -> Vec<Family> {
    let mut manual = "";
    let families = text.lines().filter_map(|line| {
        manual = line.strip_prefix("@ ").unwrap_or(manual);
        let mut fields = line.splitn(4, '|').map(str::trim_ascii);
        Some(Family {
            class: fields.next()?,
            patterns: fields.next()?.split(' ').map(parts).collect(),
            manual,
            link: fields.next()?,
            text: fields.next()?,
        })
    });
    families.collect()
}

/// A name and its modifiers. A directive's name keeps its dot.
fn parts(term: &str) -> Vec<&str> {
    let dot = term.bytes().skip(1).position(|byte| byte == b'.');
    let (name, modifiers) = term.split_at(dot.map_or(term.len(), |at| at + 1));
    let modifiers = modifiers.split('.').skip(1);
    [name].into_iter().chain(modifiers).collect()
}

fn covers(pattern: &[&str], term: &[&str]) -> bool {
    let has = |wanted: &&str| term[1..].iter().any(|it| matches(wanted, it));
    matches(pattern[0], term[0]) && pattern[1..].iter().all(has)
}

fn matches(pattern: &str, text: &str) -> bool {
    // Most patterns fail here.
    let same = (pattern.bytes().zip(text.bytes())).take_while(|(a, b)| a == b && *a != b'*');
    let (pattern, text) = {
        let length = same.count();
        (&pattern[length..], &text[length..])
    };
    let Some(rest) = pattern.strip_prefix('*') else {
        return pattern.is_empty() && text.is_empty();
    };
    let (inner, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let after_inner = (inner.split('*')).try_fold(text, |text, it| Some(text.split_once(it)?.1));
    after_inner.is_some_and(|text| text.ends_with(end))
}
