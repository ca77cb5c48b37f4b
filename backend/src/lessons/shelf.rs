//! Where lessons come from: the binary, and teachers' folders.
//!
//! A folder is read at each request, so a teacher sees an edit on the next reload.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};

use super::{LESSONS, Mistake, Script, TEXT_BYTES, parse};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/../public/lessons");

/// `None` is the built-in folder.
pub struct Shelf(Vec<Option<PathBuf>>);

pub struct Book<'a> {
    /// The lesson's part of its address.
    pub id: String,
    pub file: String,
    pub folder: Option<&'a Path>,
}

impl Shelf {
    /// The lessons of `folders` come first, and replace built-in ones with their IDs.
    pub fn new(folders: Vec<PathBuf>, with_built_in: bool) -> Self {
        let folders = folders.into_iter().map(Some);
        Self(folders.chain(with_built_in.then_some(None)).collect())
    }

    pub fn books(&self) -> Result<Vec<Book<'_>>> {
        let mut books: Vec<Book> = Vec::new();
        for folder in self.0.iter().map(Option::as_deref) {
            let earlier = books.len();
            for file in lesson_files(folder)? {
                let id = id(&file)?;
                match books.iter().position(|known| known.id == id) {
                    Some(twin) if twin >= earlier => {
                        bail!("{} and {file} have the same address", books[twin].file)
                    }
                    Some(_) => {}
                    None => books.push(Book { id, file, folder }),
                }
            }
        }
        Ok(books)
    }

    /// Fails with the first mistake of every lesson that has one.
    pub fn proofread(&self) -> Result<()> {
        let books = self.books()?;
        let mistake = |book: &Book| {
            let Mistake { line, cause } = book.read().err()?;
            Some(format!("{}:{line}: {cause}", book.path().display()))
        };
        let mistakes: Vec<_> = books.iter().filter_map(mistake).collect();
        ensure!(mistakes.is_empty(), "{}", mistakes.join("\n"));
        Ok(())
    }
}

impl Book<'_> {
    pub fn path(&self) -> PathBuf {
        self.folder.unwrap_or(Path::new("")).join(&self.file)
    }

    pub fn read(&self) -> Result<Script, Mistake> {
        let text = |name: &str| read(self.folder, name).map_err(|cause| cause.to_string());
        parse(
            &text(&self.file).map_err(|cause| Mistake::at(1, cause))?,
            &text,
        )
    }
}

fn read(folder: Option<&Path>, name: &str) -> io::Result<String> {
    let Some(folder) = folder else {
        let text = BUILT_IN.get_file(name).and_then(|it| it.contents_utf8());
        return Ok(text.ok_or(io::ErrorKind::NotFound)?.into());
    };
    let path = folder.join(name);
    let found = fs::metadata(&path)?;
    if !found.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    } else if found.len() > TEXT_BYTES as u64 {
        return Err(io::Error::other(format!(
            "it is over the limit of {TEXT_BYTES} bytes"
        )));
    }
    io::read_to_string(File::open(path)?.take(TEXT_BYTES as u64))
}

/// In the order of their leading numbers, then of their names.
fn lesson_files(folder: Option<&Path>) -> Result<Vec<String>> {
    let mut names: Vec<String> = match folder {
        None => BUILT_IN
            .files()
            .map(|it| it.path().display().to_string())
            .collect(),
        Some(folder) => fs::read_dir(folder)
            .and_then(|all| {
                all.map(|it| Ok(it?.file_name().display().to_string()))
                    .collect()
            })
            .with_context(|| format!("cannot read the lessons in {}", folder.display()))?,
    };
    names.retain(|name| {
        let name = name.to_ascii_lowercase();
        name.ends_with(".md") && name != "readme.md" && !name.starts_with('.')
    });
    let shown = folder.unwrap_or(Path::new("")).display();
    ensure!(
        !names.is_empty(),
        "{shown} has no lesson: a file that ends in .md"
    );
    ensure!(
        names.len() <= LESSONS,
        "{shown} is over the limit of {LESSONS} lessons"
    );
    names.sort_by_cached_key(|name| (without_number(name).0, name.clone()));
    Ok(names)
}

/// `03-xnack` is 3 and `xnack`.
fn without_number(name: &str) -> (u32, &str) {
    let numbered = name.split_once(['-', '_', ' ']);
    let numbered = numbered.and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
    numbered.unwrap_or((u32::MAX, name))
}

fn id(file: &str) -> Result<String> {
    let (_, stem) = without_number(&file[..file.len() - ".md".len()]);
    let words = stem.split(|c: char| !c.is_alphanumeric());
    let words: Vec<_> = words.filter(|it| !it.is_empty()).collect();
    ensure!(
        !words.is_empty(),
        "{file} needs a letter or digit in its name"
    );
    Ok(words.join("-").to_lowercase())
}
