//! A language, a toolchain and an architecture, as one "compiler" with an ID.

use std::sync::Arc;

use offload::flags;
use offload::limits::NAME_BYTES;
use offload::request::{CompileRequest, Language, View};
use offload::target::{self, HOST, Vendor};
use offload::toolchain::{Feature, ToolchainInfo};

use super::quoted;
use crate::engine::{Engine, Refusal};
use crate::http::problem::Problem;

pub const LANGUAGES: [Language; 2] = [Language::Cuda, Language::Hip];

pub fn language_id(language: Language) -> &'static str {
    match language {
        Language::Cuda => "cuda",
        Language::Hip => "hip",
    }
}

pub fn language_named(id: &str) -> Option<Language> {
    let is_named = |it: &Language| language_id(*it).eq_ignore_ascii_case(id.trim());
    LANGUAGES.into_iter().find(is_named)
}

/// Such as `cuda-clang-21-sm_80`.
pub fn id(language: Language, toolchain: &str, arch: &str) -> String {
    format!("{}-{toolchain}-{arch}", language_id(language))
}

pub fn unknown(id: &str) -> String {
    let id = quoted(id);
    format!("There is no compiler {id}; /api/compilers lists them.")
}

/// An ID, taken apart.
struct Name {
    language: Language,
    toolchain: String,
    arch: String,
}

impl Name {
    /// Both a toolchain and an architecture may have `-` in them, but only the latter has a vendor.
    fn parse(id: &str) -> Option<Self> {
        let id = Some(id.trim()).filter(|id| id.len() <= 3 * NAME_BYTES)?;
        let id = id.to_ascii_lowercase();
        let (language, rest) = id.split_once('-')?;
        let mut splits = (rest.rmatch_indices('-')).map(|(at, _)| (&rest[..at], &rest[at + 1..]));
        let (toolchain, arch) = splits.find(|it| it.1 == HOST || Vendor::of(it.1).is_some())?;
        Some(Self {
            language: language_named(language)?,
            toolchain: toolchain.into(),
            arch: arch.into(),
        })
    }
}

/// The toolchain that `id` names, if it is installed. Unlike a list of all, it waits for no other.
pub async fn toolchain_in(
    engine: &Arc<Engine>,
    id: &str,
) -> Result<Option<ToolchainInfo>, Problem> {
    let Some(name) = Name::parse(id) else {
        return Ok(None);
    };
    match engine
        .toolchain(&name.toolchain)
        .await
        .map_err(Problem::from)
    {
        Err(Problem::Refused(Refusal::Invalid(_) | Refusal::TooLarge { .. })) => Ok(None),
        found => found.map(Some),
    }
}

#[derive(Clone)]
pub struct Compiler<'a> {
    pub language: Language,
    pub toolchain: &'a ToolchainInfo,
    pub arch: String,
}

impl<'a> Compiler<'a> {
    /// In the order of `toolchains`, and within each the default first.
    pub fn all(toolchains: &'a [ToolchainInfo], language: Language) -> impl Iterator<Item = Self> {
        toolchains.iter().flat_map(move |toolchain| {
            let compiler = move |arch: &str| Self {
                language,
                toolchain,
                arch: arch.into(),
            };
            archs(toolchain, language).into_iter().map(compiler)
        })
    }

    /// The architecture may have target ID features, which are the driver's to judge.
    pub fn find(toolchains: &'a [ToolchainInfo], id: &str) -> Option<Self> {
        let name = Name::parse(id)?;
        let toolchain = toolchains.iter().find(|it| it.id == name.toolchain)?;
        let processor = name.arch.split(':').next()?;
        let is_listed = archs(toolchain, name.language).contains(&processor);
        is_listed.then_some(Self {
            language: name.language,
            toolchain,
            arch: name.arch,
        })
    }

    pub fn id(&self) -> String {
        id(self.language, &self.toolchain.id, &self.arch)
    }

    /// `None` for the host side.
    pub fn vendor(&self) -> Option<Vendor> {
        Vendor::of(&self.arch)
    }

    /// Why it cannot show machine code.
    pub fn lacks_machine_code(&self) -> Option<&'a str> {
        match self.vendor() {
            Some(vendor) => self.toolchain.lack(View::Machine, vendor),
            None => Some("The host side has no listing of its machine code."),
        }
    }

    /// These clients' users are used to choosing the architecture with a flag. Ours would add a
    /// second listing, for which they have no place, so here it replaces the compiler's own.
    pub fn obey(&mut self, flags: &str, notes: &mut Vec<String>) -> Result<(), Refusal> {
        // The engine words what is wrong with flags.
        let parsed = flags::parse_for(self.toolchain.compiler, flags).unwrap_or_default();
        let mut named = Vec::from_iter(parsed.archs.iter().map(|it| target::normalize(it)));
        named.dedup();
        match &named[..] {
            [] => {}
            [arch] if *arch == self.arch => {}
            [arch] => {
                let own = std::mem::replace(&mut self.arch, arch.clone());
                notes.push(format!("The flags choose {arch} in place of {own}."));
            }
            [first, second, ..] => {
                return Err(Refusal::Invalid(format!(
                    "Several architectures for one compiler are not supported: the flags name \
                     {first} and {second}. Each has a compiler of its own."
                )));
            }
        }
        Ok(())
    }

    pub fn request(&self, source: String, flags: String) -> CompileRequest {
        CompileRequest {
            archs: vec![self.arch.clone()],
            flags,
            toolchain: Some(self.toolchain.id.clone()),
            ..CompileRequest::new(self.language, source)
        }
    }
}

/// The language's own vendor comes first, and in each vendor those that the page opens on.
fn archs(toolchain: &ToolchainInfo, language: Language) -> Vec<&str> {
    let lacks = |feature| (toolchain.lacking_features.iter()).any(|it| it.feature == feature);
    if language == Language::Hip && lacks(Feature::HipSource) {
        return Vec::new();
    }
    let mut devices = Vec::from_iter(&toolchain.archs);
    devices.sort_by_key(|arch| {
        let opening = (toolchain.opening_archs.iter()).position(|it| *it == arch.name);
        (
            arch.vendor != language.vendor(),
            opening.unwrap_or(usize::MAX),
        )
    });
    let host = (!lacks(Feature::Host)).then_some(HOST);
    devices
        .into_iter()
        .map(|it| &*it.name)
        .chain(host)
        .collect()
}
