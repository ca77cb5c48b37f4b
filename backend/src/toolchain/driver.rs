//! A toolchain as this server runs it: its folders, and the placeholders that stand for them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use memchr::memmem;

use super::fittings::Fitting;
use super::outside::{self, Outside};
use super::{Toolchain, bridge, nvcc};
use crate::sandbox::{self, File, Job};

/// Stands for a job's scratch folder.
pub const SCRATCH: &str = "$SCRATCH";

pub struct Driver {
    pub toolchain: Toolchain,
    /// Placeholder and folder.
    folders: [(&'static str, String); 2],
    /// All that its tools may read.
    readable: Vec<PathBuf>,
    /// The toolchain that demangles for one that cannot.
    pub demangler: Option<Arc<Driver>>,
}

impl Driver {
    pub fn new(toolchain: Toolchain, cache: &Path) -> Result<Self> {
        let text = |path: &Path| {
            let text = path
                .to_str()
                .with_context(|| format!("{} is not UTF-8", path.display()))?;
            anyhow::Ok(text.to_owned())
        };
        let bridge = bridge::unpack(cache)?.canonicalize()?;
        let folders = [
            ("$TOOLCHAIN", text(&toolchain.root)?),
            ("$BRIDGE", text(&bridge)?),
        ];
        let mut readable = vec![toolchain.root.clone(), bridge];
        if toolchain.manifest.outside.is_some() {
            readable.extend(Outside::needed(&toolchain.root));
        }
        Ok(Self {
            toolchain,
            folders,
            readable,
            demangler: None,
        })
    }

    /// Fills in the placeholders in a word of our own.
    pub(super) fn expand(&self, word: &str) -> String {
        self.folders
            .iter()
            .fold(word.to_owned(), |word, (placeholder, folder)| {
                word.replace(placeholder, folder)
            })
    }

    /// A job that sees this toolchain and `files`.
    pub fn job(&self, command: Vec<String>, files: Vec<File>) -> Job {
        let mut env = vec![
            ("PATH".into(), self.expand("$TOOLCHAIN/llvm/bin")),
            // A heap in huge pages spares the compiler thousands of page faults.
            ("GLIBC_TUNABLES".into(), "glibc.malloc.hugetlb=1".into()),
        ];
        if self.toolchain.manifest.outside.is_some() {
            let libraries = self.expand(&format!("$TOOLCHAIN/{}", outside::LIBRARIES));
            env.push(("LD_LIBRARY_PATH".into(), libraries));
        }
        let mut readable = self.readable.clone();
        if self.is_nvcc() && command.first() == Some(&self.expand(nvcc::PROGRAM)) {
            readable.extend_from_slice(sandbox::shell_files());
        }
        Job {
            command,
            env,
            readable,
            files,
            spawns: true,
            // Such a driver gives each architecture a temporary folder.
            makes_folders: self
                .toolchain
                .manifest
                .fittings
                .contains(&Fitting::OldDriver),
            ..Job::default()
        }
    }

    /// The command as a shell would take it, given `$TOOLCHAIN` and `$BRIDGE`.
    pub fn show(&self, command: &[String]) -> String {
        let words: Vec<_> = command.iter().map(|word| self.show_word(word)).collect();
        words.join(" ")
    }

    fn show_word(&self, word: &str) -> String {
        for (placeholder, folder) in &self.folders {
            if let Some((before, after)) = word.split_once(folder) {
                let part = |part: &str| {
                    if part.is_empty() {
                        String::new()
                    } else {
                        self.show_word(part)
                    }
                };
                let marks = if is_plain_word(folder) && !after.starts_with(char::is_alphanumeric) {
                    ""
                } else {
                    "\""
                };
                return format!("{}{marks}{placeholder}{marks}{}", part(before), part(after));
            }
        }
        quote(word)
    }

    /// A tool's output as text, with the server's folders as placeholders.
    pub fn redact(&self, output: Vec<u8>, scratch: &Path) -> String {
        let mut text = String::from_utf8_lossy_owned(output);
        let scratch = (SCRATCH, scratch.to_string_lossy().into_owned());
        for (placeholder, folder) in self.folders.iter().chain([&scratch]) {
            if memmem::find(text.as_bytes(), folder.as_bytes()).is_some() {
                text = text.replace(folder, placeholder);
            }
        }
        text
    }
}

/// As one word of a shell.
pub fn quote(word: &str) -> String {
    if is_plain_word(word) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// shlex would quote every `=` and `+`, which is most of a compiler's flags.
fn is_plain_word(word: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_=+:,./@%".contains(c))
}
