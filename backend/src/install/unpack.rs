//! Takes chosen files out of conda and Debian packages.
//!
//! Only regular files with plain relative names are written, so a package can reach nothing
//! outside the destination.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufReader, Read};
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::catalogue::Package;
use super::tree;

/// Files and folders of an archive, and where each goes.
pub type Rules = BTreeMap<PathBuf, PathBuf>;

pub fn conda(package: &Package, file: &Path, root: &Path) -> Result<()> {
    let unpack = || {
        let mut zip = zip::ZipArchive::new(BufReader::new(File::open(file)?))?;
        let payload = zip
            .file_names()
            .flatten()
            .find(|name| name.starts_with("pkg-"));
        let payload = payload.context("it has no payload")?.into_owned();
        let unused = take(
            zstd::Decoder::new(zip.by_name(&payload)?)?,
            &package.take,
            root,
        )?;
        ensure!(unused.is_empty(), "it lacks {unused:?}");
        for (link, target) in &package.links {
            let link = root.join(link);
            tree::make_parent(&link)?;
            symlink(target, link)?;
        }
        Ok(())
    };
    unpack().with_context(|| format!("unpacking {}", package.file))
}

pub fn deb(file: &Path, rules: &Rules, root: &Path) -> Result<()> {
    let unpack = || {
        let mut archive = ar::Archive::new(BufReader::new(File::open(file)?));
        while let Some(member) = archive.next_entry().transpose()? {
            let data: Box<dyn Read> = match member.header().identifier() {
                b"data.tar.xz" => Box::new(lzma_rust2::XzReader::new(member, true)),
                b"data.tar.zst" => Box::new(zstd::Decoder::new(member)?),
                _ => continue,
            };
            return take(data, rules, root).map(drop);
        }
        bail!("it has neither data.tar.xz nor data.tar.zst")
    };
    unpack().with_context(|| format!("unpacking {}", file.display()))
}

/// Writes the files that `rules` name, and returns the rules that matched none.
fn take<'r>(tar: impl Read, rules: &'r Rules, root: &Path) -> Result<BTreeSet<&'r PathBuf>> {
    let mut unused: BTreeSet<_> = rules.keys().collect();
    let mut open_rules = rules.len();
    for entry in tar::Archive::new(tar).entries()? {
        let mut entry = entry?;
        if !entry.header().entry_type().is_file() {
            continue;
        }
        let name = plain_name(&entry.path()?)?;
        let Some((from, to)) = name.ancestors().find_map(|from| rules.get_key_value(from)) else {
            continue;
        };
        let mut destination = root.join(to);
        destination.extend(name.strip_prefix(from)?);
        let executable = entry.header().mode()? & 0o100 != 0;
        tree::write(&destination, executable, &mut entry)?;
        // A rule for one file is finished by it, which often spares inflating the rest.
        if unused.remove(from) && name == *from {
            open_rules -= 1;
            if open_rules == 0 {
                break;
            }
        }
    }
    Ok(unused)
}

fn plain_name(name: &Path) -> Result<PathBuf> {
    name.components()
        .filter(|component| *component != Component::CurDir)
        .map(|component| match component {
            Component::Normal(part) => Ok(part),
            _ => bail!("the name {} leads out of the package", name.display()),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tar::EntryType;

    use super::*;

    /// Each entry is a raw name, a kind, and the contents or the link's target.
    fn archive(entries: &[(&str, EntryType, &str)]) -> Vec<u8> {
        let mut builder = tar::Builder::new(Vec::new());
        for &(name, kind, text) in entries {
            let mut header = tar::Header::new_gnu();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_entry_type(kind);
            header.set_mode(0o644);
            let contents = if kind.is_file() { text } else { "" };
            if !kind.is_file() {
                header.set_link_name(text).unwrap();
            }
            header.set_size(contents.len() as u64);
            header.set_cksum();
            builder.append(&header, contents.as_bytes()).unwrap();
        }
        builder.into_inner().unwrap()
    }

    /// Unpacks into `root/` of a new folder, and lists the files and links in that folder.
    fn check(tar: &[u8]) -> (Result<usize>, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let rules = [("usr/include", "include"), ("bin/cc-21", "bin/cc")];
        let rules = rules.map(|(from, to)| (from.into(), to.into())).into();
        let unused = take(tar, &rules, &folder.path().join("root")).map(|unused| unused.len());
        let written = walkdir::WalkDir::new(&folder)
            .sort_by_file_name()
            .into_iter();
        let written = written
            .flatten()
            .filter(|entry| !entry.file_type().is_dir())
            .map(|entry| {
                let name = entry.path().strip_prefix(&folder).unwrap().display();
                format!(
                    "{name}={}",
                    fs::read_to_string(entry.path()).unwrap_or_default()
                )
            });
        (unused, written.collect())
    }

    #[test]
    fn takes_named_files_and_folders_but_no_links() {
        let (unused, written) = check(&archive(&[
            ("bin/cc-21", EntryType::Regular, "cc"),
            ("./usr/include/up", EntryType::Symlink, "../.."),
            ("./usr/include/up/a.h", EntryType::Regular, "a"),
            ("./usr/include/hard", EntryType::Link, "bin/cc-21"),
            ("./usr/included", EntryType::Regular, "no"),
        ]));
        assert_eq!(unused.unwrap(), 0);
        assert_eq!(written, ["root/bin/cc=cc", "root/include/up/a.h=a"]);
    }

    #[test]
    fn no_name_leads_out_of_the_root() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let parts = (0..3).map(|_| random.choice(["..", ".", "", "a"]).unwrap());
            let name = format!("usr/include/{}/x", parts.collect::<Vec<_>>().join("/"));
            let (result, written) = check(&archive(&[(&name, EntryType::Regular, "x")]));
            assert_eq!(result.is_err(), name.contains(".."), "{name}");
            assert_eq!(written.len(), usize::from(result.is_ok()), "{name}");
            assert!(
                written.iter().all(|file| file.starts_with("root/include/")),
                "{name}"
            );
        }
    }
}
