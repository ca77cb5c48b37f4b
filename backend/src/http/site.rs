//! How the server is reached, and by whom.

use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::http::{Extensions, HeaderMap, HeaderName};
use url::Url;

use super::link_rate::LinkRate;
use super::proxies::Proxies;
use super::token::Token;
use crate::engine::Client;

/// The page sends a random one, so that clients at one address are told apart.
pub const CLIENT_NAME: HeaderName = HeaderName::from_static("offload-client");

pub struct Site {
    /// Without one, the server answers this machine only.
    pub public_url: Option<PublicUrl>,
    pub proxies: Proxies,
    pub token: Option<Token>,
    pub link_rate: Option<LinkRate>,
}

/// In each request's extensions, beside its [`Client`].
#[derive(Clone)]
pub struct Visit {
    pub site: Arc<Site>,
    pub address: IpAddr,
    /// Whether its `X-Forwarded-` headers are to be believed.
    pub is_proxied: bool,
}

impl Site {
    /// Says whose request this is. `connection` is a number that no other connection has.
    pub(super) fn identify(
        self: &Arc<Self>,
        peer: IpAddr,
        connection: u64,
        headers: &HeaderMap,
    ) -> (Visit, Client) {
        let address = self.proxies.client(peer, headers);
        let client = match headers.get(CLIENT_NAME) {
            Some(name) => Client::new(address, name),
            None => Client::new(address, connection),
        };
        let visit = Visit {
            site: self.clone(),
            address,
            is_proxied: self.proxies.has(peer),
        };
        (visit, client)
    }
}

impl Visit {
    pub fn of(extensions: &Extensions) -> &Self {
        extensions.get().expect("each request is identified")
    }

    /// What the first proxy says in this header.
    pub fn forwarded<'a>(&self, headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
        let list = text(headers, name).filter(|_| self.is_proxied)?;
        list.split(',').next().map(str::trim)
    }
}

/// A header's value. One that is not ASCII stands as a `?`, which matches nothing.
pub fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().unwrap_or("?"))
}

/// The address that users type.
#[derive(Clone)]
pub struct PublicUrl {
    /// As a browser writes it: in lower case, with no default port and no slash at the end.
    pub origin: String,
    pub host: String,
}

impl FromStr for PublicUrl {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let url = Url::parse(text).ok();
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.context("it must be like https://offload.example.org")?;
        ensure!(
            url.path() == "/",
            "a path is not supported; give the server a host name or a port of its own"
        );
        let origin = url.origin().ascii_serialization();
        ensure!(
            url.as_str() == format!("{origin}/"),
            "it must have no user, query or fragment"
        );
        let host = url.host_str().unwrap_or_default().into();
        Ok(Self { origin, host })
    }
}
