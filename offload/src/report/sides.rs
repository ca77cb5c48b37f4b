//! What is host code, device code or both.

use serde::{Deserialize, Serialize};

/// The functions and lines as one pass sees them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Sides {}
