//! What an export points at.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueHint;
use offload::scene::{Frozen, Panel, Pointer};

use crate::export::{self, columns};

#[derive(clap::Args)]
pub struct Selection {
    /// Point the export at source lines, such as 12, 12-15 or util.h:3
    #[arg(long, value_name = "LINES", value_parser = lines, requires = "export", value_hint = ValueHint::Other)]
    lines: Option<Pointer>,
    /// Point the export at a function, by its name or symbol
    #[arg(long, value_name = "NAME", requires = "export", conflicts_with = "lines", value_hint = ValueHint::Other)]
    function: Option<String>,
}

pub fn lines(text: &str) -> Result<Pointer> {
    let (file, range) = match text.rsplit_once(':') {
        Some((file, range)) => (Some(file.trim().to_owned()), range),
        None => (None, text),
    };
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Pointer::Source { file, first, last }),
        _ => bail!("write one line or a range, counting from 1, such as 12, 12-15 or util.h:3"),
    }
}

impl Selection {
    /// `frozen` has one request.
    pub fn pointer(&self, frozen: &Frozen) -> Result<Option<Pointer>> {
        if let Some(name) = &self.function {
            return function(frozen, name.trim()).map(Some);
        }
        let Some(Pointer::Source { file, first, last }) = self.lines.clone() else {
            return Ok(None);
        };
        let request = &frozen.scene.requests[0];
        let wanted = file.as_deref().unwrap_or(request.main_file());
        let files: Vec<_> = export::files(request).collect();
        let exact = files.iter().find(|(name, _)| *name == wanted);
        let ends_so = |it: &&(&str, &str)| Path::new(it.0).ends_with(wanted);
        let (name, source) = exact
            .or_else(|| files.iter().find(ends_so))
            .with_context(|| {
                let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
                format!(
                    "--lines: there is no file {wanted} among {}",
                    names.join(", ")
                )
            })?;
        let length = source.lines().count();
        ensure!(
            first as usize <= length,
            "--lines: {name} ends at line {length}"
        );
        let file = (*name != request.main_file()).then(|| name.to_string());
        Ok(Some(Pointer::Source { file, first, last }))
    }
}

fn function(frozen: &Frozen, wanted: &str) -> Result<Pointer> {
    let found = columns::of(frozen).into_iter().find_map(|column| {
        let target = column.target;
        let listings = column.layout.view.and_then(|view| target.listing(view));
        let listed = listings.iter().flat_map(|it| &it.functions);
        let rows = target.denormals.iter().map(|it| (&it.function, &it.symbol));
        let mut all = rows.chain(listed.map(|it| (&it.name, &it.symbol)));
        let (_, symbol) = all.find(|(name, symbol)| *name == wanted || *symbol == wanted)?;
        Some(Pointer::Cell {
            table: match target.denormals.is_empty() {
                true => Panel::Resources,
                false => Panel::Denormals,
            },
            column: column.index,
            symbol: symbol.clone(),
        })
    });
    found.with_context(|| {
        format!("--function: no view has a function {wanted}; one that was inlined is in --view denormals")
    })
}
