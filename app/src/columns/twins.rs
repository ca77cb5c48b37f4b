//! Which columns have the same instructions.

use leptos::prelude::*;
use offload::listing::same_code;
use offload::report::Listing;
use offload::request::View;
use offload::target::{Feature, Setting, TargetId};

use crate::state::{ColumnId, Freshness, Page, Shared};

#[derive(Clone, Copy)]
pub struct Twins {
    page: Page,
    /// Of columns with the same instructions.
    groups: Memo<Vec<Vec<ColumnId>>>,
}

impl Twins {
    pub fn new(page: Page) -> Self {
        // Listings arrive one by one. Waiting for the last saves comparisons, and a flicker.
        let listings = Memo::new(move |last: Option<&Vec<(ColumnId, Shared<Listing>)>>| {
            let mut all = Vec::new();
            for target in &page.results.read().targets {
                match target.freshness(View::Asm) {
                    Freshness::Fresh => {
                        all.extend(target.listing(View::Asm).map(|it| (target.id, it)))
                    }
                    Freshness::Stale => return last.cloned().unwrap_or_default(),
                    Freshness::Failed => {}
                }
            }
            // Through a typo the notes stay with their listings, so that nothing moves.
            match all.is_empty() {
                true => last.cloned().unwrap_or_default(),
                false => all,
            }
        });
        let groups = Memo::new(move |_| groups(&listings.read()));
        Self { page, groups }
    }

    /// What the column has to say of its twins, if it has any.
    pub fn note(self, id: ColumnId) -> Option<String> {
        let groups = self.groups.read();
        let group = groups.iter().find(|it| it.contains(&id))?;
        let is_other = |it: &&ColumnId| **it != id && self.page.position(**it).is_some();
        let others: Vec<_> = group
            .iter()
            .filter(is_other)
            .map(|it| self.page.column(*it))
            .collect();
        let labels: Vec<_> = others.iter().map(|it| &*it.label).collect();
        let mut note = format!("Same instructions as {}.", labels.join(", "));
        let arch = self.page.column(id).arch;
        if others
            .iter()
            .all(|other| is_on_against_any(&arch, &other.arch))
        {
            note += " They differ only for the loader.";
        }
        (!others.is_empty()).then_some(note)
    }
}

fn groups(listings: &[(ColumnId, Shared<Listing>)]) -> Vec<Vec<ColumnId>> {
    let mut groups: Vec<(&Shared<Listing>, Vec<ColumnId>)> = Vec::new();
    for (id, listing) in listings {
        match groups
            .iter_mut()
            .find(|(first, _)| same_code(first, listing))
        {
            Some((_, ids)) => ids.push(*id),
            None => groups.push((listing, vec![*id])),
        }
    }
    groups.into_iter().map(|(_, ids)| ids).collect()
}

fn is_on_against_any(one: &str, other: &str) -> bool {
    let (Ok(one), Ok(other)) = (TargetId::parse(one), TargetId::parse(other)) else {
        return false;
    };
    let is_off = |id: &TargetId, feature| id.setting(feature) == Setting::Off;
    let agree = |feature| is_off(&one, feature) == is_off(&other, feature);
    one != other && one.processor == other.processor && Feature::ALL.into_iter().all(agree)
}
