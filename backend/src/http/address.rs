//! The address of this server that is handed to a client.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::uri::Authority;

use super::problem::Problem;
use super::site::{Visit, text};
use crate::links::Id;

pub struct Address {
    pub origin: String,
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
        let visit = Visit::of(&parts.extensions);
        if let Some(public) = &visit.site.public_url {
            return Ok(Self {
                origin: public.origin.clone(),
                local: offload::link::is_loopback(&public.host),
            });
        }
        // The guard has seen to it that this names loopback.
        let host = text(&parts.headers, "host").unwrap_or_default();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._:[]".contains(c);
        if host.parse::<Authority>().is_err() || !host.chars().all(is_plain) {
            return Err(Problem::Unreadable(format!(
                "the Host {host:?} is not a host's name"
            )));
        }
        // The server speaks plain HTTP; a proxy before it may not.
        let secure = visit.forwarded(&parts.headers, "x-forwarded-proto") == Some("https");
        Ok(Self {
            origin: format!("{}://{host}", if secure { "https" } else { "http" }),
            local: true,
        })
    }
}
