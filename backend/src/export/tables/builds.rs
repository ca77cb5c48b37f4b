//! What a build holds, and the driver's jobs in it.

use indicatif::HumanBytes;
use offload::report::{Build, Report};
use offload::scene::Pointer;

use super::{Cell, Table, Tone};

pub fn bundles(report: &Report, pointer: Option<&Pointer>) -> Table {
    let mut table = Table::new("Bundles", &["bundle", "entry", "kind", "size"], &[]);
    for (bundle, contents) in report.bundles.iter().enumerate() {
        for (entry, held) in contents.entries.iter().enumerate() {
            table.rows.push(vec![
                Cell::plain(if entry == 0 {
                    contents.title()
                } else {
                    String::new()
                }),
                Cell::code(&held.id).selected(pointer == Some(&Pointer::Entry { bundle, entry })),
                Cell::plain(held.kind.to_string()).toned(Tone::Alarm, held.damaged),
                Cell::plain(HumanBytes(held.size).to_string()),
            ]);
        }
    }
    for build in &report.builds {
        if !build.run.ok {
            let step = build.failed_step.as_ref().map(|step| format!(" ({step})"));
            let (vendor, step) = (build.vendor.name(), step.unwrap_or_default());
            table.note(Tone::Alarm, format!("The {vendor} build failed{step}."));
        }
        (build.notes.iter()).for_each(|note| table.note(Tone::Plain, note.clone()));
    }
    table
}

pub fn jobs(build: &Build) -> Table {
    let mut table = Table::new("Jobs", &["job", "name", "arch", "reads", "command"], &[]);
    for (job, number) in build.jobs.iter().zip(1_usize..) {
        let inputs: Vec<_> = job.inputs.iter().map(|it| (it + 1).to_string()).collect();
        table.rows.push(vec![
            Cell::plain(number.to_string()),
            Cell::plain(&job.name),
            Cell::plain(job.arch.as_deref().unwrap_or_default()),
            Cell::plain(inputs.join(",")),
            Cell::code(&job.command),
        ]);
    }
    table
}
