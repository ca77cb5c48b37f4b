//! Finds functions, and the lines that a user picked, in the compiler's unfiltered output.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::pattern::literal;
use crate::ir;
use crate::report::{Listing, Syntax};

const ASSEMBLY_END: &str = "-- End function";

pub struct Body<'a> {
    pub symbol: &'a str,
    /// Matches its definition, and no call or declaration.
    pub label: String,
    pub attribute_group: Option<u32>,
    /// Indices of raw lines, the definition's first.
    pub lines: Range<usize>,
    /// Matches the line after them.
    pub end: Option<&'static str>,
}

#[derive(Debug, Default)]
pub struct Picks {
    /// Of the functions that were picked in, in order.
    pub symbols: Vec<String>,
    /// Indices of raw lines.
    pub(super) lines: HashSet<usize>,
}

/// `selected` says of each raw line, or else of each filtered line, whether it is.
pub fn pick(listing: &Listing, selected: &[bool], are_raw: bool) -> Picks {
    let is_selected = |index: usize| selected.get(index) == Some(&true);
    let raw: Vec<_> = listing.raw.lines().collect();
    let shown = (0..selected.len()).filter(|&index| is_selected(index));
    let groups: HashSet<_> = shown
        .filter_map(|index| match are_raw {
            true => raw.get(index).copied(),
            false => listing.lines.get(index).map(|line| &*line.text),
        })
        .filter_map(super::attributes::group)
        .map(|(number, _)| number)
        .collect();
    let filtered: HashMap<_, _> = (listing.functions.iter())
        .map(|it| (&*it.symbol, it.start as usize..it.end as usize))
        .collect();

    let mut picks = Picks::default();
    for body in find(listing, &raw) {
        let shown = match are_raw {
            true => body.lines.clone(),
            false => filtered[body.symbol].clone(),
        };
        let by_group = (body.attribute_group).is_some_and(|group| groups.contains(&group));
        if !by_group && !shown.clone().any(is_selected) {
            continue;
        }
        picks.symbols.push(body.symbol.into());
        // The filter puts a function's attributes in comments below its definition.
        let is_attribute = |index: usize| {
            let line = listing.lines.get(index).filter(|_| !are_raw);
            line.is_some_and(|line| line.text.trim_start().starts_with("; #"))
        };
        let attributes = shown.clone().skip(1).take_while(|&it| is_attribute(it));
        if by_group || attributes.chain([shown.start]).any(is_selected) {
            picks.lines.insert(body.lines.start);
        }
        if are_raw {
            picks.lines.extend(shown.filter(|&it| is_selected(it)));
            continue;
        }
        // The filter respells operands, but keeps each instruction, its first word and their order.
        let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
        for index in body.lines.skip(1).rev() {
            if let Some(head) = head(raw[index]) {
                places.entry(head).or_default().push(index);
            }
        }
        for index in shown.skip(1) {
            let head = listing.lines.get(index).and_then(|line| head(&line.text));
            let place = head.and_then(|head| places.get_mut(head)?.pop());
            picks.lines.extend(place.filter(|_| is_selected(index)));
        }
    }
    picks
}

/// An instruction's first word.
pub fn head(line: &str) -> Option<&str> {
    let word = line.split_whitespace().next()?.trim_end_matches(';');
    let opens = |c: char| c.is_ascii_lowercase() || matches!(c, '@' | '%');
    (word.starts_with(opens) && !word.ends_with([':', ','])).then_some(word)
}

/// Those of `listing`'s functions that `raw` shows the definition of, in order.
pub fn find<'a>(listing: &'a Listing, raw: &[&str]) -> Vec<Body<'a>> {
    let mut symbols: HashSet<_> = listing.functions.iter().map(|it| &*it.symbol).collect();
    let mut bodies: Vec<Body> = Vec::new();
    for (index, line) in raw.iter().enumerate() {
        let defined = definition(line, listing.syntax);
        if let Some((symbol, label, attribute_group)) = defined
            && let Some(symbol) = symbols.take(&*symbol)
        {
            bodies.push(Body {
                symbol,
                label,
                attribute_group,
                lines: index..index + 1,
                end: None,
            });
        } else if let Some(body) = bodies.last_mut().filter(|body| body.end.is_none()) {
            body.end = match listing.syntax {
                Syntax::Llvm => (*line == "}").then_some("{{^[}]}}"),
                _ => line.ends_with(ASSEMBLY_END).then_some(ASSEMBLY_END),
            };
            body.lines.end += usize::from(body.end.is_none());
        }
    }
    bodies
}

/// The symbol that `line` may define, with a label for it and its attribute group.
fn definition(line: &str, syntax: Syntax) -> Option<(String, String, Option<u32>)> {
    match syntax {
        Syntax::Llvm => {
            let first = line.strip_prefix("define ")?.split(' ').next()?;
            let defined = ir::definitions(line).pop()?;
            let (_, name) = line.split_once('@')?;
            let name = &name[..name.len() - ir::split_name(name).1.len()];
            let label = ["define ", &literal(first), "{{.*}} @", &literal(name), "("].concat();
            Some((defined.symbol.into(), label, defined.attribute_group))
        }
        Syntax::Ptx => {
            let kinds = [(".entry ", ".entry "), (".func ", ".func{{.*}} ")];
            let (_, kind) = kinds
                .iter()
                .find(|(word, _)| line.starts_with('.') && line.contains(word))?;
            let symbol = line.rsplit_once('(')?.0.rsplit(' ').next()?;
            Some((
                symbol.into(),
                [*kind, &*literal(symbol), "("].concat(),
                None,
            ))
        }
        _ => {
            let (name, _) = line.split_once(':').filter(|_| !line.starts_with('\t'))?;
            let symbol = name.trim_matches('"').into();
            Some((symbol, ["{{^}}", &literal(name), ":"].concat(), None))
        }
    }
}
