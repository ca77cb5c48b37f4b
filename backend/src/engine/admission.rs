//! Bounds the requests that are in the server at once, and each client's share of them.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::client::Client;
use super::memo::Key;
use super::{Busy, Engine, Refusal, lock};

/// A page has a request for each column with its own flags, toolchain or pin.
const MOST_OF_A_CLIENT: usize = 32;
/// What admitted requests may have sent, together.
const MOST_BYTES: usize = 512 << 20;
/// Smaller results are bounded by their number, so that large ones cannot crowd them out.
const SMALL_RESULTS: usize = 1 << 20;
const LONGEST_RETRY: Duration = Duration::from_secs(30);

tokio::task_local! {
    static CURRENT: Option<Arc<Ticket>>;
}

pub struct Admission {
    pub most: usize,
    /// What the results of admitted requests may come to, together.
    most_result_bytes: usize,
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
    result_bytes: usize,
}

/// A request's place in the server, until it is dropped.
pub struct Ticket {
    engine: Arc<Engine>,
    client: Client,
    id: u64,
    /// Those that have been counted, since a request may ask for one twice.
    results: Mutex<HashSet<Key>>,
    refusal: OnceLock<Refusal>,
}

/// Why there is no room.
#[derive(Debug, PartialEq)]
enum Full {
    Client,
    Address,
    Server,
}

/// Why a request's results cannot be held.
#[derive(Debug, PartialEq)]
enum Excess {
    /// Not even on an idle server.
    Alone,
    With(Full),
}

impl Admission {
    pub fn new(most: usize, most_result_bytes: usize) -> Self {
        Self {
            most,
            most_result_bytes,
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
            result_bytes: 0,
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

    fn most_result_bytes_of_one(&self) -> usize {
        self.most_result_bytes / 8 * 7
    }

    /// The request's results now come to `resize` of what they did.
    fn hold(&self, id: u64, client: Client, resize: impl Fn(usize) -> usize) -> Result<(), Excess> {
        let held = &mut *lock(&self.held);
        let before = held.requests.get(&id).map_or(0, |it| it.result_bytes);
        let own = resize(before);
        held.requests
            .entry(id)
            .and_modify(|it| it.result_bytes = own);
        let room = match own {
            _ if own <= before.max(SMALL_RESULTS) => Ok(()),
            _ if own >= self.most_result_bytes_of_one() => Err(Excess::Alone),
            _ => (held.has_room(client, self.most_result_bytes, |it| it.result_bytes))
                .map_err(Excess::With),
        };
        // What is refused is dropped, and must not be held against the next request.
        room.inspect_err(|_| {
            held.requests
                .entry(id)
                .and_modify(|it| it.result_bytes = before);
        })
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
            results: Mutex::default(),
            refusal: OnceLock::new(),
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
    /// Whatever `work` asks of the engine is this request's, and its client's.
    pub fn covers<F: Future>(self: &Arc<Self>, work: F) -> impl Future<Output = F::Output> {
        self.client.asks(CURRENT.scope(Some(self.clone()), work))
    }

    /// The request's body has come to `bytes`.
    pub fn receive(&self, bytes: usize) -> Result<(), Refusal> {
        let received = (self.engine.admission).receive(self.id, self.client, bytes);
        received.map_err(|full| self.engine.busy(full).into())
    }

    fn hold(&self, resize: impl Fn(usize) -> usize) -> Result<(), Refusal> {
        let admission = &self.engine.admission;
        admission
            .hold(self.id, self.client, resize)
            .map_err(|excess| {
                let refusal = match excess {
                    Excess::Alone => Refusal::TooLarge {
                        what: "the size in MiB of the results, over all architectures and views,",
                        most: admission.most_result_bytes_of_one() >> 20,
                    },
                    Excess::With(full) => Refusal::Busy(Busy {
                        cause: "the server holds too many large results just now".into(),
                        ..self.engine.busy(full)
                    }),
                };
                self.refusal.get_or_init(|| refusal).clone()
            })
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        lock(&self.engine.admission.held).requests.remove(&self.id);
    }
}

/// `None` on the command line, and for the server's own work.
fn current() -> Option<Arc<Ticket>> {
    CURRENT.try_get().ok().flatten()
}

/// Keeps `work` the current client's and request's, also in a task of its own.
pub(super) fn for_this_request<F: Future>(work: F) -> impl Future<Output = F::Output> {
    Client::current().asks(CURRENT.scope(current(), work))
}

/// Any request that waits for `work` may be the one to carry it on, so none is held to account.
pub(super) fn for_all_requests<F: Future>(work: F) -> impl Future<Output = F::Output> {
    CURRENT.scope(None, work)
}

/// The current request holds this result, of `bytes`.
pub(super) fn hold(result: Key, bytes: usize) -> Result<(), Refusal> {
    let ticket = current().filter(|ticket| lock(&ticket.results).insert(result));
    ticket.map_or(Ok(()), |ticket| ticket.hold(|before| before + bytes))
}

/// The current request's answer is made, of `bytes`, and all else is dropped. Only others' results
/// can be in its way, so that a stored link opens however little memory the server has.
pub fn hold_answer(bytes: usize) -> Result<(), Refusal> {
    current().map_or(Ok(()), |ticket| {
        let most = ticket.engine.admission.most_result_bytes_of_one();
        ticket.hold(|_| bytes.min(most - 1))
    })
}

/// Why the current request's results could not be held.
pub(super) fn refusal() -> Option<Refusal> {
    current()?.refusal.get().cloned()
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
        let admission = Admission::new(512, 800 << 20);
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
        let admission = Admission::new(512, 800 << 20);
        let send = |client, bytes| admission.receive(admission.admit(client, true)?, client, bytes);
        let taken = (0..).take_while(|name| send(client(1, *name), 64 << 20).is_ok());
        assert_eq!(taken.count(), 7);
        assert_eq!(send(client(1, 99), 4096), Ok(()));
        assert_eq!(send(client(2, 0), 64 << 20), Ok(()));
        assert_eq!(send(client(3, 0), 1 << 20), Err(Full::Server));
    }

    #[test]
    fn large_results_are_bounded_together_and_leave_room_for_small_ones() {
        let admission = Admission::new(512, 800 << 20);
        let answer = |client, mib: usize| {
            admission.hold(admission.admit(client, true).unwrap(), client, |_| {
                mib << 20
            })
        };
        assert_eq!(answer(client(1, 0), 700), Err(Excess::Alone));
        assert_eq!(answer(client(1, 0), 699), Ok(()));
        assert_eq!(answer(client(1, 1), 2), Err(Excess::With(Full::Address)));
        assert_eq!(answer(client(2, 0), 88), Ok(()));
        assert_eq!(answer(client(3, 0), 13), Err(Excess::With(Full::Server)));
        assert_eq!(answer(client(1, 2), 1), Ok(()));
    }
}
