//! What the optimiser says of its decisions.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Remark {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}
