//! The rules, on a simulated clock.

use super::*;

const GIB: u64 = 1 << 30;

struct Machine {
    schedule: Schedule,
    now: Instant,
    phases: BTreeMap<Id, watch::Receiver<Phase>>,
}

fn client(address: u8, name: u32) -> Client {
    Client::new([192, 0, 2, address].into(), name)
}

impl Machine {
    fn new() -> Self {
        let capacity = Capacity {
            cores: 2,
            memory: 4 * GIB,
            memory_each: 2 * GIB,
        };
        let now = Instant::now();
        Self {
            schedule: Schedule::new(capacity, now),
            now,
            phases: BTreeMap::new(),
        }
    }

    fn ask(&mut self, client: Client, lane: Lane) -> Id {
        self.now += Duration::from_micros(1);
        let (id, phase) = self.schedule.join(client, lane, self.now);
        self.phases.insert(id, phase);
        id
    }

    fn listings(&mut self, clients: impl IntoIterator<Item = Client>) -> Vec<Id> {
        let clients = clients.into_iter();
        clients.map(|it| self.ask(it, Lane::Listing)).collect()
    }

    fn leave(&mut self, id: Id, is_done: bool) {
        self.schedule.leave(id, is_done, self.now);
        self.phases.remove(&id);
    }

    fn pass(&mut self, milliseconds: u64) {
        for _ in 0..milliseconds / 10 {
            self.now += Duration::from_millis(10);
            self.schedule.review(self.now);
        }
    }

    fn introduce(&mut self, client: Client) {
        let id = self.ask(client, Lane::Listing);
        self.pass(20);
        self.leave(id, true);
    }

    fn phase(&self, id: Id) -> Phase {
        *self.phases[&id].borrow()
    }

    fn running(&self) -> Vec<Id> {
        let ids = self.phases.keys().copied();
        ids.filter(|id| self.phase(*id).is_running).collect()
    }
}

#[test]
fn a_client_alone_is_never_slowed_or_stopped() {
    let mut machine = Machine::new();
    let jobs = machine.listings([client(1, 0); 32]);
    machine.pass(25_000);
    assert_eq!(machine.running(), jobs[..4]);
    assert!(jobs.iter().all(|id| !machine.phase(*id).yields));
    assert_eq!(machine.schedule.restarts, 0);
}

#[test]
fn runaways_keep_nobody_waiting_whatever_they_call_themselves() {
    for names in [1, 8, 200] {
        let (mut machine, typist) = (Machine::new(), client(1, 1000));
        machine.introduce(typist);
        machine.listings((0..200).map(|number| client(1, number % names)));
        machine.pass(3000);
        for _ in 0..100 {
            let edit = machine.ask(typist, Lane::Listing);
            assert!(machine.phase(edit).is_running, "{names} names");
            let running = machine.running();
            let yields_unless_ours = |id: &Id| machine.phase(*id).yields == (*id != edit);
            assert!(running.iter().all(yields_unless_ours), "{names} names");
            machine.pass(30);
            machine.leave(edit, true);
            machine.pass(200);
        }
    }
}

#[test]
fn a_stranger_does_not_wait_for_the_runaways_that_came_first() {
    let mut machine = Machine::new();
    machine.listings((0..200).map(|name| client(1, name)));
    machine.pass(5000);
    let (elsewhere, beside) = (client(2, 0), client(1, 1000));
    let jobs = machine.listings([elsewhere, beside]);
    assert!(machine.phase(jobs[0]).is_running);
    machine.leave(jobs[0], true);
    let started = (0..50).any(|_| {
        machine.pass(100);
        machine.phase(jobs[1]).is_running
    });
    assert!(started);
}

#[test]
fn a_flood_from_one_client_does_not_go_before_anothers_one_job() {
    let mut machine = Machine::new();
    machine.listings([client(1, 0); 100]);
    machine.pass(30);
    let edit = machine.ask(client(1, 1), Lane::Listing);
    machine.pass(30);
    machine.leave(machine.running()[0], true);
    assert!(machine.phase(edit).is_running);
}

#[test]
fn quick_jobs_under_ever_new_names_count_as_one_clients() {
    let (mut machine, typist) = (Machine::new(), client(1, 0));
    machine.introduce(typist);
    machine.listings((1..64).map(|name| client(1, name)));
    for name in 64..264 {
        machine.pass(20);
        machine.leave(machine.running()[0], true);
        machine.ask(client(1, name), Lane::Listing);
    }
    let edit = machine.ask(typist, Lane::Listing);
    assert!(machine.phase(edit).is_running);
}

#[test]
fn typing_on_keeps_ones_place_and_going_away_does_not() {
    for (pause, keeps) in [(100, true), (1500, false)] {
        let mut machine = Machine::new();
        let busy = machine.listings((0..4).map(|name| client(1, name)));
        let waiting = machine.listings([client(1, 10), client(1, 11)]);
        machine.leave(waiting[0], false);
        machine.pass(pause);
        let again = machine.ask(client(1, 10), Lane::Listing);
        machine.leave(busy[0], true);
        assert_eq!(machine.phase(again).is_running, keeps);
        assert_eq!(machine.phase(waiting[1]).is_running, !keeps);
    }
}

#[test]
fn while_listings_wait_the_other_lanes_run_one_job_each() {
    let mut machine = Machine::new();
    let listings = machine.listings((0..5).map(|name| client(1, name)));
    for lane in [Lane::Detail, Lane::Background] {
        (0..6).for_each(|name| _ = machine.ask(client(1, name), lane));
    }
    let running = |machine: &Machine| Lane::ALL.map(|it| machine.schedule.figures(it).running);
    assert_eq!(running(&machine), [4, 1, 1]);
    machine.leave(listings[0], true);
    assert_eq!(running(&machine), [4, 4, 2]);
}

#[test]
fn past_the_total_memory_the_largest_run_again_one_by_one() {
    let mut machine = Machine::new();
    let jobs = machine.listings((0..4).map(|name| client(1, name)));
    let mut hold = |index: usize, tenths: u64| {
        (machine.schedule).hold(jobs[index], tenths * GIB / 10, machine.now);
        assert!(machine.schedule.memory() <= 4 * GIB);
    };
    for (index, tenths) in [(0, 1), (1, 19), (2, 18), (3, 17), (1, 19)] {
        hold(index, tenths);
    }
    let stops: Vec<_> = jobs.iter().map(|id| machine.phase(*id).stops).collect();
    assert_eq!(stops, [0, 1, 1, 0]);
    assert_eq!(machine.running(), [jobs[0], jobs[1], jobs[3]]);
    machine.leave(jobs[1], true);
    assert!(machine.phase(jobs[2]).is_running);
}

#[test]
fn any_mix_of_work_is_bounded_and_gets_done() {
    for seed in 0..8 {
        let (mut machine, mut random) = (Machine::new(), fastrand::Rng::with_seed(seed));
        for step in 0..5000 {
            if step < 150 {
                let asker = client(random.u8(..3), random.u32(..20));
                machine.ask(asker, Lane::ALL[random.usize(..3)]);
            }
            machine.now += Duration::from_millis(random.u64(..300));
            machine.schedule.review(machine.now);
            let running = machine.running();
            assert_eq!(running.is_empty(), machine.phases.is_empty(), "seed {seed}");
            assert!(running.len() <= 2 * 16 + 6 + 1, "seed {seed}");
            match random.choice(running).map(|id| (id, random.u8(..6))) {
                Some((id, 0)) => machine.leave(id, random.bool()),
                Some((id, 1)) => (machine.schedule).hold(id, random.u64(..2 * GIB), machine.now),
                _ => {}
            }
            assert!(machine.schedule.memory() <= 4 * GIB, "seed {seed}");
            assert!(machine.phases.values().all(|it| it.borrow().stops <= 2));
            if step >= 150 && machine.phases.is_empty() {
                break;
            }
        }
        let schedule = &machine.schedule;
        assert!(
            schedule.waiting.is_empty() && schedule.kinds.is_empty(),
            "seed {seed}"
        );
    }
}
