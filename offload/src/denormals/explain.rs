//! A trail in words, for the page, the terminal and exports alike.

use super::machine::{self, Write};
use crate::report::{
    Cause, DenormalMode, DenormalModes, DescriptorModes, ModeInstruction, Origin, Trail, Trails,
};
use crate::request::Link;
use crate::target::Vendor;

/// Distinct instructions that are named one by one.
const MOST_NAMED: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chapter {
    pub title: &'static str,
    /// Sentences, with code between backticks.
    pub lines: Vec<String>,
}

/// `trail` is one of `trails.functions`. The last chapter is the way to the machine.
pub fn explain(arch: &str, trails: &Trails, trail: &Trail) -> Vec<Chapter> {
    if trail.row.from_ptx {
        let machine = Chapter {
            title: "Machine",
            lines: on_the_machine(arch, trails, trail),
        };
        return vec![super::ptx::chapter(&trail.row), machine];
    }
    let findings = trail.row.findings.iter().map(|it| it.message.clone());
    let chapters = [
        ("Tiny values", tiny_values(trail)),
        ("Findings", findings.collect()),
        ("Set by", set_by(arch, trails.cause.as_ref(), trail)),
        ("In the IR", in_the_ir(trail)),
        ("Linking", linking(trail)),
        ("Machine", on_the_machine(arch, trails, trail)),
    ];
    let told = chapters.into_iter().filter(|(_, lines)| !lines.is_empty());
    told.map(|(title, lines)| Chapter { title, lines })
        .collect()
}

/// A backtick in a user's name or flag would end the code early.
pub(super) fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'"))
}

pub(super) fn both_types(f32: DenormalModes, f64: DenormalModes) -> String {
    match f32 == f64 {
        true => format!("`{f32}`"),
        false => format!("f32 `{f32}`, other types `{f64}`"),
    }
}

fn tiny_values(trail: &Trail) -> Vec<String> {
    let line = |types: &str, modes: DenormalModes| {
        let input = match modes.input {
            DenormalMode::Ieee => "is used as it is",
            DenormalMode::PreserveSign => "is to be read as a zero of the same sign",
            DenormalMode::PositiveZero => "is to be read as +0",
            DenormalMode::Dynamic => "is used or read as zero, as the mode at run time decides",
            DenormalMode::Unknown => "meets a mode that is unknown here",
        };
        let result = match modes.output {
            DenormalMode::Ieee => "is kept",
            DenormalMode::PreserveSign => "may become a zero of the same sign, or may be kept",
            DenormalMode::PositiveZero => "may become +0, or may be kept",
            DenormalMode::Dynamic => "is kept or flushed, as the mode at run time decides",
            DenormalMode::Unknown => "meets a mode that is unknown here",
        };
        format!("{types}: a tiny input {input}. A tiny result {result}.")
    };
    let (f32, f64) = (trail.row.f32, trail.row.f64);
    let mut lines = match f32 == f64 {
        true => vec![line("All types", f32)],
        false => vec![line("f32", f32), line("f64 and f16", f64)],
    };
    lines.push(
        "The compiler may assume this; the instructions decide. Tiny is below 1.2e-38 in f32, \
         2.2e-308 in f64 and 6.1e-5 in f16."
            .into(),
    );
    lines
}

fn set_by(arch: &str, cause: Option<&Cause>, trail: &Trail) -> Vec<String> {
    let Some(cause) = cause else {
        return vec!["Unknown: the driver did not list a compile for these flags.".into()];
    };
    let options = |options: &[String]| match options {
        [] => "no denormal option".to_owned(),
        _ => code(&options.join(" ")),
    };
    let (given, arch) = (options(&cause.options), code(arch));
    let subject = match &trail.before {
        Some(_) => "The mode of the module that it is linked into",
        None => "The mode",
    };
    let mut lines = vec![match cause.deciding_flags.as_slice() {
        [] => {
            format!("{subject} is the default for {arch}: the driver gives the front end {given}.")
        }
        flags => format!(
            "{subject} comes from {}: the driver gives the front end {given}. By default {arch} \
             gets {}.",
            code(&flags.join(" ")),
            options(&cause.default_options),
        ),
    }];
    let idle = |flag: &String| format!("{} makes no difference to that here.", code(flag));
    lines.extend(cause.idle_flags.iter().map(idle));
    lines
}

fn in_the_ir(trail: &Trail) -> Vec<String> {
    vec![match &trail.attribute {
        Some(attribute) => code(attribute),
        None => "It has no denormal attribute, which means `ieee`.".into(),
    }]
}

fn linking(trail: &Trail) -> Vec<String> {
    let row = &trail.row;
    let state = format!(
        "{}, with {} linkage",
        both_types(row.f32, row.f64),
        code(&row.linkage)
    );
    let Some(before) = &trail.before else {
        return vec![match row.origin {
            Origin::Library => format!("It is {state}. Which library it came from is unknown."),
            _ => format!("It is compiled with the source, not linked in: {state}."),
        }];
    };
    let option = match before.link {
        Link::Builtin => "-mlink-builtin-bitcode",
        Link::File => "-mlink-bitcode-file",
    };
    let change = match (before.f32, before.f64) == (row.f32, row.f64) {
        true => "Linking left its mode as it was.",
        false => "Linking changed its mode.",
    };
    vec![
        format!(
            "Before, in {}: {}, with {} linkage ({}).",
            code(&before.library),
            both_types(before.f32, before.f64),
            code(&before.linkage),
            before
                .attribute
                .as_deref()
                .map_or("no attribute".into(), code),
        ),
        format!("After `{option}`: {state}. {change}"),
    ]
}

fn on_the_machine(arch: &str, trails: &Trails, trail: &Trail) -> Vec<String> {
    if !trails.has_machine_code {
        return vec!["The listing holds no PTX or GCN function to read.".into()];
    }
    let other = |index: Option<usize>| trails.functions.get(index?);
    let mut lines = Vec::new();
    let (host, subject) = match (&trail.instructions, other(trail.host)) {
        (Some(_), _) => (trail, "Its code".to_owned()),
        (None, Some(host)) => {
            let name = code(&host.row.function);
            lines.push(format!(
                "It has no code of its own: it was inlined into callers such as {name}, or \
                 optimised away. Once it is inlined, its own attribute is gone."
            ));
            (host, format!("The code of {name}"))
        }
        (None, None) => {
            return vec![
                "It has no code of its own, and nothing that has calls it directly.".into(),
            ];
        }
    };
    let instructions = host.instructions.as_deref().unwrap_or_default();
    if Vendor::of(arch) == Some(Vendor::Amd) {
        let kernel = other(host.kernel).unwrap_or(host);
        lines.extend(descriptor(trail, kernel));
        lines.extend(switches(&subject, instructions));
    } else {
        lines.push(flushes(&subject, instructions));
        if trail.row.f64.flushes() {
            lines.push("PTX has no `.ftz` for ordinary f64 arithmetic, whatever the mode.".into());
        }
        lines.extend(trails.reflect_ftz.map(|flag| {
            let variants = if flag == 0 {
                "not to flush"
            } else {
                "to flush"
            };
            format!(
                "The module flag `nvvm-reflect-ftz` is {flag}, which tells libdevice {variants}."
            )
        }));
    }
    lines
}

fn descriptor(trail: &Trail, kernel: &Trail) -> Vec<String> {
    let Some(DescriptorModes {
        mode_32,
        mode_16_64,
    }) = kernel.row.descriptor
    else {
        return vec![
            "It has no descriptor, and runs in the mode of whichever kernel calls it.".into(),
        ];
    };
    let mut lines = vec![match trail.row.kernel {
        true => "Its descriptor sets the hardware's mode at launch:".into(),
        false => format!(
            "It runs in the mode of the kernel that calls it. The descriptor of {} has:",
            code(&kernel.row.function)
        ),
    }];
    let fields = [
        ("32", mode_32, trail.row.f32),
        ("16_64", mode_16_64, trail.row.f64),
    ];
    lines.extend(fields.map(|(name, field, stated)| {
        let differs = |mode: DenormalMode, bit: u8| match mode {
            DenormalMode::Dynamic | DenormalMode::Unknown => false,
            _ => mode.flushes() == (field & bit != 0),
        };
        let aside = match differs(stated.input, 1) || differs(stated.output, 2) {
            true => format!(", although the function states `{stated}`"),
            false => String::new(),
        };
        let meaning = DescriptorModes::meaning(field);
        format!("`.amdhsa_float_denorm_mode_{name} {field}`: {meaning}{aside}.")
    }));
    lines
}

fn switches(subject: &str, instructions: &[ModeInstruction]) -> Vec<String> {
    if instructions.is_empty() {
        return vec![format!("{subject} never switches the mode.")];
    }
    let mut lines = vec![format!("{subject} switches the mode:")];
    lines.extend(instructions.iter().take(MOST_NAMED).map(|instruction| {
        let writes = machine::switch(&instruction.text).into_iter().flatten();
        let effects = writes
            .zip(["f32", "f64 and f16"])
            .filter_map(|(write, types)| match write {
                Write::Untouched => None,
                Write::Value(field) => {
                    Some(format!("for {types} {}", DescriptorModes::meaning(field)))
                }
                Write::Other => Some(format!("for {types} it depends on an earlier value")),
            });
        format!(
            "{}: {}.",
            counted(instruction),
            Vec::from_iter(effects).join("; ")
        )
    }));
    lines.extend(unnamed(instructions).map(|count| format!("There are {count} more kinds.")));
    lines
}

fn flushes(subject: &str, instructions: &[ModeInstruction]) -> String {
    if instructions.is_empty() {
        return format!("{subject} has no `.ftz` instruction.");
    }
    let mut named = Vec::from_iter(instructions.iter().take(MOST_NAMED).map(counted));
    named.extend(unnamed(instructions).map(|count| format!("and {count} more kinds")));
    format!(
        "{subject} flushes inputs and results in {}.",
        named.join(", ")
    )
}

fn unnamed(instructions: &[ModeInstruction]) -> Option<usize> {
    instructions
        .len()
        .checked_sub(MOST_NAMED)
        .filter(|&count| count > 0)
}

fn counted(instruction: &ModeInstruction) -> String {
    match instruction.count {
        1 => code(&instruction.text),
        count => format!("{} ({count} times)", code(&instruction.text)),
    }
}
