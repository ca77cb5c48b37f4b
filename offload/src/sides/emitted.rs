//! Which functions a module defines.
//!
//! The textual dump has no mangled names, so a definition is found by the place in its line
//! information, and by its demangled name where that leaves a choice or a macro moved it.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::ast::{Declarations, Function};
use super::names;
use crate::ir::{self, DebugInfo};
use crate::report::{Emission, LAUNCH_STUB, Side};
use crate::symbols::Names;

/// One for each of the functions. `side` is the one that `module` is for.
pub fn read(module: &str, names: &Names, side: Side, declared: &Declarations) -> Vec<Emission> {
    // A flag such as `-E` has the driver print something else.
    if !module.contains("target triple = ") {
        return vec![Emission::Unknown; declared.functions.len()];
    }
    let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, function) in declared.functions.iter().enumerate() {
        if [side, Side::Both, Side::Kernel].contains(&function.side()) {
            for key in function_keys(function, declared) {
                let candidates = by_key.entry(key).or_default();
                if candidates.last() != Some(&index) {
                    candidates.push(index);
                }
            }
        }
    }
    let debug_info = DebugInfo::new(module, &[]);
    let mut emitted = vec![BTreeSet::new(); declared.functions.len()];
    let mut ambiguous = HashSet::new();
    for definition in ir::definitions(module) {
        let (bare, mut whole) = (names.bare(&definition.symbol), String::new());
        names.demangle_into(&mut whole, &definition.symbol);
        let parameters = whole.split_once(&bare).map_or("", |(_, after)| after);
        let place = definition.subprogram.and_then(|it| debug_info.start(it));
        let keys = keys(place, &bare.replace(LAUNCH_STUB, ""), parameters);
        match keys.iter().find_map(|key| by_key.get_key_value(key)) {
            Some((_, only)) if only.len() == 1 => _ = emitted[only[0]].insert(whole),
            Some((key, _)) => _ = ambiguous.insert(key),
            None => {}
        }
    }
    let candidates = ambiguous.into_iter().flat_map(|key| &by_key[key]);
    let doubtful: HashSet<_> = candidates.collect();
    let emission = |(index, names): (usize, BTreeSet<String>)| match names.is_empty() {
        false => Emission::Yes(names.into_iter().collect()),
        true if doubtful.contains(&index) => Emission::Unknown,
        true => Emission::No,
    };
    emitted.into_iter().enumerate().map(emission).collect()
}

fn function_keys(function: &Function, declared: &Declarations) -> Vec<String> {
    let place = (&*declared.files[function.place.file], function.place.line);
    let call = if function.lambda && !function.implicit {
        "::operator()"
    } else {
        ""
    };
    let name = format!("{}{call}", function.name);
    let signatures = function.instantiations.iter().chain([&function.signature]);
    signatures
        .flat_map(|it| keys(Some(place), &name, it))
        .collect()
}

/// What a function is known by, the most telling first.
fn keys(place: Option<(&str, u32)>, name: &str, signature: &str) -> Vec<String> {
    let (qualified, parameters) = (names::plain(name), names::parameters(signature));
    let mut keys = Vec::new();
    if let Some((path, line)) = place {
        // Line information has its own spelling of folders.
        let file = path.rsplit('/').next().unwrap_or(path);
        let own = names::simple(names::parts(name).pop().unwrap_or(name));
        keys.extend([
            format!("{file}:{line} ::{qualified} ({parameters})"),
            format!("{file}:{line} ::{qualified}"),
            format!("{file}:{line} {own} ({parameters})"),
            format!("{file}:{line} {own}"),
        ]);
    }
    keys.extend([format!("{qualified} ({parameters})"), qualified]);
    keys
}
