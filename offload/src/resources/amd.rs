//! AMD's figures, which stand in the listing: in its metadata, and in comments after each kernel.

use std::collections::HashMap;

use memchr::memmem;

use super::mix::Counter;
use super::occupancy::amd::{Needs, Processor};
use crate::glossary::InstructionSet;
use crate::report::{InstructionClass, Limiter, Mix, Resources, Spills};
use crate::spelling::split_word;

/// By symbol. The metadata stays numeric where the comments turn into expressions.
pub fn from_gcn(raw: &str) -> HashMap<&str, Resources> {
    let start = memmem::rfind(raw.as_bytes(), b"\namdhsa.kernels:").unwrap_or(raw.len());
    let (code, metadata) = raw.split_at(start);
    let processor = processor(metadata);
    let mut bodies = bodies(code);
    let kernels = metadata.split("\n  - ").filter_map(|entry| {
        let fields = Fields::new(entry, "    ");
        let symbol = fields.text(".symbol")?.strip_suffix(".kd")?;
        let mut resources = from_metadata(&fields)?;
        if let Some(Body {
            mix,
            comments,
            has_assembly,
        }) = bodies.remove(symbol)
        {
            resources.mix = Some(mix);
            let guessed = "The compiler overestimates the code size of inline assembly.";
            resources
                .caveats
                .extend(has_assembly.then(|| guessed.into()));
            let is_paired = fields.text(".workgroup_processor_mode") == Some("1");
            add_comments(&mut resources, comments, processor, is_paired);
        }
        Some((symbol, resources))
    });
    kernels.collect()
}

/// Lines of `key: value`.
struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Fields<'a> {
    /// An argument's keys are indented further than `margin`, and so never match.
    fn new(text: &'a str, margin: &str) -> Self {
        let lines = text.lines().map(|it| it.trim_prefix(margin));
        Self(lines.filter_map(|line| line.split_once(':')).collect())
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        let (_, value) = self.0.iter().find(|(name, _)| *name == key)?;
        Some(value.trim_ascii().trim_matches(['"', '\'']))
    }

    fn number<T: std::str::FromStr>(&self, key: &str) -> Option<T> {
        self.text(key)?.parse().ok()
    }
}

/// `gfx90a` from `amdhsa.target: 'amdgcn-amd-amdhsa--gfx90a:xnack+'`.
fn processor(metadata: &str) -> &str {
    let (_, rest) = metadata.rsplit_once("\namdhsa.target:").unwrap_or_default();
    let name = &rest[rest.find("gfx").unwrap_or(rest.len())..];
    name.split([':', '\'', '\n']).next().unwrap_or(name)
}

fn from_metadata(fields: &Fields) -> Option<Resources> {
    let scratch_is_open = fields.text(".uses_dynamic_stack") == Some("true");
    let open_stack = "Recursion, an indirect call or alloca leaves the stack's size open.";
    let spills = Option::zip(
        fields.number(".vgpr_spill_count"),
        fields.number(".sgpr_spill_count"),
    );
    Some(Resources {
        registers: fields.number(".vgpr_count")?,
        shared_bytes: fields.number(".group_segment_fixed_size")?,
        scratch_bytes: fields.number(".private_segment_fixed_size")?,
        scratch_is_open,
        scalar_registers: fields.number(".sgpr_count"),
        accumulator_registers: fields.number(".agpr_count"),
        spills: spills.map(|(vector, scalar)| Spills::Registers { vector, scalar }),
        wave_size: fields.number(".wavefront_size"),
        max_block_size: fields.number(".max_flat_workgroup_size"),
        caveats: Vec::from_iter(scratch_is_open.then(|| open_stack.into())),
        ..Resources::default()
    })
}

fn add_comments(resources: &mut Resources, comments: &str, processor: &str, is_paired: bool) {
    const CODE_SIZE: &str = "; codeLenInByte = ";
    resources.code_bytes =
        (comments.lines()).find_map(|line| line.strip_prefix(CODE_SIZE)?.parse().ok());
    let fields = Fields::new(comments, "; ");
    let known = || {
        let needs = Needs {
            registers: fields.number("NumVGPRsForWavesPerEU")?,
            scalar_registers: fields.number("NumSGPRsForWavesPerEU")?,
            shared_bytes: resources.shared_bytes,
            max_block_size: resources.max_block_size?,
        };
        Some((needs, fields.number("Occupancy")?, resources.wave_size?))
    };
    let Some((needs, waves, wave_size)) = known() else {
        let why = match fields.text("Occupancy") {
            Some(_) => "gives it as an expression over the functions that the kernel calls",
            None => "printed no comments",
        };
        let caveat = format!("Occupancy is unknown: the compiler {why}.");
        return resources.caveats.push(caveat);
    };
    match Processor::new(processor, wave_size, is_paired) {
        Some(processor) => resources.occupancy = Some(processor.occupancy(needs, waves)),
        None => resources.caveats.push(format!(
            "The compiler gives {waves} waves per SIMD, but the limits of {processor} are unknown."
        )),
    }
    let Some(occupancy) = &mut resources.occupancy else {
        return;
    };
    if needs.registers <= resources.registers.max(1) {
        return;
    }
    // The compiler reserves the registers that other limits leave idle.
    if occupancy.limits.contains(&Limiter::SharedMemory) {
        occupancy.limits.retain(|it| *it != Limiter::Registers);
    } else {
        resources.caveats.push(format!(
            "The compiler reserves {} VGPRs, to hold the waves to what the block size or \
             amdgpu_waves_per_eu allows.",
            needs.registers
        ));
    }
}

struct Body<'a> {
    mix: Mix,
    has_assembly: bool,
    /// Those after the kernel.
    comments: &'a str,
}

fn bodies(code: &str) -> HashMap<&str, Body<'_>> {
    const FUNCTION: &str = ",@function\n";
    let mut counter = Counter::new(InstructionSet::Gcn);
    let mut bodies = HashMap::new();
    let mut starts = memmem::find_iter(code.as_bytes(), FUNCTION).peekable();
    while let Some(start) = starts.next() {
        let function = &code[start..starts.peek().copied().unwrap_or(code.len())];
        let Some((instructions, rest)) = split_at(function, "\n\t.amdhsa_kernel ") else {
            continue;
        };
        for line in instructions
            .lines()
            .filter(|it| it.starts_with(['\t', ' ']))
        {
            let (mnemonic, operands) = split_word(line.trim_ascii_start());
            // Before gfx940 a spill looks like any other use of a buffer.
            if mnemonic.starts_with("buffer_") && operands.contains("-byte Folded ") {
                counter.add_class(InstructionClass::Scratch);
            } else {
                counter.add(mnemonic);
            }
        }
        let symbol = rest.lines().next().unwrap_or_default();
        let (_, comments) = split_at(rest, "\n; Kernel info:").unwrap_or_default();
        let (comments, _) = split_at(comments, "\n\t").unwrap_or((comments, ""));
        bodies.insert(
            symbol.trim_ascii().trim_matches('"'),
            Body {
                mix: counter.take(),
                has_assembly: split_at(instructions, ";;#ASMSTART").is_some(),
                comments,
            },
        );
    }
    bodies
}

/// `str::split_once`, at the speed that a long listing needs.
fn split_at<'a>(text: &'a str, marker: &str) -> Option<(&'a str, &'a str)> {
    let at = memmem::find(text.as_bytes(), marker.as_bytes())?;
    Some((&text[..at], &text[at + marker.len()..]))
}
