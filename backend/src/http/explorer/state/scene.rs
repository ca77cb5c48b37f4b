//! Turns a state into a scene: each compiler becomes a column.

use offload::examples::PAGE_VIEWS;
use offload::limits;
use offload::request::{CompileRequest, Language, SourceFile, View};
use offload::scene::{ColumnLayout, Layout, Panel, Scene};
use offload::toolchain::ToolchainInfo;

use super::{ClientState, CompilerState, Session, panes};
use crate::engine::Refusal;
use crate::http::explorer::compilers::{self, Compiler, language_named};
use crate::http::explorer::filters::Chosen;
use crate::http::explorer::{is_asked, quoted, unsupported};

const MOST_COMPILERS: usize = 32;
const MOST_SENTENCES: usize = 16;

pub struct Translation {
    pub scene: Scene,
    /// Differences that change no listing's meaning.
    pub notes: Vec<String>,
    /// What the scene had to do without.
    pub unsupported: Vec<String>,
}

/// An editor that is compiled, with the editors that are its headers.
struct Program {
    main: Session,
    headers: Vec<SourceFile>,
}

impl ClientState {
    pub fn translate(self, toolchains: &[ToolchainInfo]) -> Result<Translation, Refusal> {
        if let Some(inner) = self.config {
            return inner.translate(toolchains);
        }
        let layout = Layout {
            panel: Some(Panel::Denormals),
            ..Layout::default()
        };
        let requests = Vec::new();
        let mut made = Translation {
            scene: Scene { requests, layout },
            notes: Vec::new(),
            unsupported: Vec::from_iter(
                is_asked(&self.trees).then(|| unsupported::PROJECTS.into()),
            ),
        };
        let sessions = match self.content {
            Some(panes) => panes::sessions(panes, &mut made.unsupported),
            None => self.sessions.unwrap_or_default(),
        };
        check_size(&sessions)?;
        for program in programs(sessions) {
            made.add_program(&program, toolchains)?;
        }
        for sentences in [&mut made.notes, &mut made.unsupported] {
            sentences.sort_unstable();
            sentences.dedup();
            sentences.truncate(MOST_SENTENCES);
        }
        if made.scene.requests.is_empty() {
            let none = "The state has no editor: it needs `sessions` or `content`.".to_owned();
            return Err(Refusal::Invalid(made.unsupported.pop().unwrap_or(none)));
        }
        Ok(made)
    }
}

impl Session {
    fn compilers(&self) -> &[CompilerState] {
        self.compilers.as_deref().unwrap_or_default()
    }

    fn filename(&self) -> Option<&str> {
        self.filename.as_deref().filter(|it| !it.is_empty())
    }
}

/// Each compiler may get a copy of the sources, so this cannot wait for the engine's checks.
fn check_size(sessions: &[Session]) -> Result<(), Refusal> {
    let named = sessions.iter().filter_map(Session::filename);
    let longest = named.map(str::len).max().unwrap_or(0);
    let bytes = sessions.iter().map(|it| it.source.len()).sum();
    let compilers = sessions.iter().map(|it| it.compilers().len()).sum();
    for (what, found, most) in [
        ("the number of editors", sessions.len(), limits::FILES + 1),
        ("the number of compilers", compilers, MOST_COMPILERS),
        ("the length of a file's name", longest, limits::NAME_BYTES),
        (
            "the size of the source in bytes",
            bytes,
            limits::SOURCE_BYTES,
        ),
    ] {
        if found > most {
            return Err(Refusal::TooLarge { what, most });
        }
    }
    Ok(())
}

fn programs(sessions: Vec<Session>) -> Vec<Program> {
    let first_compiled = sessions.iter().position(|it| !it.compilers().is_empty());
    let (mut programs, mut waiting) = (Vec::<Program>::new(), Vec::new());
    for (index, session) in sessions.into_iter().enumerate() {
        let is_main = index == first_compiled.unwrap_or(0) || !session.compilers().is_empty();
        match session.filename().filter(|_| !is_main).map(String::from) {
            Some(name) => {
                let last = programs.last_mut().map(|it| &mut it.headers);
                last.unwrap_or(&mut waiting).push(SourceFile {
                    name,
                    source: session.source,
                    flags: String::new(),
                    link: None,
                });
            }
            None => programs.push(Program {
                main: session,
                headers: std::mem::take(&mut waiting),
            }),
        }
    }
    programs
}

impl Translation {
    fn add_program(
        &mut self,
        program: &Program,
        toolchains: &[ToolchainInfo],
    ) -> Result<(), Refusal> {
        let session = &program.main;
        self.note_further_panes(session);
        let bare = [CompilerState::default()];
        let states = Some(session.compilers()).filter(|it| !it.is_empty());
        for state in states.unwrap_or(&bare) {
            let mut compiler = self.compiler(session, state, toolchains)?;
            let flags = state.options.clone().unwrap_or_default();
            compiler.obey(&flags, &mut self.notes)?;
            let filters = Chosen::from_switches(state.filters.as_ref());
            self.note_options(state, &filters);
            let request = CompileRequest {
                filename: session.filename().map(String::from),
                files: program.headers.clone(),
                filters: filters.kept(),
                ..compiler.request(session.source.clone(), flags)
            };
            self.add_column(request, compiler.arch, filters.view());
        }
        Ok(())
    }

    /// The one that is named, or else the default for the session's language.
    fn compiler<'a>(
        &mut self,
        session: &Session,
        state: &CompilerState,
        toolchains: &'a [ToolchainInfo],
    ) -> Result<Compiler<'a>, Refusal> {
        let id = state.id.as_deref().filter(|it| !it.is_empty());
        if let Some(named) = id.and_then(|id| Compiler::find(toolchains, id)) {
            return Ok(named);
        }
        self.unsupported.extend(id.map(compilers::unknown));
        let named = session.language.as_deref().filter(|it| !it.is_empty());
        let language = named.and_then(language_named);
        if let (Some(other), None) = (named, language) {
            let cause = format!("The language {} is not supported.", quoted(other));
            self.unsupported.push(cause);
        }
        let default = Compiler::all(toolchains, language.unwrap_or(Language::Cuda)).next();
        let none = || Refusal::Invalid("No toolchain here compiles that language.".into());
        let default = default.ok_or_else(none)?;
        let note = format!("The default compiler, {}, stands in.", default.id());
        self.notes.push(note);
        Ok(default)
    }

    fn note_further_panes(&mut self, session: &Session) {
        for executor in session.executors.iter().flatten() {
            // The Emacs client adds an empty one to every link.
            let is_used = is_asked(&executor.arguments) || is_asked(&executor.stdin);
            let sentences = if is_used {
                &mut self.unsupported
            } else {
                &mut self.notes
            };
            sentences.push(unsupported::EXECUTION.into());
        }
        if is_asked(&session.conformanceview) {
            let cause = "The conformance view is not supported.";
            self.unsupported.push(cause.into());
        }
    }

    fn note_options(&mut self, state: &CompilerState, filters: &Chosen) {
        let options = [
            (&state.libs, unsupported::LIBRARIES),
            (&state.tools, unsupported::TOOLS),
            (&state.overrides, unsupported::OVERRIDES),
        ];
        let asked = options.into_iter().filter(|(option, _)| is_asked(option));
        let causes = asked.map(|(_, cause)| cause).chain(filters.unsupported());
        self.unsupported.extend(causes.map(String::from));
        let panes = state.specialoutputs.as_array().into_iter().flatten();
        let panes = (panes.filter_map(|it| it.as_str())).filter(|it| *it != "compilerOutput");
        let cause = |pane| format!("The pane {} is not supported.", quoted(pane));
        self.unsupported.extend(panes.map(cause));
        self.notes.extend(filters.note_on_unknown());
    }

    /// Asks for what the page would, so that a link has all that the page shows.
    fn add_column(&mut self, mut request: CompileRequest, arch: String, view: View) {
        let Scene { requests, layout } = &mut self.scene;
        request.views = PAGE_VIEWS.into();
        let mut pinned = false;
        if let Some(first) = requests.first() {
            if std::mem::replace(&mut request.filters, first.filters) != first.filters {
                let note = "All columns have the first compiler's filters.";
                self.notes.push(note.into());
            }
            request.views.retain(|view| *view != View::Bundle);
            pinned = sources(&request) != sources(first);
        }
        let same = requests.iter().position(|it| {
            (&it.flags, &it.toolchain, sources(it))
                == (&request.flags, &request.toolchain, sources(&request))
        });
        match same.map(|index| &mut requests[index].archs) {
            Some(archs) if archs.contains(&arch) => {}
            Some(archs) => archs.push(arch.clone()),
            None => requests.push(request),
        }
        layout.columns.push(ColumnLayout {
            request: same.unwrap_or(requests.len() - 1),
            arch,
            view: Some(view),
            raw: false,
            pinned,
            diff_against: None,
            blind: false,
        });
    }
}

/// What two requests share if they come from one editor.
pub fn sources(request: &CompileRequest) -> (Language, &Option<String>, &str, &[SourceFile]) {
    let CompileRequest {
        language,
        filename,
        source,
        files,
        ..
    } = request;
    (*language, filename, source, files)
}
