//! What the optimiser says of its decisions.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Remark {
    /// One of the user's files.
    pub file: String,
    pub line: u32,
    /// In bytes from 1. A remark on a whole kernel has none.
    pub column: Option<u32>,
    pub kind: RemarkKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum RemarkKind {
    Spill,
    Unrolled,
    NotUnrolled,
    NotInlined,
    Inlined,
}

impl RemarkKind {
    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spill => "spill",
            Self::Unrolled => "unrolled",
            Self::NotUnrolled => "not-unrolled",
            Self::NotInlined => "not-inlined",
            Self::Inlined => "inlined",
        }
    }
}
