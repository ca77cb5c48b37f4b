//! Builds the user's device libraries, each once for as long as it stays the same.

use std::sync::Arc;

use anyhow::Result;
use futures_util::future::try_join_all;
use memchr::memmem;
use offload::files::LibraryLanguage;
use offload::report::Step;

use super::lanes::Lane;
use super::memo::Key;
use super::plan::Plan;
use super::unit::{Output, Sources, Unit};
use super::{Engine, Lifetime};
use crate::sandbox::{End, File};
use crate::toolchain::Product;
use crate::toolchain::library::{Bitcode, Library};

#[derive(Clone)]
pub struct BuiltLibrary {
    pub bitcode: Bitcode,
    /// Its one file is the bitcode.
    pub output: Arc<Output>,
    pub step: Step,
}

impl BuiltLibrary {
    pub fn bytes(&self) -> Option<&[u8]> {
        let mut files = self.output.files.iter().filter(|_| self.output.ok());
        let file = files.find(|file| file.name == self.bitcode.file)?;
        Some(&file.bytes)
    }
}

impl Engine {
    pub(super) async fn libraries(&self, plan: &Plan, arch: &str) -> Result<Vec<BuiltLibrary>> {
        let build = async |library: &Library| {
            let unit = Unit {
                driver: plan.driver.clone(),
                command: plan
                    .driver
                    .library_command(library, plan.vendor(arch), arch),
                product: Product::DeviceObject,
                sources: Arc::new(sources_of(library, &plan.sources)),
                has_fast_path: false,
            };
            let output = self.library_output(&unit).await?;
            Ok(BuiltLibrary {
                bitcode: library.bitcode(arch),
                step: Step::library(&library.file, self.report(&unit, &output)),
                output,
            })
        };
        try_join_all(plan.libraries.iter().map(build).collect::<Vec<_>>()).await
    }

    /// A command has no memory of the last one, so it keeps bitcode on disk. A server does not:
    /// what users type stays off its disk.
    async fn library_output(&self, unit: &Unit) -> Result<Arc<Output>> {
        let key = (self.lifetime == Lifetime::Command).then(|| Key::of(&("library", unit)));
        if let Some((stderr, files)) = key.and_then(|key| self.store.read(key)) {
            let end = End::Exit(0);
            return Ok(Arc::new(Output {
                end,
                stderr,
                files,
                ..Output::nothing()
            }));
        }
        let output = self.output(unit, Lane::Listing, false).await?;
        if let Some(key) = key.filter(|_| output.ok()) {
            self.store.write(key, &(&output.stderr, &output.files)).ok();
            self.store.trim();
        }
        Ok(output)
    }
}

/// The library with the files that it could read, so that an edit to any other leaves it built.
fn sources_of(library: &Library, all: &Sources) -> Sources {
    let others = all.others.iter().map(|file| (&*file.name, &*file.bytes));
    let (own, mut unread): (Vec<_>, Vec<_>) = others
        .chain([(&*all.main_file, all.main.as_bytes())])
        .partition(|(name, _)| *name == library.file);
    let text = own.first().map_or(&[][..], |(_, bytes)| bytes);
    // Clang skips a byte order mark in every language but IR.
    let text = match library.language {
        LibraryLanguage::Ir => text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text),
        _ => text,
    };
    let flags = library.flags.join(" ");
    let (mut read, mut unsearched) = (Vec::new(), vec![text, flags.as_bytes()]);
    while let Some(text) = unsearched.pop() {
        let may_read_any = has_computed_include(text);
        let is_named = |(name, _): &mut (&str, _)| {
            may_read_any
                || memmem::find(text, name.rsplit('/').next().unwrap_or(name).as_bytes()).is_some()
        };
        for (name, bytes) in unread.extract_if(.., is_named) {
            read.push(File::new(name, bytes));
            unsearched.push(bytes);
        }
    }
    Sources::new(
        library.file.clone(),
        String::from_utf8_lossy(text).into(),
        read,
    )
}

/// As in `#include NAME` or `__has_include(NAME)`.
fn has_computed_include(text: &[u8]) -> bool {
    ["include", "embed"].iter().any(|word| {
        memmem::find_iter(text, word).any(|at| {
            let before = text[..at].trim_ascii_end();
            let after = text[at + word.len()..].trim_ascii_start();
            let name = after.trim_prefix(b"(").trim_ascii_start();
            (before.ends_with(b"#") || before.ends_with(b"__has_"))
                && !matches!(name.first(), Some(b'"' | b'<'))
        })
    })
}
