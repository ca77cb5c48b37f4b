//! A request that belongs to no column.

use offload::event::Event;
use offload::report::Report;
use offload::request::CompileRequest;
use web_sys::AbortSignal;

use super::{STREAM, events, http, pauses, stream};
use crate::state::Trouble;

pub async fn report(request: &CompileRequest, abort: &AbortSignal) -> Result<Report, Trouble> {
    let body = stream::encode(request)?.into();
    let attempt = async || {
        let response = http::ask(STREAM, Some((http::JSON, &body)), Some(abort)).await?;
        let (mut lines, mut pieces) = (http::JsonLines::of(response)?, Vec::new());
        loop {
            match events::parse(lines.next().await?).await? {
                Event::Failed(failure) => return Err(events::trouble(failure)),
                Event::Done {} => return Ok(pieces.into_iter().collect()),
                piece => pieces.push(piece),
            }
        }
    };
    pauses::patiently(STREAM, Some(abort), attempt).await
}
