//! The address under which a client reached this server, which is the one to hand back to it.

use axum::extract::FromRequestParts;
use axum::http::header;
use axum::http::request::Parts;
use axum::http::uri::Authority;

use super::guard;
use super::problem::Problem;
use crate::links::Id;

pub struct Address {
    origin: String,
    /// Whether it leads to this server from this machine only.
    pub local: bool,
}

impl Address {
    pub fn of(&self, id: &Id) -> String {
        format!("{}/s/{id}", self.origin)
    }
}

impl<S: Sync> FromRequestParts<S> for Address {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let text = |name: &str| {
            let value = parts.headers.get(name).and_then(|it| it.to_str().ok());
            value.unwrap_or_default()
        };
        let host = text(header::HOST.as_str());
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._:[]".contains(c);
        if host.parse::<Authority>().is_err() || !host.chars().all(is_plain) {
            return Err(Problem::Unreadable(format!(
                "the Host {host:?} is not a host's name"
            )));
        }
        // The server speaks plain HTTP; a proxy before it may not.
        let secure = text("x-forwarded-proto").starts_with("https")
            || text(header::ORIGIN.as_str()).starts_with("https:");
        Ok(Self {
            origin: format!("{}://{host}", if secure { "https" } else { "http" }),
            local: guard::is_loopback(host),
        })
    }
}
