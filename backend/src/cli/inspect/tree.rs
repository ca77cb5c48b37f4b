//! Bundles as a tree for the terminal.

use std::io::{self, Write};

use indicatif::HumanBytes;
use offload::container::{self, Bundle, ElfHeader, Entry, StoredKernel, join};
use offload::number::count;

use crate::cli::terminal::{DIM, NAME, PLAIN, has_colour};

const BAR_CELLS: u128 = 12;

/// Writes each bundle with its entries; with `details`, also their IDs explained and their kernels.
pub fn write(out: &mut impl Write, bundles: &[Bundle], details: bool) -> io::Result<()> {
    let [name, quiet] = if has_colour() {
        [NAME, DIM]
    } else {
        [PLAIN; 2]
    };
    for (index, bundle) in bundles.iter().enumerate() {
        let gap = if index == 0 { "" } else { "\n" };
        writeln!(out, "{gap}{}. {}", index + 1, printable(&heading(bundle)))?;
        let ids: Vec<_> = bundle
            .entries
            .iter()
            .map(|entry| printable(&entry.id))
            .collect();
        let id_width = ids.iter().map(|id| id.chars().count()).max().unwrap_or(0);
        let largest = bundle
            .entries
            .iter()
            .map(|entry| entry.size)
            .max()
            .unwrap_or(0);
        for (position, (entry, id)) in bundle.entries.iter().zip(&ids).enumerate() {
            let (branch, stem) = if position + 1 == ids.len() {
                ("└─", " ")
            } else {
                ("├─", "│")
            };
            let (size, bar) = (HumanBytes(entry.size).to_string(), bar(entry.size, largest));
            writeln!(
                out,
                "{branch} {name}{id:id_width$}{name:#}  {:11} {size:>10} {quiet}{bar} {}{quiet:#}",
                entry.kind,
                notes(entry)
            )?;
            if details {
                for line in detail_lines(entry) {
                    writeln!(out, "{stem}    {}", printable(&line))?;
                }
            }
        }
    }
    Ok(())
}

/// A table of the device code by architecture.
pub(super) fn summary(bundles: &[Bundle]) -> String {
    let rows = container::summarize(bundles);
    let archs: Vec<_> = rows
        .iter()
        .map(|row| printable(row.arch.as_deref().unwrap_or("unknown")))
        .collect();
    let width = archs
        .iter()
        .map(|arch| arch.chars().count())
        .max()
        .unwrap_or(0);
    let largest = rows.iter().map(|row| row.size).max().unwrap_or(0);
    let mut table = format!("{} by architecture:\n", count(bundles.len(), "bundle"));
    for (row, arch) in rows.iter().zip(archs) {
        let (size, bar) = (HumanBytes(row.size).to_string(), bar(row.size, largest));
        let bundles = count(row.bundles, "bundle");
        table += &format!(
            "   {arch:width$}  {:11} {size:>10} {bar} in {bundles}\n",
            row.kind
        );
    }
    table
}

/// Text from a file, with whatever a terminal would act on or hide spelt as an escape.
pub(super) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            ' '..='~' => safe.push(c),
            _ => safe.extend(c.escape_debug()),
        }
    }
    safe
}

fn bar(size: u64, largest: u64) -> String {
    let cells = (u128::from(size) * BAR_CELLS).div_ceil(largest.max(1).into());
    (0..BAR_CELLS)
        .map(|cell| if cell < cells { '█' } else { '·' })
        .collect()
}

fn heading(bundle: &Bundle) -> String {
    let bytes = |size| HumanBytes(size).to_string();
    let (title, extent) = (bundle.title(), bundle.extent(bytes));
    format!("{title} at {:#x}, {extent}", bundle.offset)
}

fn notes(entry: &Entry) -> String {
    let elf = entry.elf.as_ref();
    let notes = [
        Some(format!("at {:#x}", entry.offset)),
        entry
            .codec
            .map(|codec| format!("{} as {codec}", HumanBytes(entry.stored_size))),
        elf.and_then(|elf| elf.code_object_version)
            .map(|version| format!("v{version}")),
        entry
            .ptx_version
            .map(|[major, minor]| format!("PTX {major}.{minor}")),
        elf.filter(|elf| elf.relocatable)
            .map(|_| "relocatable".to_owned()),
        entry
            .kernels
            .as_ref()
            .map(|kernels| count(kernels.len(), "kernel")),
        entry.damaged.then(|| "damaged".to_owned()),
    ];
    join(notes)
}

fn detail_lines(entry: &Entry) -> Vec<String> {
    let fields = container::explain(entry).into_iter();
    let mut lines: Vec<_> = fields
        .map(|field| format!("{} {}: {}", field.name, field.value, field.meaning))
        .collect();
    let flags = |elf: &ElfHeader| format!("e_flags {:#x}: {}", elf.flags, elf.flags_in_words());
    lines.extend(entry.elf.as_ref().map(flags));
    for kernel in entry.kernels.iter().flatten() {
        lines.push(format!("kernel {}", kernel.symbol));
        let indented = [kernel.resources(), arguments(kernel)]
            .into_iter()
            .filter(|line| !line.is_empty());
        lines.extend(indented.map(|line| format!("  {line}")));
    }
    lines
}

fn arguments(kernel: &StoredKernel) -> String {
    let arguments = kernel.arguments.iter().flatten();
    let (hidden, own): (Vec<_>, Vec<_>) = arguments.partition(|it| it.is_hidden());
    let own = own.iter().map(|argument| {
        let kind = argument
            .kind
            .as_ref()
            .map_or(String::new(), |kind| format!(" {kind}"));
        Some(format!("{} B{kind} at {}", argument.size, argument.offset))
    });
    let hidden = (!hidden.is_empty()).then(|| format!("{} hidden", hidden.len()));
    match join(own.chain([hidden])) {
        none if none.is_empty() => none,
        list => format!("arguments: {list}"),
    }
}
