//! The `sides` view.

use anyhow::Result;
use offload::event::Detail;

use super::Column;

impl Column {
    pub(super) async fn sides(self) -> Result<Option<Detail>> {
        Ok(None)
    }
}
