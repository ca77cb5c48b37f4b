//! The bound on connections.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::Client;

pub struct Seats {
    most: usize,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    all: usize,
    by_address: HashMap<IpAddr, usize>,
}

/// Given back when dropped.
pub struct Seat {
    seats: Arc<Seats>,
    address: IpAddr,
}

impl Seats {
    pub fn new(most: usize) -> Arc<Self> {
        let taken = Mutex::default();
        Arc::new(Self { most, taken })
    }

    /// An address gets one while it holds fewer than are free: alone it gets half, and it always
    /// leaves some for the next. A proxy speaks for everybody, and may have them all.
    pub fn take(self: &Arc<Self>, peer: IpAddr, is_proxy: bool) -> Option<Seat> {
        let address = Client::new(peer, ()).address;
        let mut taken = self.lock();
        let held = taken.by_address.get(&address).filter(|_| !is_proxy);
        if held.copied().unwrap_or(0) >= self.most - taken.all {
            return None;
        }
        taken.all += 1;
        *taken.by_address.entry(address).or_default() += 1;
        let seats = self.clone();
        Some(Seat { seats, address })
    }

    pub fn taken(&self) -> usize {
        self.lock().all
    }

    fn lock(&self) -> MutexGuard<'_, Taken> {
        self.taken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut taken = self.seats.lock();
        taken.all -= 1;
        if let Some(held @ 2..) = taken.by_address.remove(&self.address) {
            taken.by_address.insert(self.address, held - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_address_leaves_room_for_the_next() {
        let seats = Seats::new(16);
        let grab = |peer: &str, is_proxy| {
            std::iter::from_fn(|| seats.take(peer.parse().unwrap(), is_proxy)).collect::<Vec<_>>()
        };
        let held = [
            grab("2001:db8::1", false),
            grab("2001:db8::2", false),
            grab("192.0.2.1", false),
            grab("192.0.2.2", true),
        ];
        assert_eq!(held.each_ref().map(Vec::len), [8, 0, 4, 4]);
        drop(held);
        assert_eq!((seats.taken(), seats.lock().by_address.len()), (0, 0));
    }
}
