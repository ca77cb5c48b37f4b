//! Registers as listings name them, one at a time or several together.

use crate::spelling::split_number;

/// `%r4`, `v[4:7]`, `R2.64`, `vcc_lo`, or a name of IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register<'a> {
    bank: &'a str,
    first: u32,
    last: u32,
}

impl<'a> Register<'a> {
    pub fn new(name: &'a str) -> Self {
        let name = name.trim_start_matches(['@', '!', '-', '~', '|']);
        let at = name.find(|c: char| c == '[' || c.is_ascii_digit());
        let (bank, numbers) = name.split_at(at.unwrap_or(name.len()));
        // Names with a `%` are whole: IR's `%a1.i` is no part of `%a1`.
        let numbered = Self::numbered(bank, numbers).filter(|_| !name.starts_with('%'));
        numbered.unwrap_or_else(|| {
            let (bank, first, last) = match name.rsplit_once('_') {
                Some((bank, "lo")) if !name.starts_with('%') => (bank, 0, 0),
                Some((bank, "hi")) if !name.starts_with('%') => (bank, 1, 1),
                _ => (name, 0, 1),
            };
            Self { bank, first, last }
        })
    }

    fn numbered(bank: &'a str, numbers: &str) -> Option<Self> {
        let (first, rest) = split_number(numbers.trim_start_matches('['))?;
        let last = match rest.strip_prefix(':') {
            Some(last) => split_number(last)?.0,
            None => first.saturating_add(rest.starts_with(".64").into()),
        };
        Some(Self { bank, first, last })
    }

    pub fn overlaps(self, other: Register) -> bool {
        self.bank == other.bank && self.first <= other.last && other.first <= self.last
    }

    /// The pair that starts here.
    pub(super) fn with_next(self) -> Self {
        let last = self.first.saturating_add(1);
        Self { last, ..self }
    }
}
