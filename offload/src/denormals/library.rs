//! What a bitcode library holds before it is linked, and which of a module's functions are its.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::attributes::Groups;
use super::module::Module;
use crate::ir;
use crate::report::{BeforeLinking, DenormalModes};
use crate::request::Link;

#[derive(Clone)]
pub struct Library {
    /// The user's file, or the toolchain's without its folder.
    pub name: String,
    pub link: Link,
    pub definitions: Arc<Definitions>,
}

/// A library's functions, by symbol.
#[derive(Default, Serialize, Deserialize)]
pub struct Definitions(HashMap<String, Definition>);

#[derive(Serialize, Deserialize)]
struct Definition {
    linkage: String,
    attribute: Option<String>,
    f32: DenormalModes,
    f64: DenormalModes,
}

impl Definitions {
    /// `module` is the library as text.
    pub fn read(module: &str) -> Self {
        let groups = Groups::read(module);
        let definitions = ir::definitions(module).into_iter().map(|function| {
            let attributes = groups.get(function.attribute_group);
            let definition = Definition {
                linkage: function.linkage.to_owned(),
                attribute: attributes.spelling,
                f32: attributes.f32,
                f64: attributes.f64,
            };
            (function.symbol.into_owned(), definition)
        });
        Self(definitions.collect())
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.0.keys().map(|symbol| symbol.len() + 256).sum()
    }

    fn exported(&self, symbol: &str) -> Option<&Definition> {
        self.0.get(symbol).filter(|it| !is_local(&it.linkage))
    }

    /// The linker renames a local function whose name is taken, as to `helper.7`.
    fn local(&self, symbol: &str) -> Option<&Definition> {
        let numbered = || {
            let stem = symbol.trim_end_matches(|c: char| c.is_ascii_digit());
            // For NVPTX it leaves the dot out.
            self.0.get(stem.trim_suffix('.'))
        };
        let found = self.0.get(symbol).or_else(numbered);
        found.filter(|it| is_local(&it.linkage))
    }
}

pub fn is_local(linkage: &str) -> bool {
    matches!(linkage, "internal" | "private")
}

/// The files that a `-cc1` command links, in order.
pub fn linked_files(command: &[String]) -> impl Iterator<Item = (&str, Link)> {
    command.windows(2).filter_map(|pair| match &*pair[0] {
        "-mlink-builtin-bitcode" => Some((&*pair[1], Link::Builtin)),
        "-mlink-bitcode-file" => Some((&*pair[1], Link::File)),
        _ => None,
    })
}

/// For each of the module's functions, what it was in the library that it came from.
pub fn homes(module: &Module, libraries: &[Library]) -> Vec<Option<BeforeLinking>> {
    let functions = &module.functions;
    let mut homes = Vec::from_iter(functions.iter().map(|function| {
        let libraries = libraries.iter().filter(|_| function.may_be_linked);
        let definers =
            libraries.filter_map(|it| Some((it, it.definitions.exported(&function.row.symbol)?)));
        // The first that is linked stays, unless a plain link replaces a weak one.
        definers.reduce(|kept, next| {
            let is_strong = |it: &Definition| it.linkage == "external";
            let is_weak = kept.0.link == Link::File && !is_strong(kept.1);
            let replaces = is_weak && next.0.link == Link::File && is_strong(next.1);
            if replaces { next } else { kept }
        })
    }));
    // Many libraries may have a local function of one name, so it goes with its caller.
    let mut queue = VecDeque::from_iter((0..homes.len()).filter(|&at| homes[at].is_some()));
    while let Some(caller) = queue.pop_front() {
        let Some((library, _)) = homes[caller] else {
            continue;
        };
        for &callee in &module.callees[caller] {
            let row = &functions[callee].row;
            if homes[callee].is_none()
                && is_local(&row.linkage)
                && let Some(definition) = library.definitions.local(&row.symbol)
            {
                homes[callee] = Some((library, definition));
                queue.push_back(callee);
            }
        }
    }
    let before = |(library, definition): (&Library, &Definition)| BeforeLinking {
        library: library.name.clone(),
        link: library.link,
        linkage: definition.linkage.clone(),
        attribute: definition.attribute.clone(),
        f32: definition.f32,
        f64: definition.f64,
    };
    homes.into_iter().map(|home| home.map(before)).collect()
}
