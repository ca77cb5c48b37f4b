//! Finds the files that a source needs, and lays them out for the sandbox.
//!
//! No compiler runs here: the text is searched for includes, whatever conditions they stand under.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use offload::files::SourceKind;
use offload::request::{CompileRequest, Link, SourceFile};
use offload::source::{self, Include};
use offload::{flags, limits};

use super::search::{Role, Search, normalize, relative};
use super::{Input, read_file};
use crate::cli::terminal;

struct Taken {
    path: PathBuf,
    /// As the compiler spells it, with any `..`.
    found: PathBuf,
    source: String,
    library: Option<(Link, Search)>,
}

pub struct Project<'a> {
    here: PathBuf,
    /// An absolute folder outside it is some installation's, for which the toolchain's stands in.
    top: PathBuf,
    main: PathBuf,
    main_flags: Search,
    files: Vec<Taken>,
    /// Into `files`.
    places: HashMap<PathBuf, usize>,
    bytes: usize,
    looked_at: &'a mut Vec<PathBuf>,
}

impl<'a> Project<'a> {
    pub fn gather(input: &Input, source: &str, looked_at: &'a mut Vec<PathBuf>) -> Result<Self> {
        let here = std::env::current_dir().context("cannot find the current folder")?;
        let main = normalize(&here.join(&input.file));
        let checkout = main.ancestors().find(|folder| folder.join(".git").exists());
        let mut search = Search::new(&input.flags, &here);
        let mut project = Self {
            top: checkout.unwrap_or(&here).into(),
            main_flags: Search::new(&[], &here),
            here,
            main: main.clone(),
            files: Vec::new(),
            places: HashMap::new(),
            bytes: source.len(),
            looked_at,
        };
        let mut starts = vec![(main, source.to_owned())];
        for header in &input.headers {
            let place = project.take(&normalize(&project.here.join(header)))?;
            starts.push(project.start(place));
            // It may be included through any folder that holds it.
            let path = &project.files[place].path;
            for flag in search.paths() {
                flag.used |= path.starts_with(&flag.path);
            }
        }
        project.follow(starts, &mut search)?;
        project.main_flags = search;

        for library in &input.libraries.0 {
            let name = library.file.display();
            let flags = flags::parse(&library.flags).with_context(|| format!("for {name}"))?;
            for note in &flags.notes {
                terminal::say("note", &format!("for {name}: {note}"));
            }
            let mut search = Search::new(&flags.args, &project.here);
            let place = project.take(&normalize(&project.here.join(&library.file)))?;
            ensure!(
                project.files[place].library.is_none(),
                "the library {name} is given twice"
            );
            project.follow(vec![project.start(place)], &mut search)?;
            project.files[place].library = Some((library.link, search));
        }
        Ok(project)
    }

    fn start(&self, place: usize) -> (PathBuf, String) {
        let file = &self.files[place];
        (file.found.clone(), file.source.clone())
    }

    /// Takes all that one compile can reach from `starts`, and from its forced includes.
    fn follow(&mut self, starts: Vec<(PathBuf, String)>, search: &mut Search) -> Result<()> {
        let mut waiting = VecDeque::from(starts);
        let mut seen = Vec::new();
        let mut forced = Vec::new();
        for flag in search.paths() {
            if flag.role == Role::Forced && self.may_search(&flag.typed, &flag.path) {
                flag.used = self.exists(&flag.path);
                forced.push(flag.typed.clone());
            }
        }
        for name in &forced {
            let (here, angled) = (self.here.clone(), false);
            if let Some(path) = self.find(Include { name, angled }, &here, search) {
                let place = self.take(&path)?;
                waiting.push_back(self.start(place));
            }
        }
        while let Some((includer, text)) = waiting.pop_front() {
            let folder = includer.parent().unwrap_or(&includer);
            // A source may not name just any file of the machine by its absolute path.
            for include in source::includes(&text).filter(|it| !it.name.starts_with('/')) {
                let found = self.find(include, folder, search);
                let found = found.filter(|path| normalize(path) != self.main);
                if let Some(path) = found.filter(|path| self.may_take(path, search)) {
                    let place = self.take(&path).with_context(|| {
                        format!(
                            "{} includes {}",
                            self.shown(&normalize(&includer)),
                            include.name
                        )
                    })?;
                    if !seen.contains(&place) {
                        seen.push(place);
                        waiting.push_back(self.start(place));
                    }
                }
            }
        }
        Ok(())
    }

    /// What is taken may be shared, and a stranger's source could name any file through `..` or a
    /// link. So one that is not named like a source must be the project's, and not hidden in it.
    fn may_take(&self, path: &Path, search: &mut Search) -> bool {
        let real = path.canonicalize().unwrap_or_default();
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let shows_in = |folder: &Path| {
            let inside = folder
                .canonicalize()
                .ok()
                .and_then(|it| real.strip_prefix(it).ok());
            inside.is_some_and(|it| {
                it.iter()
                    .all(|part| !part.as_encoded_bytes().starts_with(b"."))
            })
        };
        let may = SourceKind::of(&name).is_some()
            || self.places.contains_key(&normalize(path))
            || shows_in(&self.top)
            || self.main.parent().is_some_and(shows_in)
            || search
                .paths()
                .iter()
                .any(|flag| self.may_search(&flag.typed, &flag.path) && shows_in(&flag.path));
        if !may {
            let name = self.shown(&normalize(path));
            terminal::say(
                "note",
                &format!(
                    "{name} is included but not taken, since it is no source of this project; --header takes it"
                ),
            );
        }
        may
    }

    fn may_search(&self, typed: &str, path: &Path) -> bool {
        !typed.starts_with('/') || path.starts_with(&self.top)
    }

    /// Where the compiler would find it. One that is not found is the toolchain's, or its error.
    fn find(&mut self, include: Include, beside: &Path, search: &mut Search) -> Option<PathBuf> {
        let near = beside.join(include.name);
        if !include.angled && self.exists(&near) {
            return Some(near);
        }
        search.paths().into_iter().find_map(|flag| {
            let applies = flag.role != Role::Forced
                && !(include.angled && flag.role == Role::Quoted)
                && self.may_search(&flag.typed, &flag.path);
            let path = flag.path.join(include.name);
            let found = applies && self.exists(&path);
            flag.used |= found;
            found.then_some(path)
        })
    }

    fn exists(&mut self, path: &Path) -> bool {
        self.looked_at.push(path.into());
        path.is_file()
    }

    /// Its place in `files`.
    fn take(&mut self, path: &Path) -> Result<usize> {
        let name = normalize(path);
        if let Some(&place) = self.places.get(&name) {
            return Ok(place);
        }
        self.looked_at.push(path.into());
        ensure!(
            self.files.len() < limits::FILES,
            "that is over the limit of {} files beside the source",
            limits::FILES
        );
        let source = read_file(path)?;
        self.bytes += source.len();
        ensure!(
            self.bytes <= limits::SOURCE_BYTES,
            "with {}, the files are over the limit of {} bytes of source",
            self.shown(&name),
            limits::SOURCE_BYTES
        );
        self.places.insert(name.clone(), self.files.len());
        self.files.push(Taken {
            path: name,
            found: path.into(),
            source,
            library: None,
        });
        Ok(self.files.len() - 1)
    }

    fn shown(&self, path: &Path) -> String {
        relative(path, &self.here).unwrap_or_else(|_| path.display().to_string())
    }

    /// The deepest folder that holds everything, so that each include keeps its spelling.
    fn root(&mut self) -> PathBuf {
        let main_folder = self.main.parent().unwrap_or(&self.main);
        let mut needed = vec![main_folder.to_owned()];
        let mut searches = vec![&mut self.main_flags];
        for file in &mut self.files {
            needed.push(file.path.clone());
            searches.extend(file.library.as_mut().map(|(_, search)| search));
        }
        let flags = searches.into_iter().flat_map(Search::paths);
        needed.extend(flags.filter(|flag| flag.used).map(|flag| flag.path.clone()));
        // `../src/a.h`, written in `src`, needs the folder above though it comes back.
        for path in self.looked_at.iter() {
            if self.places.contains_key(&normalize(path)) {
                let climbs = path.ancestors().filter(|part| part.ends_with(".."));
                needed.extend(climbs.map(normalize));
            }
        }
        let holds_all = |folder: &&Path| needed.iter().all(|path| path.starts_with(folder));
        let root = main_folder.ancestors().find(holds_all);
        root.unwrap_or(main_folder).into()
    }

    /// Gives `request` its files and flags.
    pub fn fill(mut self, request: &mut CompileRequest) -> Result<()> {
        let root = self.root();
        let main = self.main.with_file_name(request.main_file());
        if main.parent() != Some(&root) {
            request.filename = Some(relative(&main, &root)?);
        }
        request.flags = self.main_flags.line(&root)?;
        for file in self.files {
            let (link, search) = file.library.unzip();
            request.files.push(SourceFile {
                name: relative(&file.path, &root)?,
                source: file.source,
                flags: search.map_or(Ok(String::new()), |search| search.line(&root))?,
                link,
            });
        }
        Ok(())
    }
}
