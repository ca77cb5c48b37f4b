//! NVIDIA cubins: `e_flags`, and the kernels in `.nv.info`. Attribute numbers are undocumented; the
//! tests hold them against cuobjdump.

use std::collections::BTreeMap;

use super::elf::{Elf, Header};
use super::region::{Region, Result};
use super::{Argument, ElfHeader, StoredKernel};
use crate::target::{Sm, Suffix};

const SECTION_INFO: u32 = 0x7000_0000;
const SECTION_COMPAT: u32 = 0x7000_0086;
/// In a symbol's `st_other`.
const KERNEL: u8 = 0x10;

const COMPAT_SUFFIX_A: u8 = 0x09;
const INFO_STACK_SIZE: u8 = 0x12;
const INFO_PARAMETER: u8 = 0x17;
const INFO_REGISTERS: u8 = 0x2f;
/// Replaces `INFO_PARAMETER` when the parameters exceed 4 KiB.
const INFO_LARGE_PARAMETER: u8 = 0x45;

pub(super) fn decode(header: &Header) -> ElfHeader {
    ElfHeader {
        flags: header.flags,
        target: Some(flagged_arch(header).to_string()),
        relocatable: header.relocatable,
        ..ElfHeader::default()
    }
}

fn flagged_arch(header: &Header) -> Sm {
    let (number, suffix_a) = match header.abi_version {
        ..8 => (header.flags & 0xff, header.flags & 0x800),
        _ => (header.flags >> 8 & 0xff, header.flags & 0x8),
    };
    let suffix = if suffix_a == 0 {
        Suffix::None
    } else {
        Suffix::Exact
    };
    Sm { number, suffix }
}

/// A cubin's architecture. CUDA 13 moved the `a` suffix from `e_flags` to a section.
pub(super) fn arch(header: &Header, cubin: Region) -> String {
    let mut arch = flagged_arch(header);
    // A damaged section table is reported where the whole file is checked.
    if has_suffix_attribute(cubin).unwrap_or(false) {
        arch.suffix = Suffix::Exact;
    }
    arch.to_string()
}

fn has_suffix_attribute(cubin: Region) -> Result<bool> {
    let mut found = false;
    for (_, data) in Elf::read(cubin)?.all_of_kind(SECTION_COMPAT, "section .nv.compat")? {
        each_attribute(data, &mut |attribute, value| {
            found |= attribute == COMPAT_SUFFIX_A && value.head(1)? == [1];
            Ok(())
        })?;
    }
    Ok(found)
}

pub(super) fn kernels(elf: &Elf) -> Result<Vec<StoredKernel>> {
    // Figures name their kernel by its symbol; sections name it by its code section.
    let mut figures = BTreeMap::new();
    let mut arguments = BTreeMap::<u32, Vec<Argument>>::new();
    for (section, data) in elf.all_of_kind(SECTION_INFO, "a .nv.info section")? {
        each_attribute(data, &mut |attribute, value| {
            if let INFO_REGISTERS | INFO_STACK_SIZE = attribute {
                let value = value.record::<8>(0, "a kernel's attribute")?;
                figures.insert((value.u32(0), attribute), value.u32(4));
            } else if let INFO_PARAMETER | INFO_LARGE_PARAMETER = attribute {
                let value = value.record::<12>(0, "a kernel's parameter")?;
                let size = match attribute {
                    INFO_PARAMETER => value.u32(8) >> 18,
                    _ => value.u16(8).into(),
                };
                let argument = Argument {
                    offset: value.u16(6).into(),
                    size,
                    kind: None,
                };
                arguments.entry(section.info).or_default().push(argument);
            }
            Ok(())
        })?;
    }
    let mut shared_bytes = BTreeMap::new();
    for section in &elf.sections {
        if elf.name(section)?.starts_with(".nv.shared.") {
            shared_bytes.insert(section.info, section.size);
        }
    }
    let symbols = elf.symbols(is_kernel)?;
    let defined = symbols.into_iter().filter(|symbol| symbol.section != 0);
    Ok(defined
        .map(|symbol| {
            let code = u32::from(symbol.section);
            let figure = |attribute| figures.get(&(symbol.index, attribute)).copied();
            let mut arguments = arguments.remove(&code).unwrap_or_default();
            arguments.sort_unstable_by_key(|argument| argument.offset);
            StoredKernel {
                registers: figure(INFO_REGISTERS),
                shared_bytes: Some(shared_bytes.get(&code).copied().unwrap_or(0)),
                // All ones means that recursion leaves the size open.
                scratch_bytes: figure(INFO_STACK_SIZE)
                    .filter(|size| *size != u32::MAX)
                    .map(u64::from),
                arguments: Some(arguments),
                symbol: symbol.name,
                ..StoredKernel::default()
            }
        })
        .collect())
}

fn is_kernel(info: u8, other: u8) -> bool {
    info & 0xf == 2 && other & KERNEL != 0
}

/// The size of each kernel's code section, by symbol; none if the cubin cannot be read.
pub(crate) fn code_sizes(cubin: &[u8]) -> BTreeMap<String, u64> {
    let sizes = Elf::read(Region::whole(&cubin)).and_then(|elf| {
        let sized = elf.symbols(is_kernel)?.into_iter().filter_map(|symbol| {
            let section = elf.sections.get(usize::from(symbol.section))?;
            Some((symbol.name, section.size))
        });
        Ok(sized.collect())
    });
    sizes.unwrap_or_default()
}

/// An attribute is a format byte, its number, and two bytes: its value or, in format 4, the length
/// of the value that follows.
fn each_attribute(data: Region, visit: &mut dyn FnMut(u8, Region) -> Result<()>) -> Result<()> {
    let mut at = 0;
    while at < data.len {
        let header = data.record::<4>(at, "an attribute")?;
        let value = match header.0[0] {
            4 => data.part(at + 4, header.u16(2).into(), "an attribute's value")?,
            _ => data.clamped(at + 2, 2),
        };
        visit(header.0[1], value)?;
        at = value.start - data.start + value.len;
    }
    Ok(())
}
