//! Markdown for a review comment.

mod comparison;

use offload::number::count;
use offload::report::Syntax;
use offload::scene::{Frozen, Panel, Pointer};

pub use self::comparison::comparison;
use super::columns::{self, Column};
use super::excerpt::{self, Change, Excerpt, Extent, Row};
use super::selection::SourceLines;
use super::tables::{self, Cell, Table, Wanted};
use super::text::{printable, prose, shortened};

/// GitHub takes 65,536 characters, and the reviewer has something to say too.
const COMMENT_BYTES: usize = 60_000;
const LINE_BYTES: usize = 200;
/// Lines in a block or rows in a table, tried in turn until the comment fits.
const LINES: [usize; 3] = [40, 12, 4];

pub fn comment(frozen: &Frozen, link: Option<&str>) -> String {
    let columns = columns::of(frozen);
    fitted(|lines| blocks(frozen, &columns, link, lines))
}

/// `write` gives a comment's blocks, with about so many lines in each.
fn fitted(write: impl Fn(usize) -> Vec<String>) -> String {
    let mut blocks = Vec::new();
    for lines in LINES {
        blocks = write(lines);
        if blocks.iter().map(|block| block.len() + 2).sum::<usize>() <= COMMENT_BYTES {
            break;
        }
    }
    let (all, mut room) = (blocks.len(), COMMENT_BYTES);
    blocks.retain(|block| {
        let left = room.checked_sub(block.len() + 2);
        room = left.unwrap_or(room);
        left.is_some()
    });
    if blocks.len() < all {
        blocks.push("The rest is too long for a comment.".into());
    }
    blocks.join("\n\n") + "\n"
}

fn blocks(frozen: &Frozen, columns: &[Column], link: Option<&str>, lines: usize) -> Vec<String> {
    let extent = |whole| Extent {
        lines,
        context: lines.min(12) / 4,
        whole,
    };
    let pointer = frozen.scene.layout.pointer.as_ref();
    let mut opening = format!(
        "{} · {}",
        code(&super::title(frozen)),
        escaped(&super::versions(frozen))
    );
    if let Some(link) = link {
        let address = printable(link).replace('<', "%3C").replace('>', "%3E");
        opening += &format!(" · [Open in Offload Explorer](<{address}>)");
    }
    let mut blocks = vec![opening];

    let selected = SourceLines::of(frozen, columns);
    let mut folded = Vec::new();
    if let Some(request) = selected.request.or(frozen.scene.requests.first()) {
        let sources = excerpt::sources(request, &selected, extent(true));
        for (index, source) in sources.iter().enumerate() {
            let is_central = index == 0 || source.has_selection();
            (if is_central { &mut blocks } else { &mut folded }).push(block(source, "cpp"));
        }
    }
    if !folded.is_empty() {
        blocks.push(details("Other files", &folded.join("\n\n")));
    }

    let has_diff = columns.iter().any(|it| it.layout.diff_against.is_some());
    for column in columns {
        let is_wanted = match pointer {
            Some(Pointer::Listing { column: index, .. }) => *index == column.index,
            Some(Pointer::Cell { column: index, .. }) => *index == column.index,
            Some(Pointer::Entry { .. }) => false,
            _ => !has_diff || column.layout.diff_against.is_some(),
        };
        let run = column.run();
        if !run.ok {
            let messages = columns::messages(run);
            let shown = messages.lines().take(lines).map(one_line).collect();
            blocks.push(format!(
                "{} failed\n{}",
                code(&column.label),
                fenced("", shown)
            ));
        } else if is_wanted
            && let Some(listing) = excerpt::listing(frozen, columns, column, extent(false))
        {
            let is_ir = listing.syntax == Syntax::Llvm;
            blocks.push(block(&listing, if is_ir { "llvm" } else { "asm" }));
        }
    }

    let wanted = match pointer {
        Some(Pointer::Source { .. } | Pointer::Listing { .. }) => None,
        Some(Pointer::Cell { table, .. }) => Some(Wanted::Panel(*table)),
        Some(Pointer::Entry { .. }) => Some(Wanted::Panel(Panel::Contents)),
        None => Some(frozen.scene.layout.panel.map_or(Wanted::All, Wanted::Panel)),
    };
    let tables = wanted.map(|wanted| tables::of(frozen, columns, wanted));
    blocks.extend(tables.iter().flatten().map(|it| table(it, lines)));
    blocks.push(details("Commands", &commands(frozen, columns)));
    blocks
}

fn commands(frozen: &Frozen, columns: &[Column]) -> String {
    const SETUP: &str = r#"eval "$(offload-explorer toolchains env)""#;
    let mut runs = Vec::new();
    for column in columns {
        let steps = column.target.steps.iter();
        let libraries = steps.filter(|step| step.library_file().is_some());
        let own = libraries.map(|step| &step.run).chain([column.run()]);
        runs.extend(own.map(|run| (column.layout.request, run)));
    }
    if matches!(frozen.scene.layout.pointer, Some(Pointer::Entry { .. })) {
        let builds = frozen.reports.iter().take(1).flat_map(|it| &it.builds);
        runs.extend(builds.map(|build| (0, &build.run)));
    }
    let (mut lines, mut written) = (Vec::new(), Vec::<(String, &str)>::new());
    for (request, run) in runs {
        let setup = super::naming_toolchain(SETUP, frozen, request);
        let step = (setup, &*run.command);
        if !run.command.is_empty() && !written.contains(&step) {
            if written.last().is_none_or(|last| last.0 != step.0) {
                lines.push(step.0.clone());
            }
            lines.push(printable(&run.command).into_owned());
            written.push(step);
        }
    }
    fenced("sh", lines)
}

fn details(summary: &'static str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}\n\n</details>")
}

fn block(excerpt: &Excerpt, language: &str) -> String {
    let mut selected = Vec::new();
    let lines = excerpt.rows.iter().map(|row| match row {
        Row::Gap(lines) if excerpt.is_diff => format!("@@ {} @@", count(*lines, "line")),
        Row::Gap(lines) => format!("… {}", count(*lines, "line")),
        Row::Line {
            number,
            change,
            selected: is_selected,
            line,
        } => {
            selected.extend(is_selected.then_some(*number));
            let sign = match change {
                Change::Added => "+",
                Change::Removed => "-",
                Change::Same if excerpt.is_diff => " ",
                Change::Same => "",
            };
            let mark = if *is_selected { "  ◀" } else { "" };
            format!("{sign}{}{mark}", one_line(&line.text))
        }
    });
    let lines = fenced(
        if excerpt.is_diff { "diff" } else { language },
        lines.collect(),
    );
    let place = match selected[..] {
        [] => String::new(),
        [only] => format!(", line {only}"),
        [first, .., last] => format!(", lines {first} to {last}"),
    };
    format!("{}{place}\n{lines}", code(&excerpt.title))
}

fn one_line(text: &str) -> String {
    printable(&shortened(text, LINE_BYTES)).into_owned()
}

fn table(table: &Table, most: usize) -> String {
    let row = |mut cells: Vec<String>| {
        cells.resize(table.head.len(), String::new());
        format!("| {} |\n", cells.join(" | "))
    };
    let cell = |cell: &Cell| {
        let text = if cell.is_code {
            code(&cell.text).replace('|', "\\|")
        } else {
            escaped(&shortened(&cell.text, LINE_BYTES))
        };
        let selected = if cell.selected { " ◀" } else { "" };
        format!("{text}{}{selected}", cell.tone.mark())
    };
    let mut text = format!("**{}**\n\n", table.title);
    text += &row(table.head.iter().map(cell).collect());
    text += &row(vec!["---".into(); table.head.len()]);
    let shown = table.window(most);
    text.extend(shown.iter().map(|it| row(it.iter().map(cell).collect())));
    if shown.len() < table.rows.len() {
        let left_out = count(table.rows.len() - shown.len(), "row");
        text += &format!("\n{left_out} left out.\n");
    }
    for note in table.notes.iter().take(most) {
        let indent = if note.nested { "  " } else { "" };
        let pieces =
            prose(&note.text).map(|(is_code, it)| if is_code { code(it) } else { escaped(it) });
        text += &format!("\n{indent}- {}", pieces.collect::<String>());
    }
    if table.notes.len() > most {
        text += &format!("\n- And {} more.", table.notes.len() - most);
    }
    text.trim_end().into()
}

/// More backticks than any run of them in `texts`.
fn fence<'a>(texts: impl IntoIterator<Item = &'a String>, fewest: usize) -> String {
    let runs = texts.into_iter().flat_map(|text| text.split(|c| c != '`'));
    "`".repeat(runs.map(|run| run.len() + 1).fold(fewest, usize::max))
}

fn fenced(language: &str, lines: Vec<String>) -> String {
    let fence = fence(&lines, 3);
    format!("{fence}{language}\n{}\n{fence}", lines.join("\n"))
}

/// In a code span nothing is markup, a mention or a link.
fn code(text: &str) -> String {
    let text = one_line(text);
    let fence = fence([&text], 1);
    match fence.len() {
        _ if text.is_empty() => text,
        1 => format!("`{text}`"),
        _ => format!("{fence} {text} {fence}"),
    }
}

fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in printable(text).chars() {
        safe.extend("\\`*_[]<>&|~#!$@".contains(c).then_some('\\'));
        safe.push(c);
    }
    safe
}
