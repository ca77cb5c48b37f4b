//! Checks of attribute groups, which are captured where they are used since their numbers change.

use std::collections::BTreeMap;

use super::Checks;
use super::pattern::literal;
use crate::report::{DenormalMode, DenormalModes, FunctionDenormals};
use crate::spelling::split_number;

/// In the name of both attributes, through LLVM 22.
const DENORMAL: &str = "denormal-fp-math";
/// The one attribute that replaces them.
const FPENV: &str = "denormal_fpenv";
pub const SPELLINGS: [&str; 2] = [DENORMAL, FPENV];

/// The number and the attributes of a group's line.
pub fn group(line: &str) -> Option<(u32, &str)> {
    let (number, rest) = split_number(line.strip_prefix("attributes #")?)?;
    Some((number, rest.strip_circumfix(" = { ", " }")?))
}

pub fn reference(group: u32, is_captured: bool) -> String {
    match is_captured {
        true => format!("#[[ATTRS{group}]]") + "{{ }}",
        false => format!("#[[ATTRS{group}:[0-9]+]]"),
    }
}

fn open(checks: &mut Checks, group: u32) {
    checks.separate();
    checks.push("CHECK", &format!("attributes #[[ATTRS{group}]] = {{"));
}

/// Each group's denormal attributes and processor, or all that it has if it is wanted whole.
pub fn check_groups(checks: &mut Checks, raw: &[&str], wanted: &BTreeMap<u32, bool>) {
    for (number, all) in raw.iter().filter_map(|line| group(line)) {
        let Some(&whole) = wanted.get(&number) else {
            continue;
        };
        open(checks, number);
        if whole {
            checks.push("CHECK-SAME", &format!("{} }}", literal(all)));
            continue;
        }
        let matters = |it: &&str| it.contains(DENORMAL) || it.starts_with("\"target-cpu\"=");
        // It may have spaces, and stands before those in quotes.
        let fpenv = all
            .find(FPENV)
            .and_then(|at| all[at..].split_inclusive(')').next());
        let quoted = all.split(' ').filter(matters);
        for attribute in fpenv.into_iter().chain(quoted).chain(["}"]) {
            // They are sorted, so none can follow the processor.
            let after_processor = attribute == "}" && all.contains("\"target-cpu\"=");
            if checks.absent.is_empty() && !after_processor {
                checks.push("CHECK-NOT", &["{{", &SPELLINGS.join("|"), "}}"].concat());
            }
            if !after_processor {
                checks.push("CHECK-SAME", &literal(attribute));
            }
        }
    }
}

/// For one function of the linked module, from its row alone, and so in either spelling. `None` if
/// a mode is unknown.
pub fn of_modes(row: &FunctionDenormals) -> Option<Checks> {
    let modes = [row.f32, row.f64].map(|it| [it.output, it.input]);
    if modes.as_flattened().contains(&DenormalMode::Unknown) {
        return None;
    }
    let linkage = match row.linkage.as_str() {
        "external" => String::new(),
        linkage => format!(" {}", literal(linkage)),
    };
    let mut checks = Checks::default();
    let label = ["define", &linkage, "{{.*}} @", &name(&row.symbol), "("].concat();
    checks.push("CHECK-LABEL", &label);

    let ieee = DenormalModes::default();
    let is_written_in_ir =
        (row.library.as_ref()).is_some_and(|it| it.to_lowercase().ends_with(".ll"));
    if is_written_in_ir && [row.f32, row.f64] == [ieee; 2] {
        // Only such a function can be without a group.
        return Some(checks);
    }
    checks.push("CHECK-SAME", &reference(0, false));
    open(&mut checks, 0);
    let kinds = [
        ("", format!(r"{FPENV}\("), row.f64, ieee),
        ("-f32", "float: ".into(), row.f32, row.f64),
    ];
    for (suffix, fpenv_key, modes, implied) in kinds {
        let key = format!("\"{DENORMAL}{suffix}\"=\"");
        let [output, input] = [modes.output, modes.input].map(DenormalMode::name);
        let (directive, old, new) = if modes == implied {
            // It may be left out or spelt out.
            let others = DenormalMode::KNOWN.map(DenormalMode::name).into_iter();
            let others: Vec<_> = others.filter(|it| ![output, input].contains(it)).collect();
            let others = others.join("|");
            let new = format!("([a-z]+[|])?({others})");
            ("CHECK-NOT", format!("[^\"]*({others})"), new)
        } else if output == input {
            let old = format!("{output}(,{input})?\"");
            ("CHECK-SAME", old, format!("{output}[,)]"))
        } else {
            let old = format!("{output},{input}\"");
            ("CHECK-SAME", old, format!("{output}[|]{input}[,)]"))
        };
        let new = new
            .replace("preserve-", "preserve")
            .replace("positive-", "positive");
        let pattern = ["{{", &key, &old, "|", &fpenv_key, &new, "}}"].concat();
        checks.push(directive, &pattern);
    }
    checks.push("CHECK-SAME", "{{[}]$}}");
    Some(checks)
}

/// As the IR spells it.
fn name(symbol: &str) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    if symbol.bytes().all(is_bare) && !symbol.starts_with(|c: char| c.is_ascii_digit()) {
        return symbol.into();
    }
    let spelt = symbol.bytes().map(|byte| match byte {
        b'\\' => "\\\\".into(),
        b' '..=b'~' if byte != b'"' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    });
    literal(&format!("\"{}\"", spelt.collect::<String>()))
}
