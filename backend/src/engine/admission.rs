//! Bounds the requests that are in the server at once, and each client's share of them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::client::Client;
use super::{Busy, Engine, lock};

/// A page has a request for each column with its own flags, toolchain or pin.
const MOST_OF_A_CLIENT: usize = 32;
/// What admitted requests may have sent, together.
const MOST_BYTES: usize = 512 << 20;
const LONGEST_RETRY: Duration = Duration::from_secs(30);

pub struct Admission {
    pub most: usize,
    held: Mutex<Held>,
}

#[derive(Default)]
struct Held {
    requests: HashMap<u64, Request>,
    next_id: u64,
}

struct Request {
    client: Client,
    is_known: bool,
    bytes: usize,
}

/// A request's place in the server, until it is dropped.
pub struct Ticket {
    engine: Arc<Engine>,
    client: Client,
    id: u64,
}

/// Why there is no room.
#[derive(Debug, PartialEq)]
enum Full {
    Client,
    Address,
    Server,
}

impl Admission {
    pub fn new(most: usize) -> Self {
        Self {
            most,
            held: Mutex::default(),
        }
    }

    pub fn requests(&self) -> usize {
        lock(&self.held).requests.len()
    }

    fn admit(&self, client: Client, is_known: bool) -> Result<u64, Full> {
        let held = &mut *lock(&self.held);
        if held.sum(|it| usize::from(it.client == client)) >= MOST_OF_A_CLIENT.min(self.most / 2) {
            return Err(Full::Client);
        }
        held.has_room(client, self.most, |_| 1)?;
        // The rest is kept for those who were working before a flood of new names came.
        let is_stranger = |it: &Request| !it.is_known && it.client.address == client.address;
        if !is_known && held.sum(|it| usize::from(is_stranger(it))) >= self.most / 2 {
            return Err(Full::Address);
        }
        held.next_id += 1;
        let request = Request {
            client,
            is_known,
            bytes: 0,
        };
        held.requests.insert(held.next_id, request);
        Ok(held.next_id)
    }

    fn receive(&self, id: u64, client: Client, bytes: usize) -> Result<(), Full> {
        let held = &mut *lock(&self.held);
        // Small requests are bounded by their number, so that large ones cannot crowd them out.
        if bytes > 64 << 10 {
            held.has_room(client, MOST_BYTES, |it| it.bytes)?;
        }
        held.requests.entry(id).and_modify(|it| it.bytes = bytes);
        Ok(())
    }
}

impl Held {
    fn sum(&self, weigh: impl Fn(&Request) -> usize) -> usize {
        self.requests.values().map(weigh).sum()
    }

    /// An address may take seven eighths of what the others leave.
    fn has_room(
        &self,
        client: Client,
        most: usize,
        weigh: fn(&Request) -> usize,
    ) -> Result<(), Full> {
        let own = self.sum(|it| weigh(it) * usize::from(it.client.address == client.address));
        let all = self.sum(weigh);
        match most.checked_sub(all) {
            None | Some(0) => Err(Full::Server),
            Some(left) if own >= 7 * left => Err(Full::Address),
            Some(_) => Ok(()),
        }
    }
}

impl Engine {
    pub fn admit(self: &Arc<Self>, client: Client) -> Result<Ticket, Busy> {
        let admitted = (self.admission).admit(client, self.runner.lanes.knows(client));
        Ok(Ticket {
            id: admitted.map_err(|full| self.busy(full))?,
            engine: self.clone(),
            client,
        })
    }

    fn busy(&self, full: Full) -> Busy {
        let cause = match full {
            Full::Client => "this client has too many requests waiting",
            Full::Address => "too many requests from this address are waiting",
            Full::Server => "the server's queue is full",
        };
        Busy {
            cause: cause.into(),
            retry_after: self.runner.lanes.backlog().min(LONGEST_RETRY),
            is_own: full != Full::Server,
        }
    }
}

impl Ticket {
    /// The request's body has come to `bytes`.
    pub fn receive(&self, bytes: usize) -> Result<(), Busy> {
        let received = (self.engine.admission).receive(self.id, self.client, bytes);
        received.map_err(|full| self.engine.busy(full))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        lock(&self.engine.admission.held).requests.remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(address: u8, name: usize) -> Client {
        Client::new([192, 0, 2, address].into(), name)
    }

    /// How many more get in, and why the next does not.
    fn fill(
        admission: &Admission,
        is_known: bool,
        client: impl Fn(usize) -> Client,
    ) -> (usize, Full) {
        let refused = |number| Some((number, admission.admit(client(number), is_known).err()?));
        (0..).find_map(refused).unwrap()
    }

    #[test]
    fn each_flood_leaves_room_for_others() {
        let admission = Admission::new(512);
        assert_eq!(
            fill(&admission, false, |_| client(1, 0)),
            (32, Full::Client)
        );
        assert_eq!(
            fill(&admission, false, |n| client(1, n + 1)),
            (224, Full::Address)
        );
        assert_eq!(
            fill(&admission, true, |n| client(1, n + 1000)),
            (192, Full::Address)
        );
        assert_eq!(
            fill(&admission, true, |n| client(2, n)),
            (56, Full::Address)
        );
        assert_eq!(
            fill(&admission, false, |n| client(3 + n as u8, 0)),
            (8, Full::Server)
        );
    }

    #[test]
    fn bodies_are_bounded_together() {
        let admission = Admission::new(512);
        let send = |client, bytes| admission.receive(admission.admit(client, true)?, client, bytes);
        let taken = (0..).take_while(|name| send(client(1, *name), 64 << 20).is_ok());
        assert_eq!(taken.count(), 7);
        assert_eq!(send(client(1, 99), 4096), Ok(()));
        assert_eq!(send(client(2, 0), 64 << 20), Ok(()));
        assert_eq!(send(client(3, 0), 1 << 20), Err(Full::Server));
    }
}
