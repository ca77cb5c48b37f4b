//! A request that belongs to no column.

use offload::event::Event;
use offload::report::Report;
use offload::request::CompileRequest;
use web_sys::AbortSignal;

use super::{STREAM, events, http, stream};
use crate::state::Trouble;

pub async fn report(request: &CompileRequest, abort: &AbortSignal) -> Result<Report, Trouble> {
    let body = stream::encode(request)?.into();
    let mut lines = http::JsonLines::of(http::send(STREAM, http::JSON, &body, Some(abort)).await?)?;
    let mut pieces = Vec::new();
    loop {
        match events::parse(lines.next().await?).await? {
            Event::Failed { detail } => return Err(Trouble::ServerFailed(detail)),
            Event::Done {} => return Ok(pieces.into_iter().collect()),
            piece => pieces.push(piece),
        }
    }
}
