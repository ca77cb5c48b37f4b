//! Compiler Explorer's filters, which say what to take out, and ours, which say what to keep.

use std::collections::{BTreeMap, BTreeSet};

use offload::report::Filters;
use offload::request::View;

use super::{quoted, unsupported};

/// As JSON has them. `null` is off.
pub type Switches = BTreeMap<String, Option<bool>>;

const DEFAULT: [&str; 5] = ["commentOnly", "demangle", "directives", "intel", "labels"];
/// The last three change nothing in a listing of ours.
const FURTHER: [&str; 9] = [
    "binary",
    "binaryObject",
    "execute",
    "libraryCode",
    "optOutput",
    "trim",
    "debugCalls",
    "dontMaskFilenames",
    "verboseDemangling",
];

/// The names of the filters that are on.
pub struct Chosen(BTreeSet<String>);

impl Chosen {
    pub fn from_switches(switches: Option<&Switches>) -> Self {
        let mut on = BTreeSet::from(DEFAULT.map(String::from));
        for (name, switch) in switches.into_iter().flatten() {
            match switch {
                Some(true) => on.insert(name.clone()),
                _ => on.remove(name),
            };
        }
        Self(on)
    }

    /// Each is a list with commas. An empty `exactly` stands for the default ones.
    pub fn from_lists(exactly: &str, added: &str, removed: &str) -> Self {
        fn names(list: &str) -> impl Iterator<Item = &str> {
            list.split(',').map(str::trim).filter(|it| !it.is_empty())
        }
        let default = DEFAULT.into_iter().filter(|_| exactly.is_empty());
        let on = default.chain(names(exactly)).chain(names(added));
        let mut on: BTreeSet<_> = on.map(String::from).collect();
        for name in names(removed) {
            on.remove(name);
        }
        Self(on)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Kernel descriptors are written as directives, so that filter governs them too.
    pub fn kept(&self) -> Filters {
        Filters {
            directives: !self.has("directives"),
            metadata: !self.has("directives"),
            comments: !self.has("commentOnly"),
            labels: !self.has("labels"),
            mangled: !self.has("demangle"),
        }
    }

    pub fn view(&self) -> View {
        match self.has("binary") || self.has("binaryObject") {
            true => View::Machine,
            false => View::Asm,
        }
    }

    pub fn unsupported(&self) -> impl Iterator<Item = &'static str> {
        let causes = [
            ("execute", unsupported::EXECUTION),
            ("optOutput", "The filter optOutput is not supported."),
        ];
        let asked = causes.into_iter().filter(|(name, _)| self.has(name));
        asked.map(|(_, cause)| cause)
    }

    /// Real clients send names that Compiler Explorer does not know either, and it ignores them.
    pub fn note_on_unknown(&self) -> Option<String> {
        let is_known = |name: &str| DEFAULT.contains(&name) || FURTHER.contains(&name);
        let unknown = self.0.iter().filter(|name| !is_known(name));
        let unknown = Vec::from_iter(unknown.take(8).map(|name| quoted(name))).join(", ");
        (!unknown.is_empty()).then(|| format!("Unknown filters are ignored: {unknown}."))
    }
}

/// The nearest that Compiler Explorer has to a column's listing.
pub fn switches(kept: Filters, view: View) -> Switches {
    let switches = [
        ("binaryObject", view == View::Machine),
        ("commentOnly", !kept.comments),
        ("demangle", !kept.mangled),
        ("directives", !kept.directives && !kept.metadata),
        ("labels", !kept.labels),
        ("binary", false),
        ("debugCalls", false),
        ("execute", false),
        ("intel", false),
        ("libraryCode", false),
        ("trim", false),
    ];
    Switches::from(switches.map(|(name, on)| (name.into(), Some(on))))
}
