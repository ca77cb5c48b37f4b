//! Obtains pinned packages, several at a time, and hands on only those whose checksum matches.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use data_encoding::HEXLOWER;
use digest_io::IoWrapper;
use indicatif::ProgressBar;
use sha2::{Digest, Sha256};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

use super::catalogue::Package;
use super::progress::Bars;
use super::sources::Origin;

const WORKERS: usize = 6;
/// The waits before the second, third and fourth attempt.
const PAUSES: [Duration; 3] = [
    Duration::from_millis(200),
    Duration::from_secs(1),
    Duration::from_secs(3),
];
/// A connection that is silent for this long counts as cut.
const SILENCE: Duration = Duration::from_secs(30);

/// Calls `then` with each package's verified file. Downloads go to `downloads`, where a later
/// call finds them.
pub fn each(
    packages: &[&Package],
    origin: &Origin,
    downloads: &Path,
    then: impl Fn(&Package, &Path) -> Result<()> + Sync,
) -> Result<()> {
    fs::create_dir_all(downloads).with_context(|| format!("creating {}", downloads.display()))?;
    // Two parts may take from one package.
    let (mut largest_first, mut seen) = (packages.to_vec(), HashSet::new());
    largest_first.retain(|package| seen.insert(&package.file));
    let bars = Bars::new(&largest_first);
    largest_first.sort_by_key(|package| Reverse(package.size));
    let queue = Mutex::new(largest_first.into_iter());
    let next = || queue.lock().ok()?.next();

    let agent = agent();
    let obtain = |package: &Package| {
        let bar = bars.of(package);
        let file = match origin {
            Origin::Folder(folder) => from_folder(package, folder, bar),
            Origin::Channel(channel) => from_channel(package, &agent, channel, downloads, bar),
        };
        let file = file.with_context(|| format!("getting {} from {origin}", package.file))?;
        let mut takers = packages.iter().filter(|it| it.file == package.file);
        takers.try_for_each(|package| then(package, &file))
    };

    let failure = OnceLock::new();
    thread::scope(|scope| {
        for _ in 0..WORKERS {
            scope.spawn(|| {
                while let (None, Some(package)) = (failure.get(), next()) {
                    if let Err(error) = obtain(package) {
                        failure.get_or_init(|| error);
                    }
                }
            });
        }
    });
    failure.into_inner().map_or(Ok(()), Err)?;
    bars.finish();
    Ok(())
}

/// Takes its proxy from the usual variables, and its certificates from the system.
#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, which public, pinned files can do without"
)]
pub fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("offload-explorer/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(SILENCE))
        .timeout_per_read(Some(SILENCE))
        .build()
        .new_agent()
}

fn from_folder(package: &Package, folder: &Path, bar: &ProgressBar) -> Result<PathBuf> {
    let file = [
        folder.join(&package.file),
        folder.join(&package.subdir).join(&package.file),
    ]
    .into_iter()
    .find(|file| file.exists())
    .context("the folder lacks it; `toolchains download` makes a complete one")?;
    verify(package, &file)?;
    bar.inc(package.size);
    Ok(file)
}

fn from_channel(
    package: &Package,
    agent: &Agent,
    channel: &Url,
    downloads: &Path,
    bar: &ProgressBar,
) -> Result<PathBuf> {
    let file = downloads.join(&package.file);
    if verify(package, &file).is_ok() {
        bar.inc(package.size);
        return Ok(file);
    }
    let mut url = channel.clone();
    url.path_segments_mut()
        .map_err(|()| anyhow!("the address has no path"))?
        .pop_if_empty()
        .extend([&package.subdir, &package.file]);
    let mut pauses = PAUSES.into_iter();
    loop {
        match (download(package, agent, &url, &file, bar), pauses.next()) {
            (Ok(()), _) => return Ok(file),
            (Err(error), Some(pause)) if !is_refusal(&error) => thread::sleep(pause),
            (Err(error), _) => return Err(error),
        }
    }
}

fn download(
    package: &Package,
    agent: &Agent,
    url: &Url,
    file: &Path,
    bar: &ProgressBar,
) -> Result<()> {
    let body = agent.get(url.as_str()).call()?.into_body().into_reader();
    let partial = file.with_extension("partial");
    let mut output = File::create(&partial)?;
    // One byte too many is enough to fail the check, so an endless answer cannot fill the disk.
    let result = io::copy(
        &mut body.take(package.size + 1),
        &mut bar.wrap_write(&mut output),
    )
    .context("the download stopped")
    .and_then(|_| verify(package, &partial));
    if result.is_ok() {
        fs::rename(&partial, file)?;
    } else {
        bar.dec(output.metadata()?.len());
        fs::remove_file(&partial)?;
    }
    result
}

/// Whether the server gave an answer that asking again would not change.
fn is_refusal(error: &anyhow::Error) -> bool {
    matches!(
        error.downcast_ref(),
        Some(ureq::Error::StatusCode(status @ 400..500)) if !matches!(status, 408 | 429)
    )
}

fn verify(package: &Package, file: &Path) -> Result<()> {
    let mut hasher = IoWrapper(Sha256::new());
    let size = io::copy(&mut File::open(file)?, &mut hasher)?;
    ensure!(
        size == package.size,
        "it is damaged: {size} bytes instead of {}",
        package.size
    );
    let found = HEXLOWER.encode(&hasher.0.finalize());
    ensure!(
        found == package.sha256,
        "it is damaged: SHA-256 {found} instead of {}",
        package.sha256
    );
    Ok(())
}
