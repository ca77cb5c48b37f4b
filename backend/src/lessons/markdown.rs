//! Cuts Markdown into the top-level blocks that a lesson is made of.

use offload::lesson::Prediction;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use super::Mistake;

pub enum Block {
    Title(String),
    Step(String),
    Prose {
        html: String,
        plain: String,
    },
    /// A task list.
    Options(Vec<Prediction>),
    /// A fenced block's lines that are neither blank nor comments, with their numbers.
    Orders(Orders, Vec<(usize, String)>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Orders {
    Setup,
    Change,
    Check,
}

/// Each block with its first line.
pub fn blocks(text: &str) -> Result<Vec<(usize, Block)>, Mistake> {
    let breaks: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_at = |offset| 1 + breaks.partition_point(|&at| at < offset);
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    let (mut blocks, mut events) = (Vec::new(), Vec::new());
    let (mut depth, mut first_line) = (0_usize, 0);
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        let line = line_at(range.start);
        if depth == 0 {
            first_line = line;
        } else if orders(&event).is_some() {
            return Err(Mistake::at(
                line,
                "this block cannot be in a list or a quote",
            ));
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        events.push(harmless(event).map_err(|cause| Mistake::at(line, cause))?);
        if depth == 0 {
            blocks.push((first_line, block(&events, first_line)?));
            events.clear();
        }
    }
    Ok(blocks)
}

/// The page takes our HTML on trust, so none of the author's may pass.
fn harmless(event: Event) -> Result<Event, String> {
    Ok(match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(Tag::Image { .. }) => return Err("a lesson cannot show images".into()),
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            let address = dest_url.to_ascii_lowercase();
            let starts = ["https://", "http://", "/"];
            if !starts.iter().any(|start| address.starts_with(start)) {
                return Err(format!(
                    "the link `{dest_url}` must start with https://, http:// or /"
                ));
            }
            event
        }
        event => event,
    })
}

fn orders(event: &Event) -> Option<Orders> {
    let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else {
        return None;
    };
    match info.trim().to_ascii_lowercase().as_str() {
        "setup" => Some(Orders::Setup),
        "change" => Some(Orders::Change),
        "check" | "checks" => Some(Orders::Check),
        _ => None,
    }
}

fn block(events: &[Event], line: usize) -> Result<Block, Mistake> {
    let plain = plain(events);
    if let Some(kind) = orders(&events[0]) {
        let lines = (line + 1..).zip(plain.lines().map(|it| it.trim().to_owned()));
        let lines = lines.filter(|(_, it)| !it.is_empty() && !it.starts_with('#'));
        return Ok(Block::Orders(kind, lines.collect()));
    }
    Ok(match &events[0] {
        Event::Start(Tag::Heading { level, .. }) if *level == HeadingLevel::H1 => {
            Block::Title(plain)
        }
        Event::Start(Tag::Heading { level, .. }) if *level == HeadingLevel::H2 => {
            Block::Step(plain)
        }
        _ if events.iter().any(|it| mark(it).is_some()) => {
            let cause = "a list of predictions is flat, and each item starts with `[ ]` or `[x]`";
            Block::Options(predictions(events).ok_or(Mistake::at(line, cause))?)
        }
        _ => Block::Prose {
            html: render(events.iter()),
            plain,
        },
    })
}

fn mark(event: &Event) -> Option<bool> {
    match event {
        Event::TaskListMarker(checked) => Some(*checked),
        _ => None,
    }
}

fn predictions(list: &[Event]) -> Option<Vec<Prediction>> {
    let is_list = |it: &Event| matches!(it, Event::Start(Tag::List(_)));
    let [first, items @ .., _] = list else {
        return None;
    };
    if !is_list(first) || items.iter().any(is_list) {
        return None;
    }
    let is_text = |it: &&Event| {
        !matches!(
            it,
            Event::Start(Tag::Item | Tag::Paragraph)
                | Event::End(TagEnd::Item | TagEnd::Paragraph)
                | Event::TaskListMarker(_)
        )
    };
    let prediction = |item: &[Event]| {
        Some(Prediction {
            right: item.iter().find_map(mark)?,
            html: render(item.iter().filter(is_text)),
        })
    };
    let items = items.split_inclusive(|it| *it == Event::End(TagEnd::Item));
    items.map(prediction).collect()
}

fn render<'a>(events: impl Iterator<Item = &'a Event<'a>>) -> String {
    let mut text = String::new();
    html::push_html(&mut text, events.cloned());
    text
}

fn plain(events: &[Event]) -> String {
    let pieces = events.iter().map(|event| match event {
        Event::Text(text) | Event::Code(text) => text.as_ref(),
        Event::SoftBreak | Event::HardBreak => " ",
        _ => "",
    });
    pieces.collect()
}
