//! The denormal attribute, in both of its spellings.

use std::collections::HashMap;

use crate::report::{DenormalMode, DenormalModes};
use crate::spelling::{split_number, split_string};

/// What an attribute group says of denormals. The default is what a function without one has.
#[derive(Clone, Default)]
pub struct Attributes {
    pub f32: DenormalModes,
    pub f64: DenormalModes,
    /// As in the IR; `None` if the group states no mode.
    pub spelling: Option<String>,
    /// Such a function is inlined whatever its modes.
    pub always_inline: bool,
}

pub struct Groups(HashMap<u32, Attributes>);

impl Groups {
    pub fn read(module: &str) -> Self {
        let groups = module
            .lines()
            .filter_map(|line| split_number(line.strip_prefix("attributes #")?));
        Self(groups.map(|(number, it)| (number, read(it))).collect())
    }

    pub fn get(&self, number: Option<u32>) -> Attributes {
        let group = number.and_then(|number| self.0.get(&number));
        group.cloned().unwrap_or_default()
    }
}

#[derive(Default)]
struct Stated {
    general: Option<DenormalModes>,
    f32: Option<DenormalModes>,
    spellings: Vec<String>,
}

fn read(group: &str) -> Attributes {
    let stated = fpenv(group).unwrap_or_else(|| strings(group));
    Attributes {
        f32: stated.f32.or(stated.general).unwrap_or_default(),
        f64: stated.general.unwrap_or_default(),
        spelling: (!stated.spellings.is_empty()).then(|| stated.spellings.join(" ")),
        always_inline: group.contains(" alwaysinline "),
    }
}

/// Through LLVM 22: `"denormal-fp-math"="preserve-sign,ieee" "denormal-fp-math-f32"="ieee,ieee"`.
fn strings(group: &str) -> Stated {
    let mut spellings = Vec::new();
    let mut value = |key: &str| {
        let (pair, _) = split_string(group.split_once(key)?.1);
        spellings.push(format!("{key}{pair}\""));
        Some(modes(pair, ','))
    };
    Stated {
        general: value("\"denormal-fp-math\"=\""),
        f32: value("\"denormal-fp-math-f32\"=\""),
        spellings,
    }
}

/// From LLVM 23: `denormal_fpenv(preservesign|ieee, float: ieee)`.
fn fpenv(group: &str) -> Option<Stated> {
    let (arguments, _) = group.split_once(" denormal_fpenv(")?.1.split_once(')')?;
    let mut stated = Stated {
        spellings: vec![format!("denormal_fpenv({arguments})")],
        ..Stated::default()
    };
    for argument in arguments.split(',') {
        match argument.trim().strip_prefix("float:") {
            Some(pair) => stated.f32 = Some(modes(pair, '|')),
            None => stated.general = Some(modes(argument, '|')),
        }
    }
    Some(stated)
}

/// Output, then input. One mode stands for both.
pub fn modes(pair: &str, separator: char) -> DenormalModes {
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
