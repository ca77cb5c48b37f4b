//! A listing in the making, which the filter of each syntax fills.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Context, host, roles};
use crate::report::{Frame, Line, ListedFunction, Listing, Role, Syntax};
use crate::spelling::{is_file, plain_path};
use crate::symbols::Names;

pub(super) const DEMANGLED_BYTES: usize = 64 << 20;

/// Where code came from, as a `Line` says it.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub source_line: Option<u32>,
    pub chain: Option<u32>,
}

/// A name, and the index of the function that it is local to.
type Scoped = (Option<usize>, String);

pub struct Filtered<'a> {
    context: Context<'a>,
    pub lines: Vec<Line>,
    pub has_code: bool,
    bytes: usize,
    functions: Vec<ListedFunction>,
    in_function: bool,
    /// The line that defines each name, or `None` if several do.
    definitions: HashMap<Scoped, Option<u32>>,
    references: Vec<(usize, Scoped)>,
    files: HashMap<String, u32>,
    frames: HashMap<Frame, u32>,
}

impl<'a> Filtered<'a> {
    pub fn new(context: &Context<'a>) -> Self {
        Self {
            context: *context,
            lines: Vec::new(),
            has_code: false,
            bytes: 0,
            functions: Vec::new(),
            in_function: false,
            definitions: HashMap::new(),
            references: Vec::new(),
            files: HashMap::new(),
            frames: HashMap::new(),
        }
    }

    /// What to demangle with: nothing, once the listing is so large that it must not grow by it.
    pub fn names(&self) -> &'a Names {
        static NONE: LazyLock<Names> = LazyLock::new(Names::default);
        if self.bytes < DEMANGLED_BYTES && !self.context.filters.mangled {
            self.context.names
        } else {
            &NONE
        }
    }

    pub fn push(&mut self, text: String, source_line: Option<u32>) -> &mut Line {
        let chain = None;
        self.push_at(text, Place { source_line, chain })
    }

    pub fn push_at(&mut self, text: String, place: Place) -> &mut Line {
        let index = self.lines.len();
        let opens = (self.functions.last()).is_some_and(|it| it.start as usize == index);
        self.bytes += text.len();
        self.lines.push(Line {
            text,
            source_line: place.source_line,
            chain: place.chain,
            role: opens.then_some(Role::Definition),
            ..Line::default()
        });
        &mut self.lines[index]
    }

    /// Sets the next line off from the last by one blank line.
    pub fn separate(&mut self) {
        if self.lines.last().is_some_and(|line| !line.text.is_empty()) {
            self.push(String::new(), None);
        }
    }

    /// Starts a function at the next line, and ends the one before.
    pub fn begin_function(&mut self, symbol: &str, kernel: bool) -> &mut ListedFunction {
        self.end_function();
        let (index, start) = (self.functions.len(), self.lines.len() as u32);
        self.define(symbol, start);
        self.in_function = true;
        let name = match self.bytes < DEMANGLED_BYTES {
            true => self.context.names.bare(symbol),
            false => symbol.into(),
        };
        self.functions.push(ListedFunction {
            name,
            symbol: symbol.into(),
            kernel,
            library: false,
            start,
            end: start,
        });
        &mut self.functions[index]
    }

    pub fn end_function(&mut self) {
        if std::mem::take(&mut self.in_function)
            && let Some(function) = self.functions.last_mut()
        {
            let body = &self.lines[function.start as usize..];
            match body.iter().rposition(|line| !line.text.is_empty()) {
                Some(last) => function.end = function.start + last as u32 + 1,
                None => _ = self.functions.pop(),
            }
        }
    }

    /// Says that the last line defines a label, which is local to its function if it is in one.
    pub fn label(&mut self, name: &str) {
        self.define(name, self.lines.len().saturating_sub(1) as u32);
    }

    /// Says that the last line names a label or a function, which may be defined later.
    pub fn refer(&mut self, name: &str) {
        if let Some(line) = self.lines.len().checked_sub(1) {
            self.references.push((line, self.scoped(name)));
        }
    }

    fn define(&mut self, name: &str, line: u32) {
        let definition = self.definitions.entry(self.scoped(name));
        definition.and_modify(|it| *it = None).or_insert(Some(line));
    }

    fn scoped(&self, name: &str) -> Scoped {
        let function = self.in_function.then(|| self.functions.len() - 1);
        (function, name.into())
    }

    /// The place of code at the first of `frames`, which was inlined at the second, and so on.
    pub fn place(&mut self, frames: &[(&str, u32)]) -> Place {
        let main_file = self.context.main_file;
        let in_main = frames.iter().find(|(file, _)| is_file(file, main_file));
        let source_line = in_main.map(|&(_, line)| line).filter(|&line| line != 0);
        let mut chain = None;
        if frames.len() > 1 || in_main.is_none() {
            for &(path, line) in frames.iter().rev().filter(|(_, line)| *line != 0) {
                let frame = Frame {
                    file: self.file_number(path),
                    line,
                    caller: chain,
                };
                let next = self.frames.len() as u32;
                chain = Some(*self.frames.entry(frame).or_insert(next));
            }
        }
        Place { source_line, chain }
    }

    fn file_number(&mut self, path: &str) -> u32 {
        let name = &*plain_path(path);
        self.files.get(name).copied().unwrap_or_else(|| {
            let next = self.files.len() as u32;
            self.files.insert(name.into(), next);
            next
        })
    }

    pub fn into_listing(mut self, syntax: Syntax, raw: String, empty_reason: &str) -> Listing {
        self.end_function();
        self.lines.pop_if(|line| line.text.is_empty());
        self.resolve_references();
        roles::assign(syntax, &mut self.lines);
        let mut listing = Listing {
            syntax,
            raw,
            lines: self.lines,
            empty_reason: (!self.has_code).then(|| empty_reason.into()),
            functions: self.functions,
            chains: by_number(self.frames),
            files: by_number(self.files),
        };
        mark_library_functions(&mut listing, &self.context);
        listing
    }

    fn resolve_references(&mut self) {
        let count = self.lines.len();
        for (line, name) in self.references.drain(..) {
            let local = self.definitions.get(&name);
            if let Some(&Some(target)) = local.or_else(|| self.definitions.get(&(None, name.1)))
                && (target as usize) < count
                && let Some(line) = self.lines.get_mut(line)
            {
                line.targets.push(target);
            }
        }
    }
}

fn by_number<T>(numbered: HashMap<T, u32>) -> Vec<T> {
    let mut pairs = Vec::from_iter(numbered);
    pairs.sort_unstable_by_key(|&(_, number)| number);
    pairs.into_iter().map(|(item, _)| item).collect()
}

/// A function is a library's if none of its code came from the user's files. Without any line
/// information that is unknown.
fn mark_library_functions(listing: &mut Listing, context: &Context) {
    if (listing.lines.iter()).all(|line| line.source_line.is_none() && line.chain.is_none()) {
        return;
    }
    let is_users_file = |path: &String| {
        let mut names = context.user_files.iter().chain([&context.main_file]);
        names.any(|name| is_file(path, name))
    };
    let users_files = Vec::from_iter(listing.files.iter().map(is_users_file));
    // A frame comes after its caller.
    let mut users_chains = Vec::with_capacity(listing.chains.len());
    for frame in &listing.chains {
        let called = frame.caller.is_some_and(|it| users_chains[it as usize]);
        users_chains.push(called || users_files[frame.file as usize]);
    }
    let is_users = |line: &Line| {
        line.source_line.is_some() || line.chain.is_some_and(|it| users_chains[it as usize])
    };
    for function in &mut listing.functions {
        function.library = !listing.lines[function.lines()].iter().any(is_users)
            && !host::is_glue(&function.symbol);
    }
}
