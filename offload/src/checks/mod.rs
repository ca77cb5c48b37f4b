//! FileCheck patterns that hold for a compiler's output, and stop holding when what matters changes.

mod attributes;
mod bodies;
mod pattern;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};

pub use self::attributes::of_modes;
use self::bodies::Body;
pub use self::bodies::{Picks, pick};
use self::pattern::literal;
use crate::report::{Listing, Syntax};

/// Of a function with no line selected.
const OPCODES: usize = 12;

#[derive(Debug, Default, PartialEq)]
pub struct Checks {
    /// Such as `CHECK-LABEL: .entry k(`. An empty one parts two functions.
    pub lines: Vec<String>,
    /// For `--implicit-check-not`.
    pub absent: &'static [&'static str],
}

impl Checks {
    fn push(&mut self, directive: &str, pattern: &str) {
        self.lines.push(format!("{directive}: {pattern}"));
    }

    fn separate(&mut self) {
        if !self.lines.is_empty() {
            self.lines.push(String::new());
        }
    }
}

/// For the functions named in `symbols`; `None` if `listing` defines none of them.
pub fn of_listing(listing: &Listing, symbols: &HashSet<&str>, picks: &Picks) -> Option<Checks> {
    let raw: Vec<_> = listing.raw.lines().collect();
    let telltales: &[&str] = match listing.syntax {
        Syntax::Llvm => &attributes::SPELLINGS,
        Syntax::Ptx => &[".ftz"],
        _ => &[],
    };
    let mut checks = Checks::default();
    if !telltales.iter().any(|text| listing.raw.contains(text)) {
        checks.absent = telltales;
    }
    // By number, which is their order in the module; `true` to have every attribute checked.
    let mut groups = BTreeMap::new();
    let bodies = bodies::find(listing, &raw).into_iter();
    for body in bodies.filter(|body| symbols.contains(body.symbol)) {
        checks.separate();
        checks.push("CHECK-LABEL", &body.label);
        if let Some(group) = body.attribute_group {
            let seen = groups.contains_key(&group);
            checks.push("CHECK-SAME", &attributes::reference(group, seen));
            *groups.entry(group).or_default() |= picks.lines.contains(&body.lines.start);
        }
        let patterns = patterns(&body, &raw, listing.syntax, picks);
        patterns.iter().for_each(|it| checks.push("CHECK", it));
        // Keeps them from matching in the next function.
        if let Some(end) = body.end.filter(|_| !patterns.is_empty()) {
            checks.push("CHECK-LABEL", end);
        }
    }
    attributes::check_groups(&mut checks, &raw, &groups);
    (!checks.lines.is_empty()).then_some(checks)
}

/// The picked instructions in full. Without any, assembly has its distinct opcodes: those for
/// floating point, if there are some.
fn patterns(body: &Body, raw: &[&str], syntax: Syntax, picks: &Picks) -> Vec<String> {
    let inside = || (body.lines.clone().skip(1)).map(|index| (index, raw[index].trim()));
    let picked = inside().filter(|(index, _)| picks.lines.contains(index));
    let mut found: BTreeMap<_, _> = picked
        .filter(|(_, line)| bodies::head(line).is_some() || line.starts_with(".amdhsa_"))
        .map(|(index, line)| (index, pattern::instruction(line, syntax)))
        .collect();
    if found.is_empty() && syntax != Syntax::Llvm {
        let mut seen = HashSet::new();
        let opcodes = inside().filter_map(|(index, line)| Some((index, bodies::head(line)?)));
        let mut opcodes: Vec<_> = opcodes
            .filter(|(_, opcode)| !opcode.starts_with('@') && seen.insert(*opcode))
            .collect();
        let is_float = |opcode: &str| ["f16", "f32", "f64"].iter().any(|it| opcode.contains(it));
        if opcodes.iter().any(|(_, opcode)| is_float(opcode)) {
            opcodes.retain(|(_, opcode)| is_float(opcode));
        }
        let first = opcodes.into_iter().take(OPCODES);
        found.extend(first.map(|(index, opcode)| (index, literal(opcode))));
    }
    let modes = inside().filter(|(_, line)| line.starts_with(".amdhsa_float_denorm_mode_"));
    found.extend(modes.map(|(index, line)| (index, literal(line))));
    found.into_values().collect()
}
