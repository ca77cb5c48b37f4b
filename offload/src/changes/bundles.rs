//! What differs between two toolchains' builds. Sizes do not count: they follow the code, and the
//! length of the compiler's name.

use std::collections::HashSet;

use super::{Aspect, Changes};
use crate::container::{Bundle, Entry};
use crate::report::{Build, Report};

/// A subject, a property and its value.
type Fact = (String, &'static str, String);

pub fn of_builds(old: &Report, new: &Report) -> Changes {
    let mut changes = Changes::default();
    for (build, bundles) in builds(new) {
        let Some((before, held)) = builds(old).find(|it| it.0.vendor == build.vendor) else {
            continue;
        };
        let vendor = build.vendor.name();
        if before.archs != build.archs || build.archs.is_empty() {
            let gap = format!("{vendor}, build: an architecture does not compile");
            changes.gaps.push(gap);
        } else if changes.outcome(vendor, "build", [&before.run, &build.run]) {
            let (old, new) = (facts(before, held), facts(build, bundles));
            let value = |facts: &[Fact], key: &Fact| {
                let same = facts.iter().filter(|it| it.0 == key.0 && it.1 == key.1);
                match Vec::from_iter(same.map(|it| &*it.2)).join(", ") {
                    values if values.is_empty() => "none".to_owned(),
                    values => values,
                }
            };
            let mut seen = HashSet::new();
            for key in old.iter().chain(&new) {
                if seen.insert((&key.0, key.1)) {
                    let values = [value(&old, key), value(&new, key)];
                    changes.note(Aspect::Bundles, [vendor, &key.0, key.1], values);
                }
            }
        }
    }
    changes
}

fn builds(report: &Report) -> impl Iterator<Item = (&Build, &[Bundle])> {
    let mut rest = report.bundles.as_slice();
    report.builds.iter().map(move |build| {
        let count: usize = build.files.iter().map(|file| file.bundles).sum();
        (build, rest.split_off(..count).unwrap_or_default())
    })
}

fn facts(build: &Build, bundles: &[Bundle]) -> Vec<Fact> {
    let mut facts = Vec::new();
    for file in &build.files {
        facts.push((file.name.clone(), "format", file.format.clone()));
    }
    for bundle in bundles {
        let compression = (bundle.compression).map(|it| format!("{} v{}", it.codec, it.version));
        facts.push((String::new(), "container", bundle.format.to_string()));
        facts.extend(compression.map(|it| (String::new(), "compression", it)));
        facts.extend(bundle.entries.iter().flat_map(entry_facts));
    }
    facts
}

fn entry_facts(entry: &Entry) -> Vec<Fact> {
    let subject = match &entry.arch {
        Some(arch) => format!("{arch} {}", entry.kind),
        None => entry.kind.to_string(),
    };
    let elf = entry.elf.as_ref();
    let version = elf.and_then(|it| it.code_object_version);
    let ptx = entry.ptx_version;
    let properties = [
        ("entry ID", Some(entry.id.clone())),
        ("compression", entry.codec.map(|it| it.to_string())),
        (
            "PTX version",
            ptx.map(|[major, minor]| format!("{major}.{minor}")),
        ),
        ("code object version", version.map(|it| it.to_string())),
        ("ELF flags", elf.map(|it| format!("{:#x}", it.flags))),
    ];
    let fact = |(property, value): (_, Option<String>)| Some((subject.clone(), property, value?));
    properties.into_iter().filter_map(fact).collect()
}
