//! The server's figures, for Prometheus. Every label's values are few, and our own.

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::engine::Figures;

/// From a remembered answer to a compile that waited and then ran into its limit.
const SECONDS: [f64; 14] = [
    0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0,
];

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Outcome {
    route: String,
    status: u16,
}

pub struct Metrics {
    requests: Family<Outcome, Counter>,
    durations: Family<[(&'static str, String); 1], Histogram>,
    pub refused_connections: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            refused_connections: Counter::default(),
        }
    }
}

impl Metrics {
    pub fn count(&self, route: &str, status: u16, time: Duration) {
        // Refusals are quick, and would make a server in trouble look fast.
        if !matches!(status, 401 | 403 | 429 | 503) {
            let durations = self.durations.get_or_create(&[("route", route.into())]);
            durations.observe(time.as_secs_f64());
        }
        let route = route.into();
        self.requests
            .get_or_create(&Outcome { route, status })
            .inc();
    }

    /// In OpenMetrics' text format.
    pub fn encode(&self, connections: usize, figures: &Figures) -> Result<String, std::fmt::Error> {
        let mut registry = Registry::with_prefix("offload_explorer");
        registry.register(
            "http_requests",
            "Requests that ended",
            self.requests.clone(),
        );
        registry.register(
            "http_request_duration_seconds",
            "From a request's headers to its answer's end",
            self.durations.clone(),
        );
        registry.register("connections", "Open connections", gauge(connections as u64));
        registry.register(
            "refused_connections",
            "Connections over the bound",
            self.refused_connections.clone(),
        );
        add_queue(&mut registry, figures);
        add_work(&mut registry, figures);
        let mut encoded = String::new();
        text::encode(&mut encoded, &registry)?;
        Ok(encoded)
    }
}

type Labelled<M> = Family<[(&'static str, &'static str); 1], M>;

fn gauge(value: u64) -> ConstGauge {
    ConstGauge::new(value as i64)
}

fn counters(label: &'static str, counts: &[(&'static str, u64)]) -> Labelled<Counter> {
    let family = Labelled::<Counter>::default();
    for &(value, count) in counts {
        family.get_or_create(&[(label, value)]).inc_by(count);
    }
    family
}

fn add_queue(registry: &mut Registry, figures: &Figures) {
    let (running, waiting) = (Labelled::<Gauge>::default(), Labelled::<Gauge>::default());
    let started = Labelled::<Counter>::default();
    let waited = Labelled::<Counter<f64, AtomicU64>>::default();
    for lane in &figures.lanes {
        let label = [("lane", lane.name)];
        running.get_or_create(&label).set(lane.running as i64);
        waiting.get_or_create(&label).set(lane.waiting as i64);
        started.get_or_create(&label).inc_by(lane.started);
        let seconds = lane.waited.as_secs_f64();
        waited.get_or_create(&label).inc_by(seconds);
    }
    let queue = registry.sub_registry_with_prefix("queue");
    let [now, most] = [figures.requests, figures.most_requests].map(|it| gauge(it as u64));
    queue.register("requests", "Requests admitted and not yet answered", now);
    queue.register("requests_limit", "The most that are admitted", most);
    queue.register("running", "Tools that run", running);
    queue.register("waiting", "Tools that wait for their turn", waiting);
    queue.register("started", "Tools that got their turn", started);
    queue.register("wait_seconds", "How long those had waited", waited);
}

fn add_work(registry: &mut Registry, figures: &Figures) {
    let [now, most] = [figures.memory_bytes, figures.most_memory_bytes].map(gauge);
    registry.register("tool_memory_bytes", "What running tools hold", now);
    registry.register("tool_memory_limit_bytes", "The most that they may", most);
    let lookups = counters("result", &figures.results);
    registry.register("cache_lookups", "Lookups of remembered results", lookups);
    let compiles = counters("path", &figures.paths);
    registry.register("compiles", "Compiles, by the path that answered", compiles);
    let kills = counters("limit", &figures.kills);
    registry.register("sandbox_kills", "Tools stopped at a limit", kills);
    let restarts = ConstCounter::new(figures.restarts);
    registry.register("tool_restarts", "Tools stopped to run later", restarts);
}
