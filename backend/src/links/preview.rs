//! The picture on a link's card: the source beside the first columns, where the link points.

use std::ops::Range;

use anyhow::Result;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use offload::report::{Line, Listing, TOKENS};
use offload::scene::{Frozen, Pointer};
use offload::{highlight, source};

use super::layout::{source_of, target_of};
use super::summary;

/// The size that unfurlers ask for.
pub const WIDTH: usize = 1200;
pub const HEIGHT: usize = 630;

const MARGIN: usize = 32;
const PANES_TOP: usize = 112;
const LINES_TOP: usize = PANES_TOP + 72;
const LINE_HEIGHT: usize = 23;
const LINES: usize = 17;
const FOOT_TOP: usize = HEIGHT - 44;

type Colour = [u8; 3];
const PAPER: Colour = [0x16, 0x18, 0x1d];
const CHROME: Colour = [0x1d, 0x20, 0x27];
const RULE: Colour = [0x30, 0x35, 0x3f];
const INK: Colour = [0xd7, 0xdb, 0xe3];
const MUTED: Colour = [0x91, 0x9a, 0xa9];
const ACCENT: Colour = [0x86, 0xb0, 0xff];
const SELECTION: Colour = [0x2b, 0x3f, 0x66];

type Font = (FontWeight, RasterHeight);
const TITLE: Font = (FontWeight::Bold, RasterHeight::Size32);
const HEADING: Font = (FontWeight::Bold, RasterHeight::Size20);
const BODY: Font = (FontWeight::Regular, RasterHeight::Size20);

struct Pane {
    heading: String,
    figures: String,
    lines: Vec<Line>,
    /// Indices into `lines`.
    marked: Range<usize>,
}

pub fn png(frozen: &Frozen) -> Result<Vec<u8>> {
    let mut canvas = Canvas(vec![PAPER; WIDTH * HEIGHT]);
    canvas.fill(0..WIDTH, 0..PANES_TOP, CHROME);
    canvas.fill(0..WIDTH, FOOT_TOP..HEIGHT, CHROME);
    let across = MARGIN..WIDTH - MARGIN;
    canvas.write(across.clone(), 24, TITLE, &summary::title(frozen), |_| INK);
    canvas.write(across.clone(), 66, BODY, &summary::build(frozen), |_| MUTED);
    canvas.write(across, FOOT_TOP + 12, HEADING, "Offload Explorer", |_| {
        ACCENT
    });

    let panes = panes(frozen);
    let width = WIDTH / panes.len();
    for (index, pane) in panes.iter().enumerate() {
        let (left, right) = (index * width, (index + 1) * width);
        let inside = left + if index == 0 { MARGIN } else { MARGIN / 2 }..right - 8;
        canvas.write(
            inside.clone(),
            PANES_TOP + 12,
            HEADING,
            &pane.heading,
            |_| INK,
        );
        canvas.write(inside.clone(), PANES_TOP + 36, BODY, &pane.figures, |_| {
            MUTED
        });
        for (row, line) in pane.lines.iter().enumerate() {
            let top = LINES_TOP + row * LINE_HEIGHT;
            if pane.marked.contains(&row) {
                canvas.fill(left..right, top..top + LINE_HEIGHT, SELECTION);
            }
            canvas.write(inside.clone(), top + 1, BODY, &line.text, |at| {
                colour(line, at)
            });
        }
        if index > 0 {
            canvas.fill(left..left + 1, PANES_TOP..FOOT_TOP, RULE);
        }
    }

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(canvas.0.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

/// The source and two columns, of which one is that pointed at.
fn panes(frozen: &Frozen) -> Vec<Pane> {
    let (request, layout) = (&frozen.scene.requests[0], &frozen.scene.layout);
    let (mut file, mut in_source, mut in_column) = (None, None, None);
    match &layout.pointer {
        Some(Pointer::Source {
            file: named,
            first,
            last,
        }) => {
            (file, in_source) = (named.as_deref(), Some((*first, *last)));
        }
        Some(Pointer::Listing {
            column,
            first,
            last,
        }) => in_column = Some((*column, (*first, *last))),
        _ => {}
    }

    let source = source_of(request, file).unwrap_or_default();
    let first_kernel = source.lines().position(|line| line.contains("__global__"));
    let (start, marked) = window(in_source, first_kernel.unwrap_or(0));
    let mut panes = vec![Pane {
        heading: file.unwrap_or(request.main_file()).into(),
        figures: format!("{} lines", source.lines().count()),
        lines: source::lines(source)
            .into_iter()
            .skip(start)
            .take(LINES)
            .collect(),
        marked,
    }];

    let skipped = in_column.map_or(0, |(index, _)| index.saturating_sub(1));
    for (index, column) in layout.columns.iter().enumerate().skip(skipped).take(2) {
        let Some(target) = target_of(frozen, column) else {
            continue;
        };
        let pointed = in_column.filter(|it| it.0 == index).map(|it| it.1);
        let listing = column.view.and_then(|view| target.listing(view));
        let kernel = listing.and_then(|it| it.functions.iter().find(|it| it.kernel));
        let usual = kernel
            .filter(|_| !column.raw)
            .map_or(0, |it| it.start as usize);
        let (start, marked) = window(pointed, usual);
        panes.push(Pane {
            heading: column.arch.clone(),
            figures: summary::figures(frozen, column),
            lines: match listing {
                Some(listing) => highlighted(listing, column.raw, start),
                None => plain(&target.run.stderr, 0),
            },
            marked,
        });
    }
    panes
}

/// The first line to show, and which of those shown are marked.
fn window(pointed: Option<(u32, u32)>, usual: usize) -> (usize, Range<usize>) {
    let Some((first, last)) = pointed else {
        return (usual, 0..0);
    };
    let start = summary::index(first).saturating_sub(4);
    (
        start,
        summary::index(first) - start..(last as usize).saturating_sub(start),
    )
}

fn plain(text: &str, start: usize) -> Vec<Line> {
    let line = |text: &str| Line {
        text: text.chars().take(200).collect(),
        ..Line::default()
    };
    text.lines().skip(start).take(LINES).map(line).collect()
}

fn highlighted(listing: &Listing, raw: bool, start: usize) -> Vec<Line> {
    let mut excerpt = Listing {
        syntax: listing.syntax,
        lines: match raw {
            true => plain(&listing.raw, start),
            false => listing
                .lines
                .iter()
                .skip(start)
                .take(LINES)
                .cloned()
                .collect(),
        },
        ..Listing::default()
    };
    highlight::apply(&mut excerpt);
    excerpt.lines
}

fn colour(line: &Line, offset: usize) -> Colour {
    let covers = |span: &&[u32; 3]| (span[0]..span[1]).contains(&(offset as u32));
    let span = line.spans.iter().find(covers);
    match span.and_then(|span| TOKENS.get(span[2] as usize)).copied() {
        Some("opcode" | "type") => ACCENT,
        Some("keyword" | "directive") => [0xc5, 0xa0, 0xf5],
        Some("register") => [0x6f, 0xcb, 0xc8],
        Some("number") => [0xeb, 0xa8, 0x76],
        Some("string") => [0x9c, 0xcf, 0x86],
        Some("label") => [0xe2, 0xc2, 0x75],
        Some("comment") => MUTED,
        _ => INK,
    }
}

struct Canvas(Vec<Colour>);

impl Canvas {
    fn fill(&mut self, across: Range<usize>, down: Range<usize>, colour: Colour) {
        for y in down {
            self.0[y * WIDTH..][across.clone()].fill(colour);
        }
    }

    /// As much of `text` as fits, in the colour that `ink` gives each byte offset.
    fn write(
        &mut self,
        across: Range<usize>,
        top: usize,
        (weight, height): Font,
        text: &str,
        ink: impl Fn(usize) -> Colour,
    ) {
        let advance = get_raster_width(weight, height);
        let cells = text.char_indices().flat_map(|(offset, c)| match c {
            '\t' => std::iter::repeat_n((offset, ' '), 2),
            '\u{feff}' => std::iter::repeat_n((offset, c), 0),
            '…' => std::iter::repeat_n((offset, '.'), 3),
            _ => std::iter::repeat_n((offset, c), 1),
        });
        let lefts = (across.start..=across.end - advance).step_by(advance);
        for (left, (offset, c)) in lefts.zip(cells) {
            let glyph = get_raster(c, weight, height).or(get_raster('\u{fffd}', weight, height));
            let colour = ink(offset);
            for (y, row) in (top..).zip(glyph.iter().flat_map(|glyph| glyph.rows())) {
                for (pixel, &cover) in self.0[y * WIDTH + left..].iter_mut().zip(row) {
                    *pixel = std::array::from_fn(|part| blend(pixel[part], colour[part], cover));
                }
            }
        }
    }
}

fn blend(under: u8, over: u8, cover: u8) -> u8 {
    let [under, over, cover] = [under, over, cover].map(u32::from);
    ((under * (255 - cover) + over * cover) / 255) as u8
}
