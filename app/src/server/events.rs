//! Reads an event without blocking the page, however long its listing.

use std::sync::Arc;

use offload::event::{Content, Event, Failure};
use offload::report::{Line, Listing};

use super::{STREAM, http, pauses};
use crate::state::Trouble;
use crate::widgets::Slice;

/// A shorter event takes a few milliseconds.
pub const LONG_BYTES: usize = 256 << 10;
const LINES_BETWEEN_CLOCKS: usize = 256;

/// Inside a JSON string these quotes would be escaped, so this is always a listing's key.
const KEY: &[u8] = br#""lines":["#;
const KEY_AND_LINE: &[u8] = br#""lines":[{"text":"#;

/// A long listing's lines are read in slices, and then the event without them.
pub async fn parse(json: &[u8]) -> Result<Event, Trouble> {
    let mut slice = Slice::start();
    if json.len() > LONG_BYTES {
        slice.end().await;
    }
    let key = (json.len() > LONG_BYTES).then(|| memchr::memmem::find(json, KEY_AND_LINE));
    let Some(key) = key.flatten() else {
        return http::parse(json);
    };
    let (before, mut rest) = json.split_at(key + KEY.len());
    let mut lines = Vec::new();

    loop {
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<Line>();
        lines.extend(values.next().transpose().map_err(http::unreadable)?);
        rest = &rest[values.byte_offset()..];
        let Some(next) = rest.strip_prefix(b",") else {
            break;
        };
        rest = next;
        if lines.len() % LINES_BETWEEN_CLOCKS == 0 {
            slice.end_if_due().await;
        }
    }
    slice.end().await;
    let mut event = http::parse(&[before, rest].concat())?;
    if let Some(listing) = listing_of(&mut event) {
        listing.lines = lines;
    }
    slice.end().await;
    Ok(event)
}

pub fn trouble(failure: Failure) -> Trouble {
    match failure.retry_after {
        Some(seconds) => Trouble::Busy(pauses::begin(STREAM, seconds, &failure.detail)),
        None if failure.refused => Trouble::Refused(failure.detail),
        None => Trouble::ServerFailed(failure.detail),
    }
}

fn listing_of(event: &mut Event) -> Option<&mut Listing> {
    match event {
        Event::Target { target, .. } => Arc::get_mut(target)?.asm.as_mut(),
        Event::Detail { detail, .. } => match Arc::get_mut(detail)?.content.as_mut()? {
            Content::Ir(it) | Content::LinkedIr(it) => Some(it),
            Content::Preprocessed(it) | Content::Machine(it) => Some(it),
            _ => None,
        },
        _ => None,
    }
}
