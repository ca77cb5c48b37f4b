//! Which functions are host code, device code or both, and which lines a pass does not see.

mod ast;
mod conditionals;
mod directives;
mod emitted;
mod names;
mod reasons;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use self::ast::Function;
pub use self::ast::{AstFilter, Declarations};
pub use self::conditionals::{Probe, may_have_conditionals};
pub use self::reasons::Circumstances;
use crate::report::{Emission, FunctionSides, Side, SideAttribute};
use crate::symbols::Names;

/// What one pass gave.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub declarations: &'a Declarations,
    pub circumstances: &'a Circumstances,
    /// The IR before optimisation, with line information, unless the pass refused the source.
    pub module: Option<(&'a str, &'a Names)>,
}

impl Declarations {
    /// Whether some reason depends on the [`Circumstances`].
    pub fn need_circumstances(&self) -> bool {
        self.shown().any(|it| reasons::evident(it).is_none())
    }

    /// Whether the other pass may resolve a call differently: it does in a function of both sides.
    pub fn depend_on_the_pass(&self) -> bool {
        let mut functions = self.functions.iter();
        functions.any(|it| it.written && it.makes_calls && it.side() == Side::Both)
    }

    pub fn bytes(&self) -> usize {
        let bytes = |it: &Function| {
            size_of_val(it) + it.name.len() + it.signature.len() * (1 + it.instantiations.len())
        };
        self.functions.iter().map(bytes).sum()
    }

    fn shown(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|it| it.shown_at().is_some())
    }

    /// The same for a function in both passes.
    fn identity<'a>(&'a self, function: &'a Function) -> Identity<'a> {
        let place = match function.implicit {
            // It stands where it was first used.
            true => Default::default(),
            false => function.place,
        };
        let (name, signature) = (&*function.name, &*function.signature);
        let file = &*self.files[place.file];
        (file, place.line, place.column, name, signature)
    }
}

type Identity<'a> = (&'a str, u32, u32, &'a str, &'a str);

/// A row for each function that either pass knows. Where a macro gives one different attributes in
/// the two, it has those of the `first` side. `user_files` gives the order of files.
pub fn table(
    device: Reading,
    host: Reading,
    first: Side,
    user_files: &[&str],
) -> Vec<FunctionSides> {
    let mut on_device = emissions(device, Side::Device);
    let mut on_host = emissions(host, Side::Host);
    let readings = match first {
        Side::Host => [host, device],
        _ => [device, host],
    };
    let mut rows = HashMap::new();
    for reading in readings {
        let declared = reading.declarations;
        for function in declared.shown() {
            let identity = declared.identity(function);
            rows.entry(identity).or_insert_with(|| {
                let place = function.shown_at().unwrap_or_default();
                let take = |emissions: &mut Option<HashMap<_, _>>| match emissions {
                    Some(emissions) => emissions.remove(&identity).unwrap_or(Emission::No),
                    None => Emission::Refused,
                };
                let row = FunctionSides {
                    function: function.name.clone(),
                    signature: function.signature.clone(),
                    header: (!function.written).then(|| header_name(identity.0).into()),
                    file: declared.files[place.file].clone(),
                    line: place.line,
                    side: function.side(),
                    attributes: attributes(function),
                    reason: reading.circumstances.reason(function, declared),
                    on_device: take(&mut on_device),
                    on_host: take(&mut on_host),
                };
                let file = user_files.iter().position(|name| *name == row.file);
                let order = (!function.written, file, place.line, place.column, identity);
                (order, row)
            });
        }
    }
    let mut rows = Vec::from_iter(rows.into_values());
    rows.sort_unstable_by_key(|(order, _)| *order);
    rows.into_iter().map(|(_, row)| row).collect()
}

fn emissions(reading: Reading<'_>, side: Side) -> Option<HashMap<Identity<'_>, Emission>> {
    let (declared, (module, names)) = (reading.declarations, reading.module?);
    let identities = declared.functions.iter().map(|it| declared.identity(it));
    let emissions = identities.zip(emitted::read(module, names, side, declared));
    Some(emissions.filter(|(_, it)| *it != Emission::No).collect())
}

fn attributes(function: &Function) -> Vec<SideAttribute> {
    let present = [
        ("__host__", function.attributes.host),
        ("__device__", function.attributes.device),
        ("__global__", function.attributes.global),
    ];
    let attribute = |(name, implicit): (&str, Option<bool>)| {
        Some(SideAttribute {
            name: name.into(),
            implicit: implicit?,
        })
    };
    present.into_iter().filter_map(attribute).collect()
}

/// A header as it is included, without the toolchain's folders.
fn header_name(path: &str) -> &str {
    let name = match path.rsplit_once("/include/") {
        Some((_, name)) if path.starts_with('$') => name,
        _ => path,
    };
    name.trim_start_matches("c++/").trim_start_matches('/')
}
