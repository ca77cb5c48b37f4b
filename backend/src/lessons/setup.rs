//! The `key: value` lines that set the playground up. Each holds until another replaces it.

use offload::files::{self, LibraryLanguage};
use offload::lesson::Stage;
use offload::output_mode::{Bundling, OffloadDriver, OutputMode, Side};
use offload::request::{CompileRequest, Language, Link, SourceFile, View};
use offload::scene::{ColumnLayout, Layout, Panel, Scene};
use offload::{flags, limits, load, target};

use super::{Mistake, TEXT_BYTES, first_word, named, tidy};

pub type Sources<'a> = &'a dyn Fn(&str) -> Result<String, String>;

/// What a column can show: a listing, or its log.
pub const TABS: [(&str, Option<View>); 6] = [
    ("asm", Some(View::Asm)),
    ("machine", Some(View::Machine)),
    ("ir", Some(View::Ir)),
    ("linked-ir", Some(View::LinkedIr)),
    ("preprocessed", Some(View::Preprocessed)),
    ("log", None),
];

const PANELS: [(&str, Panel); 6] = [
    ("denormals", Panel::Denormals),
    ("resources", Panel::Resources),
    ("sides", Panel::Sides),
    ("contents", Panel::Contents),
    ("load", Panel::Load),
    ("jobs", Panel::Jobs),
];

type Order = fn(&mut Setup, &str) -> Result<(), String>;

const ORDERS: [(&str, Order); 11] = [
    ("source", |it, value| it.source(value)),
    ("header", |it, value| it.add_file(value, None, "")),
    ("library", |it, value| it.library(value)),
    ("replace", |it, value| it.replace(value)),
    ("flags", |it, value| {
        it.request.flags = checked_flags(value)?;
        Ok(())
    }),
    ("toolchain", |it, value| {
        it.request.toolchain = optional(value);
        Ok(())
    }),
    ("output", |it, value| {
        it.request.output = output(value)?;
        Ok(())
    }),
    ("columns", |it, value| it.columns(value)),
    ("panel", |it, value| {
        it.layout.panel = Some(named("panel", value, &PANELS)?);
        Ok(())
    }),
    ("devices", |it, value| {
        it.layout.devices.clear();
        for text in value.split(';') {
            let devices = load::parse_devices(text)?;
            it.layout
                .devices
                .extend(devices.iter().map(ToString::to_string));
        }
        Ok(())
    }),
    ("binary", |it, value| {
        it.binary = optional(value);
        let name = it.binary.as_deref().unwrap_or("none");
        files::check_names(name, []).map_err(|cause| cause.to_string())
    }),
];

pub struct Setup<'a> {
    sources: Sources<'a>,
    request: CompileRequest,
    layout: Layout,

    binary: Option<String>,
}

impl<'a> Setup<'a> {
    pub fn new(sources: Sources<'a>) -> Self {
        Self {
            sources,
            request: CompileRequest::new(Language::Cuda, ""),
            layout: Layout::default(),

            binary: None,
        }
    }

    pub fn follow<'o>(
        &mut self,
        orders: impl IntoIterator<Item = &'o (usize, String)>,
    ) -> Result<(), Mistake> {
        for (line, text) in orders {
            let mistake = |cause| Mistake::at(*line, cause);
            let (key, value) = pair(text).ok_or_else(|| mistake("write `key: value`".into()))?;
            named("key here", key, &ORDERS).map_err(mistake)?(self, value).map_err(mistake)?;
            self.check_request().map_err(mistake)?;
        }
        Ok(())
    }

    /// Follows a `change` block, and returns its button's label.
    pub fn change(&mut self, line: usize, orders: &[(usize, String)]) -> Result<String, Mistake> {
        let label = |text: &str| {
            let (_, label) = pair(text).filter(|it| it.0.eq_ignore_ascii_case("button"))?;
            Some(label.to_owned())
        };
        self.follow(orders.iter().filter(|it| label(&it.1).is_none()))?;
        let button = orders.iter().find_map(|it| label(&it.1));
        let cause = "a `change` block needs `button: what the click does`";
        (button.filter(|it| !it.is_empty())).ok_or(Mistake::at(line, cause))
    }

    pub fn stage(&self, line: usize) -> Result<Stage, Mistake> {
        if self.request.filename.is_none() || self.layout.columns.is_empty() {
            let cause = "a `setup` block must name the `source` and the `columns` first";
            return Err(Mistake::at(line, cause));
        }
        Ok(Stage {
            scene: Scene {
                requests: vec![self.request.clone()],
                layout: self.layout.clone(),
            },

            binary: self.binary.clone(),
        })
    }

    fn check_request(&self) -> Result<(), String> {
        let files = &self.request.files;
        let others = files.iter().map(|it| it.source.len()).sum::<usize>();
        if self.request.source.len() + others > TEXT_BYTES {
            return Err(format!(
                "the sources are over the limit of {TEXT_BYTES} bytes"
            ));
        } else if files.len() > limits::FILES {
            return Err(format!("this is over the limit of {} files", limits::FILES));
        }
        let names = files.iter().map(|it| it.name.as_str());
        files::check_names(self.request.main_file(), names).map_err(|cause| cause.to_string())
    }

    /// A file's name without its folders, and its text.
    fn read(&self, path: &str) -> Result<(String, String), String> {
        // The rule for a request's files also keeps a path inside the lesson's folder.
        files::check_names("_", [path]).map_err(|cause| cause.to_string())?;
        let text = (self.sources)(path).map_err(|cause| format!("{path}: {cause}"))?;
        let name = path.rsplit('/').next().unwrap_or(path);
        Ok((name.into(), tidy(&text)))
    }

    fn source(&mut self, path: &str) -> Result<(), String> {
        self.request.language = match LibraryLanguage::of(path) {
            Ok(LibraryLanguage::Cuda) => Language::Cuda,
            Ok(LibraryLanguage::Hip) => Language::Hip,
            _ => return Err(format!("the source `{path}` must end in .cu or .hip")),
        };
        let (name, text) = self.read(path)?;
        (self.request.filename, self.request.source) = (Some(name), text);
        self.request.files.clear();
        Ok(())
    }

    fn library(&mut self, value: &str) -> Result<(), String> {
        let (path, rest) = first_word(value);
        let (link, flags) = first_word(rest);
        LibraryLanguage::of(path).map_err(|cause| cause.to_string())?;
        let ways = [("builtin", Link::Builtin), ("file", Link::File)];
        self.add_file(path, Some(named("way of linking", link, &ways)?), flags)
    }

    fn add_file(&mut self, path: &str, link: Option<Link>, flags: &str) -> Result<(), String> {
        let (name, source) = self.read(path)?;
        let flags = checked_flags(flags)?;
        self.request.files.retain(|known| known.name != name);
        self.request.files.push(SourceFile {
            name,
            source,
            flags,
            link,
        });
        Ok(())
    }

    fn replace(&mut self, value: &str) -> Result<(), String> {
        let pair = value.split_once("=>").filter(|it| !it.0.is_empty());
        let (old, new) = pair.ok_or("write `replace: old text => new text`")?;
        let (old, source) = (old.trim(), &mut self.request.source);
        match source.matches(old).count() {
            1 => *source = source.replace(old, new.trim()),
            times => return Err(format!("the source has `{old}` {times} times, not once")),
        }
        Ok(())
    }

    fn columns(&mut self, value: &str) -> Result<(), String> {
        if value.split(',').count() > limits::ARCHS {
            return Err(format!(
                "this is over the limit of {} columns",
                limits::ARCHS
            ));
        }
        self.layout.columns = value.split(',').map(column).collect::<Result<_, _>>()?;
        self.request.archs.clear();
        for column in &self.layout.columns {
            if self.request.archs.contains(&column.arch) {
                return Err(format!("{} has two columns", column.arch));
            }
            self.request.archs.push(column.arch.clone());
        }
        Ok(())
    }
}

fn pair(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once(':')?;
    Some((key.trim(), value.trim()))
}

fn optional(value: &str) -> Option<String> {
    (!value.is_empty()).then(|| value.into())
}

fn checked_flags(line: &str) -> Result<String, String> {
    flags::parse(line).map_err(|cause| cause.to_string())?;
    Ok(line.into())
}

fn column(text: &str) -> Result<ColumnLayout, String> {
    let (arch, rest) = first_word(text);
    if arch.is_empty() {
        return Err("a column needs an architecture".into());
    }
    let mut column = ColumnLayout {
        request: 0,
        arch: target::normalize(arch),
        view: Some(View::Asm),
        raw: false,
        pinned: false,
        diff_against: None,
        blind: false,
    };
    for word in rest.split_whitespace() {
        match word.eq_ignore_ascii_case("raw") {
            true => column.raw = true,
            false => column.view = named("tab of a column", word, &TABS)?,
        }
    }
    Ok(column)
}

fn output(words: &str) -> Result<OutputMode, String> {
    type Change = fn(&mut OutputMode);
    const WORDS: [(&str, Change); 12] = [
        ("-c", |it| it.assembly = false),
        ("-S", |it| it.assembly = true),
        ("-o", |it| it.unnamed = false),
        ("--cuda-device-only", |it| it.side = Side::Device),
        ("--cuda-host-only", |it| it.side = Side::Host),
        ("--gpu-bundle-output", |it| it.bundling = Bundling::Bundled),
        ("--no-gpu-bundle-output", |it| {
            it.bundling = Bundling::Unbundled
        }),
        ("--offload-new-driver", |it| it.driver = OffloadDriver::New),
        ("--no-offload-new-driver", |it| {
            it.driver = OffloadDriver::Old
        }),
        ("-fgpu-rdc", |it| it.relocatable = true),
        ("--offload-compress", |it| it.compressed = true),
        ("default-arch", |it| it.default_arch = true),
    ];
    let mut mode = OutputMode {
        unnamed: true,
        ..OutputMode::default()
    };
    for word in words.split_whitespace() {
        named("part of an output mode", word, &WORDS)?(&mut mode);
    }
    Ok(mode)
}
