//! A class that types at once, each as the page would send it.

use std::thread;
use std::time::{Duration, Instant};

use offload::examples::OPENING;
use serde_json::{Value, json};

use crate::support::exchange::{Exchange, Heard};
use crate::support::{Server, processes};
use crate::timing::{figure, percentile};
use crate::workload::{self, folder_for, fresh_number, run_plain};

const TYPISTS: u64 = 200;
const ARCHS: [&str; 3] = ["sm_80", "gfx90a", "gfx1100"];
const LESSON: Duration = Duration::from_secs(60);
const KEYS_IN_A_BURST: usize = 10;
const BETWEEN_KEYS: Duration = Duration::from_millis(200);
/// After this an answer counts as lost.
const GIVING_UP: Duration = Duration::from_secs(180);

/// The opening page's request, with a number in it that no other request has.
pub fn edit() -> (u32, Value) {
    let (number, mut request) = (
        fresh_number(),
        OPENING.request(ARCHS.map(String::from).into()),
    );
    request.source = (request.source).replace("+ y[i]", &format!("+ y[i] + {number}"));
    (number, json!(request))
}

#[derive(Default)]
struct Tally {
    /// From a burst's last key until every column shows that text.
    waits: Vec<f64>,
    listings: usize,
    quick_listings: usize,
    refusals: usize,
    /// A request and one of its targets.
    sample: Option<(Value, Value)>,
}

struct Flight {
    exchange: Exchange,
    edit: (u32, Value),
    sent: Instant,
    listings: usize,
    is_over: bool,
}

struct Typist<'a> {
    url: &'a str,
    name: String,
    /// What is in the editor, until it is sent.
    unsent: Option<(u32, Value)>,
    flight: Option<Flight>,
    patience: Duration,
    not_before: Instant,
    tally: Tally,
}

impl Typist<'_> {
    const LEAST_PATIENCE: Duration = Duration::from_millis(120);

    fn is_up_to_date(&self) -> bool {
        let listings = self.flight.as_ref().map(|it| it.listings);
        self.unsent.is_none() && listings == Some(ARCHS.len())
    }

    /// Sends and listens until `end`, or until `is_enough`.
    fn attend(&mut self, end: Instant, is_enough: fn(&Self) -> bool) {
        while Instant::now() < end && !is_enough(self) {
            let due = self.flight.as_ref().filter(|it| it.listings < ARCHS.len());
            let may_send = due.map_or(self.not_before, |it| it.sent + self.patience);
            if let Some(edit) = self.unsent.take_if(|_| may_send <= Instant::now()) {
                self.patience = match due {
                    Some(_) => (2 * self.patience).min(Duration::from_secs(2)),
                    None => self.patience,
                };
                self.flight = None;
                self.flight = Some(Flight {
                    exchange: Exchange::send(self.url, &[("offload-client", &self.name)], &edit.1),
                    edit,
                    sent: Instant::now(),
                    listings: 0,
                    is_over: false,
                });
            } else {
                self.listen(self.unsent.as_ref().map_or(end, |_| may_send.min(end)));
            }
        }
    }

    fn listen(&mut self, until: Instant) {
        let Some(flight) = self.flight.as_mut().filter(|it| !it.is_over) else {
            return thread::sleep(until.saturating_duration_since(Instant::now()));
        };
        let event = match flight.exchange.listen(until) {
            Heard::Json(event) => event,
            Heard::Nothing => return,
            Heard::End => panic!("an answer was cut off"),
        };
        if let Some(seconds) = flight.exchange.retry_after {
            self.tally.refusals += 1;
            self.not_before = Instant::now() + Duration::from_secs(seconds);
            self.unsent = self.unsent.take().or(self.flight.take().map(|it| it.edit));
            self.flight = None;
            return;
        }
        assert!(
            event["failed"].is_null() && flight.exchange.status == Some(200),
            "{event}"
        );
        flight.is_over = event["done"].is_object();
        if let Some(index) = event["target"]["index"].as_u64() {
            let target = &event["target"]["target"];
            let own_constant = format!("{:08x}", (flight.edit.0 as f32).to_bits());
            let listing = target["asm"]["raw"].as_str().unwrap_or_default();
            assert!(
                target["arch"] == ARCHS[index as usize]
                    && listing.to_lowercase().contains(&own_constant),
                "a wrong or crossed answer: {target}"
            );
            flight.listings += 1;
            self.tally.listings += 1;
            self.tally.quick_listings += usize::from(target["path"] == "preamble");
            self.tally.sample = Some((flight.edit.1.clone(), target.clone()));
            if self.is_up_to_date() {
                self.patience = Self::LEAST_PATIENCE;
            }
        }
    }
}

/// Bursts of typing, each followed by a wait for its result and `reading` of it, on average.
fn type_for_a_lesson(url: &str, seat: u64, reading: Duration) -> Tally {
    let (start, mut random) = (Instant::now(), fastrand::Rng::with_seed(seat));
    let mut typist = Typist {
        url,
        name: format!("seat-{seat}"),
        unsent: None,
        flight: None,
        patience: Typist::LEAST_PATIENCE,
        not_before: start,
        tally: Tally::default(),
    };
    let mut next_burst = start + reading.mul_f64(random.f64());
    while next_burst < start + LESSON {
        for key in 0..KEYS_IN_A_BURST {
            typist.attend(next_burst + BETWEEN_KEYS * key as u32, |_| false);
            typist.unsent = Some(edit());
        }
        let last_key = Instant::now();
        typist.attend(last_key + GIVING_UP, Typist::is_up_to_date);
        assert!(typist.is_up_to_date(), "an answer was lost");
        typist
            .tally
            .waits
            .push(last_key.elapsed().as_secs_f64() * 1000.0);
        next_burst = Instant::now() + reading.mul_f64(0.5 + random.f64());
    }
    typist.tally
}

fn lesson(server: &Server, title: &str, reading: Duration) {
    let (start, busy_before) = (Instant::now(), processes::busy_seconds());
    let tallies: Vec<_> = thread::scope(|scope| {
        let seat = |seat| scope.spawn(move || type_for_a_lesson(&server.url, seat, reading));
        let seats: Vec<_> = (0..TYPISTS).map(seat).collect();
        seats.into_iter().map(|it| it.join().unwrap()).collect()
    });
    let (seconds, busy) = (
        start.elapsed().as_secs_f64(),
        processes::busy_seconds() - busy_before,
    );
    server.await_idle();
    for (request, target) in tallies.iter().filter_map(|it| it.sample.as_ref()).take(10) {
        let (_, listing) = run_plain(target, folder_for(request).path());
        assert!(
            target["asm"]["raw"] == listing,
            "the plain driver gives another listing"
        );
    }

    println!("  {title}");
    let sum = |count: fn(&Tally) -> usize| tallies.iter().map(count).sum::<usize>() as f64;
    for part in [50, 90, 99, 100] {
        let waits = tallies.iter().flat_map(|it| it.waits.iter().copied());
        let name = format!("  last key to three listings, percentile {part}");
        figure(&name, percentile(waits, part), " ms");
    }
    let (listings, edits) = (
        sum(|it| it.listings),
        sum(|it| it.listings) / ARCHS.len() as f64,
    );
    figure(
        "  bursts, all answered rightly",
        sum(|it| it.waits.len()),
        "",
    );
    figure("  refusals", sum(|it| it.refusals), "");
    figure("  edits answered a second", edits / seconds, "");
    figure(
        "  listings on the fast path",
        100.0 * sum(|it| it.quick_listings) / listings,
        " %",
    );
    figure(
        "  processor time for each, with the typists' own",
        1000.0 * busy / edits,
        " ms",
    );
}

pub fn class() {
    let server = Server::start();
    lesson(
        &server,
        "nothing prepared, 5 s between bursts",
        Duration::from_secs(5),
    );
    workload::warm(&server, || edit().1);
    server.await_idle();
    lesson(&server, "5 s between bursts", Duration::from_secs(5));
    lesson(&server, "60 s between bursts", Duration::from_secs(60));
}

/// What sizing a server starts from.
pub fn cost() {
    let server = Server::start();
    workload::warm(&server, || edit().1);
    let cost = |name, change: fn(&mut Value)| {
        const EDITS: usize = 100;
        server.await_idle();
        let before = processes::busy_seconds();
        for _ in 0..EDITS {
            let mut request = edit().1;
            change(&mut request);
            server.compile(request);
        }
        server.await_idle();
        let seconds = (processes::busy_seconds() - before) / EDITS as f64;
        figure(name, 1000.0 * seconds, " ms");
    };
    cost("three listings", |request| {
        request["views"] = json!(["asm"])
    });
    cost("all that the opening page shows", |_| ());
}
