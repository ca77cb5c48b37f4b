//! Which part of one listing is compared with which part of the other.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::Pair;
use crate::report::{ListedFunction, Listing};

/// Covers both listings, in the order of the new one. A function that is gone comes after the one
/// that it followed.
pub fn pair(old: &Listing, new: &Listing) -> Vec<Pair> {
    let (Some(olds), Some(news)) = (sections(old), sections(new)) else {
        let (old, new) = (0..old.lines.len(), 0..new.lines.len());
        return vec![Pair { old, new }];
    };
    let functions = partners(&old.functions, &new.functions).into_iter();
    let partners = [Some(0)]
        .into_iter()
        .chain(functions.map(|partner| Some(partner? + 1)))
        .chain([Some(olds.len() - 1)]);
    let partners = Vec::from_iter(partners);
    let mut kept = vec![false; olds.len()];
    partners.iter().flatten().for_each(|&it| kept[it] = true);

    let mut pairs = Vec::new();
    for (new, partner) in news.into_iter().zip(partners) {
        let old = partner.map_or(0..0, |it| olds[it].clone());
        pairs.push(Pair { old, new });
        let after = partner.map_or(0..0, |it| it + 1..olds.len());
        pairs.extend(after.take_while(|&it| !kept[it]).map(|gone| Pair {
            old: olds[gone].clone(),
            new: 0..0,
        }));
    }
    pairs
}

/// What precedes the functions, each function with the lines that lead up to it, and what follows.
/// `None` without functions, or if they are out of order.
fn sections(listing: &Listing) -> Option<Vec<Range<usize>>> {
    // The blank line above the first function is its own, as it is for the others.
    let first = listing.functions.first()?.lines().start;
    let blank = listing.lines.get(..first)?.last();
    let first = first - usize::from(blank.is_some_and(|line| line.text.is_empty()));
    let ends = listing.functions.iter().map(|it| it.lines().end);
    let cuts = Vec::from_iter(([0, first].into_iter().chain(ends)).chain([listing.lines.len()]));
    (cuts.is_sorted()).then(|| cuts.windows(2).map(|cut| cut[0]..cut[1]).collect())
}

/// For each new function, the old one of the same symbol, or else of the same name. If that
/// leaves one on each side, it was renamed.
fn partners(old: &[ListedFunction], new: &[ListedFunction]) -> Vec<Option<usize>> {
    let (mut partners, mut taken) = (vec![None; new.len()], vec![false; old.len()]);
    let names: [fn(&ListedFunction) -> &str; 2] = [|it| &it.symbol, |it| &it.name];
    for name in names {
        let mut free: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for (index, function) in old.iter().enumerate().filter(|(at, _)| !taken[*at]) {
            free.entry(name(function)).or_default().push_back(index);
        }
        for (function, partner) in new.iter().zip(&mut partners).filter(|it| it.1.is_none()) {
            *partner = free.get_mut(name(function)).and_then(VecDeque::pop_front);
            partner.iter().for_each(|&index| taken[index] = true);
        }
    }
    let gone = Vec::from_iter((0..old.len()).filter(|&index| !taken[index]));
    let come = Vec::from_iter((0..new.len()).filter(|&index| partners[index].is_none()));
    if let (&[gone], &[come]) = (&gone[..], &come[..])
        && old[gone].kernel == new[come].kernel
    {
        partners[come] = Some(gone);
    }
    partners
}
