//! Asks for a mode by editing a flag line. What the compiler makes of it is the table's to say.

use std::ops::Range;

use super::attributes::modes;
use crate::flags;
use crate::report::{DenormalMode, DenormalModes};

const FLUSH: &str = "-fgpu-flush-denormals-to-zero";
const KEEP: &str = "-fno-gpu-flush-denormals-to-zero";
const GENERAL: &str = "-fdenormal-fp-math=";
/// Only the front end knows it.
const F32: &str = "-fdenormal-fp-math-f32=";

const FLUSHING: DenormalModes = DenormalModes::both(DenormalMode::PreserveSign);
const IEEE: DenormalModes = DenormalModes::both(DenormalMode::Ieee);

/// `None` asks for nothing: f32 then follows `general` if that is set, or else the architecture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    pub f32: Option<DenormalModes>,
    pub general: Option<DenormalModes>,
}

impl Choice {
    /// What `line` asks for.
    pub fn read(line: &str) -> Self {
        let (mut choice, mut switched) = (Self::default(), None);
        for (_, setting) in settings(line) {
            match setting {
                Setting::Switch(modes) => switched = Some(modes),
                Setting::General(modes) => choice.general = Some(modes),
                Setting::F32(modes) => choice.f32 = Some(modes),
            }
        }
        // The driver overlooks the switch once it has a general mode.
        choice.f32 = choice.f32.or(switched.filter(|_| choice.general.is_none()));
        choice
    }

    pub fn flags(self) -> String {
        let general = self.general.map(|modes| format!("{GENERAL}{modes}"));
        let f32 = self.f32.map(|modes| match (modes, self.general) {
            (FLUSHING, None) => FLUSH.to_owned(),
            (IEEE, None) => KEEP.to_owned(),
            _ => format!("-Xclang {F32}{modes}"),
        });
        Vec::from_iter(general.into_iter().chain(f32)).join(" ")
    }

    /// `line` with these flags in place of any that asked for a mode. The rest stays as typed.
    pub fn write(self, line: &str) -> String {
        let mut kept = line.to_owned();
        for (range, _) in settings(line).into_iter().rev() {
            let start = kept[..range.start].trim_end().len();
            kept.replace_range(start..range.end, "");
        }
        let end = words(&kept).last().map_or(0, |word| word.end);
        let flags = self.flags();
        let parts = [kept[..end].trim(), &flags, kept[end..].trim()];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
    }
}

enum Setting {
    Switch(DenormalModes),
    General(DenormalModes),
    F32(DenormalModes),
}

/// The flags that ask for a mode on every architecture, and where they stand.
fn settings(line: &str) -> Vec<(Range<usize>, Setting)> {
    let meant = |range: &Range<usize>| {
        // With a word after it, since a flag that lacks its value is refused.
        let parsed = flags::parse(&format!("{} -w", &line[range.clone()]));
        let first = parsed.ok().and_then(|flags| flags.args.into_iter().next());
        first.unwrap_or_default()
    };
    let mut found = Vec::new();
    let mut words = words(line).into_iter();
    while let Some(mut range) = words.next() {
        let mut flag = meant(&range);
        if flag.starts_with("-X") && !flag.contains('=') {
            let Some(value) = words.next() else { break };
            if flag != "-Xclang" && flag != "-Xarch_device" {
                continue;
            }
            (flag, range.end) = (meant(&value), value.end);
        }
        let setting = setting(flag.trim_prefix("-Xclang="));
        found.extend(setting.map(|setting| (range, setting)));
    }
    found
}

fn setting(flag: &str) -> Option<Setting> {
    let value = |option| Some(modes(flag.strip_prefix(option)?, ','));
    match flag {
        FLUSH | "-fcuda-flush-denormals-to-zero" => Some(Setting::Switch(FLUSHING)),
        KEEP | "-fno-cuda-flush-denormals-to-zero" => Some(Setting::Switch(IEEE)),
        _ => (value(GENERAL).map(Setting::General)).or(value(F32).map(Setting::F32)),
    }
}

/// Where the words of `line` stand, up to a comment.
fn words(line: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let (mut quote, mut is_escaped) = (None, false);
    for (at, character) in line.char_indices() {
        let is_literal = quote.is_some() || is_escaped;
        let end = at + character.len_utf8();
        match words.last_mut().filter(|word| word.end == at) {
            _ if character.is_whitespace() && !is_literal => {}
            // A backslash that stands alone only continues the line.
            Some(word) if character.is_whitespace() && &line[word.clone()] == "\\" => {}
            Some(word) => word.end = end,
            None if character == '#' => break,
            None => words.push(at..end),
        }
        let mark = match character {
            '"' | '“' | '”' | '„' => Some('"'),
            '\'' | '‘' | '’' | '‚' => Some('\''),
            _ => None,
        };
        if !is_escaped && mark.is_some() && quote.is_none_or(|open| Some(open) == mark) {
            quote = quote.xor(mark);
        }
        is_escaped = !is_escaped && character == '\\' && quote != Some('\'');
    }
    words
}
