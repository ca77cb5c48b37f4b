//! What is left of an AST dump.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use super::{AstFilter, Place};
use crate::report::Side;
use crate::sides::names;
use crate::spelling::is_file;

/// The functions of one pass that the user wrote or called, or that can have been emitted.
pub struct Declarations {
    /// The user's by their names, and the others by their paths.
    pub(crate) files: Vec<String>,
    pub(crate) functions: Vec<Function>,
}

/// A function with all of its declarations and instantiations.
#[derive(Default)]
pub struct Function {
    /// Qualified, once the dump has been read.
    pub name: String,
    pub signature: String,
    /// Those of its instantiations.
    pub instantiations: Vec<String>,
    pub(super) scope: Option<usize>,
    /// An explicit specialisation's.
    pub(super) arguments: Vec<String>,
    /// Of its definition, or else of a declaration.
    pub place: Place,
    /// In one of the user's files.
    pub written: bool,
    pub called_at: Option<Place>,
    pub makes_calls: bool,
    pub attributes: Attributes,
    /// The declaration that was first given an implicit attribute.
    pub implied_at: Option<Place>,
    /// Declared by the compiler alone.
    pub implicit: bool,
    /// Declared by the compiler before anyone else.
    pub builtin: bool,
    pub constexpr: bool,
    pub defaulted: bool,
    /// A member of a lambda's class.
    pub lambda: bool,
    pub templated: bool,
    pub(super) specialised: bool,
    /// Only instantiations have been seen, which are listed at a template's first declaration.
    pub(super) lacks_pattern: bool,
    pub(super) pasted: bool,
    pub(super) deleted: bool,
    pub(super) defined: bool,
    pub(super) inline: bool,
    pub(super) trivial: bool,
    pub(super) used: bool,
}

/// For each attribute that is there, whether it is implicit.
#[derive(Clone, Copy, Default)]
pub struct Attributes {
    pub host: Option<bool>,
    pub device: Option<bool>,
    pub global: Option<bool>,
}

impl Function {
    pub fn side(&self) -> Side {
        let Attributes {
            host,
            device,
            global,
        } = self.attributes;
        match (host, device) {
            _ if global.is_some() => Side::Kernel,
            (Some(_), Some(_)) => Side::Both,
            (None, Some(_)) => Side::Device,
            // Clang lets either side call what it declares or defines itself.
            (None, None) if self.implicit || self.defaulted => Side::Both,
            (_, None) => Side::Host,
        }
    }

    /// Where the user wrote or first called it. The members that the compiler makes up for a lambda
    /// or for a plain copy are not called in any way that a reader would see.
    pub fn shown_at(&self) -> Option<Place> {
        let is_invisible = self.implicit && (self.trivial || self.lambda);
        ((self.written && !self.deleted).then_some(self.place))
            .or(self.called_at.filter(|_| !is_invisible))
    }
}

pub enum Callee {
    Address(u64),
    Constructor { class: String, signature: String },
}

impl Callee {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Address(_) => 0,
            Self::Constructor { class, signature } => class.len() + signature.len(),
        }
    }
}

/// A namespace, a class or a function.
pub struct Scope {
    parent: Option<usize>,
    name: String,
    pub arguments: Vec<String>,
    pub lambda: bool,
}

#[derive(Default)]
pub struct Scopes {
    all: Vec<Scope>,
    by_address: HashMap<u64, usize>,
}

impl Scopes {
    pub fn add(&mut self, address: Option<u64>, parent: Option<usize>, name: &str) -> usize {
        let index = self.all.len();
        self.by_address.extend(address.zip(Some(index)));
        self.all.push(Scope {
            parent,
            name: name.into(),
            arguments: Vec::new(),
            lambda: false,
        });
        index
    }

    pub fn at(&self, address: u64) -> Option<usize> {
        self.by_address.get(&address).copied()
    }

    /// As in `std::complex<float>`.
    fn path(&self, scope: Option<usize>) -> Vec<String> {
        let scopes = std::iter::successors(scope, |&inner| self[inner].parent);
        let mut path: Vec<_> = scopes
            .map(|index| match &self[index] {
                Scope { lambda: true, .. } => "(lambda)".into(),
                scope => with_arguments(&scope.name, &scope.arguments),
            })
            .collect();
        path.reverse();
        path
    }
}

impl Index<usize> for Scopes {
    type Output = Scope;

    fn index(&self, index: usize) -> &Scope {
        &self.all[index]
    }
}

impl IndexMut<usize> for Scopes {
    fn index_mut(&mut self, index: usize) -> &mut Scope {
        &mut self.all[index]
    }
}

fn with_arguments(name: &str, arguments: &[String]) -> String {
    match arguments {
        [] => name.into(),
        _ => format!("{name}<{}>", arguments.join(", ")),
    }
}

impl AstFilter {
    /// `redact` rewrites text that may name the machine's folders.
    pub fn finish(mut self, redact: impl Fn(&str) -> String) -> Declarations {
        let constructors = self.constructors_by_class();
        for (caller, callee, place) in &self.calls {
            let index = match callee {
                Callee::Address(address) => self.declared.get(address),
                Callee::Constructor { class, signature } => spellings(class)
                    .into_iter()
                    .find_map(|class| constructors.get(&(class, signature.clone()))),
            };
            if let Some(&index) = index {
                self.functions[index].called_at.get_or_insert(*place);
                if let Some(caller) = *caller {
                    self.functions[caller].makes_calls = true;
                }
            }
        }
        let mut functions = self.functions;
        functions.retain(|it| {
            let is_always_emitted = it.defined && !it.inline && !it.templated;
            it.shown_at().is_some() || it.used || is_always_emitted
        });
        for function in &mut functions {
            let mut path = self.scopes.path(function.scope);
            if !function.lambda || function.implicit {
                path.push(with_arguments(&own_name(function), &function.arguments));
            }
            function.name = redact(&path.join("::"));
            function.signature = redact(&function.signature);
        }
        let files = self.places.files.iter().map(|path| {
            let mut names = self.user_files.iter();
            let name = names.find(|name| is_file(path, name));
            name.cloned().unwrap_or_else(|| redact(path))
        });
        Declarations {
            files: files.collect(),
            functions,
        }
    }

    fn constructors_by_class(&self) -> HashMap<(String, String), usize> {
        let mut by_class = HashMap::new();
        for (index, class, signature) in &self.constructors {
            for class in spellings(&self.scopes.path(*class).join("::")) {
                by_class.entry((class, signature.clone())).or_insert(*index);
            }
        }
        by_class
    }
}

/// From exact to loose: a type is printed without default arguments and inline namespaces.
fn spellings(class: &str) -> [String; 3] {
    let plain = names::plain(class);
    let last = plain.rsplit("::").next().unwrap_or_default().to_owned();
    [format!("={class}"), format!("::{plain}"), last]
}

/// A template's constructor is dumped as `Box<T>`, and its conversion to `T` without that name.
fn own_name(function: &Function) -> String {
    match function.signature.split_once('(') {
        Some((result, _)) if function.name.contains("type-parameter-") => {
            format!("operator {}", result.trim_ascii_end())
        }
        _ if function.name.starts_with("operator") => function.name.clone(),
        _ => names::simple(&function.name).into(),
    }
}
