//! A tool's output as text to read.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Listing {
    pub syntax: Syntax,
    /// The compiler's output.
    pub raw: String,
    /// Filtered and demangled.
    pub lines: Vec<Line>,
    /// Why the listing holds no code.
    pub empty_reason: Option<String>,
    /// The functions that it defines, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<ListedFunction>,
    /// The links of the chains that say where inlined code came from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chains: Vec<Frame>,
    /// The files that `chains` name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
}

impl Listing {
    /// The file and line that `line` came from, then the call that this was inlined at, and so on.
    /// Empty for code that stands in the main file and was not inlined.
    pub fn chain(&self, line: &Line) -> impl Iterator<Item = (&str, u32)> {
        let frame = |index: Option<u32>| self.chains.get(index? as usize);
        std::iter::successors(frame(line.chain), move |inner| frame(inner.caller))
            .take(self.chains.len())
            .filter_map(|frame| Some((&**self.files.get(frame.file as usize)?, frame.line)))
    }

    /// The function that holds the line with this index.
    pub fn function_at(&self, index: usize) -> Option<&ListedFunction> {
        let ended = (self.functions).partition_point(|it| it.end as usize <= index);
        (self.functions.get(ended)).filter(|it| it.start as usize <= index)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ListedFunction {
    /// Demangled, without return type or parameters.
    pub name: String,
    pub symbol: String,
    pub kernel: bool,
    /// From a header or a library, not from the user's files.
    pub library: bool,
    /// Its first line in `lines`, from 0.
    pub start: u32,
    /// One past its last.
    pub end: u32,
}

impl ListedFunction {
    pub fn lines(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A source line, and the call that it was inlined at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Frame {
    /// An index into the listing's `files`.
    pub file: u32,
    pub line: u32,
    /// An index into the listing's `chains`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caller: Option<u32>,
}

/// What a filtered listing keeps, beyond code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Filters {
    /// Those that set sections, alignment and visibility.
    pub directives: bool,
    /// The code generator's bookkeeping.
    pub comments: bool,
    /// Those that nothing names.
    pub labels: bool,
    /// AMD's kernel descriptors and notes, and the metadata of IR.
    pub metadata: bool,
    /// Leaves symbols as they are.
    pub mangled: bool,
}

impl Filters {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// What makes a line stand out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Definition,
    Declaration,
    Call,
    /// Stands for the device code in a host listing.
    Binary,
    /// Stands for lines that were left out: a header, or metadata.
    Folded,
    /// Flushes denormals, as `.ftz` does.
    Flush,
    /// Changes the denormal mode.
    ModeSwitch,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    Ptx,
    Gcn,
    Llvm,
    /// The host's assembly.
    X86,
    /// Preprocessed source.
    Cpp,
    /// `llvm-objdump`'s reading of a code object, or `nvdisasm`'s of a cubin.
    Disassembly,
    /// Anything else that flags made the compiler print.
    #[default]
    Text,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Line {
    pub text: String,
    /// The line of the main file that this came from.
    pub source_line: Option<u32>,
    /// Highlighting, as `[start, end, token]`: byte offsets into `text`, and an index into
    /// `opcode, directive, register, number, string, label, symbol, type, keyword, comment`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<[u32; 3]>,
    /// An index into the listing's `chains`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chain: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// The indexes of the lines that it branches to or calls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<u32>,
}

/// The names that a span's third number indexes.
pub const TOKENS: [&str; 10] = [
    "opcode",
    "directive",
    "register",
    "number",
    "string",
    "label",
    "symbol",
    "type",
    "keyword",
    "comment",
];
