//! Precompiled headers: building them, and finding them undamaged.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aho_corasick::{AhoCorasick, MatchKind};
use anyhow::{Context, Result, ensure};
use moka::sync::Cache;
use offload::diagnostics;
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use super::tune;
use crate::engine::lanes::Lane;
use crate::engine::memo::Key;
use crate::engine::runner::Runner;
use crate::engine::store::{self, Store};
use crate::engine::unit::Unit;
use crate::sandbox::End;

// No user's file has a name that starts with a dot.
const HEADER_FILE: &str = ".pch";
const ABOUT_FILE: &str = ".about";
const PROLOGUE_FILE: &str = ".prologue";
const INCLUDED_FILE: &str = ".included";

/// Options that only choose the output, so that one header serves listing, IR and object.
const OUTPUT_OPTIONS: [&str; 6] = [
    "-S",
    "-disable-llvm-passes",
    "-emit-obj",
    "-emit-llvm",
    "-emit-llvm-bc",
    "-emit-llvm-uselists",
];
const OUTPUT_OPTIONS_WITH_VALUE: [&str; 2] = ["-o", "-fcuda-include-gpubinary"];
const OUTPUT_OPTION_PREFIXES: [&str; 2] = ["-debug-info-kind=", "-dwarf-version="];

#[derive(Serialize, Deserialize)]
struct About {
    checksum: [u8; 32],
    /// A header stores `a//b` and `a/./b` as `a/b`, where the plain driver prints them as found.
    spellings: Vec<(String, String)>,
}

pub struct Header {
    /// Holds nothing but this header and its source.
    pub folder: PathBuf,
    source: PathBuf,
    stamp: Stamp,
    stored_spellings: AhoCorasick,
    found_spellings: Vec<String>,
}

/// Changes whenever the header, its source or the prologue is written.
type Stamp = Vec<(u64, u64, i64, i64)>;

impl Header {
    /// What makes the front end use it.
    pub fn options(&self) -> [String; 4] {
        let path = |name| self.folder.join(name).to_string_lossy().into_owned();
        // `-fno-validate-pch` would save nothing, and would reset `__COUNTER__`.
        [
            "-include-pch".into(),
            path(HEADER_FILE),
            "-include".into(),
            path(PROLOGUE_FILE),
        ]
    }

    pub fn is_unchanged(&self) -> bool {
        stamp(&self.folder, &self.source).as_ref() == Some(&self.stamp)
    }

    /// Spells the paths in `text` as the plain driver does.
    pub fn respell(&self, text: String) -> String {
        if self.stored_spellings.is_match(&text) {
            self.stored_spellings
                .replace_all(&text, &self.found_spellings)
        } else {
            text
        }
    }

    fn open(folder: PathBuf, source: PathBuf, preamble: &str) -> Option<Self> {
        let file = folder.join(HEADER_FILE);
        let stamp = stamp(&folder, &source)?;
        let holds =
            |path: &Path, text: &str| fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes());
        let about: About = store::read_checked(&folder.join(ABOUT_FILE))?;
        let checksum = blake3::Hasher::new()
            .update_reader(fs::File::open(file).ok()?)
            .ok()?
            .finalize();
        (checksum == about.checksum
            && holds(&source, preamble)
            && holds(&folder.join(PROLOGUE_FILE), tune::PROLOGUE))
        .then_some(())?;
        let (stored, found_spellings): (Vec<_>, _) = about.spellings.into_iter().unzip();
        let stored_spellings = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(stored)
            .ok()?;
        Some(Self {
            folder,
            source,
            stamp,
            stored_spellings,
            found_spellings,
        })
    }
}

fn stamp(folder: &Path, source: &Path) -> Option<Stamp> {
    let stamp = |path| {
        fs::metadata(path)
            .ok()
            .map(|file| (file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
    };
    [
        folder.join(HEADER_FILE),
        folder.join(PROLOGUE_FILE),
        source.into(),
    ]
    .into_iter()
    .map(stamp)
    .collect()
}

/// Forgets those that have left the disk, as the spellings of one for HIP take 80 kB.
fn remember(checked: &Cache<PathBuf, Arc<Header>>, header: Arc<Header>) {
    for (gone, _) in checked.iter().filter(|(folder, _)| !folder.exists()) {
        checked.invalidate(&*gone);
    }
    checked.insert(header.folder.clone(), header);
}

pub struct Headers {
    store: Arc<Store>,
    /// Those whose checksum has been compared.
    checked: Cache<PathBuf, Arc<Header>>,
}

impl Headers {
    pub fn new(store: Arc<Store>) -> Self {
        Self {
            store,
            checked: Cache::new(256),
        }
    }

    /// The options that build the header for a `-cc1` command, and the header's folder.
    fn locate(&self, unit: &Unit, command: &[String], preamble: &str) -> (Vec<String>, PathBuf) {
        let options = without(&command[..command.len() - 1], |word| match word {
            _ if OUTPUT_OPTIONS_WITH_VALUE.contains(&word) => 2,
            _ => usize::from(
                OUTPUT_OPTIONS.contains(&word)
                    || OUTPUT_OPTION_PREFIXES
                        .iter()
                        .any(|prefix| word.starts_with(prefix)),
            ),
        });
        let key = Key::of(&(
            &unit.driver.toolchain.manifest.identity,
            &options,
            &unit.sources.main_file,
            unit.stand_ins(),
            preamble,
        ));
        (options, self.store.path(key))
    }

    pub async fn find(
        &self,
        unit: &Unit,
        command: &[String],
        preamble: &str,
    ) -> Option<Arc<Header>> {
        let (_, folder) = self.locate(unit, command, preamble);
        store::mark_used(&folder);
        if let Some(header) = self
            .checked
            .get(&folder)
            .filter(|header| header.is_unchanged())
        {
            return Some(header);
        }
        let (source, preamble) = (folder.join(&unit.sources.main_file), preamble.to_owned());
        let header = Arc::new(
            spawn_blocking(move || Header::open(folder, source, &preamble))
                .await
                .ok()??,
        );
        remember(&self.checked, header.clone());
        Some(header)
    }

    /// Whether the preamble compiles without a word; if so, its header can now be found.
    pub async fn build(
        &self,
        runner: &Runner,
        unit: &Unit,
        command: &[String],
        preamble: &str,
    ) -> Result<bool> {
        let (mut options, folder) = self.locate(unit, command, preamble);
        fs::create_dir_all(&folder)?;
        let lock = fs::File::open(&folder)?;
        let _only_builder = spawn_blocking(move || lock.lock().map(|()| lock)).await??;
        if self.find(unit, command, preamble).await.is_some() {
            return Ok(true);
        }
        // The header names its source by this path, and reads it to quote a macro in a diagnostic.
        let source = folder.join(&unit.sources.main_file);
        fs::create_dir_all(source.parent().unwrap_or(&folder))?;
        store::write_whole(&source, preamble.as_bytes())?;
        options.extend(
            [
                "-emit-pch",
                "-fpch-instantiate-templates",
                "-fno-pch-timestamp",
                "-o",
                HEADER_FILE,
            ]
            .map(String::from),
        );
        options
            .extend(["-sys-header-deps", "-header-include-file", INCLUDED_FILE].map(String::from));
        let source_name = source.to_string_lossy().into_owned();
        options.push(source_name.clone());
        let mut job = unit.driver.job(options, unit.stand_ins());
        job.readable.push(source);

        let mut output = runner.run(&unit.driver, job, Lane::Background).await?;
        let is_about_source = diagnostics::parse(&output.stderr, &[&source_name])
            .iter()
            .any(|said| said.line.is_some());
        ensure!(
            output.ok() || output.end == End::Exit(1) && is_about_source,
            "compiling them ended with {:?}",
            output.end
        );
        if !output.ok() || !output.stderr.is_empty() {
            return Ok(false);
        }
        let mut take = |name| {
            let file = output.files.iter_mut().find(|file| file.name == name);
            file.map(|file| std::mem::take(&mut file.bytes))
                .with_context(|| format!("the compiler wrote no {name}"))
        };
        let (mut header, included) = (take(HEADER_FILE)?, take(INCLUDED_FILE)?);
        let spellings = spellings(
            &String::from_utf8_lossy(&included),
            &unit.driver.toolchain.root,
        );
        spawn_blocking(move || {
            tune::apply(&mut header);
            store::write_whole(&folder.join(PROLOGUE_FILE), tune::PROLOGUE.as_bytes())?;
            store::write_whole(&folder.join(HEADER_FILE), &header)?;
            store::write_checked(
                &folder.join(ABOUT_FILE),
                &About {
                    checksum: blake3::hash(&header).into(),
                    spellings,
                },
            )
        })
        .await??;
        Ok(true)
    }
}

/// Relative to `root`, which has several spellings of its own in the output.
fn spellings(included: &str, root: &Path) -> Vec<(String, String)> {
    let root = root.to_string_lossy();
    let found = included
        .lines()
        .filter_map(|line| line.trim_start_matches(['.', ' ']).strip_prefix(&*root));
    let pairs = found.map(|found| {
        (
            Path::new(found)
                .components()
                .collect::<PathBuf>()
                .to_string_lossy()
                .into_owned(),
            found.to_owned(),
        )
    });
    pairs.filter(|(stored, found)| stored != found).collect()
}

/// `words_to_drop` says how many words to leave out, starting at the one that it is given.
pub fn without(command: &[String], words_to_drop: impl Fn(&str) -> usize) -> Vec<String> {
    let (mut kept, mut at) = (Vec::new(), 0);
    while let Some(word) = command.get(at) {
        let dropped = words_to_drop(word);
        kept.extend((dropped == 0).then(|| word.clone()));
        at += dropped.max(1);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_that_has_left_the_disk_is_forgotten() {
        let checked = Cache::new(256);
        let add = || {
            let folder = tempfile::tempdir().unwrap();
            let header = Header {
                folder: folder.path().into(),
                source: PathBuf::new(),
                stamp: Stamp::new(),
                stored_spellings: AhoCorasick::new(["a//b"]).unwrap(),
                found_spellings: Vec::new(),
            };
            remember(&checked, Arc::new(header));
            folder
        };
        let (kept, evicted) = (add(), add().path().to_owned());
        let newest = add();
        let known = [kept.path(), &evicted, newest.path()].map(|it| checked.contains_key(it));
        assert_eq!(known, [true, false, true]);
    }
}
