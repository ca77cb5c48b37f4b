//! One line of clang's textual AST dump.
//!
//! A place is printed without its file, or its line, when the place printed before had the same.
//! So every line's places have to be read, whatever the node.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// An index into [`Places::files`].
    pub file: usize,
    pub line: u32,
    pub column: u32,
}

pub struct Node<'a> {
    pub depth: usize,
    pub kind: &'a str,
    /// From the kind to the places, as in ` 0x5d8 parent 0x470 prev 0x520 `.
    links: &'a str,
    /// The end of its range.
    pub end: Option<Place>,
    /// Where a declaration's name is spelled.
    pub name_place: Option<Place>,
    /// What follows the places.
    pub rest: &'a str,
}

impl Node<'_> {
    pub fn address(&self) -> Option<u64> {
        address_after(self.links, " ")
    }

    /// The declaration that this one declares again.
    pub fn previous(&self) -> Option<u64> {
        address_after(self.links, " prev ")
    }

    /// Its scope, if it is written outside of it.
    pub fn parent(&self) -> Option<u64> {
        address_after(self.links, " parent ")
    }
}

pub fn address_after(text: &str, label: &str) -> Option<u64> {
    let digits = text.split_once(label)?.1.strip_prefix("0x")?;
    u64::from_str_radix(digits.split(' ').next()?, 16).ok()
}

pub struct Places {
    pub files: Vec<String>,
    numbers: HashMap<String, usize>,
    last: Place,
}

impl Default for Places {
    fn default() -> Self {
        Self {
            files: vec![BUILT_IN.into()],
            numbers: HashMap::new(),
            last: Place::default(),
        }
    }
}

/// The file of [`Place::default`].
pub const BUILT_IN: &str = "<built-in>";

impl Places {
    /// `None` for the root, and for what is no node.
    pub fn node<'a>(&mut self, line: &'a str) -> Option<Node<'a>> {
        let indent = memchr::memchr(b'-', line.as_bytes())?;
        matches!(line.as_bytes()[..indent], [.., b'|' | b'`']).then_some(())?;
        let text = &line[indent + 1..];
        let kind_end = memchr::memchr(b' ', text.as_bytes()).unwrap_or(text.len());
        let (kind, after) = text.split_at(kind_end);
        let mut node = Node {
            depth: indent / 2,
            kind,
            links: "",
            end: None,
            name_place: None,
            rest: after,
        };
        // A bracket after a quote belongs to a type.
        if let Some(at) = memchr::memchr2(b'<', b'\'', after.as_bytes())
            && let Some((end, rest)) = self.range(&after[at..])
        {
            (node.links, node.end, node.rest) = (&after[..at], end, rest);
            if kind.ends_with("Decl")
                && let Some(named) = rest.strip_prefix(' ').and_then(|rest| self.place(rest))
            {
                (node.name_place, node.rest) = named;
            }
        }
        Some(node)
    }

    fn range<'a>(&mut self, text: &'a str) -> Option<(Option<Place>, &'a str)> {
        let (mut end, mut rest) = self.place(text.strip_prefix('<')?)?;
        if let Some(second) = rest.strip_prefix(", ") {
            (end, rest) = self.place(second)?;
        }
        Some((end, rest.strip_prefix('>')?))
    }

    fn place<'a>(&mut self, text: &'a str) -> Option<(Option<Place>, &'a str)> {
        let rest;
        if let Some(column) = text.strip_prefix("col:") {
            (self.last.column, rest) = number(column)?;
        } else if let Some(numbers) = text.strip_prefix("line:") {
            (self.last.line, self.last.column, rest) = line_and_column(numbers)?;
        } else if let Some(rest) = text.strip_prefix("<invalid sloc>") {
            return Some((None, rest));
        } else {
            let mut colons = memchr::memchr_iter(b':', text.as_bytes());
            let path;
            (path, (self.last.line, self.last.column, rest)) =
                colons.find_map(|at| Some((&text[..at], line_and_column(&text[at + 1..])?)))?;
            self.last.file = self.file_number(path);
        }
        Some((Some(self.last), rest))
    }

    fn file_number(&mut self, path: &str) -> usize {
        if let Some(&number) = self.numbers.get(path) {
            return number;
        }
        self.numbers.insert(path.into(), self.files.len());
        self.files.push(path.into());
        self.files.len() - 1
    }
}

fn line_and_column(text: &str) -> Option<(u32, u32, &str)> {
    let (line, rest) = number(text)?;
    let (column, rest) = number(rest.strip_prefix(':')?)?;
    Some((line, column, rest))
}

/// A plain loop, as this runs millions of times for one dump.
fn number(text: &str) -> Option<(u32, &str)> {
    let (mut value, mut digits) = (0_u32, text.as_bytes());
    while let [digit @ b'0'..=b'9', rest @ ..] = digits {
        value = value.wrapping_mul(10).wrapping_add(u32::from(digit - b'0'));
        digits = rest;
    }
    (digits.len() < text.len()).then(|| (value, &text[text.len() - digits.len()..]))
}

/// What a declaration says after its places: ` used constexpr abs 'int (int)' inline`.
pub struct Head<'a> {
    flags: &'a str,
    pub name: &'a str,
    pub signature: &'a str,
    pub tail: &'a str,
}

impl<'a> Head<'a> {
    pub fn of_function(rest: &'a str) -> Self {
        const FLAGS: [&str; 9] = [
            "hidden",
            "implicit",
            "used",
            "referenced",
            "invalid",
            "constexpr",
            "consteval",
            "friend_undeclared",
            "friend",
        ];
        let (named, typed) = rest.split_once(" '").unwrap_or((rest, ""));
        let mut name = named.trim_ascii_start();
        // The last word is the name, even if it is `used`.
        while let Some((word, after)) = name.split_once(' ')
            && FLAGS.contains(&word)
        {
            name = after;
        }
        let (signature, tail) = split_type(typed);
        Self {
            flags: &named[..named.len() - name.len()],
            name,
            signature,
            tail,
        }
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.split(' ').any(|word| word == flag)
    }

    pub fn says(&self, word: &str) -> bool {
        self.tail.split(' ').any(|said| said == word)
    }
}

/// Splits `size_t':'unsigned long' lvalue` after the type, and gives it without its sugar.
pub fn split_type(text: &str) -> (&str, &str) {
    let (types, rest) = text
        .split_once("' ")
        .unwrap_or((text.trim_suffix('\''), ""));
    (types.rsplit("':'").next().unwrap_or(types), rest)
}
