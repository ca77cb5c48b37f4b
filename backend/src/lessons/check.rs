//! One claim of a lesson, such as `sm_80 asm has mul.ftz.f32`.

use offload::lesson::Stage;
use offload::load::{self, Device};
use offload::request::View;
use offload::target::{self, Vendor};

use super::setup::TABS;
use super::{Mistake, first_word, named};

#[derive(Debug, PartialEq)]
pub struct Check {
    pub line: usize,
    /// As written.
    pub text: String,
    pub(super) subject: Subject,
    pub(super) claim: Claim,
}

#[derive(Debug, PartialEq)]
pub enum Subject {
    Source,
    Column(String, Part),
    Build(Vendor, BuildPart),
    Load(Device),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Listing(View),
    Log,
    Denormals,
    Resources,
    Sides,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuildPart {
    Files,
    Bundle,
    Jobs,
    Log,
}

#[derive(Debug, PartialEq)]
pub enum Claim {
    Has(Pattern),
    Lacks(Pattern),
    /// Whether the listing has the same instructions as that of another architecture.
    SameAs(String, bool),
}

/// Text to find within one line. Runs of spaces are alike, `...` stands for anything, and the
/// pieces never begin or end in the middle of a word or number.
#[derive(Debug, PartialEq)]
pub struct Pattern(pub String);

impl Check {
    pub(super) fn parse(line: usize, text: &str) -> Result<Self, Mistake> {
        let (subject, claim) = read(text).map_err(|cause| Mistake::at(line, cause))?;
        Ok(Self {
            line,
            text: text.into(),
            subject,
            claim,
        })
    }

    /// Whether what it speaks of is on screen.
    pub(super) fn fits(&self, stage: &Stage) -> Result<(), Mistake> {
        let archs = &stage.scene.requests[0].archs;
        let absent = |arch: &String| (!archs.contains(arch)).then(|| arch.clone());
        let no_column = |vendor| {
            let has_one = archs.iter().any(|it| Vendor::of(it) == Some(vendor));
            (!has_one).then(|| vendor.name().to_owned())
        };
        let lacking = match (&self.subject, &self.claim) {
            (Subject::Column(arch, _), Claim::SameAs(other, _)) => absent(arch).or(absent(other)),
            (Subject::Column(arch, _), _) => absent(arch),
            (Subject::Build(vendor, _), _) => no_column(*vendor),
            (Subject::Load(_) | Subject::Source, _) => None,
        };
        match lacking {
            Some(name) => Err(Mistake::at(self.line, format!("{name} has no column here"))),
            None => Ok(()),
        }
    }

    /// Such a check tells that the column may fail.
    pub fn reads_log_of(&self, arch: &str) -> bool {
        matches!(&self.subject, Subject::Column(own, Part::Log) if own == arch)
    }

    /// The view that the report needs for it.
    pub(super) fn view(&self) -> View {
        match self.subject {
            Subject::Source | Subject::Column(_, Part::Log) => View::Asm,
            Subject::Column(_, Part::Listing(view)) => view,
            Subject::Column(_, Part::Denormals) => View::Denormals,
            Subject::Column(_, Part::Resources) => View::Resources,
            Subject::Column(_, Part::Sides) => View::Sides,
            Subject::Build(_, BuildPart::Jobs) => View::Jobs,
            Subject::Build(..) | Subject::Load(_) => View::Bundle,
        }
    }
}

fn read(text: &str) -> Result<(Subject, Claim), String> {
    type Verb = fn(String) -> Claim;
    const VERBS: [(&str, Verb); 4] = [
        ("has", |it| Claim::Has(Pattern(it))),
        ("lacks", |it| Claim::Lacks(Pattern(it))),
        ("equals", |it| Claim::SameAs(target::normalize(&it), true)),
        ("differs-from", |it| {
            Claim::SameAs(target::normalize(&it), false)
        }),
    ];
    let words: Vec<_> = text.split_whitespace().collect();
    let verb = |(at, word): (usize, &&str)| Some((at, named("verb", word, &VERBS).ok()?));
    let Some((at, claim)) = words.iter().enumerate().find_map(verb) else {
        return Err("a check needs `has`, `lacks`, `equals` or `differs-from`".into());
    };
    let object = words[at + 1..].join(" ");
    if object.split("...").all(|piece| piece.trim().is_empty()) {
        return Err(format!("`{}` needs something to look for", words[at]));
    }
    let (subject, claim) = (subject(&words[..at].join(" "))?, claim(object));
    let is_listing = matches!(subject, Subject::Column(_, Part::Listing(_)));
    if matches!(claim, Claim::SameAs(..)) && !is_listing {
        return Err("only listings can be compared".into());
    }
    Ok((subject, claim))
}

fn subject(text: &str) -> Result<Subject, String> {
    let (first, rest) = first_word(text);
    let build = |vendor| {
        let parts = [
            ("files", BuildPart::Files),
            ("bundle", BuildPart::Bundle),
            ("jobs", BuildPart::Jobs),
            ("log", BuildPart::Log),
        ];
        Ok(Subject::Build(
            vendor,
            named("part of a build", rest, &parts)?,
        ))
    };
    match first.to_ascii_lowercase().as_str() {
        "source" if rest.is_empty() => Ok(Subject::Source),
        "nvidia" => build(Vendor::Nvidia),
        "amd" => build(Vendor::Amd),
        "load" => match <[Device; 1]>::try_from(load::parse_devices(rest)?) {
            Ok([device]) => Ok(Subject::Load(device)),
            Err(_) => Err(format!("`{rest}` names several GPUs")),
        },
        _ => {
            let tabs = TABS.map(|(name, view)| (name, view.map_or(Part::Log, Part::Listing)));
            let tables = [
                ("denormals", Part::Denormals),
                ("resources", Part::Resources),
                ("sides", Part::Sides),
            ];
            let part = named("part of a column", rest, &[&tabs[..], &tables].concat())?;
            Ok(Subject::Column(target::normalize(first), part))
        }
    }
}

impl Pattern {
    /// `line` has single spaces between its words.
    pub fn is_in(&self, line: &str) -> bool {
        let splits_word = |at| {
            let (before, after) = line.split_at(at);
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
        };
        let mut from = 0;
        self.0.split("...").map(str::trim).all(|piece| {
            let found = line[from..].match_indices(piece).map(|(at, _)| from + at);
            let mut whole = found.filter(|&at| !splits_word(at) && !splits_word(at + piece.len()));
            let at = whole.next();
            from = at.map_or(from, |at| at + piece.len());
            at.is_some()
        })
    }
}
