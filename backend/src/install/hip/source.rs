//! The places where HIP's headers can be had, and how each is laid out for `--rocm-path`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::apt::Suite;
use crate::install::{tree, unpack};
use crate::toolchain::Toolchain;

/// The runtime's headers, then the libraries', which a folder may leave out.
const PACKAGES: [&str; 4] = [
    "libamdhip64-dev",
    "librocprim-dev",
    "libhipcub-dev",
    "librocthrust-dev",
];
/// The same four in an installation, where they sit among much else.
const HEADERS: [&str; 4] = [
    "include/hip",
    "include/rocprim",
    "include/hipcub",
    "include/thrust",
];
const VERSION_FILE: &str = "share/hip/version";
/// Where ROCm kept that file before version 6.
const OLD_VERSION_FILE: &str = "bin/.hipVersion";
const OLDEST: (u32, u32) = (5, 7);

pub enum Source {
    Packages(PathBuf),
    Apt(Suite),
    Installation(PathBuf),
    Shared(Box<Toolchain>),
}

/// What a source gave.
pub struct Headers {
    pub version: String,
    pub packages: Vec<PathBuf>,
}

impl Source {
    /// Has no path or address in it, since the page's visitors may read it.
    pub fn name(&self) -> String {
        match self {
            Self::Packages(_) => "the folder of packages".into(),
            Self::Apt(suite) => suite.name(),
            Self::Shared(toolchain) => toolchain.id.clone(),
            Self::Installation(_) => "a ROCm installation".into(),
        }
    }

    /// Makes `rocm` anew from this source. `scratch` is emptied, and then holds any download.
    pub fn lay_out(&self, rocm: &Path, scratch: &Path) -> Result<Headers> {
        tree::remove(rocm)?;
        tree::remove(scratch)?;
        let packages = match self {
            Self::Packages(folder) => unpack_packages(folder, rocm)?,
            Self::Apt(suite) => {
                suite.download(&PACKAGES, scratch)?;
                unpack_packages(scratch, rocm)?
            }
            Self::Shared(toolchain) => {
                tree::share(&toolchain.root.join("rocm"), rocm)?;
                tree::remove(&rocm.join("amdgcn"))?;
                Vec::new()
            }
            Self::Installation(installation) => {
                copy_installation(installation, rocm)?;
                Vec::new()
            }
        };
        let version =
            fs::read_to_string(rocm.join(VERSION_FILE)).context("reading HIP's version")?;
        let version = usable_version(&version)?;
        // An installation's own device libraries may be bitcode that this clang cannot read.
        symlink("../device-libs", rocm.join("amdgcn"))?;
        Ok(Headers { version, packages })
    }
}

/// The files in `folder` that hold HIP's headers, in any version.
pub fn packages_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        if package_name(&file).is_some_and(|name| PACKAGES.contains(&name)) {
            files.push(file);
        }
    }
    files.sort();
    Ok(files)
}

fn package_name(file: &Path) -> Option<&str> {
    Some(
        file.file_name()?
            .to_str()?
            .strip_suffix(".deb")?
            .split_once('_')?
            .0,
    )
}

fn unpack_packages(folder: &Path, rocm: &Path) -> Result<Vec<PathBuf>> {
    let files = packages_in(folder)?;
    let names: Vec<_> = files.iter().filter_map(|file| package_name(file)).collect();
    ensure!(
        names.contains(&PACKAGES[0]),
        "{} has no {}",
        folder.display(),
        PACKAGES[0]
    );
    for pair in names.windows(2) {
        ensure!(
            pair[0] != pair[1],
            "{} has two versions of {}",
            folder.display(),
            pair[0]
        );
    }
    let rules = ["include", VERSION_FILE]
        .map(|path| (Path::new("usr").join(path), path.into()))
        .into();
    for file in &files {
        unpack::deb(file, &rules, rocm)?;
    }
    Ok(files)
}

fn copy_installation(installation: &Path, rocm: &Path) -> Result<()> {
    let lacks = |file| {
        format!(
            "{} is not a ROCm installation: it lacks {file}",
            installation.display()
        )
    };
    let runtime = "include/hip/hip_runtime.h";
    ensure!(installation.join(runtime).is_file(), lacks(runtime));
    let version = [VERSION_FILE, OLD_VERSION_FILE].map(|file| installation.join(file));
    let version = version
        .iter()
        .find(|file| file.is_file())
        .with_context(|| lacks(VERSION_FILE))?;
    tree::copy(version, &rocm.join(VERSION_FILE))?;
    for headers in HEADERS
        .into_iter()
        .filter(|headers| installation.join(headers).exists())
    {
        tree::copy(&installation.join(headers), &rocm.join(headers))?;
    }
    Ok(())
}

fn usable_version(file: &str) -> Result<String> {
    let field = |name: &str| {
        let value = |line: &str| {
            line.strip_prefix(name)?
                .strip_prefix('=')?
                .trim()
                .parse()
                .ok()
        };
        file.lines()
            .find_map(value)
            .with_context(|| format!("HIP's version file lacks {name}"))
    };
    let (major, minor): (u32, u32) = (field("HIP_VERSION_MAJOR")?, field("HIP_VERSION_MINOR")?);
    ensure!(
        (major, minor) >= OLDEST,
        "HIP {major}.{minor} is too old; {}.{} is the oldest that works",
        OLDEST.0,
        OLDEST.1
    );
    Ok(format!("{major}.{minor}"))
}
