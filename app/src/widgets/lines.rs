//! Text of any length: a listing, or what a tool printed.

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;
use offload::report::{Line, Listing, TOKENS};
use web_sys::KeyboardEvent;

use super::buttons::fill_clipboard;
use super::{Rows, count};
use crate::state::Shared;

pub const LINE_HEIGHT: u8 = 18;
/// An initialised array is one line of PTX, and can take seconds to lay out.
const LONGEST_LINE: usize = 4000;

#[derive(Clone, PartialEq)]
pub enum Text {
    Filtered(Shared<Listing>),
    Plain(Shared<PlainText>),
}

pub struct PlainText {
    text: String,
    lines: Vec<Range<usize>>,
}

/// A stretch of a line that looks the same throughout.
#[derive(Clone, PartialEq)]
pub struct Piece {
    text: String,
    class: Option<&'static str>,
    is_found: bool,
}

impl Piece {
    pub fn remark(text: String) -> Self {
        Self {
            text,
            class: Some("comment"),
            is_found: false,
        }
    }
}

/// The elements of a line. An edit changes few lines, and only those are touched.
pub fn drawn(pieces: Memo<Vec<Piece>>) -> impl IntoView {
    let span = |it: Piece| view! { <span class=it.class data-found=it.is_found>{it.text}</span> };
    move || pieces.get().into_iter().map(span).collect_view()
}

impl Text {
    pub fn plain(text: &str) -> Self {
        let range = |line| text.substr_range(line).map(Into::into);
        let lines = text.lines().filter_map(range).collect();
        let text = text.into();
        Self::Plain(PlainText { text, lines }.into())
    }

    pub fn line_count(&self) -> usize {
        match self {
            Self::Filtered(listing) => listing.lines.len(),
            Self::Plain(plain) => plain.lines.len(),
        }
    }

    pub fn whole(&self) -> String {
        match self {
            Self::Filtered(listing) => listing
                .lines
                .iter()
                .flat_map(|it| [&it.text, "\n"])
                .collect(),
            Self::Plain(plain) => plain.text.clone(),
        }
    }

    /// A line's text and its highlighting.
    pub fn line(&self, index: usize) -> Option<(&str, &[[u32; 3]])> {
        Some(match self {
            Self::Filtered(listing) => {
                let Line { text, spans, .. } = listing.lines.get(index)?;
                (text, spans)
            }
            Self::Plain(plain) => (&plain.text[plain.lines.get(index)?.clone()], &[]),
        })
    }
}

/// Cuts a line at its highlighting, and at the stretches that a search `found`, which are in order.
pub fn pieces(
    text: &str,
    spans: &[[u32; 3]],
    found: impl Iterator<Item = Range<usize>>,
) -> Vec<Piece> {
    let (text, rest) = text.split_at(text.floor_char_boundary(LONGEST_LINE));
    let spans = spans.iter().map(|span| span.map(|number| number as usize));
    let (mut spans, mut found) = (spans.peekable(), found.peekable());
    let mut pieces = Vec::new();
    let mut done = 0;
    while done < text.len() {
        while spans.next_if(|span| span[1] <= done).is_some() {}
        while found.next_if(|range| range.end <= done).is_some() {}
        let [start, end, token] = spans.peek().copied().unwrap_or([usize::MAX; 3]);
        let mark = found.peek().cloned().unwrap_or(usize::MAX..usize::MAX);
        let edges = [start, end, mark.start, mark.end].into_iter();
        let next = edges.filter(|&it| it > done).fold(text.len(), usize::min);
        let next = text.ceil_char_boundary(next);
        pieces.push(Piece {
            text: text[done..next].into(),
            class: TOKENS.get(token).copied().filter(|_| start <= done),
            is_found: mark.start <= done,
        });
        done = next;
    }
    if !rest.is_empty() {
        let more = count(rest.len(), "more byte");
        pieces.push(Piece::remark(format!(" … {more}, which copying includes")));
    }
    pieces
}

#[component]
pub fn Lines(
    class: &'static str,
    label: &'static str,
    text: Signal<Option<Text>>,
) -> impl IntoView {
    let count = Signal::derive(move || text.read().as_ref().map_or(0, Text::line_count));
    let row = move |index: usize| {
        let pieces = Memo::new(move |_| {
            let text = text.read();
            let line = text.as_ref().and_then(|text| text.line(index));
            let (text, spans) = line.unwrap_or_default();
            pieces(text, spans, std::iter::empty())
        });
        view! { <div class="line">{drawn(pieces)}</div> }.into_any()
    };

    // The browser can select only the lines that exist, so "select all" is remembered for the copy.
    let frame = NodeRef::<Div>::new();
    let all_selected = RwSignal::new(false);
    let on_key = move |event: KeyboardEvent| {
        if (event.ctrl_key() || event.meta_key())
            && event.key().eq_ignore_ascii_case("a")
            && let (Some(frame), Ok(Some(selection))) = (frame.get(), window().get_selection())
        {
            event.prevent_default();
            all_selected.set(selection.select_all_children(&frame).is_ok());
        }
    };
    let on_copy = move |event| {
        if all_selected.get()
            && let Some(text) = &*text.read()
        {
            fill_clipboard(&event, &text.whole());
        }
    };
    view! {
        <div
            class="lines"
            node_ref=frame
            on:keydown=on_key
            on:copy=on_copy
            on:mousedown=move |_| all_selected.set(false)
            on:focusout=move |_| _ = all_selected.try_set(false)
        >
            <Rows class label count row_height=LINE_HEIGHT row />
        </div>
    }
}
