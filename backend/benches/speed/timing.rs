//! Clocks and rows.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::Server;

/// In milliseconds.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1000.0, result)
}

/// Up to the report's last byte.
pub fn timed_compile(server: &Server, request: &Value) -> (f64, Value) {
    let (time, reply) = timed(|| server.post("/api/v1/compile", request));
    let report = reply.json();
    assert_eq!(report["targets"][0]["ok"], true, "{report}");
    (time, report)
}

/// The gap between two keystrokes.
pub fn pause() {
    std::thread::sleep(Duration::from_millis(120));
}

pub fn percentile(samples: impl IntoIterator<Item = f64>, part: usize) -> f64 {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() * part / 100).min(samples.len() - 1)]
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    percentile(samples, 50)
}

/// Takes the two times turn about, so that both meet the same machine.
pub fn medians(rounds: usize, round: impl FnMut() -> (f64, f64)) -> (f64, f64) {
    let (first, second): (Vec<_>, Vec<_>) = std::iter::repeat_with(round).take(rounds).unzip();
    (median(first), median(second))
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// Prints and returns how many times faster ours is.
pub fn row(name: &str, (theirs, ours): (f64, f64)) -> f64 {
    println!(
        "  {name:44}{theirs:9.1} ms{ours:9.1} ms{:8.2}x",
        theirs / ours
    );
    theirs / ours
}

pub fn figure(name: &str, value: f64, unit: &str) {
    println!("  {name:68}{value:8.2}{unit}");
}
