//! Reads an event without blocking the page, however long its listing.

use std::sync::Arc;

use js_sys::{Date, Promise};
use leptos::prelude::window;
use offload::event::{Content, Event};
use offload::report::{Line, Listing};
use wasm_bindgen_futures::JsFuture;

use super::http;
use crate::state::Trouble;

/// A shorter event takes a few milliseconds.
const LONG_BYTES: usize = 256 << 10;
const SLICE_MS: f64 = 12.0;
const LINES_BETWEEN_CLOCKS: usize = 256;

/// Inside a JSON string these quotes would be escaped, so this is always a listing's key.
const KEY: &[u8] = br#""lines":["#;
const KEY_AND_LINE: &[u8] = br#""lines":[{"text":"#;

/// A long listing's lines are read in slices, and then the event without them.
pub async fn parse(json: &[u8]) -> Result<Event, Trouble> {
    let key = (json.len() > LONG_BYTES).then(|| memchr::memmem::find(json, KEY_AND_LINE));
    let Some(key) = key.flatten() else {
        return http::parse(json);
    };
    let (before, mut rest) = json.split_at(key + KEY.len());
    let mut lines = Vec::new();
    let mut slice_start = Date::now();
    loop {
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<Line>();
        lines.extend(values.next().transpose().map_err(http::unreadable)?);
        rest = &rest[values.byte_offset()..];
        let Some(next) = rest.strip_prefix(b",") else {
            break;
        };
        rest = next;
        if lines.len() % LINES_BETWEEN_CLOCKS == 0 && Date::now() - slice_start > SLICE_MS {
            pause().await;
            slice_start = Date::now();
        }
    }
    pause().await;
    let mut event = http::parse(&[before, rest].concat())?;
    if let Some(listing) = listing_of(&mut event) {
        listing.lines = lines;
    }
    pause().await;
    Ok(event)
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

/// Lets the browser paint and take input.
async fn pause() {
    let timer = Promise::new(&mut |resolve, _| _ = window().set_timeout_with_callback(&resolve));
    let _ = JsFuture::from(timer).await;
}
