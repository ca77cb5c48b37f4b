//! How much of the processor each client and each address has had lately.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use crate::engine::client::Client;

/// Use fades by a factor of e in this many seconds.
const FADING: f64 = 5.0;
/// In seconds of one core. Steady use of two fifths of a core comes to this.
const HEAVY: f64 = 2.0;
/// A page that replaces its waiting request does so within this time.
const PLACE_KEPT: Duration = Duration::from_secs(1);
const MOST_ACCOUNTS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Client(Client),
    Address(IpAddr),
    /// An address's clients that are not known yet. Taking new names therefore gains nothing.
    Strangers(IpAddr),
}

struct Account {
    used: f64,
    as_of: Instant,
    is_known: bool,
    /// Since when it has waited with no listing started.
    unserved: Option<Instant>,
}

/// Where a client stands now.
pub struct Standing {
    pub own_use: f64,
    pub address_use: f64,
    pub is_known: bool,
    /// 0, and one more each if the client and its address are heavy users.
    pub rank: u8,
}

#[derive(Default)]
pub struct Ledger(HashMap<Holder, Account>);

impl Account {
    fn used(&self, now: Instant) -> f64 {
        self.used * (-(now - self.as_of).as_secs_f64() / FADING).exp()
    }
}

impl Ledger {
    fn open(&mut self, holder: Holder, now: Instant) -> &mut Account {
        if self.0.len() >= MOST_ACCOUNTS {
            let mut times: Vec<_> = self.0.values().map(|it| it.as_of).collect();
            let middle = *times.select_nth_unstable(MOST_ACCOUNTS / 2).1;
            self.0.retain(|_, it| it.as_of > middle);
        }
        let account = self.0.entry(holder).or_insert(Account {
            used: 0.0,
            as_of: now,
            is_known: false,
            unserved: None,
        });
        (account.used, account.as_of) = (account.used(now), now);
        account
    }

    pub fn knows(&self, client: Client) -> bool {
        let account = self.0.get(&Holder::Client(client));
        account.is_some_and(|it| it.is_known)
    }

    pub fn standing(&self, client: Client, now: Instant) -> Standing {
        let used = |holder| self.0.get(&holder).map_or(0.0, |it| it.used(now));
        let own_use = used(Holder::Client(client));
        let address_use = used(Holder::Address(client.address));
        let is_known = self.knows(client);
        let is_heavy =
            own_use > HEAVY || !is_known && used(Holder::Strangers(client.address)) > HEAVY;
        Standing {
            own_use,
            address_use,
            is_known,
            rank: u8::from(is_heavy) + u8::from(address_use > HEAVY),
        }
    }

    pub fn charge(&mut self, client: Client, seconds: f64, now: Instant) {
        self.open(Holder::Client(client), now).used += seconds;
        self.open(Holder::Address(client.address), now).used += seconds;
        if !self.knows(client) {
            self.open(Holder::Strangers(client.address), now).used += seconds;
        }
    }

    /// The client has had a job done that was not long.
    pub fn vouch(&mut self, client: Client, now: Instant) {
        self.open(Holder::Client(client), now).is_known = true;
    }

    /// Since when a client that now asks for a listing has waited. Typing on does not send it to
    /// the back of the queue.
    pub fn wait(&mut self, client: Client, waits_already: bool, now: Instant) -> Instant {
        let last_seen = self.0.get(&Holder::Client(client)).map(|it| it.as_of);
        let goes_on = waits_already || last_seen.is_some_and(|then| now - then <= PLACE_KEPT);
        let account = self.open(Holder::Client(client), now);
        let since = account.unserved.filter(|_| goes_on).unwrap_or(now);
        *account.unserved.insert(since)
    }

    pub fn withdraw(&mut self, client: Client, now: Instant) {
        self.open(Holder::Client(client), now);
    }

    pub fn serve(&mut self, client: Client, now: Instant) {
        self.open(Holder::Client(client), now).unserved = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_new_names_do_not_grow_it_or_wipe_their_address() {
        let (mut ledger, start) = (Ledger::default(), Instant::now());
        let client = |name| Client::new([192, 0, 2, 1].into(), name);
        let at = |name| start + Duration::from_millis(name);
        for name in 0..20_000 {
            ledger.charge(client(name), 0.001, at(name));
            assert!(ledger.0.len() <= MOST_ACCOUNTS);
        }
        assert_eq!(ledger.standing(client(20_000), at(20_000)).rank, 2);
    }
}
