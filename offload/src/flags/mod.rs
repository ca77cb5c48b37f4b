//! A line of compiler flags, as people type and paste it.
//!
//! The checks here give good messages. They are no defence: that is the sandbox.

mod for_nvcc;
mod nvcc;
mod options;
#[cfg(test)]
mod tests;
mod words;

pub use for_nvcc::hint as hint_for_nvcc;
pub use nvcc::hints;

use crate::limits::FLAG_BYTES;
use crate::toolchain::Compiler;
use options::Role;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// For the driver.
    pub args: Vec<String>,
    /// From `--offload-arch` and its other spellings.
    pub archs: Vec<String>,
    /// What was changed or left out, and why.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FlagError {
    #[error("The flags are {0} bytes long; the limit is {FLAG_BYTES}.")]
    TooLong(usize),
    #[error("The flags hold a NUL character, which no command line can carry.")]
    Nul,
    #[error("The quote that opens `{0}` in the flags is never closed.")]
    UnclosedQuote(String),
    #[error("`{0}` in the flags needs a shell, and none runs here. Remove it, or quote it.")]
    Shell(String),
    #[error("The flag `{0}` needs a value after it.")]
    MissingValue(String),
    #[error("The flag `{flag}` cannot be used here: {reason}.")]
    Refused { flag: String, reason: &'static str },
}

/// Reads a line typed as in a shell.
pub fn parse(line: &str) -> Result<Flags, FlagError> {
    parse_for(Compiler::Clang, line)
}

pub fn parse_for(compiler: Compiler, line: &str) -> Result<Flags, FlagError> {
    if line.len() > FLAG_BYTES {
        return Err(FlagError::TooLong(line.len()));
    }
    let mut flags = Flags::default();
    let words = words::split(line, &mut flags.notes)?;
    flags.take(compiler, words)
}

impl Flags {
    fn take(mut self, compiler: Compiler, words: Vec<String>) -> Result<Self, FlagError> {
        if words.iter().any(|word| word.contains('\0')) {
            return Err(FlagError::Nul);
        }
        let mut dropped = Dropped::default();
        let (program, words) = words.split_at(options::program_length(&words));
        if !program.is_empty() {
            dropped.add(program.join(" "), "the toolchain chooses the compiler");
        }
        let mut words = words.iter().filter(|word| !word.is_empty());
        while let Some(word) = words.next() {
            let flag = self.mend_dashes(word);
            let takes_value = match compiler {
                Compiler::Clang => options::takes_value(&flag),
                Compiler::Nvcc => for_nvcc::takes_value(&flag),
            };
            let value = takes_value.then(|| words.next());
            let value =
                value.map(|value| value.ok_or_else(|| FlagError::MissingValue(flag.clone())));
            let value = value.transpose()?.map(|value| self.mend_dashes(value));
            let typed = value
                .iter()
                .fold(flag.clone(), |flag, value| flag + " " + value);
            let role = match compiler {
                Compiler::Clang => options::role(&flag, value.as_deref()),
                Compiler::Nvcc => for_nvcc::role(&flag, value.as_deref()),
            };
            match role {
                Role::Pass => self.args.extend(std::iter::once(flag).chain(value)),
                Role::Drop(reason) => dropped.add(typed, reason),
                Role::Refuse(reason) => {
                    return Err(FlagError::Refused {
                        flag: typed,
                        reason,
                    });
                }
                Role::Archs { mut list, wanted } => {
                    // `--offload-arch=sm_80, sm_90`
                    while list.ends_with(',')
                        && let Some(more) = words.clone().next().filter(|w| !w.starts_with('-'))
                    {
                        list.push_str(more);
                        words.next();
                    }
                    self.choose_archs(typed, &list, wanted)?;
                }
            }
        }
        self.notes.extend(dropped.notes());
        Ok(self)
    }

    fn mend_dashes(&mut self, word: &str) -> String {
        let Some(mended) = words::with_plain_dashes(word) else {
            return word.to_owned();
        };
        let note = format!("Read `{word}`, which has a typographic dash, as `{mended}`.");
        self.notes.push(note);
        mended
    }

    fn choose_archs(&mut self, flag: String, list: &str, wanted: bool) -> Result<(), FlagError> {
        let archs = list.split(',').map(str::trim).filter(|a| !a.is_empty());
        if archs.clone().next().is_none() {
            return Err(FlagError::MissingValue(flag));
        }
        for arch in archs {
            if arch.eq_ignore_ascii_case("native") {
                let reason = "the compiler sees no GPU, so name one, such as sm_80 or gfx90a";
                return Err(FlagError::Refused { flag, reason });
            } else if !wanted {
                self.archs.retain(|known| known != arch && arch != "all");
            } else if !self.archs.iter().any(|known| known == arch) {
                self.archs.push(arch.to_owned());
            }
        }
        if !wanted {
            let note = format!("`{flag}` takes back only what the flags before it asked for.");
            self.notes.push(note);
        }
        Ok(())
    }
}

/// The words left out, by reason.
#[derive(Default)]
struct Dropped(Vec<(&'static str, Vec<String>)>);

impl Dropped {
    fn add(&mut self, typed: String, reason: &'static str) {
        match self.0.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, words)) => words.push(typed),
            None => self.0.push((reason, vec![typed])),
        }
    }

    fn notes(self) -> impl Iterator<Item = String> {
        (self.0.into_iter())
            .map(|(why, words)| format!("Left out `{}`: {why}.", words.join("`, `")))
    }
}
