//! Counts a kernel's instructions by class.

use std::collections::HashMap;

use crate::glossary::InstructionSet;
use crate::report::{ClassCount, InstructionClass, Mix};

/// Serves the kernels of one listing in turn, and looks each mnemonic up once.
pub struct Counter<'a> {
    set: InstructionSet,
    classes: HashMap<&'a str, Option<InstructionClass>>,
    counts: Vec<ClassCount>,
}

impl<'a> Counter<'a> {
    pub fn new(set: InstructionSet) -> Self {
        Self {
            set,
            classes: HashMap::new(),
            counts: Vec::new(),
        }
    }

    /// A directive counts as nothing.
    pub fn add(&mut self, mnemonic: &'a str) {
        let known = self.classes.entry(mnemonic);
        if let Some(class) = *known.or_insert_with(|| self.set.class(mnemonic)) {
            self.add_class(class);
        }
    }

    pub fn add_class(&mut self, class: InstructionClass) {
        match self.counts.binary_search_by_key(&class, |it| it.class) {
            Ok(at) => self.counts[at].count += 1,
            Err(at) => self.counts.insert(at, ClassCount { class, count: 1 }),
        }
    }

    /// What was added since the last call.
    pub fn take(&mut self) -> Mix {
        Mix {
            of: self.set.name().into(),
            counts: std::mem::take(&mut self.counts),
        }
    }
}
