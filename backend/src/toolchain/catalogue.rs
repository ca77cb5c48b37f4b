//! The toolchains that can be installed, read from the embedded `catalogue/` folder.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The toolchain that the first start installs.
pub const DEFAULT: &str = "clang-21";

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/catalogue");

/// A compiler, paired with a version of CUDA.
pub struct Entry {
    pub id: String,
    /// The ID of its compiler.
    pub compiler: String,
    pub kind: offload::toolchain::Compiler,
    pub version: String,
    pub cuda_version: String,
    pub remark: Option<String>,
    pub parts: Vec<Part>,
}

/// Packages that toolchains have in common, or not at all.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    #[serde(skip)]
    pub name: String,
    pub title: String,
    #[serde(rename = "package")]
    pub packages: Vec<Package>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Package {
    /// Its part's.
    #[serde(skip)]
    pub title: String,
    pub subdir: String,
    pub file: String,
    pub size: u64,
    pub sha256: String,
    /// Files and folders of the package, and where each goes in the toolchain.
    pub take: BTreeMap<PathBuf, PathBuf>,
    /// Symbolic links to make in the toolchain, and their targets.
    #[serde(default)]
    pub links: BTreeMap<PathBuf, PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Compiler {
    id: String,
    #[serde(default)]
    kind: offload::toolchain::Compiler,
    /// Without one, it has that of its CUDA.
    version: Option<String>,
    remark: Option<String>,
    parts: Vec<String>,
    cuda: Vec<String>,
    /// Further parts, by the version of CUDA.
    #[serde(default)]
    with: BTreeMap<String, Vec<String>>,
}

impl Entry {
    pub fn packages(&self) -> impl Iterator<Item = &Package> {
        self.parts.iter().flat_map(|part| &part.packages)
    }

    pub fn summary(&self) -> String {
        let name = self.kind.name();
        let remark = self.remark.as_ref().map(|remark| format!("; {remark}"));
        format!(
            "{name} {}, CUDA {}{}",
            self.version,
            self.cuda_version,
            remark.unwrap_or_default()
        )
    }
}

impl Part {
    fn read(name: &str) -> Self {
        let mut part: Self = read(&format!("parts/{name}.toml"));
        part.name = name.into();
        for package in &mut part.packages {
            package.title.clone_from(&part.title);
        }
        part
    }

    pub fn is_cuda(&self) -> bool {
        self.name.starts_with("cuda-")
    }

    /// Names exactly these files in these places, whichever release of ours installed them.
    pub fn fingerprint(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for Package {
            sha256,
            take,
            links,
            ..
        } in &self.packages
        {
            hasher.update(format!("{sha256}{take:?}{links:?}").as_bytes());
        }
        format!("{}-{}", self.name, &hasher.finalize().to_hex()[..16])
    }

    /// Its files, folders and links in a toolchain.
    pub fn places(&self) -> impl Iterator<Item = &PathBuf> {
        self.packages
            .iter()
            .flat_map(|it| it.take.values().chain(it.links.keys()))
    }

    pub fn download_bytes(&self) -> u64 {
        self.packages.iter().map(|package| package.size).sum()
    }
}

fn read<T: DeserializeOwned>(file: &str) -> T {
    let file = FILES
        .get_file(file)
        .expect("the embedded catalogue is complete");
    toml::from_slice(file.contents()).expect("the embedded catalogue is valid")
}

pub fn entries() -> &'static [Entry] {
    #[derive(Deserialize)]
    struct Catalogue {
        compiler: Vec<Compiler>,
    }
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let mut entries = Vec::new();
        for compiler in read::<Catalogue>("toolchains.toml").compiler {
            for (index, cuda) in compiler.cuda.iter().enumerate() {
                let cuda_part = format!("cuda-{cuda}");
                let further = compiler.with.get(cuda).into_iter().flatten();
                let parts = compiler.parts.iter().chain([&cuda_part]).chain(further);
                entries.push(Entry {
                    id: match index {
                        0 => compiler.id.clone(),
                        _ => format!("{}-{cuda_part}", compiler.id),
                    },
                    compiler: compiler.id.clone(),
                    kind: compiler.kind,
                    version: compiler.version.as_ref().unwrap_or(cuda).clone(),
                    cuda_version: cuda.clone(),
                    remark: compiler.remark.clone(),
                    parts: parts.map(|name| Part::read(name)).collect(),
                });
            }
        }
        entries
    });
    &ENTRIES
}

pub fn find(id: &str) -> Result<&'static Entry> {
    let named = |entry: &&Entry| entry.id.eq_ignore_ascii_case(id.trim());
    entries().iter().find(named).with_context(|| {
        let known: Vec<_> = entries().iter().map(|entry| entry.id.as_str()).collect();
        format!(
            "there is no toolchain `{id}`; the catalogue has {}",
            known.join(", ")
        )
    })
}
