//! A shell script that writes a scene's files and runs its commands.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use data_encoding::HEXLOWER;
use offload::report::{Listing, Run, Syntax};
use offload::request::View;
use offload::scene::Frozen;
use sha2::{Digest, Sha256};

use super::columns::{self, Column, LISTING_VIEWS};
use super::shell::{self, Word};
use super::text::{is_unprintable, printable, slug};
use crate::toolchain::quote;

const OPENING: &str = include_str!("opening.sh");
const SWITCHING: &str = include_str!("switching.sh");

/// Steps that are of use only to us: a syntax tree of many megabytes, and a run on altered files.
const PROBES: [&str; 2] = ["sides", "skipped"];

/// The toolchain's folders that a machine's own can stand in for, with the variable of each.
const FOLDERS: [(&str, &str); 3] = [
    ("/llvm/bin", "LLVM_BIN"),
    ("/cuda", "CUDA_PATH"),
    ("/rocm", "ROCM_PATH"),
];

pub fn script(frozen: &Frozen, link: Option<&str>) -> String {
    let columns = columns::of(frozen);
    let targets = columns::distinct(&columns);
    let mut script = Script::default();
    let only_toolchain = super::only_toolchain(frozen, &targets);
    for (index, (request, report)) in frozen
        .scene
        .requests
        .iter()
        .zip(&frozen.reports)
        .enumerate()
    {
        let folder = shell::source_folder(index);
        if only_toolchain.is_none() && !report.targets.is_empty() {
            write!(script.body, "\nswitch {}", quote(&report.toolchain)).ok();
        }
        writeln!(script.body, "\nenter {folder}").ok();
        for (name, source) in shell::files(request) {
            script.body += &write_file(name, source);
        }
        let own: Vec<_> = targets
            .iter()
            .filter(|it| it.layout.request == index)
            .collect();
        // The host's command links those of the devices.
        for target in &report.targets {
            for step in target.steps.iter().filter(|it| it.library_file().is_some()) {
                let name = format!("{}.{}.out", slug(&target.arch), slug(&step.name));
                script.run(&name, &step.run, None);
            }
        }
        own.iter().for_each(|column| script.column(column));
        for build in &report.builds {
            let name = slug(&build.vendor.name().to_lowercase());
            script.run(&format!("{name}-build.out"), &build.run, None);
            for file in &build.files {
                let kept = script.name(&format!("{name}-{}", file.name));
                writeln!(script.body, "keep {} {}", quote(&file.name), quote(&kept)).ok();
            }
        }
    }

    let mut text = format!("#!/bin/sh\n# {}\n", printable(&super::title(frozen)));
    writeln!(
        text,
        "# Made by Offload Explorer with {}.",
        super::versions(frozen)
    )
    .ok();
    text.extend(link.map(|link| format!("# {}\n", printable(link))));
    text += &super::naming_toolchain(OPENING, frozen, only_toolchain.unwrap_or(0));
    text.push('\n');
    if only_toolchain.is_none() {
        text += SWITCHING;
        script.needs.clear();
    }
    for (variable, program) in &script.needs {
        writeln!(text, "need {variable} {}", quote(program)).ok();
    }
    text + "begin \"$@\"\n" + &script.body + "\nfinish\n"
}

#[derive(Default)]
struct Script {
    body: String,
    /// A variable, and what must lie in its folder.
    needs: BTreeSet<(&'static str, String)>,
    names: HashSet<String>,
}

impl Script {
    fn column(&mut self, column: &Column) {
        let (target, label) = (column.target, slug(&column.label));
        let assembly = format!("{label}.{}", extension(View::Asm, target.asm.as_ref()));
        let assembly = self.run(&assembly, &target.run, target.asm.as_ref());
        let steps: Vec<_> = target
            .steps
            .iter()
            .filter(|it| it.library_file().is_none() && !PROBES.contains(&&*it.name))
            .collect();
        let mut done = HashSet::new();
        let view_of = |name: &str| LISTING_VIEWS.into_iter().find(|view| view.name() == name);
        // Several views may be read from one command's output; the listing has it as it was.
        done.extend(
            steps
                .iter()
                .filter(|it| view_of(&it.name).is_some())
                .map(|it| &it.run.command),
        );
        for step in steps {
            let view = view_of(&step.name);
            if view.is_none() && !done.insert(&step.run.command) {
                continue;
            }
            let commands = shell::commands(&step.run.command);
            let input = commands
                .iter()
                .flatten()
                .find(|it| ["a.ptx", "a.s"].contains(&&*it.before));
            if let Some((input, assembly)) = input.zip(assembly.as_ref()) {
                writeln!(
                    self.body,
                    "cp \"$results\"/{} {}",
                    quote(assembly),
                    input.before
                )
                .ok();
            }
            let listing = view.and_then(|view| target.listing(view));
            let extension = view.map_or(format!("{}.out", slug(&step.name)), |view| {
                extension(view, listing).into()
            });
            self.run(&format!("{label}.{extension}"), &step.run, listing);
        }
    }

    /// One that no other result has.
    fn name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        for number in 2.. {
            if self.names.insert(name.clone()) {
                break;
            }
            name = format!("{number}-{wanted}");
        }
        name
    }

    /// Gives the name of the result, unless there was no command.
    fn run(&mut self, name: &str, run: &Run, listing: Option<&Listing>) -> Option<String> {
        let commands = shell::commands(&run.command);
        let (last, earlier) = commands.split_last()?;
        for command in earlier {
            let program = [&*command[0].before, &command[0].after].concat();
            let program = slug(program.rsplit('/').next().unwrap_or_default());
            let label = name.split('.').next().unwrap_or_default();
            self.command(&format!("{label}.{program}.out"), "succeeds", command);
        }
        // Such a listing names the folders of whoever runs the command.
        let is_portable = |it: &&Listing| {
            !["$TOOLCHAIN", "$BRIDGE", "$SCRATCH"]
                .iter()
                .any(|name| it.raw.contains(name))
        };
        let expected = match listing.filter(is_portable) {
            _ if !run.ok => "fails".to_owned(),
            Some(listing) => HEXLOWER.encode(&Sha256::digest(&listing.raw)),
            None => "succeeds".into(),
        };
        Some(self.command(name, &expected, last))
    }

    fn command(&mut self, name: &str, expected: &str, words: &[Word]) -> String {
        let name = self.name(name);
        write!(self.body, "\nrun {} {expected}", quote(&name)).ok();
        let words: Vec<_> = words.iter().map(|word| self.word(word)).collect();
        writeln!(
            self.body,
            " \\\n    {}",
            shell::wrap(words).join(" \\\n    ")
        )
        .ok();
        name
    }

    fn word(&mut self, word: &Word) -> String {
        let Some(placeholder) = word.placeholder else {
            return users_word(&word.before);
        };
        let part = |text: &str| {
            if text.is_empty() {
                String::new()
            } else {
                users_word(text)
            }
        };
        let spell = |variable: &str, after: &str| {
            format!("{}\"${variable}\"{}", part(&word.before), part(after))
        };
        if placeholder == "$BRIDGE" {
            self.needs.insert(("BRIDGE", ".".into()));
            return spell("BRIDGE", &word.after);
        }
        for (folder, variable) in FOLDERS {
            if let Some(after) = word.after.strip_prefix(folder) {
                self.needs
                    .insert((variable, after.strip_prefix('/').unwrap_or(".").into()));
                return spell(variable, after);
            }
        }
        // The machine's own headers stand in for the toolchain's.
        format!("${{TOOLCHAIN:+{}}}", spell("TOOLCHAIN", &word.after))
    }
}

fn extension(view: View, listing: Option<&Listing>) -> &'static str {
    match (view, listing.map(|listing| listing.syntax)) {
        (View::Ir, _) => "ll",
        (View::LinkedIr, _) => "linked.ll",
        (View::Preprocessed, _) => "ii",
        (View::Machine, _) => "machine.txt",
        (_, Some(Syntax::Ptx)) => "ptx",
        _ => "s",
    }
}

/// A quoted line break stays as it is, since `$(…)` would drop one at the end.
fn users_word(text: &str) -> String {
    if text.contains(|c| c != '\n' && is_unprintable(c)) {
        format!("\"$(printf '%b' '{}')\"", escapes(text))
    } else {
        quote(text)
    }
}

/// For `printf %b`, inside single quotes.
fn escapes(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\\' => escaped += r"\\",
            '\'' => escaped += r"'\''",
            '\n' => escaped += r"\n",
            '\r' => escaped += r"\r",
            _ if is_unprintable(c) => {
                let bytes = c.to_string().into_bytes().into_iter();
                escaped.extend(bytes.map(|byte| format!("\\0{byte:03o}")));
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Byte for byte, since assembly for AMD holds each file's checksum.
fn write_file(name: &str, source: &str) -> String {
    let name = quote(name);
    let (lines, last) = source.split_at(source.rfind('\n').map_or(0, |at| at + 1));
    if source.contains(|c| c != '\n' && is_unprintable(c)) {
        let lines = source.split_inclusive('\n');
        let lines: String = lines.map(|it| format!(" \\\n'{}'", escapes(it))).collect();
        return format!("printf '%b'{lines} | write {name}\n");
    }
    let taken: HashSet<_> = lines.lines().collect();
    let mut ends = (0_usize..).map(|number| match number {
        0 => "END_OF_FILE".into(),
        _ => format!("END_OF_FILE_{number}"),
    });
    let end: String = ends
        .find(|end| !taken.contains(end.as_str()))
        .unwrap_or_default();
    let mut text = format!("write {name} <<'{end}'\n{lines}{end}\n");
    if !last.is_empty() {
        writeln!(text, "printf '%s' {} >>./{name}", quote(last)).ok();
    }
    text
}
