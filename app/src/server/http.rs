//! `fetch`, with every way of failing turned into a `Trouble`.

use std::sync::LazyLock;

use js_sys::{Math, Uint8Array};
use leptos::prelude::window;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, Headers, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestInit,
    Response,
};

use super::pauses;
use crate::state::Trouble;

pub const JSON: &str = "application/json";

/// Lets the server be fair between tabs that share an address.
static CLIENT: LazyLock<String> =
    LazyLock::new(|| ((Math::random() * (1u64 << 53) as f64) as u64).to_string());

/// A media type, and text or bytes.
type Content<'a> = (&'a str, &'a JsValue);

pub async fn get<T: DeserializeOwned>(path: &str) -> Result<T, Trouble> {
    json(fetch(path).await?).await
}

pub async fn fetch(path: &str) -> Result<Response, Trouble> {
    pauses::patiently(path, None, async || ask(path, None, None).await).await
}

/// Posts `body`, which is text or bytes.
pub async fn send(
    path: &str,
    media_type: &str,
    body: &JsValue,
    abort: Option<&AbortSignal>,
) -> Result<Response, Trouble> {
    let attempt = async || ask(path, Some((media_type, body)), abort).await;
    pauses::patiently(path, abort, attempt).await
}

pub async fn json<T: DeserializeOwned>(response: Response) -> Result<T, Trouble> {
    parse(text(response).await?.as_bytes())
}

pub async fn bytes(response: Response) -> Result<Uint8Array, Trouble> {
    let buffer = JsFuture::from(response.array_buffer().map_err(lost)?).await;
    Ok(Uint8Array::new(&buffer.map_err(lost)?))
}

/// A response of newline-delimited JSON.
pub struct JsonLines {
    reader: ReadableStreamDefaultReader,
    buffer: Vec<u8>,
    /// Where the next line starts in `buffer`.
    start: usize,
}

impl JsonLines {
    pub fn of(response: Response) -> Result<Self, Trouble> {
        let body = response.body().ok_or_else(cut_off)?;
        Ok(Self {
            reader: body.get_reader().unchecked_into(),
            buffer: Vec::new(),
            start: 0,
        })
    }

    /// The next line. The last one says that it is the last, so the stream's end is a failure.
    pub async fn next(&mut self) -> Result<&[u8], Trouble> {
        let (mut searched, mut slice) = (self.start, crate::widgets::Slice::start());
        loop {
            if let Some(length) = memchr::memchr(b'\n', &self.buffer[searched..]) {
                let line = self.start..searched + length;
                self.start = line.end + 1;
                return Ok(&self.buffer[line]);
            }
            self.buffer.drain(..std::mem::take(&mut self.start));
            searched = self.buffer.len();
            // Chunks that have arrived already would all be read in one task.
            if searched > super::events::LONG_BYTES {
                slice.end_if_due().await;
            }
            let read = JsFuture::from(self.reader.read()).await.map_err(lost)?;
            let read: ReadableStreamReadResult = read.unchecked_into();
            let chunk: Uint8Array = read.get_value().dyn_into().map_err(lost)?;
            self.buffer.extend_from_slice(&chunk.to_vec());
        }
    }
}

/// Asks once. The caller has to obey a pause.
pub(super) async fn ask(
    path: &str,
    content: Option<Content<'_>>,
    abort: Option<&AbortSignal>,
) -> Result<Response, Trouble> {
    #[derive(Deserialize)]
    struct Problem {
        detail: String,
    }

    let (init, headers) = (RequestInit::new(), Headers::new().map_err(lost)?);
    headers.set("offload-client", &CLIENT).map_err(lost)?;
    if let Some((media_type, body)) = content {
        headers.set("content-type", media_type).map_err(lost)?;
        init.set_method("POST");
        init.set_body(body);
    }
    init.set_headers(&headers);
    init.set_signal(abort);
    let response = JsFuture::from(window().fetch_with_str_and_init(path, &init)).await;
    let response: Response = response.map_err(lost)?.unchecked_into();
    if response.ok() {
        return Ok(response);
    }
    let status = response.status();
    let retry_after = response.headers().get("retry-after").map_err(lost)?;
    // A proxy's own error pages have no `detail`.
    let detail = match parse(text(response).await?.as_bytes()) {
        Ok(Problem { detail }) => detail,
        Err(_) => format!("The server answered with status {status}."),
    };
    Err(match (status, retry_after.and_then(|it| it.parse().ok())) {
        (429 | 503, Some(seconds)) => {
            let cause = detail.trim_suffix('.');
            Trouble::Busy(pauses::begin(path, seconds, cause))
        }
        (401, _) => Trouble::SignedOut,
        (408 | 429 | 502..=504, _) => Trouble::Unavailable(detail),
        (500.., _) => Trouble::ServerFailed(detail),
        _ => Trouble::Refused(detail),
    })
}

async fn text(response: Response) -> Result<String, Trouble> {
    let text = JsFuture::from(response.text().map_err(lost)?).await;
    text.map_err(lost)?.as_string().ok_or_else(cut_off)
}

pub fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Trouble> {
    serde_json::from_slice(json).map_err(unreadable)
}

pub fn unreadable(error: serde_json::Error) -> Trouble {
    Trouble::ServerFailed(format!(
        "Its answer could not be read ({error}). If it was updated, reload the page."
    ))
}

fn lost(_: JsValue) -> Trouble {
    cut_off()
}

fn cut_off() -> Trouble {
    Trouble::Unavailable("The connection to the server was lost.".into())
}
