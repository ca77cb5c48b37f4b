//! Chooses between JSON and text, as Compiler Explorer does.

use std::cmp::Reverse;
use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::header;
use axum::http::request::Parts;

/// Text, unless the `Accept` header prefers JSON.
#[derive(Clone, Copy)]
pub enum Form {
    Text,
    Json,
}

impl<S: Sync> FromRequestParts<S> for Form {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let values = parts.headers.get_all(header::ACCEPT).iter();
        let values = Vec::from_iter(values.filter_map(|value| value.to_str().ok()));
        let accepted = values.join(",").to_ascii_lowercase();
        let json = rank(&accepted, ["*/*", "application/*", "application/json"]);
        let text = rank(&accepted, ["*/*", "text/*", "text/plain"]);
        Ok(if json > text { Self::Json } else { Self::Text })
    }
}

/// The weight, exactness and earliness of the most exact of `ranges` that is listed. `None` if
/// the type is not accepted.
fn rank(accepted: &str, ranges: [&str; 3]) -> Option<(u32, usize, Reverse<usize>)> {
    let listed = accepted.split(',').enumerate().filter_map(|(place, item)| {
        let mut parts = item.split(';').map(str::trim);
        let range = parts.next()?;
        let exactness = ranges.iter().position(|it| *it == range)?;
        let weight = parts.find_map(|part| part.strip_prefix("q="));
        let weight: f32 = weight.map_or(1.0, |it| it.parse().unwrap_or(0.0));
        Some(((weight * 1000.0) as u32, exactness, Reverse(place)))
    });
    let deciding = listed.max_by_key(|&(weight, exactness, place)| (exactness, weight, place));
    deciding.filter(|(weight, ..)| *weight > 0)
}
