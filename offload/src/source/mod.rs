//! A user's source, read without a compiler: its colours, and the files that it may include.

mod lexer;
#[cfg(test)]
mod tests;

use self::lexer::Kind;
use crate::report::{Line, TOKENS};

const KEYWORDS: &str = "alignas alignof asm break case catch class concept const consteval \
    constexpr constinit continue decltype default delete do else enum explicit extern false for \
    friend goto if inline mutable namespace new noexcept nullptr operator private protected public \
    requires return sizeof static static_assert static_cast const_cast reinterpret_cast struct \
    switch template this throw true try typedef typename union using virtual volatile while \
    __attribute__ __constant__ __device__ __forceinline__ __global__ __host__ __launch_bounds__ \
    __managed__ __noinline__ __restrict__ __shared__";
const TYPES: &str = "auto bool char double float int long short signed size_t unsigned void";
const BUILT_IN: &str = "blockDim blockIdx gridDim threadIdx warpSize";

/// The name in an `#include` or a `__has_include`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Include<'a> {
    pub name: &'a str,
    /// Written `<name>`, so not looked for beside the file.
    pub angled: bool,
}

/// Under whichever conditions they stand. One that a macro spells is not found.
pub fn includes(text: &str) -> impl Iterator<Item = Include<'_>> {
    lexer::tokens(text)
        .filter(|(kind, _)| *kind == Kind::HeaderName)
        .map(|(_, range)| Include {
            name: &text[range.start + 1..range.end - 1],
            angled: text[range].starts_with('<'),
        })
}

/// Its lines without their endings, highlighted as a listing's are.
pub fn lines(text: &str) -> Vec<Line> {
    let text = text.trim_prefix('\u{feff}');
    let mut spans = lexer::tokens(text)
        .filter_map(|(kind, range)| Some((colour(kind, &text[range.clone()])?, range)))
        .peekable();
    let mut start = 0;
    let lines = text.split_inclusive('\n').zip(1..).map(|(whole, number)| {
        let shown = whole.trim_end_matches(['\r', '\n']);
        let (end, next) = (start + shown.len(), start + whole.len());
        let mut line = Line {
            text: shown.into(),
            source_line: Some(number),
            ..Line::default()
        };
        while let Some((token, range)) = spans.peek().filter(|(_, range)| range.start < next) {
            let (from, to) = (range.start.max(start), range.end.min(end));
            if from < to {
                line.spans
                    .push([from - start, to - start, *token].map(|number| number as u32));
            }
            if range.end > next {
                break;
            }
            spans.next();
        }
        start = next;
        line
    });
    lines.collect()
}

/// An index into [`TOKENS`].
fn colour(kind: Kind, text: &str) -> Option<usize> {
    let among = |list: &str| list.split(' ').any(|word| word == text);
    let name = match kind {
        Kind::Comment => "comment",
        Kind::Directive => "directive",
        Kind::HeaderName | Kind::Literal => "string",
        Kind::Number => "number",
        Kind::Word if among(TYPES) => "type",
        Kind::Word if among(BUILT_IN) => "register",
        Kind::Word if among(KEYWORDS) => "keyword",
        Kind::Word | Kind::Other => return None,
    };
    TOKENS.iter().position(|token| *token == name)
}
