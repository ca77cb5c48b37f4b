//! A report: each target's listings, the tables across targets, then the builds.

use std::io::{self, Write};
use std::slice;

use anstyle::{AnsiColor, Style};

use offload::highlight;
use offload::report::{Line, Listing, Report, Run, Syntax, Target};
use offload::request::{CompileRequest, View};
use offload::target::{self, Vendor};

use super::{ALARM, BOLD, DIM, PLAIN, Pen, messages, say};
use crate::cli::inspect::tree;
use crate::export::columns::{self, LISTING_VIEWS};
use crate::export::tables::{self, Sheet, Wanted};
use crate::export::text::pieces;

/// Results go to standard output, and messages to standard error.
pub fn report(
    request: &CompileRequest,
    report: &Report,
    library_functions: bool,
) -> io::Result<()> {
    let mut pen = super::standard_output();
    report.notes.iter().for_each(|note| say("note", note));
    for target in &report.targets {
        pen.target(target)?;
    }
    let layouts = columns::layouts(request, report);
    let columns = columns::join(layouts, slice::from_ref(request), slice::from_ref(report));
    let sheet = Sheet {
        columns: columns::distinct(&columns),
        library_functions,
        selected: None,
    };
    for table in sheet.tables(Wanted::All) {
        pen.table(&table)?;
    }
    let has_remarks = report.targets.iter().any(|it| !it.remarks.is_empty());
    if request.views.contains(&View::Remarks) && !has_remarks {
        pen.out.flush()?;
        say("note", "there are no remarks; most need -O1 or more");
    }
    pen.builds(report)?;
    pen.out.flush()
}

/// Loads the grammars while the compiler runs, since that takes as long as a quick compile.
pub fn prepare_colours(request: &CompileRequest) {
    let mut vendors: Vec<_> = request
        .archs
        .iter()
        .filter_map(|it| Vendor::of(&target::normalize(it)))
        .collect();
    vendors.extend(request.archs.is_empty().then(|| request.language.vendor()));
    let asks = |view| request.views.contains(&view);
    let syntaxes = [
        (
            Syntax::Ptx,
            asks(View::Asm) && vendors.contains(&Vendor::Nvidia),
        ),
        (
            Syntax::Gcn,
            asks(View::Asm) && vendors.contains(&Vendor::Amd),
        ),
        (Syntax::Llvm, asks(View::Ir) || asks(View::LinkedIr)),
    ];
    std::thread::spawn(move || {
        for (syntax, _) in syntaxes.into_iter().filter(|(_, needed)| *needed) {
            let text = "  add %r1, 2".into();
            highlight::apply(&mut Listing {
                syntax,
                lines: vec![Line {
                    text,
                    ..Line::default()
                }],
                ..Listing::default()
            });
        }
    });
}

impl<W: Write> Pen<W> {
    fn target(&mut self, target: &Target) -> io::Result<()> {
        let bridged = if target.bridged { " (bridged)" } else { "" };
        let steps = || target.steps.iter();
        for step in steps().filter(|step| step.library_file().is_some()) {
            self.heading(&format!("{}: {}", target.arch, step.name), &step.run, true)?;
        }
        self.heading(&format!("{}{bridged}", target.arch), &target.run, true)?;
        target.hints.iter().for_each(|hint| say("hint", hint));
        target.asm.iter().try_for_each(|asm| self.listing(asm))?;
        for step in steps().filter(|step| !step.run.ok && step.library_file().is_none()) {
            self.heading(&format!("{}: {}", target.arch, step.name), &step.run, true)?;
        }
        for view in LISTING_VIEWS.into_iter().filter(|&view| view != View::Asm) {
            if let Some((listing, run)) = target.listing(view).zip(columns::run_of(target, view)) {
                // Its warnings are those above.
                let name = format!("{}: {}", target.arch, columns::kind(target, view));
                self.heading(&name, run, false)?;
                self.listing(listing)?;
            }
        }
        Ok(())
    }

    fn heading(&mut self, name: &str, run: &Run, with_messages: bool) -> io::Result<()> {
        match run.ok {
            true => self.line(BOLD, &format!("== {name}"))?,
            false => self.line(ALARM, &format!("== {name} failed"))?,
        }
        if !run.command.is_empty() {
            self.line(DIM, &format!("$ {}", run.command))?;
        }
        if with_messages {
            self.out.flush()?;
            messages(&columns::messages(run));
        }
        Ok(())
    }

    fn listing(&mut self, listing: &Listing) -> io::Result<()> {
        for line in &listing.lines {
            for (token, text) in pieces(line) {
                self.text(token.map_or(PLAIN, style), text)?;
            }
            writeln!(self.out)?;
        }
        (listing.empty_reason.iter()).try_for_each(|reason| self.line(DIM, reason))?;
        writeln!(self.out)
    }

    fn builds(&mut self, report: &Report) -> io::Result<()> {
        let mut bundles = report.bundles.as_slice();
        for build in &report.builds {
            let step = build.failed_step.as_ref().map(|step| format!(": {step}"));
            let name = format!("{} build{}", build.vendor.name(), step.unwrap_or_default());
            self.heading(&name, &build.run, true)?;
            build.notes.iter().for_each(|note| say("note", note));
            for file in &build.files {
                self.line(BOLD, &format!("{}: {}", file.name, file.format))?;
                let own = bundles.split_off(..file.bundles).unwrap_or_default();
                tree::write(&mut self.out, own, false)?;
            }
            writeln!(self.out)?;
            if !build.jobs.is_empty() {
                self.table(&tables::jobs(build))?;
            }
        }
        Ok(())
    }
}

/// The terminal's own sixteen colours, which suit its background.
fn style(token: &str) -> Style {
    match token {
        "opcode" | "type" => AnsiColor::BrightBlue.on_default(),
        "directive" | "keyword" => AnsiColor::Magenta.on_default(),
        "register" => AnsiColor::Cyan.on_default(),
        "number" => AnsiColor::Red.on_default(),
        "string" => AnsiColor::Green.on_default(),
        "label" => AnsiColor::Yellow.on_default(),
        "symbol" => BOLD,
        _ => DIM,
    }
}
