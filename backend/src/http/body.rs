//! Reads a request's body, within its limits.

use axum::Json;
use axum::body::Body;
use axum::extract::{FromRequest, Request};
use futures_util::StreamExt;
use offload::limits;
use serde::de::DeserializeOwned;

use super::pace::TooSlow;
use super::problem::Problem;
use crate::engine::Refusal;

/// Unlike axum's own, this refuses with a [`Problem`], and needs no `Content-Type`.
pub struct JsonBody<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let bytes = read_body(request.into_body(), limits::BODY_BYTES).await?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        check_values(json)?;
        let parsed = Json::from_bytes(json)
            .map_err(|rejection| Problem::Unreadable(rejection.body_text()))?;
        Ok(Self(parsed.0))
    }
}

/// Parsed, a value can take a hundred times the bytes of its text, so their number has a limit too.
pub fn check_values(json: &[u8]) -> Result<(), Refusal> {
    let (what, most) = ("the number of values in the JSON", limits::BODY_VALUES);
    match value_starts(json).nth(most) {
        Some(_) => Err(Refusal::TooLarge { what, most }),
        None => Ok(()),
    }
}

/// Each `{`, `[` and `,` outside strings.
fn value_starts(json: &[u8]) -> impl Iterator<Item = &u8> {
    let (mut is_in_string, mut is_escaped) = (false, false);
    json.iter().filter(move |byte| {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            b'{' | b'[' | b',' => return !is_in_string,
            _ => {}
        }
        false
    })
}

pub async fn read_body(body: Body, most: usize) -> Result<Vec<u8>, Problem> {
    // A client that is cut off while it sends sees a broken connection, and not the refusal.
    const DISCARDED_BYTES: usize = 256 << 20;
    let (mut chunks, mut bytes, mut sent) = (body.into_data_stream(), Vec::new(), 0);
    while sent <= most + DISCARDED_BYTES
        && let Some(chunk) = chunks.next().await
    {
        let chunk = chunk.map_err(|cause| match anyhow::Error::new(cause).root_cause() {
            cause if cause.is::<TooSlow>() => TooSlow.into(),
            cause if let Some(refusal) = cause.downcast_ref::<Refusal>() => refusal.clone().into(),
            cause => Problem::Unreadable(cause.to_string()),
        })?;
        sent += chunk.len();
        if sent <= most {
            bytes.extend_from_slice(&chunk);
        }
    }
    let what = "the size of the request in bytes";
    if sent > most {
        Err(Refusal::TooLarge { what, most }.into())
    } else {
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn nothing_in_a_string_counts_as_a_value() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let letter = |_| ['{', '[', ',', '"', '\\', 'é'][random.usize(..6)];
            let text: String = (0..6).map(letter).collect();
            let json = json!({&text: [&text, &text]}).to_string();
            assert_eq!(super::value_starts(json.as_bytes()).count(), 3, "{json}");
        }
    }
}
