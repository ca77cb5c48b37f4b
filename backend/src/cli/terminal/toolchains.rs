//! What a toolchain says of itself, and what changed between two.

use std::io::{self, Write};

use anstyle::AnsiColor;
use offload::versions::Fact;

use super::{BOLD, DIM, NAME, PLAIN, standard_output};
use crate::export::comparison::Comparison;

pub fn facts(id: &str, facts: &[Fact]) -> io::Result<()> {
    let mut pen = standard_output();
    pen.line(BOLD, &format!("== {id}"))?;
    let width = facts.iter().map(|it| it.label.len()).max().unwrap_or(0);
    for fact in facts {
        for (index, line) in fact.lines.iter().enumerate() {
            let label: &str = if index == 0 { &fact.label } else { "" };
            pen.text(DIM, &format!("{label:width$}  "))?;
            pen.line(PLAIN, line)?;
        }
    }
    pen.out.flush()
}

/// The verdict comes last, where it stays on screen.
pub fn comparison(comparison: &Comparison) -> io::Result<()> {
    let mut pen = standard_output();
    pen.line(BOLD, &comparison.title)?;
    for (side, it) in ["old", "new"].into_iter().zip(&comparison.toolchains) {
        pen.line(DIM, &format!("{side}: {} ({})", it.id, it.versions()))?;
    }
    writeln!(pen.out)?;
    for change in &comparison.code {
        pen.line(BOLD, &format!("== {}", change.title))?;
        for line in change.unified.lines() {
            let style = match line.chars().next() {
                Some('+') => AnsiColor::Green.on_default(),
                Some('-') => AnsiColor::Red.on_default(),
                Some('@') => NAME,
                _ => PLAIN,
            };
            pen.line(style, line)?;
        }
        writeln!(pen.out)?;
    }
    for table in &comparison.tables {
        pen.table(table)?;
    }
    for gap in &comparison.gaps {
        pen.line(PLAIN, &format!("Not compared: {gap}"))?;
    }
    pen.line(BOLD, &comparison.verdict())?;
    pen.out.flush()
}
