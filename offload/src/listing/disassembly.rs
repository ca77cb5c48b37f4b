//! What `llvm-objdump` prints of a code object, and `nvdisasm` of a cubin, as a listing.

use std::collections::{HashMap, HashSet};

use super::dump::{self, Row};
use super::filtered::Place;
use super::locations::Locations;
use super::origins::{GcnFunction, Loc, PtxLocs};
use super::{Context, Filtered};
use crate::report::{Filters, Listing, Syntax};
use crate::spelling::split_word;
use crate::symbols::Names;

/// Where operands start, and where notes do.
const OPERANDS_COLUMN: usize = 20;
const NOTE_COLUMN: usize = 56;

/// An object of unknown source.
pub fn disassembly(raw: String, names: &Names) -> Listing {
    let filtered = filter(&raw, "", &Context::new("", names));
    filtered.into_listing(
        Syntax::Disassembly,
        raw,
        "This entry holds no instructions.",
    )
}

/// The object that was made of `assembly`.
pub fn machine(raw: String, assembly: &str, context: &Context) -> Listing {
    let filtered = filter(&raw, assembly, context);
    let reason =
        "The object holds no code. Only kernels, and the functions that they use, reach it.";
    filtered.into_listing(Syntax::Disassembly, raw, reason)
}

fn filter<'c>(raw: &str, assembly: &str, context: &Context<'c>) -> Filtered<'c> {
    let rows = Vec::from_iter(raw.lines().map(dump::row));
    let (ptx, gcn) = match assembly.contains("\t.amdgcn_target ") {
        true => ("", assembly),
        false => (assembly, ""),
    };
    let named_labels = rows.iter().filter_map(|row| match row {
        Row::Instruction { code, .. } => Some(labels(code)),
        _ => None,
    });
    let mut reader = Reader {
        filtered: Filtered::new(context),
        filters: context.filters,
        names: context.names,
        named_labels: named_labels.flatten().collect(),
        locations: Locations::new(assembly),
        ptx_locs: PtxLocs::new(ptx),
        gcn_functions: GcnFunction::all(gcn),
        gcn_function: None,
        entry: "",
        loc: None,
        places: HashMap::new(),
        padding: Vec::new(),
    };
    rows.into_iter().for_each(|row| reader.read(row));
    reader.end_function();
    reader.filtered
}

struct Reader<'a, 'c> {
    filtered: Filtered<'c>,
    filters: Filters,
    names: &'c Names,
    named_labels: HashSet<&'a str>,
    locations: Locations,
    ptx_locs: PtxLocs<'a>,
    /// Those that have not been reached.
    gcn_functions: HashMap<&'a str, GcnFunction<'a>>,
    gcn_function: Option<GcnFunction<'a>>,
    /// The kernel that nvdisasm last announced.
    entry: &'a str,
    loc: Option<Loc<'a>>,
    /// By where the `.loc` lies in the assembly.
    places: HashMap<*const u8, Place>,
    /// Instructions that are padding unless code follows them, with their notes.
    padding: Vec<(&'a str, &'a str)>,
}

impl<'a> Reader<'a, '_> {
    fn read(&mut self, row: Row<'a>) {
        match row {
            Row::Blank => {}
            Row::Position(line) => self.loc = line.and_then(|line| self.ptx_locs.at(line)),
            Row::Instruction { code, note } if dump::is_padding(code) => {
                self.padding.push((code, note));
            }
            Row::Instruction { code, note } => {
                self.keep_padding();
                self.instruction(code, note);
            }
            // A label of the user's own assembly.
            Row::Symbol(name)
                if self.gcn_function.is_some() && !self.gcn_functions.contains_key(name) =>
            {
                self.label(name);
            }
            Row::Symbol(symbol) => self.function(symbol),
            Row::Label(name) if self.filters.labels || self.named_labels.contains(name) => {
                self.label(name);
            }
            Row::Label(_) => {}
            Row::Directive(text) => self.directive(text),
            Row::Comment(text) if self.filters.comments => self.aside("", text),
            Row::Comment(_) => {}
            // The zeros that follow padding.
            Row::Other("...") if !self.padding.is_empty() => {}
            Row::Other(text) => self.aside("  ", text),
        }
    }

    fn directive(&mut self, text: &'a str) {
        let (directive, operands) = split_word(text);
        if let Some((symbol, _)) = operands.split_once(",@\"STO_CUDA_ENTRY") {
            self.entry = symbol;
        }
        if matches!(directive, ".section" | ".global" | ".weak" | ".type") {
            self.end_function();
        }
        let is_metadata = matches!(
            directive,
            ".headerflags" | ".elftype" | ".sectionflags" | ".sectioninfo"
        );
        if is_metadata && self.filters.metadata || !is_metadata && self.filters.directives {
            self.aside("  ", &format!("{directive} {operands}"));
        }
    }

    fn aside(&mut self, indent: &str, text: &str) {
        let line = format!("{indent}{}", text.trim_ascii_end());
        self.filtered.push(line, None);
    }

    fn function(&mut self, symbol: &'a str) {
        self.end_function();
        self.gcn_function = self.gcn_functions.remove(symbol);
        self.loc = None;
        let is_kernel =
            (self.gcn_function.as_ref()).map_or(symbol == self.entry, |it| it.is_kernel);
        self.filtered.separate();
        let function = self.filtered.begin_function(symbol, is_kernel);
        if symbol != callee(symbol) {
            function.name = self.names.bare(callee(symbol));
        }
        let mut text = String::new();
        self.push_name(&mut text, symbol);
        self.filtered.push(text + ":", None);
    }

    fn end_function(&mut self) {
        if self.filters.directives {
            self.keep_padding();
        } else if !self.padding.is_empty() {
            self.aside("  ", "... // padding");
            self.padding.clear();
        }
        self.filtered.end_function();
    }

    fn label(&mut self, name: &str) {
        if self.named_labels.contains(name) {
            self.keep_padding();
        }
        let dot = if dump::is_numbered_label(name) {
            "."
        } else {
            ""
        };
        self.filtered.push(format!("{dot}{name}:"), None);
        self.filtered.label(name);
    }

    fn keep_padding(&mut self) {
        for (code, note) in std::mem::take(&mut self.padding) {
            self.instruction(code, note);
        }
    }

    fn instruction(&mut self, code: &'a str, note: &str) {
        let origin = self.gcn_function.as_mut().map(|it| it.follow(code));
        let loc = origin.map_or(self.loc, |origin| origin.loc);
        let place = loc.map_or_else(Place::default, |loc| {
            let find = || self.filtered.place(&self.locations.frames(loc));
            *self.places.entry(loc.as_ptr()).or_insert_with(find)
        });
        let mut text = self.lay_out(code);
        pad(&mut text, NOTE_COLUMN);
        text.push_str("// ");
        let zeros = note.strip_prefix("00000000").filter(|it| it.contains(':'));
        (self.filtered.names()).demangle_into(&mut text, zeros.unwrap_or(note));
        self.filtered.push_at(text, place);
        self.filtered.has_code = true;

        // A return names its kernel, from which its address counts.
        let quoted = quoted(code).filter(|it| !it.1.starts_with(".L") && !code.contains("RET."));
        let called = origin.and_then(|it| it.callee).or(quoted.map(|it| it.1));
        let targets = labels(code).chain(called);
        targets.for_each(|name| self.filtered.refer(name));
    }

    fn lay_out(&self, code: &str) -> String {
        let mut text = String::from(" ");
        let mut operands = code;
        loop {
            let word;
            (word, operands) = split_word(operands);
            text.push(' ');
            text.push_str(word);
            // A predicate, or the brace around two instructions that issue together.
            if !word.starts_with(['@', '{']) || operands.is_empty() {
                break;
            }
        }
        for (index, word) in operands.split_ascii_whitespace().enumerate() {
            pad(&mut text, if index == 0 { OPERANDS_COLUMN } else { 0 });
            if let Some((before, name, after)) = quoted(word) {
                text.push_str(before);
                self.push_name(&mut text, name);
                text.push_str(after);
            } else {
                text.extend(dump::is_numbered_label(word).then_some('.'));
                self.filtered.names().demangle_into(&mut text, word);
            }
        }
        text
    }

    fn push_name(&self, text: &mut String, symbol: &str) {
        let shown = if self.filters.mangled {
            symbol
        } else {
            callee(symbol)
        };
        self.filtered.names().demangle_into(text, shown);
    }
}

/// With at least one blank.
fn pad(text: &mut String, column: usize) {
    let blanks = column.saturating_sub(text.len()).max(1);
    text.extend(std::iter::repeat_n(' ', blanks));
}

/// ptxas gives each kernel its own copy of a function, named `$kernel$function`.
fn callee(symbol: &str) -> &str {
    let copy = symbol.strip_prefix('$').and_then(|it| it.split_once('$'));
    copy.map_or(symbol, |(_, function)| function)
}

/// A name that nvdisasm wrapped in a backtick and parentheses, and the text on either side.
fn quoted(code: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = code.split_once("`(")?;
    let (name, after) = rest.split_once(')')?;
    (!name.contains(['(', ' '])).then_some((before, name, after))
}

fn labels(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.');
    words.filter(|word| word.starts_with(".L_") || dump::is_numbered_label(word))
}
