//! Makes a toolchain of the operator's own LLVM, ROCm or CUDA.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use offload::limits::NAME_BYTES;

use super::donors::Donors;
use super::draft::Draft;
use super::stage::Stage;
use super::{Sources, catalogue, tree, versions};
use crate::sandbox;
use crate::toolchain::Toolchain;
use crate::toolchain::fittings::Fitting;
use crate::toolchain::outside::{self, Outside};
use crate::toolchain::{Manifest, tools};

/// Where an LLVM tree, and each generation of ROCm, keeps its programs.
const PROGRAM_FOLDERS: [&str; 3] = ["llvm/bin", "lib/llvm/bin", "bin"];
/// Where ROCm keeps its device libraries.
const DEVICE_LIBRARIES: &str = "amdgcn/bitcode";

/// On failure, whatever was installed stays as it was.
pub fn add(cache: &Path, name: &str, path: &Path, mut sources: Sources) -> Result<()> {
    let id = valid_id(name)?;
    let path = path
        .canonicalize()
        .with_context(|| format!("opening {}", path.display()))?;
    let clang = find_clang(&path);
    let is_rocm = path.join("include/hip/hip_runtime.h").is_file();
    let is_cuda = path.join("include/cuda.h").is_file() && path.join("bin/ptxas").is_file();
    ensure!(
        clang.is_some() || is_rocm || is_cuda,
        "{} is no LLVM tree (it lacks bin/clang), no ROCm installation (include/hip/hip_runtime.h) \
         and no CUDA installation (include/cuda.h and bin/ptxas)",
        path.display()
    );
    sources.rocm = sources.rocm.or(is_rocm.then(|| path.clone()));
    sources.cuda = sources.cuda.or(is_cuda.then(|| path.clone()));
    sandbox::check(cache)?;

    let (stage, default) = (
        Stage::new(cache, &id)?,
        catalogue::find(catalogue::DEFAULT)?,
    );
    let mut draft = Draft {
        cache,
        stage: &stage,
        donors: Donors::new(cache),
        manifest: Manifest {
            clang_version: default.version.clone(),
            ..Manifest::default()
        },
    };
    eprintln!("Adding {id} from {}", path.display());
    // Only its own clang is sure to read them.
    let own_libraries =
        Some(path.join(DEVICE_LIBRARIES)).filter(|it| clang.is_some() && it.is_dir());
    let lent = default
        .parts
        .iter()
        .filter(|part| match part.name.as_str() {
            "host" => true,
            "device-libs" => own_libraries.is_none(),
            _ if part.is_cuda() => sources.cuda.is_none(),
            _ => clang.is_none(),
        });
    draft.manifest.lent = lent.clone().map(|part| part.title.clone()).collect();
    draft
        .manifest
        .lent
        .extend(sources.rocm.is_none().then(|| "HIP's headers".into()));
    draft.add_parts(lent, &sources.mirrors.origin())?;
    if let Some(libraries) = own_libraries {
        tree::copy(&libraries, &stage.root.join("device-libs/bitcode"))?;
    }
    if let Some(clang) = clang {
        draft.manifest.clang_version = ask(&clang, "-dumpversion")?;
        link_llvm(&clang, &stage.root)?;
        draft.manifest.fittings.push(Fitting::OwnPaths);
        draft.manifest.outside = Some(Outside { clang });
    }
    if let Some(installation) = &sources.cuda {
        draft.copy_cuda(installation)?;
    }

    // A build often has one vendor's back end only.
    let without_cuda = draft.prove_cuda().err();
    if let Some(cause) = &without_cuda {
        ensure!(sources.cuda.is_none(), "{cause:#}");
        eprintln!("    not usable: {cause:#}");
        draft.manifest.cuda_version = None;
    }
    let destination = Toolchain::root(cache, &id);
    draft
        .add_best_hip(&sources, &destination, without_cuda.is_some())
        .with_context(|| format!("{} is not usable", path.display()))?;
    let manifest = draft.finish()?;
    stage.publish(&destination)?;
    eprintln!(
        "Added {id}: {}; lent: {}",
        versions(&manifest),
        manifest.lent.join(", ")
    );
    Ok(())
}

fn valid_id(name: &str) -> Result<String> {
    let id = name.trim().to_ascii_lowercase();
    let is_plain = id.starts_with(|c: char| c.is_ascii_alphanumeric())
        && id
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    ensure!(
        is_plain && id.len() <= NAME_BYTES,
        "the name {name:?} is not allowed: it has up to {NAME_BYTES} letters, digits, `.`, `_` and `-`, and starts with a letter or digit"
    );
    ensure!(
        catalogue::find(&id).is_err(),
        "{id} is in the catalogue; give yours another name"
    );
    Ok(id)
}

/// `path` may also be the program, or the folder that holds it.
fn find_clang(path: &Path) -> Option<PathBuf> {
    let folders = PROGRAM_FOLDERS.into_iter().chain([""]);
    let mut candidates = folders
        .map(|folder| path.join(folder).join("clang"))
        .chain([path.into()]);
    candidates.find(|it: &PathBuf| {
        it.is_file()
            && it
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"clang"))
    })
}

/// The operator's own program, with no user's input, so it needs no sandbox.
fn ask(clang: &Path, option: &str) -> Result<String> {
    let output = Command::new(clang).arg(option).output();
    let output = output.with_context(|| format!("running {}", clang.display()))?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "`{} {option}` failed: {said}",
        clang.display()
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// Fills `llvm/` with links to the tools, their libraries and clang's own headers. The sandbox
/// shows these and nothing else of the tree.
fn link_llvm(clang: &Path, root: &Path) -> Result<()> {
    let link = |target: &Path, place: &Path| {
        let place = root.join(place);
        tree::make_parent(&place)?;
        if !place.exists() {
            let target = target
                .canonicalize()
                .with_context(|| format!("opening {}", target.display()))?;
            symlink(target, place)?;
        }
        anyhow::Ok(())
    };
    let headers = Path::new(&ask(clang, "-print-resource-dir")?).join("include");
    link(&headers, &Path::new(outside::RESOURCES).join("include"))?;

    let real_clang = fs::canonicalize(clang)?;
    for name in tools::LLVM.into_iter().chain(["clang++", "ld.lld", "ld"]) {
        let program = match name {
            "clang" | "clang++" => real_clang.clone(),
            "ld.lld" | "ld" => real_clang.with_file_name("lld"),
            _ => real_clang.with_file_name(name),
        };
        if program.is_file() {
            link(&program, &Path::new("llvm/bin").join(name))?;
            for (name, library) in sandbox::shared_libraries(&program)? {
                link(&library, &Path::new(outside::LIBRARIES).join(name))?;
            }
        }
    }
    Ok(())
}
