//! A link in two sentences, for the card that a chat or a review tool shows.

use offload::report::{DenormalMode, Origin, Severity, Target};
use offload::scene::{ColumnLayout, Frozen, Pointer};

use super::layout::{source_of, target_of};
use crate::export;

/// Such as `saxpy in source.cu on sm_80, gfx90a`.
pub fn title(frozen: &Frozen) -> String {
    let kernels = frozen.reports[0]
        .targets
        .iter()
        .map(|it| it.kernels.as_slice());
    let subject = match kernels.max_by_key(|it| it.len()).unwrap_or_default() {
        [] => String::new(),
        [only] => format!("{} in ", cut(&only.name, 40)),
        [first, rest @ ..] => format!("{} and {} more in ", cut(&first.name, 40), rest.len()),
    };
    cut(&(subject + &export::title(frozen)), 120)
}

/// Such as `clang 21.1.8, -O3. sm_80: 10 registers, f32 ieee. gfx90a: error: …`
pub fn description(frozen: &Frozen) -> String {
    const MOST_CHARACTERS: usize = 300;
    let columns = frozen.scene.layout.columns.iter();
    let figures = columns.map(|it| format!("{}: {}", it.arch, figures(frozen, it)));
    let sentences = selection(frozen)
        .into_iter()
        .chain([build(frozen)])
        .chain(figures);
    cut(&sentences.collect::<Vec<_>>().join(". "), MOST_CHARACTERS)
}

/// The compilers and the flags.
pub fn build(frozen: &Frozen) -> String {
    let versions = frozen.toolchains.iter().map(|it| it.versions());
    let compilers = versions.filter_map(|it| Some(it.split(',').next()?.to_owned()));
    let flags = frozen.scene.requests[0].flags.trim();
    let flags = (!flags.is_empty()).then(|| cut(flags, 80));
    compilers.chain(flags).collect::<Vec<_>>().join(", ")
}

/// The first line that the link points at.
fn selection(frozen: &Frozen) -> Option<String> {
    let (place, line) = match frozen.scene.layout.pointer.as_ref()? {
        Pointer::Source { file, first, .. } => {
            let request = &frozen.scene.requests[0];
            let line = source_of(request, file.as_deref())?
                .lines()
                .nth(index(*first))?;
            let file = file.as_deref().unwrap_or(request.main_file());
            (format!("{file}:{first}"), line)
        }
        Pointer::Listing { column, first, .. } => {
            let column = frozen.scene.layout.columns.get(*column)?;
            let listing = target_of(frozen, column)?.listing(column.view?)?;
            let line = match column.raw {
                true => listing.raw.lines().nth(index(*first))?,
                false => &listing.lines.get(index(*first))?.text,
            };
            (format!("{}, line {first}", column.arch), line)
        }
        Pointer::Cell { .. } | Pointer::Entry { .. } => return None,
    };
    Some(format!("{place}: “{}”", cut(line, 80)))
}

pub fn index(line: u32) -> usize {
    line.saturating_sub(1) as usize
}

/// What one column came to.
pub fn figures(frozen: &Frozen, column: &ColumnLayout) -> String {
    let Some(target) = target_of(frozen, column) else {
        return String::new();
    };
    if !target.run.ok {
        let mut diagnostics = target.run.diagnostics.iter();
        return match diagnostics.find(|it| it.severity == Severity::Error) {
            Some(error) => format!("error: {}", cut(&error.message, 100)),
            None => "did not compile".into(),
        };
    }
    let kernels = match target.kernels.len() {
        0 | 1 => None,
        count => Some(format!("{count} kernels")),
    };
    let resources = target.kernels.iter().flat_map(|it| &it.resources);
    let registers = resources.map(|it| it.registers).max().map(|most| {
        let up_to = if kernels.is_some() { "up to " } else { "" };
        let plural = if most == 1 { "" } else { "s" };
        format!("{up_to}{most} register{plural}")
    });
    let figures = Vec::from_iter([kernels, registers, modes(target)].into_iter().flatten());
    match column.view.and_then(|view| target.listing(view)) {
        _ if !figures.is_empty() => figures.join(", "),
        Some(listing) => format!("{} lines", listing.lines.len()),
        None => "compiled".into(),
    }
}

fn modes(target: &Target) -> Option<String> {
    let own = target
        .denormals
        .iter()
        .filter(|it| it.kernel || it.origin == Origin::Source);
    let mut modes: Vec<_> = own.map(|it| DenormalMode::name(it.f32.output)).collect();
    modes.sort_unstable();
    modes.dedup();
    (!modes.is_empty()).then(|| format!("f32 {}", modes.join(" and ")))
}

/// On one line, with single spaces.
pub fn cut(text: &str, most: usize) -> String {
    let words = text.split_whitespace();
    let mut spaced = words
        .flat_map(|word| [' '].into_iter().chain(word.chars()))
        .skip(1);
    let mut kept: String = spaced.by_ref().take(most).collect();
    if spaced.next().is_some() {
        kept.pop();
        kept.push('…');
    }
    kept
}
