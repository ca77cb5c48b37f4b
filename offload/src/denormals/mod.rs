//! The denormal modes that a module's function attributes state.

#[cfg(test)]
mod tests;

use std::collections::HashMap;

use crate::ir::{self, DebugInfo};
use crate::listing;
use crate::report::{DenormalMode, DenormalModes, FunctionDenormals, Origin};
use crate::spelling::{split_number, split_string};
use crate::symbols::Names;

/// What a function without attributes has.
const IEEE: DenormalModes = DenormalModes {
    output: DenormalMode::Ieee,
    input: DenormalMode::Ieee,
};

/// One row per function that `linked_ir` defines. AMD's descriptor fields come from `asm`.
pub fn read(
    linked_ir: &str,
    asm: &str,
    user_files: &[&str],
    names: &Names,
) -> Vec<FunctionDenormals> {
    let groups = attribute_groups(linked_ir);
    let debug_info = DebugInfo::new(linked_ir, user_files);
    let descriptors = listing::descriptors(asm);
    ir::definitions(linked_ir)
        .into_iter()
        .map(|function| {
            let stated = function.attribute_group.and_then(|n| groups.get(&n));
            let Stated { general, f32 } = stated.copied().unwrap_or_default();
            FunctionDenormals {
                function: names.bare(&function.symbol),
                linkage: function.linkage.to_owned(),
                kernel: function.kernel,
                origin: match function.subprogram {
                    Some(scope) if debug_info.is_users(scope) => Origin::Source,
                    Some(_) => Origin::Header,
                    None if debug_info.is_empty() => Origin::Unknown,
                    None => Origin::Library,
                },
                f32: f32.or(general).unwrap_or(IEEE),
                f64: general.unwrap_or(IEEE),
                descriptor: descriptors.get(&*function.symbol).copied(),
                symbol: function.symbol.into_owned(),
            }
        })
        .collect()
}

#[derive(Clone, Copy, Default)]
struct Stated {
    general: Option<DenormalModes>,
    f32: Option<DenormalModes>,
}

fn attribute_groups(module: &str) -> HashMap<u32, Stated> {
    module
        .lines()
        .filter_map(|line| split_number(line.strip_prefix("attributes #")?))
        .map(|(number, group)| (number, fpenv(group).unwrap_or_else(|| strings(group))))
        .collect()
}

/// Through LLVM 22: `"denormal-fp-math"="preserve-sign,ieee" "denormal-fp-math-f32"="ieee,ieee"`.
fn strings(group: &str) -> Stated {
    let value = |key: &str| Some(modes(split_string(group.split_once(key)?.1).0, ','));
    Stated {
        general: value("\"denormal-fp-math\"=\""),
        f32: value("\"denormal-fp-math-f32\"=\""),
    }
}

/// From LLVM 23: `denormal_fpenv(preservesign|ieee, float: ieee)`.
fn fpenv(group: &str) -> Option<Stated> {
    let (arguments, _) = group.split_once(" denormal_fpenv(")?.1.split_once(')')?;
    let mut stated = Stated::default();
    for argument in arguments.split(',') {
        match argument.trim().strip_prefix("float:") {
            Some(pair) => stated.f32 = Some(modes(pair, '|')),
            None => stated.general = Some(modes(argument, '|')),
        }
    }
    Some(stated)
}

/// Output, then input. One mode stands for both.
fn modes(pair: &str, separator: char) -> DenormalModes {
    let (output, input) = pair.split_once(separator).unwrap_or((pair, pair));
    DenormalModes {
        output: mode(output),
        input: mode(input),
    }
}

fn mode(name: &str) -> DenormalMode {
    match name.trim() {
        "ieee" => DenormalMode::Ieee,
        "preserve-sign" | "preservesign" => DenormalMode::PreserveSign,
        "positive-zero" | "positivezero" => DenormalMode::PositiveZero,
        "dynamic" => DenormalMode::Dynamic,
        _ => DenormalMode::Unknown,
    }
}
