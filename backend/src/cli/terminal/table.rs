//! A table, with its notes.

use std::io::{self, Write};

use anstyle::Style;

use super::{ALARM, BOLD, DIM, NAME, PLAIN, Pen, WARNING};
use crate::export::tables::{Cell, Table, Tone};
use crate::export::text::{printable, prose};

/// A wider cell, such as a template's name, ends its line, and the row goes on below.
const WIDEST: usize = 48;
const GAP: usize = 2;

impl<W: Write> Pen<W> {
    pub(super) fn table(&mut self, table: &Table) -> io::Result<()> {
        self.line(BOLD, &format!("== {}", table.title))?;
        let mut widths = vec![0; table.head.len()];
        for row in table.rows.iter().chain([&table.head]) {
            for (widest, own) in widths.iter_mut().zip(row.iter().map(width)) {
                *widest = (*widest).max(if own <= WIDEST { own } else { 0 });
            }
        }
        if !table.rows.is_empty() {
            self.row(&table.head, &widths, |_| BOLD)?;
        }
        for row in &table.rows {
            self.row(row, &widths, |cell| style(cell.tone, cell.is_code))?;
        }
        for note in &table.notes {
            self.text(PLAIN, if note.nested { "    " } else { "- " })?;
            for (is_code, text) in prose(&note.text) {
                match is_code && !self.colour {
                    true => self.text(PLAIN, &format!("`{text}`"))?,
                    false if is_code => self.text(NAME, text)?,
                    false => self.text(style(note.tone, false), text)?,
                }
            }
            writeln!(self.out)?;
        }
        writeln!(self.out)
    }

    fn row(&mut self, row: &[Cell], widths: &[usize], style: fn(&Cell) -> Style) -> io::Result<()> {
        let (mut at, mut start) = (0, 0);
        for (cell, room) in row.iter().zip(widths) {
            if !cell.text.is_empty() {
                if at > 0 && at + GAP > start {
                    writeln!(self.out)?;
                    at = 0;
                }
                write!(self.out, "{:1$}", "", start - at)?;
                self.text(style(cell), &[&cell.text, cell.tone.mark()].concat())?;
                at = start + width(cell);
            }
            start += room + GAP;
        }
        writeln!(self.out)
    }
}

fn width(cell: &Cell) -> usize {
    printable(&cell.text).chars().count() + cell.tone.mark().chars().count()
}

fn style(tone: Tone, is_code: bool) -> Style {
    match tone {
        Tone::Plain if is_code => NAME,
        Tone::Plain => PLAIN,
        Tone::Quiet => DIM,
        Tone::Differs => WARNING,
        Tone::Alarm => ALARM,
    }
}
