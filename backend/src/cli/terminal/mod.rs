//! Writes for a terminal: in colour if that is wanted, and never a control character of a user's.

mod report;
mod table;
mod toolchains;

use std::io::{self, IsTerminal, Write};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use clap::ColorChoice;

pub use self::report::{prepare_colours, report};
pub use self::toolchains::{comparison, facts};
use crate::export::text::printable;

pub const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
const ALARM: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const NAME: Style = AnsiColor::Cyan.on_default();

/// Holds for the rest of the process. Left automatic, it follows `NO_COLOR` and its kin.
pub fn choose_colour(choice: ColorChoice) {
    match choice {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    }
    .write_global();
}

pub fn has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

pub struct Pen<W> {
    out: W,
    colour: bool,
}

pub fn standard_output() -> Pen<impl Write> {
    Pen {
        out: io::BufWriter::new(io::stdout().lock()),
        colour: has_colour(),
    }
}

impl<W: Write> Pen<W> {
    fn text(&mut self, style: Style, text: &str) -> io::Result<()> {
        let style = if self.colour { style } else { PLAIN };
        write!(self.out, "{style}{}{style:#}", printable(text))
    }

    fn line(&mut self, style: Style, text: &str) -> io::Result<()> {
        self.text(style, text)?;
        writeln!(self.out)
    }
}

/// Writes a file's text: exactly, unless a terminal would act on some of it.
pub fn document(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if out.is_terminal() {
        text.lines()
            .try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    } else {
        out.write_all(text.as_bytes())?;
    }
    out.flush()
}

/// To standard error. `kind` is one such as `note` or `error`.
pub fn say(kind: &str, message: &str) {
    messages(&format!("{kind}: {message}"));
}

/// To standard error, with each message's kind in colour.
pub fn messages(text: &str) {
    const KINDS: [(&str, Style); 5] = [
        ("error:", ALARM),
        ("warning:", WARNING),
        ("note:", NAME),
        ("remark:", NAME),
        ("hint:", NAME),
    ];
    let mut pen = Pen {
        out: io::BufWriter::new(io::stderr().lock()),
        colour: AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never,
    };
    let written = text.lines().try_for_each(|line| {
        let kinds = KINDS.iter().filter(|_| !line.starts_with(' '));
        let found = kinds.filter_map(|(kind, style)| Some((line.find(kind)?, kind, style)));
        match found.min_by_key(|(at, ..)| *at) {
            Some((at, kind, style)) => {
                pen.text(PLAIN, &line[..at])?;
                pen.text(*style, kind)?;
                pen.line(PLAIN, &line[at + kind.len()..])
            }
            None => pen.line(PLAIN, line),
        }
    });
    // There is nowhere left to report that.
    written.ok();
}

/// Starts a terminal's screen anew.
pub fn clear() -> io::Result<()> {
    let mut out = io::stdout().lock();
    if out.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb") {
        out.write_all(b"\x1b[H\x1b[2J")?;
    }
    out.flush()
}
