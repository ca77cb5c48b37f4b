//! A scene as highlighted HTML that needs no script.

use maud::{DOCTYPE, Html, html};
use offload::number::count;
use offload::report::Run;
use offload::request::CompileRequest;
use offload::scene::{Frozen, Pointer};

use super::columns::{self, Column};
use super::excerpt::{self, Change, Excerpt, Extent, Row};
use super::selection::SourceLines;
use super::tables::{self, Cell, Table, Tone, Wanted};
use super::text::{pieces, printable, prose, shortened};

/// All that [`scene`] needs. It touches nothing outside that element.
pub const STYLE: &str = include_str!("scene.css");

/// Lines of one listing or rows of one table, where the page that follows has them all.
const PREVIEW_LINES: usize = 500;
const FILE_LINES: usize = 20_000;
const LINE_BYTES: usize = 2_000;

/// One element. The first line or cell that the pointer selects has the ID `pointer`.
pub fn scene(frozen: &Frozen) -> Html {
    Painter::new(frozen, PREVIEW_LINES).scene()
}

pub(super) fn file(frozen: &Frozen, link: Option<&str>) -> String {
    let title = super::title(frozen);
    let link = link.filter(|link| link.starts_with("http://") || link.starts_with("https://"));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (printable(&title)) }
                style { (Html::from_already_escaped_const(STYLE)) "body{margin:0}" }
            }
            body {
                main.frozen.whole {
                    header {
                        h1 { (printable(&title)) }
                        p { (super::versions(frozen)) }
                        @if frozen.scene.layout.pointer.is_some() {
                            a href="#pointer" { "Go to the selection" }
                        }
                        @if let Some(link) = link {
                            a href=(link) { "Open in Offload Explorer" }
                        }
                    }
                    (Painter::new(frozen, FILE_LINES).scene())
                }
            }
        }
    };
    page.into_string() + "\n"
}

struct Painter<'a> {
    frozen: &'a Frozen,
    extent: Extent,
    has_anchor: bool,
}

impl<'a> Painter<'a> {
    fn new(frozen: &'a Frozen, lines: usize) -> Self {
        let extent = Extent {
            lines,
            context: lines / 4,
            whole: true,
        };
        Self {
            frozen,
            extent,
            has_anchor: false,
        }
    }

    fn scene(mut self) -> Html {
        let frozen = self.frozen;
        let columns = columns::of(frozen);
        let selected = SourceLines::of(frozen, &columns);
        let mut inputs: Vec<&CompileRequest> = Vec::new();
        for request in &frozen.scene.requests {
            if !inputs.iter().any(|it| columns::same_files(it, request)) {
                inputs.push(request);
            }
        }
        let points_at_source = matches!(frozen.scene.layout.pointer, Some(Pointer::Source { .. }));
        html! {
            div.frozen {
                div.frozen-columns {
                    section {
                        @for (input, request) in inputs.iter().enumerate() {
                            @for (file, source) in excerpt::sources(request, &selected, self.extent).iter().enumerate() {
                                details open[input + file == 0 || source.has_selection()] {
                                    summary {
                                        (printable(&source.title))
                                        @if input > 0 { " (pinned)" }
                                        @if file == 0 { " " small { (printable(&request.flags)) } }
                                    }
                                    (self.code(source, points_at_source))
                                }
                            }
                        }
                    }
                    @for column in &columns { (self.column(&columns, column)) }
                }
                div.frozen-tables {
                    @for table in &tables::of(frozen, &columns, Wanted::All) { (self.table(table)) }
                }
            }
        }
    }

    fn column(&mut self, columns: &[Column], column: &Column) -> Html {
        let listing = excerpt::listing(self.frozen, columns, column, self.extent);
        let listing = listing.map(Excerpt::highlighted);
        let title = listing
            .as_ref()
            .map_or(column.heading(), |it| it.title.clone());
        let run = column.run();
        let shown = column.layout.view.and_then(|it| column.target.listing(it));
        html! {
            section {
                h2 {
                    (printable(&title))
                    @if column.target.bridged { " " small { "bridged" } }
                    @if !run.ok { " " strong.alarm { "failed" } }
                }
                @if let Some(listing) = &listing { (self.code(listing, true)) }
                @if let Some(reason) = shown.and_then(|it| it.empty_reason.as_ref()) { p { (reason) } }
                details open[listing.is_none()] {
                    summary { small { "Command and messages" } }
                    pre.frozen-log {
                        @for step in column.target.steps.iter().filter(|it| it.library_file().is_some()) {
                            (self.log(&step.run))
                        }
                        (self.log(run))
                        @for hint in &column.target.hints { "hint: " (printable(hint)) "\n" }
                    }
                }
            }
        }
    }

    fn log(&self, run: &Run) -> Html {
        html! {
            @if !run.command.is_empty() { span.comment { "$ " (printable(&run.command)) } "\n" }
            @for line in columns::messages(run).lines().take(self.extent.lines) {
                (printable(&shortened(line, LINE_BYTES))) "\n"
            }
        }
    }

    fn anchor(&mut self, selected: bool) -> Option<&'static str> {
        (selected && !std::mem::replace(&mut self.has_anchor, true)).then_some("pointer")
    }

    fn code(&mut self, excerpt: &Excerpt, may_anchor: bool) -> Html {
        html! {
            pre.frozen-code tabindex="0" role="group" aria-label=(printable(&excerpt.title)) { code {
                @for row in &excerpt.rows {
                    @match row {
                        Row::Gap(lines) => span.comment { "… " (count(*lines, "line")) " left out\n" },
                        Row::Line { number, change, selected, line } => {
                            @let id = self.anchor(*selected && may_anchor);
                            span.added[*change == Change::Added].removed[*change == Change::Removed].pointed[*selected] id=[id] data-n=(number) {
                                @if line.text.len() > LINE_BYTES {
                                    (printable(&shortened(&line.text, LINE_BYTES)))
                                } @else {
                                    @for (token, text) in pieces(line) {
                                        @match token {
                                            Some(token) => span class=(token) { (printable(text)) },
                                            None => (printable(text)),
                                        }
                                    }
                                }
                                "\n"
                            }
                        }
                    }
                }
            } }
        }
    }

    fn table(&mut self, table: &Table) -> Html {
        let shown = table.window(self.extent.lines);
        html! {
            section {
                h2 { (table.title) }
                div.frozen-scroll tabindex="0" role="group" aria-label=(table.title) { table {
                    thead { tr { @for cell in &table.head { th scope="col" { (printable(&cell.text)) } } } }
                    tbody {
                        @for row in shown {
                            tr.continued[row.first().is_some_and(|it| it.text.is_empty())] {
                                @for cell in row { (self.cell(cell)) }
                            }
                        }
                    }
                } }
                @if shown.len() < table.rows.len() {
                    p { (count(table.rows.len() - shown.len(), "row")) " left out." }
                }
                @for note in table.notes.iter().take(self.extent.lines) {
                    p.nested[note.nested].alarm[note.tone == Tone::Alarm] {
                        @for (is_code, text) in prose(&note.text) {
                            @if is_code { code { (printable(text)) } } @else { (printable(text)) }
                        }
                    }
                }
            }
        }
    }

    fn cell(&mut self, cell: &Cell) -> Html {
        let id = self.anchor(cell.selected);
        let text = shortened(&cell.text, LINE_BYTES);
        html! {
            td.quiet[cell.tone == Tone::Quiet].differs[cell.tone == Tone::Differs].alarm[cell.tone == Tone::Alarm].pointed[cell.selected] id=[id] {
                @if cell.is_code { code { (printable(&text)) } } @else { (printable(&text)) }
                (cell.tone.mark())
            }
        }
    }
}
