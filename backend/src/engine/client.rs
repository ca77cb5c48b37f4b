//! Whose work it is.

use std::hash::{BuildHasher, Hash, RandomState};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::LazyLock;

/// One user's page, program or connection, among those at one address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Client {
    /// For IPv6 the /64 network, since one machine may use any address in it.
    pub address: IpAddr,
    name: u64,
}

tokio::task_local! {
    static CURRENT: Client;
}

impl Client {
    /// The command line, and the server when it works for everybody.
    pub const OURSELVES: Self = Self {
        address: IpAddr::V6(Ipv6Addr::UNSPECIFIED),
        name: 0,
    };

    pub fn new(address: IpAddr, name: impl Hash) -> Self {
        static NAMES: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        let address = match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        Self {
            address,
            name: NAMES.hash_one(name),
        }
    }

    /// Whatever `work` asks of the engine is this client's.
    pub fn asks<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        CURRENT.scope(self, work)
    }

    pub fn current() -> Self {
        CURRENT.try_get().unwrap_or(Self::OURSELVES)
    }
}
