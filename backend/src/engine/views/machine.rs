//! The `machine` view.

use anyhow::Result;
use offload::event::Detail;

use super::Column;

impl Column {
    pub(super) async fn machine(self) -> Result<Option<Detail>> {
        Ok(None)
    }
}
