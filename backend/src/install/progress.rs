//! What an install says on standard error: bars on a terminal, plain lines elsewhere.

use std::collections::BTreeMap;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::catalogue::Package;

/// One bar for each part, counting its packages' bytes.
pub struct Bars(BTreeMap<String, ProgressBar>);

impl Bars {
    pub fn new(packages: &[&Package]) -> Self {
        let mut sizes = BTreeMap::<String, u64>::new();
        for package in packages {
            *sizes.entry(package.title.clone()).or_default() += package.size;
        }
        let template = "  {prefix:21} [{wide_bar}] {decimal_bytes:>9} of {decimal_total_bytes:>9}";
        let style = ProgressStyle::with_template(template)
            .expect("the template is valid")
            .progress_chars("=> ");
        let group = MultiProgress::new();
        let bars = sizes.into_iter().map(|(part, size)| {
            let bar = group.add(ProgressBar::new(size).with_style(style.clone()));
            bar.set_prefix(part.clone());
            if bar.is_hidden() {
                eprintln!("  {part}: {}", megabytes(size));
            }
            (part, bar)
        });
        Self(bars.collect())
    }

    pub fn of(&self, package: &Package) -> &ProgressBar {
        &self.0[&package.title]
    }

    pub fn finish(self) {
        self.0.values().for_each(ProgressBar::finish);
    }
}

/// Names a step of unknown length while it runs.
pub fn step<T>(name: &str, work: impl FnOnce() -> T) -> T {
    eprintln!("  {name}");
    let spinner = ProgressBar::new_spinner();
    spinner.enable_steady_tick(Duration::from_millis(100));
    let result = work();
    spinner.finish_and_clear();
    result
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
