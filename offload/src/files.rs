//! The names of a request's files, and what a library's name says of its language.

use std::collections::HashSet;

use crate::limits::NAME_BYTES;
use crate::output_mode::{ASSEMBLY_FILE, OBJECT_FILE};
use crate::request::Language;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NameError {
    #[error("a file's name is over the limit of {NAME_BYTES} bytes")]
    TooLong,
    #[error(
        "the file name {0:?} is not allowed: each part starts with a letter, digit or `_`, and may go on with `.`, `-`, `+` and spaces"
    )]
    NotAllowed(String),
    #[error("the file name {0:?} clashes with another file's")]
    Clash(String),

    #[error("the library {0:?} needs a name that tells its language: .c, .cl, .cu, .hip or .ll")]
    NoLanguage(String),
}

/// What a source file is, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// C++ may be either language.
    Main(Option<Language>),
    Header,
    Library,
}

impl SourceKind {
    /// `None` for a file that is not named like a source.
    pub fn of(name: &str) -> Option<Self> {
        let (_, extension) = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty())?;
        Some(match extension.to_ascii_lowercase().as_str() {
            "cu" => Self::Main(Some(Language::Cuda)),
            "hip" => Self::Main(Some(Language::Hip)),
            "cpp" | "cc" | "cxx" => Self::Main(None),
            "h" | "hh" | "hpp" | "hxx" | "cuh" | "inc" | "inl" | "def" | "tcc" => Self::Header,
            _ => LibraryLanguage::of(name).ok().and(Some(Self::Library))?,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LibraryLanguage {
    C,
    OpenCl,
    Cuda,
    Hip,
    Ir,
}

impl LibraryLanguage {
    pub fn of(name: &str) -> Result<Self, NameError> {
        let (_, extension) = name.rsplit_once('.').unwrap_or_default();
        Ok(match extension.to_ascii_lowercase().as_str() {
            "c" => Self::C,
            "cl" => Self::OpenCl,
            "cu" => Self::Cuda,
            "hip" => Self::Hip,
            "ll" => Self::Ir,
            _ => return Err(NameError::NoLanguage(name.into())),
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::C => "C",
            Self::OpenCl => "OpenCL C",
            Self::Cuda => "CUDA",
            Self::Hip => "HIP",
            Self::Ir => "LLVM IR",
        }
    }
}

/// Whether a file's name may have `c`, in any place but the first.
pub fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || "._-+ ".contains(c)
}

/// The file that a library is built into for `arch`. Its `=` keeps it apart from users' files.
pub fn bitcode_name(library: &str, arch: &str) -> String {
    format!("{library}={arch}.bc").replace('/', "=")
}

/// Whether the main file and `others` can lie in one folder.
pub fn check_names<'a>(
    main_file: &'a str,
    others: impl IntoIterator<Item = &'a str>,
) -> Result<(), NameError> {
    let (mut files, mut folders) = (HashSet::from([OBJECT_FILE, ASSEMBLY_FILE]), HashSet::new());
    for name in [main_file].into_iter().chain(others) {
        if name.len() > NAME_BYTES {
            return Err(NameError::TooLong);
        }
        let is_valid = |part: &str| {
            part.starts_with(|c: char| c.is_alphanumeric() || c == '_')
                && part.chars().all(is_name_character)
        };

        if !name.split('/').all(is_valid) {
            return Err(NameError::NotAllowed(name.into()));
        }
        folders.extend(name.match_indices('/').map(|(end, _)| &name[..end]));
        if !files.insert(name) || !files.is_disjoint(&folders) {
            return Err(NameError::Clash(name.into()));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Language, SourceKind};

    #[test]
    fn a_name_tells_a_source_and_its_kind() {
        for (name, kind) in [
            ("k.CU", Some(SourceKind::Main(Some(Language::Cuda)))),
            ("k.cxx", Some(SourceKind::Main(None))),
            ("vector.tcc", Some(SourceKind::Header)),
            ("a.b.ll", Some(SourceKind::Library)),
            ("k.o", None),
            (".def", None),
            ("hip", None),
        ] {
            assert_eq!(SourceKind::of(name), kind, "{name}");
        }
    }
}
