//! NVIDIA's figures, most of which only ptxas knows.

use std::collections::HashMap;

use super::mix::Counter;
use super::occupancy::MOST_THREADS;
use super::occupancy::nvidia::{Multiprocessor, Needs, WARP};
use crate::container;
use crate::glossary::{self, InstructionSet};
use crate::listing::dump::{self, Row};
use crate::report::{Kernel, Mix, Resources, Spills};
use crate::spelling::split_word;
use crate::target::Sm;

/// One run of `ptxas -v`.
#[derive(Clone, Copy, Default)]
pub struct Ptxas<'a> {
    pub ptx: &'a str,
    pub stderr: &'a str,
    pub cubin: &'a [u8],
    /// Whether the cubin is still to be linked.
    pub relocatable: bool,
    /// What nvdisasm printed of the cubin, if it was asked.
    pub sass: Option<&'a str>,
}

/// `kernels` with their resources.
pub fn from_ptxas(run: Ptxas, kernels: &[Kernel]) -> Vec<Kernel> {
    let reports = run.stderr.split(": Compiling entry function '").skip(1);
    let reports: HashMap<_, _> = reports.filter_map(|it| it.split_once('\'')).collect();
    let sizes = container::code_sizes(run.cubin);
    let mut entries = entries(run.ptx);
    let mut sass = run.sass.map(sass_mixes).unwrap_or_default();
    let mut measure = |symbol: &str| {
        let entry = entries.remove(symbol).unwrap_or_default();
        let mut resources = from_report(symbol, reports.get(symbol)?, entry.bound)?;
        resources.code_bytes = sizes.get(symbol).copied();
        resources.mix = sass.remove(symbol).or(entry.mix);
        if run.relocatable && entry.calls {
            resources.scratch_is_open = true;
            let caveat = "Linking may add the registers, shared memory and stack of the \
                          functions that the kernel calls.";
            resources.caveats.push(caveat.into());
        }
        Some(resources)
    };
    let measured = kernels.iter().map(|kernel| Kernel {
        resources: measure(&kernel.symbol),
        ..kernel.clone()
    });
    measured.collect()
}

/// `report` runs from after the kernel's name to the next kernel.
fn from_report(symbol: &str, report: &str, bound: Option<u32>) -> Option<Resources> {
    let arch = report.split('\'').nth(1)?;
    let mut functions = (report.split("Function properties for ").skip(1))
        .filter_map(|properties| properties.split_once('\n'));
    let (_, own) = functions.find(|(name, _)| *name == symbol)?;
    let frame = own.lines().next()?;
    let (_, usage) = own.lines().find_map(|line| line.split_once(": Used "))?;
    let needs = Needs {
        registers: amount(usage, " registers")?.try_into().ok()?,
        shared_bytes: amount(usage, " bytes smem").unwrap_or(0),
        barriers: amount(usage, " barriers").unwrap_or(0).try_into().ok()?,
    };
    let sm = Sm::parse(arch).and_then(Multiprocessor::of);
    let mut caveats = Vec::from_iter(
        (sm.is_none()).then(|| format!("Occupancy is unknown, as are the limits of {arch}.")),
    );

    // The functions that it calls follow it.
    let frames = functions.filter_map(|(_, properties)| properties.lines().next());
    let most = |unit| frames.clone().filter_map(|it| amount(it, unit)).max();
    let deepest = most(" bytes stack frame").filter(|bytes| *bytes > 0);
    caveats.extend(deepest.map(|bytes| {
        let spilled = most(" bytes spill stores").unwrap_or(0);
        format!(
            "The functions that the kernel calls have stack frames of up to {bytes} B and spill up \
             to {spilled} B, which are not counted."
        )
    }));
    let spills = Option::zip(
        amount(frame, " bytes spill stores"),
        amount(frame, " bytes spill loads"),
    );
    Some(Resources {
        registers: needs.registers,
        shared_bytes: needs.shared_bytes,
        scratch_bytes: amount(frame, " bytes stack frame")?,
        scratch_is_open: deepest.is_some(),
        spills: spills.map(|(stores, loads)| Spills::Bytes { stores, loads }),
        wave_size: Some(WARP),
        max_block_size: Some(bound.unwrap_or(MOST_THREADS)),
        occupancy: sm.map(|sm| sm.occupancy(needs, bound)),
        caveats,
        ..Resources::default()
    })
}

/// From a list such as `12 registers, used 1 barriers`.
fn amount(list: &str, unit: &str) -> Option<u64> {
    let mut items = list.split(',').map(str::trim);
    let number = items.find_map(|item| item.strip_suffix(unit))?;
    number.trim_start_matches("used ").parse().ok()
}

/// What the PTX says of a kernel.
#[derive(Default)]
struct Entry {
    bound: Option<u32>,
    calls: bool,
    mix: Option<Mix>,
}

fn entries(ptx: &str) -> HashMap<&str, Entry> {
    let mut counter = Counter::new(InstructionSet::Ptx);
    let mut entries = HashMap::new();
    let mut lines = ptx.lines();
    while let Some(symbol) = lines.find_map(entry_symbol) {
        let mut entry = Entry::default();
        let mut is_inline = false;
        for line in lines.by_ref() {
            match line {
                "\t// begin inline asm" => is_inline = true,
                "\t// end inline asm" => is_inline = false,
                // A declaration ends in a semicolon.
                "}" | ";" if !is_inline => break,
                _ if line.contains(".callprototype") => continue,
                _ => {}
            }
            let code = line.split("//").next().unwrap_or(line);
            if let (".maxntid" | ".reqntid", sizes) = split_word(code) {
                entry.bound = threads(sizes);
            }
            // Inline assembly may have several statements on a line.
            let statements = code.split_inclusive(';');
            for statement in statements.filter(|it| it.ends_with(';') || it.contains("call")) {
                let term = glossary::term(statement);
                entry.calls |= term.starts_with("call");
                counter.add(term);
            }
        }
        entry.mix = Some(counter.take());
        entries.insert(symbol, entry);
    }
    entries
}

fn entry_symbol(line: &str) -> Option<&str> {
    let (_, rest) = line.strip_prefix('.')?.split_once("entry ")?;
    Some(rest.split('(').next()?.trim_ascii())
}

/// The threads of a block of `16, 16, 1`.
fn threads(sizes: &str) -> Option<u32> {
    let mut sizes = sizes.split(',').map(|it| it.trim().parse::<u32>().ok());
    let threads = sizes.try_fold(1, |threads: u32, size| threads.checked_mul(size?))?;
    (1..=MOST_THREADS).contains(&threads).then_some(threads)
}

/// A kernel's section also holds its copies of the functions that it calls.
fn sass_mixes(sass: &str) -> HashMap<&str, Mix> {
    let mut counter = Counter::new(InstructionSet::Sass);
    let mut mixes = HashMap::new();
    for section in sass.split("\t.section\t.text.").skip(1) {
        let (symbol, code) = section.split_once(',').unwrap_or_default();
        // Those that end the section are padding.
        let mut idle = 0;
        for row in code.lines().skip(1).map(dump::row) {
            match row {
                Row::Instruction { code, .. } if dump::is_padding(code) => idle += 1,
                Row::Instruction { code, .. } => {
                    (0..std::mem::take(&mut idle)).for_each(|_| counter.add("NOP"));
                    counter.add(glossary::term(code));
                }
                _ => {}
            }
        }
        mixes.insert(symbol, counter.take());
    }
    mixes
}
