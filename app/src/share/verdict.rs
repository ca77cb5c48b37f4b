//! What "Run again" found, in a line.

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::changes::{self, Aspect};
use offload::report::{Listing, Target};
use offload::request::View;

use crate::listing::compare;
use crate::state::{ColumnId, Freshness, Results, Shared, TargetResult};

const RUNNING: &str = "Running…";

/// A frozen column and its live one.
#[derive(Clone, PartialEq)]
pub struct Compared {
    arch: String,
    /// Still to be compared, which may take long.
    listings: Option<(Shared<Listing>, Shared<Listing>)>,
    /// What differs besides the code.
    changed: Vec<&'static str>,
}

impl Compared {
    /// `None` while some results are awaited.
    pub fn new(
        results: &Results,
        old: ColumnId,
        new: ColumnId,
        view: Option<View>,
    ) -> Option<Self> {
        let view = view.unwrap_or(View::Asm);
        let is_awaited = |view| results.view_freshness(new, view) == Freshness::Stale;
        if [view, View::Denormals, View::Resources]
            .into_iter()
            .any(is_awaited)
        {
            return None;
        }
        let (old, new) = (results.target(old)?, results.target(new)?);
        let (before, after) = (without_listings(old)?, without_listings(new)?);
        let (listings, changed) = match (before.run.ok, after.run.ok) {
            (false, true) => (None, vec!["compiles now"]),
            (true, false) => (None, vec!["no longer compiles"]),
            _ => (
                old.listing(view).zip(new.listing(view)),
                aspects(&before, &after),
            ),
        };
        Some(Self {
            arch: after.arch,
            listings,
            changed,
        })
    }
}

fn without_listings(result: &TargetResult) -> Option<Target> {
    let mut target = Target::clone(result.compile.value.as_ref()?);
    target.kernels = result.kernels.value.as_deref().cloned().unwrap_or_default();
    target.denormals = result
        .denormals
        .value
        .as_deref()
        .cloned()
        .unwrap_or_default();
    target.steps = result.steps.iter().map(|it| (*it.1).clone()).collect();
    Some(target)
}

fn aspects(old: &Target, new: &Target) -> Vec<&'static str> {
    let found = changes::of_targets(old, new).found;
    let names = [
        (Aspect::Resources, "resources"),
        (Aspect::Denormals, "denormal table"),
        (Aspect::Outcome, "a later step's outcome"),
    ];
    let changed = names
        .into_iter()
        .filter(|(aspect, _)| found.iter().any(|it| it.aspect == *aspect));
    changed.map(|(_, name)| name).collect()
}

/// `columns` is `None` while some are awaited.
pub fn follow(columns: Memo<Option<Vec<Compared>>>) -> ReadSignal<String> {
    let (verdict, set_verdict) = signal(String::new());
    let latest = StoredValue::new(0u32);
    Effect::new(move || {
        *latest.write_value() += 1;
        let run = latest.get_value();
        match columns.get() {
            None => set_verdict.set(RUNNING.into()),
            Some(columns) if columns.is_empty() => set_verdict.set(String::new()),
            Some(columns) => {
                set_verdict.set(RUNNING.into());
                spawn_local(async move {
                    let is_wanted = move || latest.try_get_value() == Some(run);
                    if let Some(words) = judge(columns, is_wanted).await.filter(|_| is_wanted()) {
                        set_verdict.set(words);
                    }
                });
            }
        }
    });
    verdict
}

/// `None` if it stopped being wanted on the way.
async fn judge(columns: Vec<Compared>, is_wanted: impl Fn() -> bool) -> Option<String> {
    let mut changed = Vec::new();
    for mut column in columns {
        if let Some((old, new)) = &column.listings {
            let diff = changes::in_code(compare(old, new, false, &is_wanted).await?, old, new);
            if diff.added + diff.removed > 0 {
                column.changed.insert(0, "code");
            }
        }
        if !column.changed.is_empty() {
            changed.push(format!("{} ({})", column.arch, column.changed.join(", ")));
        }
    }
    Some(match changed.is_empty() {
        true => "Nothing changed in these columns.".into(),
        false => format!("Changed: {}.", changed.join(", ")),
    })
}
