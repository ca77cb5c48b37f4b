//! The settings of a server that others use.

use std::net::ToSocketAddrs;
use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use ipnet::IpNet;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::token::TokenOptions;
use crate::http::{Hosting, LinkRate, Proxies, PublicUrl, Site, Token};

/// For the tools' pipes, the caches and the database.
const OTHER_DESCRIPTORS: u64 = 1024;

#[derive(clap::Args)]
#[command(next_help_heading = "Hosting")]
pub struct HostingOptions {
    /// The address that users type, such as https://offload.example.org; needed beyond loopback
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// Believe X-Forwarded-For from this address or network
    #[arg(long, value_name = "ADDR[/BITS]", value_delimiter = ',', value_parser = Proxies::network)]
    trusted_proxy: Vec<IpNet>,
    #[command(flatten)]
    token: TokenOptions,
    /// The links that a client may make in a minute, and an address ten times as many; 0 for any number
    #[arg(long, value_name = "COUNT", default_value_t = 120, value_parser = value_parser!(u32).range(..=1_000_000))]
    link_rate: u32,
    /// How many connections may be open; one address gets half at most
    #[arg(long, value_name = "COUNT", default_value_t = 4096, value_parser = value_parser!(u64).range(2..=1_000_000))]
    connections: u64,
    /// How long a client may stay idle, take over its headers, or stall in sending or reading
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = value_parser!(u64).range(1..=3600))]
    client_timeout: u64,
    /// After SIGTERM, how long to go on taking requests while /readyz says no
    #[arg(long, value_name = "SECONDS", default_value_t = 0, value_parser = value_parser!(u64).range(..=3600))]
    shutdown_delay: u64,
    /// After that, how long work in flight may take to finish
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = value_parser!(u64).range(1..=3600))]
    shutdown_timeout: u64,
}

impl HostingOptions {
    /// For a server that is to listen on `listen`.
    pub fn hosting(self, listen: &str) -> Result<Hosting> {
        let mut addresses = listen.to_socket_addrs().with_context(|| {
            format!("cannot listen on {listen}; --listen takes an address such as 127.0.0.1:8080")
        })?;
        ensure!(
            self.public_url.is_some() || addresses.all(|it| it.ip().to_canonical().is_loopback()),
            "listening on {listen}, beyond loopback, takes --public-url: the address that users \
             type, such as http://offload.example.org:8080"
        );
        Ok(Hosting {
            site: Site {
                public_url: self.public_url,
                proxies: Proxies(self.trusted_proxy),
                token: self.token.read()?.as_deref().map(Token::new),
                link_rate: NonZeroU32::new(self.link_rate).map(LinkRate::per_minute),
            },
            connections: make_room(self.connections) as usize,
            client_timeout: Duration::from_secs(self.client_timeout),
            shutdown_delay: Duration::from_secs(self.shutdown_delay),
            shutdown_timeout: Duration::from_secs(self.shutdown_timeout),
        })
    }
}

/// Raises the limit on descriptors, and returns how many connections leave enough for the work.
fn make_room(wanted: u64) -> u64 {
    let limit = getrlimit(Resource::Nofile);
    let [soft, hard] = [limit.current, limit.maximum].map(|it| it.unwrap_or(u64::MAX));
    let raised = (wanted + OTHER_DESCRIPTORS).max(soft).min(hard);
    let current = Some(raised);
    let descriptors = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
    let descriptors = descriptors.map_or(soft, |()| raised);
    let connections = wanted.min(descriptors - OTHER_DESCRIPTORS.min(descriptors / 2));
    if connections < wanted {
        let message = "The limit on open files leaves room for fewer connections than asked.";
        tracing::warn!(descriptors, connections, "{message}");
    }
    connections
}
