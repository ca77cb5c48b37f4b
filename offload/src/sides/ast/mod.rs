//! Filters clang's textual AST dump as it is printed, down to functions and the user's calls.
//!
//! `-ast-dump-filter` cannot do this: it takes one piece of a name, while the user's functions have
//! no name in common, and only a whole dump ties a call to the overload that it chose.

mod declarations;
mod functions;
mod node;

use std::collections::HashMap;

pub use self::declarations::{Attributes, Declarations, Function};
use self::declarations::{Callee, Scopes};
pub use self::node::Place;
use self::node::{Node, Places, address_after, split_type};
use crate::spelling::is_file;

/// The rest of a longer line, such as a long string, is not read.
const LINE_BYTES: usize = 16 << 10;
/// What is kept of one dump. All of CUB's headers take about a twentieth.
const KEPT_BYTES: usize = 256 << 20;
/// About what a function, a scope or a call takes beside its text.
const ITEM_BYTES: usize = 256;

/// A declaration whose children are being read.
#[derive(Clone, Copy)]
struct Open {
    depth: usize,
    what: What,
    scope: Option<usize>,
    /// Within a copy that the compiler made of a template.
    instantiated: bool,
    templated: bool,
    /// The innermost one.
    function: Option<usize>,
}

#[derive(Clone, Copy)]
enum What {
    Scope,
    /// Its first function is the pattern, and the others are instantiations.
    Template {
        pattern: Option<usize>,
    },
    Function {
        index: usize,
        place: Place,
    },
}

#[derive(Default)]
pub struct AstFilter {
    user_files: Vec<String>,
    unfinished: Vec<u8>,
    kept_bytes: usize,
    places: Places,
    /// For each of `places.files`, as far as they have been asked about.
    is_users_file: Vec<bool>,
    open: Vec<Open>,
    scopes: Scopes,
    functions: Vec<Function>,
    /// By the address of each declaration.
    declared: HashMap<u64, usize>,
    /// An instantiation stands where its pattern does.
    patterns: HashMap<(Place, String), usize>,
    /// With their classes and types, as a call does not give a constructor's address.
    constructors: Vec<(usize, Option<usize>, String)>,
    /// With their callers.
    calls: Vec<(Option<usize>, Callee, Place)>,
}

impl AstFilter {
    pub fn new(user_files: &[&str]) -> Self {
        Self {
            user_files: user_files.iter().map(|&name| name.into()).collect(),
            ..Self::default()
        }
    }

    /// Takes the next piece of the dump, cut anywhere.
    pub fn feed(&mut self, bytes: &[u8]) {
        let mut line = std::mem::take(&mut self.unfinished);
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]);
        for end in ends {
            let room = LINE_BYTES - line.len();
            line.extend_from_slice(&bytes[start..end.min(start + room)]);
            start = end + 1;
            if end < bytes.len() {
                self.read(&String::from_utf8_lossy(&line));
                line.clear();
            }
        }
        self.unfinished = line;
    }

    /// Whether there was too much to keep, so that the rest was not read.
    pub fn is_full(&self) -> bool {
        self.kept_bytes > KEPT_BYTES
    }

    fn read(&mut self, line: &str) {
        if self.is_full() {
            return;
        }
        let Some(node) = self.places.node(line) else {
            return;
        };
        while self.open.pop_if(|open| open.depth >= node.depth).is_some() {}
        match node.kind {
            "FunctionDecl" | "CXXMethodDecl" | "CXXConstructorDecl" | "CXXDestructorDecl"
            | "CXXConversionDecl" => self.function(&node),
            "NamespaceDecl"
            | "CXXRecordDecl"
            | "ClassTemplateSpecializationDecl"
            | "ClassTemplatePartialSpecializationDecl" => self.scope(&node),
            "FunctionTemplateDecl" | "ClassTemplateDecl" => {
                let open = self.inner(&node, What::Template { pattern: None });
                self.open.push(Open {
                    templated: true,
                    ..open
                });
            }
            "DeclRefExpr"
            | "MemberExpr"
            | "CXXNewExpr"
            | "CXXDeleteExpr"
            | "CXXConstructExpr"
            | "CXXTemporaryObjectExpr" => _ = self.call(&node),
            "CUDAHostAttr" | "CUDADeviceAttr" | "CUDAGlobalAttr" | "CompoundStmt"
            | "CXXTryStmt" | "TemplateArgument" | "DefinitionData" | "ParmVarDecl" => {
                self.child(&node);
            }
            _ => {}
        }
    }

    /// A declaration within the innermost open one.
    fn inner(&self, node: &Node, what: What) -> Open {
        let outer = self.open.last();
        let parent = node.parent().and_then(|parent| self.scopes.at(parent));
        Open {
            depth: node.depth,
            what,
            scope: parent.or(outer.and_then(|outer| outer.scope)),
            instantiated: outer.is_some_and(|outer| outer.instantiated),
            templated: outer.is_some_and(|outer| outer.templated),
            function: outer.and_then(|outer| outer.function),
        }
    }

    fn scope(&mut self, node: &Node) {
        let mut words = node.rest.split_ascii_whitespace();
        let is_namespace = node.kind == "NamespaceDecl";
        if !is_namespace {
            words.find(|word| matches!(*word, "struct" | "class" | "union"));
        }
        let name = match words.next() {
            Some("definition" | "inline") | None if is_namespace => "(anonymous namespace)",
            Some("definition") | None => "(unnamed)",
            Some(name) => name,
        };
        let mut open = self.inner(node, What::Scope);
        open.instantiated |= node.kind == "ClassTemplateSpecializationDecl"
            && !words.any(|word| word == "explicit_specialization");
        open.templated |= node.kind == "ClassTemplatePartialSpecializationDecl";
        self.kept_bytes += ITEM_BYTES + name.len();
        open.scope = Some(self.scopes.add(node.address(), open.scope, name));
        self.open.push(open);
    }

    fn call(&mut self, node: &Node) -> Option<()> {
        // Outside of functions, calls are in the initialisers of variables.
        let caller = self.open.last().and_then(|open| open.function);
        let own = caller.map(|caller| &self.functions[caller]);
        own.is_none_or(|it| it.written).then_some(())?;
        // Within a header's macro, the caller's place is the nearest that is known.
        let nearest = own.map(|it| it.place);
        let place = node.end.filter(|&end| self.is_users(end)).or(nearest)?;
        let (class, rest) = split_type(node.rest.strip_prefix(" '")?);
        let callee = match node.kind {
            "CXXConstructExpr" | "CXXTemporaryObjectExpr" => Callee::Constructor {
                class: class.trim_start_matches("const ").into(),
                signature: split_type(rest.strip_prefix('\'')?).0.into(),
            },
            _ => {
                let address = address_after(&rest[rest.find(" 0x")?..], " ")?;
                let is_variable = node.kind == "DeclRefExpr" && rest.contains("Var 0x");
                (!is_variable).then_some(Callee::Address(address))?
            }
        };
        self.kept_bytes += ITEM_BYTES / 4 + callee.bytes();
        self.calls.push((caller, callee, place));
        Some(())
    }

    fn is_users(&mut self, place: Place) -> bool {
        for path in &self.places.files[self.is_users_file.len()..] {
            let mut names = self.user_files.iter();
            self.is_users_file
                .push(names.any(|name| is_file(path, name)));
        }
        self.is_users_file[place.file]
    }
}
