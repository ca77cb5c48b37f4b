//! The flags that say where headers are, and their spelling once the files have moved.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use crate::toolchain::quote;

/// In the order that clang searches their folders.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Quoted,
    Ordinary,
    System,
    Last,
    /// Names a file to read ahead of the source.
    Forced,
}

const OPTIONS: [(&str, Role); 8] = [
    ("-iquote", Role::Quoted),
    ("-I", Role::Ordinary),
    ("--include-directory", Role::Ordinary),
    ("-isystem", Role::System),
    ("-idirafter", Role::Last),
    ("-include", Role::Forced),
    ("--include", Role::Forced),
    ("-imacros", Role::Forced),
];

pub struct PathFlag {
    option: &'static str,
    pub role: Role,
    pub typed: String,
    /// Where it leads on this machine.
    pub path: PathBuf,
    /// Whether a file was taken through it.
    pub used: bool,
    words: Vec<String>,
}

enum Flag {
    Path(PathFlag),
    Other(String),
}

/// One compile's flags.
pub struct Search(Vec<Flag>);

impl Search {
    /// Relative paths start at `here`.
    pub fn new(words: &[String], here: &Path) -> Self {
        let (mut flags, mut rest) = (Vec::new(), words);
        while let [word, after @ ..] = rest {
            let flag = path_flag(word, after.first(), here);
            // What is passed through to another tool is that tool's to read.
            let taken = match &flag {
                Some(flag) => flag.words.len(),
                None => rest.len().min(1 + usize::from(word.starts_with("-X"))),
            };
            match flag {
                Some(flag) => flags.push(Flag::Path(flag)),
                None => flags.extend(rest[..taken].iter().cloned().map(Flag::Other)),
            }
            rest = &rest[taken..];
        }
        Self(flags)
    }

    /// In the order that they are searched.
    pub fn paths(&mut self) -> Vec<&mut PathFlag> {
        let paths = self.0.iter_mut().filter_map(|flag| match flag {
            Flag::Path(path) => Some(path),
            Flag::Other(_) => None,
        });
        let mut paths: Vec<_> = paths.collect();
        paths.sort_by_key(|path| path.role);
        paths
    }

    /// The flags for a compiler that runs in `root`. A relative folder that gave no file is left
    /// out, since from there it would name another.
    pub fn line(&self, root: &Path) -> Result<String> {
        let mut words = Vec::new();
        for flag in &self.0 {
            match flag {
                Flag::Other(word) => words.push(word.clone()),
                Flag::Path(flag) if flag.used => {
                    let path = relative(&flag.path, root)?;
                    match flag.option {
                        "-I" | "--include-directory" => words.push(format!("-I{path}")),
                        option => words.extend([option.into(), path]),
                    }
                }
                Flag::Path(flag) if flag.role == Role::Forced || flag.typed.starts_with('/') => {
                    words.extend_from_slice(&flag.words);
                }
                Flag::Path(_) => {}
            }
        }
        let quoted = words.iter().map(|word| quote(word));
        Ok(quoted.collect::<Vec<_>>().join(" "))
    }
}

fn path_flag(word: &str, next: Option<&String>, here: &Path) -> Option<PathFlag> {
    OPTIONS.into_iter().find_map(|(option, role)| {
        let mut words = vec![word.to_owned()];
        let typed = match word.strip_prefix(option)? {
            "" => next.inspect(|&next| words.push(next.clone()))?,
            joined if option.starts_with("--") => joined.strip_prefix('=')?,
            // Another option, such as `-include-pch`, or one that the engine refuses.
            joined if joined.starts_with(['-', '@']) => return None,
            joined => joined,
        };
        Some(PathFlag {
            option,
            role,
            typed: typed.to_owned(),
            path: normalize(&here.join(typed)),
            used: false,
            words,
        })
    })
}

/// Without `.` and `..`, by its spelling alone: the sandbox has no links to follow.
pub fn normalize(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

pub fn relative(path: &Path, root: &Path) -> Result<String> {
    let inside = path.strip_prefix(root)?.to_string_lossy();
    Ok(if inside.is_empty() { "." } else { &inside }.to_owned())
}
