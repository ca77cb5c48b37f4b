//! Installs toolchains into the cache folder, without root.
//!
//! A toolchain is put together out of sight, proved by trial compiles and then renamed into place,
//! so `toolchains/<id>` is either complete or absent.

mod cuda;
mod donors;
mod draft;
pub mod fetch;
pub mod hip;
mod own;
mod progress;
mod sources;
mod stage;
mod tree;
pub mod unpack;

use std::env::consts::ARCH;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use offload::toolchain::Compiler;
use tempfile::{NamedTempFile, TempDir};

use self::catalogue::Entry;
pub use self::donors::Donors;
use self::draft::Draft;
pub use self::own::add;
pub use self::progress::megabytes;
pub use self::sources::{Mirrors, Sources};
use self::stage::Stage;
pub use self::tree::unshared_bytes;
use crate::sandbox;
pub use crate::toolchain::catalogue;
use crate::toolchain::{MANIFEST, Manifest, Toolchain, nvcc};

/// What to do about a toolchain that is already there.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Keep,
    /// Mend damage, add HIP if it is missing, and take in any installation that the user names.
    Complete,
    Replace,
}

/// Installs the default toolchain unless it is there, from the sources that the environment names.
pub fn ensure_default(cache: &Path) -> Result<()> {
    if Toolchain::root(cache, catalogue::DEFAULT)
        .join(MANIFEST)
        .exists()
    {
        return Ok(());
    }
    install(
        cache,
        catalogue::find(catalogue::DEFAULT)?,
        &Sources::from_env()?,
        Existing::Keep,
    )
}

/// On failure, whatever was installed stays as it was.
pub fn install(cache: &Path, entry: &Entry, sources: &Sources, existing: Existing) -> Result<()> {
    let id = &entry.id;
    ensure!(
        ARCH == "x86_64",
        "{id} is built for x86-64, and this machine is {ARCH}"
    );
    let is_nvcc = entry.kind == Compiler::Nvcc;
    ensure!(
        !is_nvcc || sources.cuda.is_none(),
        "{id} runs only with the CUDA that it comes with, so install it without naming another"
    );
    let stage = Stage::new(cache, id)?;
    let root = Toolchain::root(cache, id);
    let mut draft = Draft {
        cache,
        stage: &stage,
        // To install anew is to trust nothing that is there.
        donors: match existing {
            Existing::Replace => Donors::default(),
            _ => Donors::new(cache),
        },
        manifest: Manifest {
            compiler: entry.kind,
            clang_version: entry.version.clone(),
            hip_advice: is_nvcc.then(|| nvcc::lacks::AMD.into()),
            ..Manifest::default()
        },
    };
    let before = Toolchain::open(&root)
        .ok()
        .filter(is_intact)
        .map(|toolchain| toolchain.manifest);
    let keeps_base = before.is_some()
        && (existing == Existing::Keep || existing == Existing::Complete && sources.cuda.is_none());

    if let Some(manifest) = before.as_ref().filter(|_| keeps_base) {
        let has_its_hip = is_nvcc || manifest.hip_version.is_some() && sources.rocm.is_none();
        if existing == Existing::Keep || has_its_hip {
            eprintln!("{id} is already installed: {}", versions(manifest));
            return Ok(());
        }
        eprintln!("Adding HIP to {id}");
        tree::share(&root, &stage.root)?;
        draft.manifest = manifest.clone();
    } else {
        // The trial compiles need it, so find out before the download.
        sandbox::check(cache)?;
        eprintln!("Installing {id} into {}", root.display());
        if sources.cuda.is_none() {
            eprintln!(
                "NVIDIA's licence applies to the CUDA parts; it is saved there as cuda/LICENSE."
            );
        }
        if let Some(installation) = &sources.cuda {
            draft.copy_cuda(installation)?;
        }
        let parts = entry
            .parts
            .iter()
            .filter(|part| sources.cuda.is_none() || !part.is_cuda());
        draft.add_parts(parts, &sources.mirrors.origin())?;
        draft.prove_cuda()?;
    }
    if !is_nvcc {
        draft.add_best_hip(sources, &root, keeps_base)?;
    }

    let manifest = draft.finish()?;
    stage.publish(&root)?;
    eprintln!("Installed {id}: {}", versions(&manifest));
    if let Some(advice) = &manifest.hip_advice {
        eprintln!("{advice}");
    }
    Ok(())
}

/// Frees the files that no other toolchain shares.
pub fn remove(cache: &Path, id: &str) -> Result<()> {
    let id = &installed_id(cache, id)?;
    ensure!(
        id != catalogue::DEFAULT,
        "{id} is the default toolchain, which every start needs"
    );
    let (stage, root) = (Stage::new(cache, id)?, Toolchain::root(cache, id));
    let freed = megabytes(tree::unshared_bytes(&root));
    // In one step, so that a server never finds half of it.
    fs::rename(&root, &stage.root).with_context(|| format!("removing {}", root.display()))?;
    eprintln!("Removed {id}, which freed {freed}");
    Ok(())
}

/// The ID that the user means by `typed`.
pub fn installed_id(cache: &Path, typed: &str) -> Result<String> {
    let ids = Toolchain::ids(cache);
    let found = ids.iter().find(|id| id.eq_ignore_ascii_case(typed.trim()));
    found
        .cloned()
        .with_context(|| match catalogue::find(typed) {
            Ok(Entry { id, .. }) => {
                format!("{id} is not installed; run `offload-explorer toolchains install {id}`")
            }
            Err(_) => format!(
                "there is no toolchain `{typed}`; installed: {}",
                ids.join(", ")
            ),
        })
}

/// Fills `folder` with all that an install needs, for a machine without a network.
pub fn download(entry: &Entry, mirrors: &Mirrors, folder: &Path) -> Result<()> {
    eprintln!("Downloading {} into {}", entry.id, folder.display());
    eprintln!("NVIDIA's licence applies to the CUDA packages.");
    let keep = |file: &Path| {
        let kept = folder.join(file.file_name().unwrap_or_default());
        if kept != file {
            let mut copy = NamedTempFile::new_in(folder)?;
            io::copy(&mut File::open(file)?, &mut copy)?;
            fs::set_permissions(&copy, fs::metadata(file)?.permissions())?;
            copy.persist(&kept)
                .with_context(|| format!("writing {}", kept.display()))?;
        }
        anyhow::Ok(())
    };
    let packages: Vec<_> = entry.packages().collect();
    fetch::each(&packages, &mirrors.origin(), folder, |_, file| keep(file))?;
    if hip::packages_in(folder)?.is_empty() {
        let work = TempDir::new()?;
        let (rocm, scratch) = (work.path().join("rocm"), work.path().join("apt"));
        let headers = hip::first_working(hip::packaged(mirrors), |it| it.lay_out(&rocm, &scratch));
        let headers = headers
            .ok()
            .context("HIP's headers could not be downloaded; the rest was")?;
        headers.packages.iter().try_for_each(|file| keep(file))?;
    }
    Ok(())
}

/// Whether the files are still those that were installed.
pub fn is_intact(toolchain: &Toolchain) -> bool {
    tree::identity(&toolchain.root).is_ok_and(|found| found == toolchain.manifest.identity)
}

/// For example "clang 21.1.8, CUDA 12.9, no HIP".
pub fn versions(manifest: &Manifest) -> String {
    let part = |name, version: &Option<String>| match version {
        Some(version) => format!("{name} {version}"),
        None => format!("no {name}"),
    };
    let (cuda, hip) = (
        part("CUDA", &manifest.cuda_version),
        part("HIP", &manifest.hip_version),
    );
    let compiler = manifest.compiler.name();
    format!("{compiler} {}, {cuda}, {hip}", manifest.clang_version)
}
