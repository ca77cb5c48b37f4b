//! The proxies whose word on a client's address is believed.

use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, Result};
use axum::http::HeaderMap;
use ipnet::IpNet;

pub struct Proxies(pub Vec<IpNet>);

impl Proxies {
    /// An address, or a network such as `10.0.0.0/8`.
    pub fn network(text: &str) -> Result<IpNet> {
        let text = text.trim();
        let single = text.parse().map(|it: IpAddr| it.to_canonical().into());
        (single.ok().or_else(|| text.parse().ok()))
            .context("it must be an address such as 127.0.0.1, or a network such as 10.0.0.0/8")
    }

    pub(super) fn has(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address))
    }

    /// Each proxy appends its own peer, so whatever stands left of the first stranger may be forged.
    pub(super) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").into_iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b','));
        let mut client = peer;
        while self.has(client)
            && let Some(before) = hops.next().and_then(address)
        {
            client = before;
        }
        client
    }
}

/// Some proxies add the port.
fn address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let with_port = || hop.parse().ok().map(|it: SocketAddr| it.ip());
    Some(hop.parse().ok().or_else(with_port)?.to_canonical())
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderValue;

    use super::*;

    fn client(peer: &str, lines: &[&[u8]]) -> String {
        let proxies = ["10.0.0.0/8", " ::1"].map(|it| Proxies::network(it).unwrap());
        let mut headers = HeaderMap::new();
        for line in lines {
            headers.append("x-forwarded-for", HeaderValue::from_bytes(line).unwrap());
        }
        let client = Proxies(proxies.into()).client(peer.parse().unwrap(), &headers);
        client.to_string()
    }

    #[test]
    fn the_client_is_the_rightmost_stranger() {
        assert_eq!(client("192.0.2.9", &[b"192.0.2.1"]), "192.0.2.9");
        assert_eq!(client("10.0.0.1", &[]), "10.0.0.1");
        assert_eq!(client("::1", &[b"192.0.2.1:80, 10.1.1.1"]), "192.0.2.1");
        assert_eq!(client("::1", &[b"[2001:db8::1]:80"]), "2001:db8::1");
        assert_eq!(client("::1", &[b"::ffff:192.0.2.1"]), "192.0.2.1");
        assert_eq!(client("::1", &[b"192.0.2.1, unknown"]), "::1");
    }

    #[test]
    fn nothing_that_a_client_sends_changes_its_address() {
        let mut random = fastrand::Rng::with_seed(9);
        let pieces: [&[u8]; 7] = [b"10.0.0.2", b"::1", b"192.0.2.7", b",", b" ", b"\xff", b"["];
        for _ in 0..2000 {
            let forged = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]);
            let forged = forged.collect::<Vec<_>>().concat();
            let appended = [&forged[..], b", 192.0.2.1"].concat();
            assert_eq!(client("10.0.0.1", &[&appended]), "192.0.2.1");
            assert_eq!(client("10.0.0.1", &[&forged, b"192.0.2.1"]), "192.0.2.1");
        }
    }
}
