//! A lit test: RUN lines, then the sources and the FileCheck patterns as parts for `split-file`.

mod subject;

use std::collections::{HashMap, HashSet};

use offload::checks::{self, Checks};
use offload::report::{Report, Run};
use offload::request::View;
use offload::scene::Frozen;
use offload::target::HOST;

use self::subject::{Subject, listings};
use super::Unexportable;
use super::columns::{self, Column};
use super::shell::{self, Word};
use super::text::{printable, slug};
use crate::toolchain::quote;

/// Until the line `END.` lit looks for keywords, so no text of the user's is in these comments.
const INSTRUCTIONS: &str = r##"#
# It needs lit, FileCheck and split-file. To run it alone, in a folder of its own:
#   eval "$(offload-explorer toolchains env)"
#   sed -n '/^$/q; s/^#> //p' THIS.test >lit.cfg && lit -v THIS.test
# LLVM_BIN may name the folder of another clang++.
#
#> import os, shlex, lit.formats
#> config.name, config.suffixes = "offload", [".test"]
#> config.test_format = lit.formats.ShTest()
#> toolchain = os.environ.get("TOOLCHAIN") or lit_config.fatal("set TOOLCHAIN first")
#> programs = os.environ.get("LLVM_BIN") or toolchain + "/llvm/bin"
#> folders = {"%clangxx": programs + "/clang++", "%{toolchain}": toolchain, "%{bridge}": os.environ.get("BRIDGE", "")}
#> config.substitutions += [(name, shlex.quote(path)) for name, path in folders.items()]

# RUN: rm -rf %t && split-file %s %t
"##;

pub fn test(frozen: &Frozen, link: Option<&str>) -> Result<String, Unexportable> {
    let columns = columns::of(frozen);
    let mut compiled = columns::distinct(&columns);
    compiled.retain(|column| column.target.run.ok);
    if compiled.is_empty() {
        return Err(Unexportable(
            "no column compiled, so there is nothing to check".into(),
        ));
    }
    let Some(toolchain) = super::only_toolchain(frozen, &compiled) else {
        return Err(Unexportable(
            "a lit test runs one compiler, and these columns have several; keep those of one"
                .into(),
        ));
    };
    let subject = Subject::of(frozen, &columns);
    let mut test = Test::default();
    for column in compiled {
        test.add(column, &frozen.reports[column.layout.request], &subject)?;
    }
    if test.checks.is_empty() {
        return Err(Unexportable(
            "there is nothing to check: no assembly, IR or denormal table has the selected functions".into(),
        ));
    }

    let mut text = format!(
        "# Made by Offload Explorer with {}.\n",
        super::versions(frozen)
    );
    text.extend(link.map(|link| format!("# {}\n", printable(link))));
    text += &super::naming_toolchain(INSTRUCTIONS, frozen, toolchain);
    text += &test.runs;
    text += "\n# END.\n";
    text += &test.checks;
    for request in test.requests {
        let folder = shell::source_folder(request);
        for (name, source) in shell::files(&frozen.scene.requests[request]) {
            text += &part(&format!("{folder}/{name}"), source)?;
        }
    }
    Ok(text)
}

#[derive(Default)]
struct Test {
    runs: String,
    checks: String,
    /// Whose files are needed.
    requests: Vec<usize>,
    /// The libraries' commands that it has, by request.
    built: HashSet<(usize, String)>,
    /// How often each was wanted.
    names: HashMap<String, usize>,
}

impl Test {
    fn add(
        &mut self,
        column: &Column,
        report: &Report,
        subject: &Subject,
    ) -> Result<(), Unexportable> {
        let (target, symbols) = (column.target, subject.symbols_in(column));
        let mut runs = String::new();
        let modes = columns::run_of(target, View::Denormals).filter(|_| target.linked_ir.is_none());
        if let Some(run) = modes {
            // The table does not say in which order the module has them, so each is checked apart.
            let rows = target
                .denormals
                .iter()
                .filter(|row| !row.from_ptx && symbols.contains(&*row.symbol));
            let checked: Vec<_> = rows
                .filter_map(|row| Some((row, checks::of_modes(row)?)))
                .collect();
            let output = format!("%t/{}.ll", self.name(&column.label));
            if !checked.is_empty() {
                runs += &format!("# RUN: {} >{output}\n", command(run)?);
            }
            for (row, checks) in checked {
                let check = self.file_check(&format!("{}-{}", column.label, row.function), checks);
                runs += &format!("# RUN: {check} --input-file={output}\n");
            }
        }
        for (view, listing) in listings(column) {
            let checks =
                checks::of_listing(listing, &symbols, &subject.picks(column, view, listing));
            if let Some((checks, run)) = checks.zip(columns::run_of(target, view)) {
                let check = self.file_check(&format!("{}-{}", column.label, view.name()), checks);
                runs += &format!("# RUN: {} \\\n# RUN:   | {check}\n", command(run)?);
            }
        }
        if runs.is_empty() {
            return Ok(());
        }
        let request = column.layout.request;
        if !self.requests.contains(&request) {
            self.requests.push(request);
        }
        self.runs += &format!("\n# RUN: cd %t/{}\n", shell::source_folder(request));
        // The host's command links the libraries of the devices.
        let linked = report
            .targets
            .iter()
            .filter(|it| [&*it.arch, HOST].contains(&&*target.arch));
        for step in linked.flat_map(|it| &it.steps) {
            if step.library_file().is_some()
                && self.built.insert((request, step.run.command.clone()))
            {
                self.runs += &format!("# RUN: {}\n", command(&step.run)?);
            }
        }
        self.runs += &runs;
        Ok(())
    }

    /// One that no other file has.
    fn name(&mut self, wanted: &str) -> String {
        let name = slug(wanted);
        let uses = self.names.entry(name.clone()).or_default();
        *uses += 1;
        match *uses {
            1 => name,
            number => format!("{name}.{number}"),
        }
    }

    /// Adds the patterns, and gives the command that applies them.
    fn file_check(&mut self, name: &str, checks: Checks) -> String {
        let file = format!("{}.checks", self.name(name));
        self.checks += &format!("\n#--- {file}\n{}\n", checks.lines.join("\n"));
        let absent = (checks.absent.iter()).map(|it| format!(" --implicit-check-not={it}"));
        format!("FileCheck %t/{file}{}", absent.collect::<String>())
    }
}

fn command(run: &Run) -> Result<String, Unexportable> {
    if run.command.contains(char::is_control) {
        return Err(Unexportable(
            "a flag holds a line break or another control character, which a RUN line cannot"
                .into(),
        ));
    }
    // lit puts in its line numbers before it looks at `%%`.
    let text = |text: &str| match text {
        "" => String::new(),
        text => quote(text).replace('%', "%%").replace("%(", "%''("),
    };
    let word = |word: &Word| match (word.placeholder, word.after.as_str()) {
        (None, _) if word.before.is_empty() => "''".into(),
        (None, _) => text(&word.before),
        (Some("$TOOLCHAIN"), "/llvm/bin/clang++") => "%clangxx".into(),
        (Some(name), after) => {
            let (before, name) = (text(&word.before), name[1..].to_lowercase());
            format!("{before}%{{{name}}}{}", text(after))
        }
    };
    let words: Vec<_> = shell::commands(&run.command)
        .iter()
        .flatten()
        .map(word)
        .collect();
    Ok(shell::wrap(words).join(" \\\n# RUN:   "))
}

fn part(name: &str, source: &str) -> Result<String, Unexportable> {
    if source.contains('\0') {
        return Err(Unexportable(format!(
            "{name} holds a NUL character, at which split-file stops"
        )));
    }
    let mut part = format!("\n#--- {name}\n");
    for line in source.lines() {
        // A comment such as `//--- helpers` would start another part.
        let bytes = line.as_bytes();
        let marker = bytes
            .strip_prefix(b"//")
            .or(bytes.get(1..))
            .unwrap_or_default();
        part.extend(marker.starts_with(b"--- ").then_some(' '));
        part.extend([line, "\n"]);
    }
    Ok(part)
}
