//! A tool's output as text to read.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Listing {
    pub syntax: Syntax,
    /// The compiler's output.
    pub raw: String,
    /// Filtered and demangled.
    pub lines: Vec<Line>,
    /// Why the listing holds no code.
    pub empty_reason: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<ListedFunction>,
    /// Where inlined code came from, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chains: Vec<Vec<Place>>,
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Place {
    pub file: String,
    pub line: u32,
}

/// What a filtered listing keeps, beyond code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Filters {
    pub comments: bool,
    /// Directives, and metadata in IR.
    pub directives: bool,
    pub unused_labels: bool,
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
    Call,
    /// Stands for lines that were left out.
    Folded,
    /// Stands for the device code in a host listing.
    EmbeddedBinary,
    /// Flushes denormals, or switches the mode.
    DenormalMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    Ptx,
    Gcn,
    Llvm,
    /// `llvm-objdump`'s reading of a code object, or `nvdisasm`'s of a cubin.
    Disassembly,
    /// Anything else that flags made the compiler print.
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
