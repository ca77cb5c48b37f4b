//! Turns a request into a plan, or refuses it with the cause.

use std::sync::Arc;
use std::time::Duration;

use offload::files::{self, LibraryLanguage, NameError};
use offload::flags::{self, FlagError, Flags};
use offload::limits;
use offload::request::{CompileRequest, SourceFile};
use offload::target::{self, Vendor};
use offload::toolchain::Compiler;

use super::drivers::Drivers;
use super::plan::Plan;
use super::unit::Sources;
use crate::sandbox::File;
use crate::toolchain::library::Library;
use crate::toolchain::{Driver, probe};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{what} is over the limit of {most}")]
    TooLarge { what: &'static str, most: usize },
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Busy(#[from] Busy),
}

/// The request is sound, and may be sent again later.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Busy {
    pub cause: String,
    pub retry_after: Duration,
    /// Whether this client asks too much, as opposed to all of them together.
    pub is_own: bool,
}

impl Busy {
    /// As `Retry-After` has it.
    pub fn seconds(&self) -> u32 {
        (self.retry_after.as_secs_f64().ceil() as u32).max(1)
    }
}

impl From<NameError> for Refusal {
    fn from(cause: NameError) -> Self {
        match cause {
            NameError::TooLong => Self::TooLarge {
                what: "the length of a file's name",
                most: limits::NAME_BYTES,
            },
            cause => Self::Invalid(cause.to_string()),
        }
    }
}

pub fn plan(request: CompileRequest, drivers: &Drivers) -> Result<Plan, Refusal> {
    let source_bytes = request.source.len()
        + request
            .files
            .iter()
            .map(|file| file.source.len())
            .sum::<usize>();
    within(
        "the size of the source in bytes",
        source_bytes,
        limits::SOURCE_BYTES,
    )?;
    within("the number of files", request.files.len(), limits::FILES)?;

    let driver = driver(request.toolchain.as_deref(), drivers)?;
    let mut flags = parse_flags(driver.toolchain.manifest.compiler, &request.flags, "")?;
    let mut archs = archs(request.archs.iter().chain(&flags.archs))?;
    if archs.is_empty() {
        let vendors = [request.language.vendor()].into_iter().chain(Vendor::ALL);
        let mut usable =
            vendors.filter(|&vendor| driver.toolchain.manifest.lacks(vendor).is_none());
        archs = probe::opening_archs(
            &driver.toolchain,
            usable.next().unwrap_or(request.language.vendor()),
        );
    }

    let main_file = request.main_file().to_owned();
    files::check_names(&main_file, request.files.iter().map(|file| &*file.name))?;
    let mut libraries = Vec::new();
    for file in &request.files {
        libraries.extend(library(file, &mut flags.notes)?);
    }
    within(
        "the number of device libraries",
        libraries.len(),
        limits::LIBRARIES,
    )?;
    let others = request
        .files
        .into_iter()
        .map(|file| File::new(file.name, file.source))
        .collect();
    Ok(Plan {
        driver,
        language: request.language,
        sources: Arc::new(Sources::new(main_file, request.source, others)),
        archs,
        flags: flags.args,
        notes: flags.notes,
        views: request.views,
        highlight: request.highlight,
        filters: request.filters,
        output: request.output,
        libraries,
        plain: false,
    })
}

fn parse_flags(compiler: Compiler, line: &str, whose: &str) -> Result<Flags, Refusal> {
    flags::parse_for(compiler, line).map_err(|cause| match cause {
        FlagError::TooLong(_) => Refusal::TooLarge {
            what: "the size of the flags in bytes",
            most: limits::FLAG_BYTES,
        },
        cause => Refusal::Invalid(format!("{whose}{cause}")),
    })
}

/// `None` for a header.
fn library(file: &SourceFile, notes: &mut Vec<String>) -> Result<Option<Library>, Refusal> {
    let whose = format!("{}: ", file.name);
    let Some(link) = file.link else {
        if file.flags.trim().is_empty() {
            return Ok(None);
        }
        return Err(Refusal::Invalid(format!(
            "{whose}only a device library has flags; set its `link`, or remove them"
        )));
    };
    let flags = parse_flags(Compiler::Clang, &file.flags, &whose)?;
    notes.extend(flags.notes.iter().map(|note| format!("{whose}{note}")));
    notes.extend(flags.archs.iter().map(|arch| {
        format!("{whose}{arch} is ignored: a library is built for each column's architecture.")
    }));
    Ok(Some(Library {
        file: file.name.clone(),
        language: LibraryLanguage::of(&file.name)?,
        flags: flags.args,
        link,
    }))
}

fn within(what: &'static str, found: usize, most: usize) -> Result<(), Refusal> {
    if found > most {
        Err(Refusal::TooLarge { what, most })
    } else {
        Ok(())
    }
}

pub fn driver(id: Option<&str>, drivers: &Drivers) -> Result<Arc<Driver>, Refusal> {
    let length = id.map_or(0, |id| id.trim().len());
    within(
        "the length of the toolchain's name",
        length,
        limits::NAME_BYTES,
    )?;
    drivers.find(id)
}

fn archs<'a>(typed: impl Iterator<Item = &'a String> + Clone) -> Result<Vec<String>, Refusal> {
    within(
        "the number of architectures",
        typed.clone().count(),
        limits::ARCHS,
    )?;
    let mut archs = Vec::new();
    for typed in typed {
        within(
            "the length of an architecture's name",
            typed.len(),
            limits::NAME_BYTES,
        )?;
        let arch = target::normalize(typed);
        let fault = match arch.as_str() {
            "" => Some("is empty"),
            "native" => Some("needs a GPU in the server; name one, such as sm_80 or gfx90a"),
            _ if arch.contains(',') => Some("has a comma; give each architecture apart"),
            _ if arch.contains(char::is_control) => Some("has a control character"),
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(Refusal::Invalid(format!(
                "the architecture {typed:?} {fault}"
            )));
        }
        if !archs.contains(&arch) {
            archs.push(arch);
        }
    }
    Ok(archs)
}
