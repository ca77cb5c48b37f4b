//! The form in which a link is kept: JSON with names of its own, under a version, compressed.

mod form;
mod v1;

use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};
use offload::request::View;

use self::form::Stored;
use super::{Content, layout};
use crate::engine::Refusal;
use crate::toolchain::bridge;

pub const VERSION: i64 = 1;
/// Of one link's JSON, before compression.
pub const MOST_BYTES: usize = 32 << 20;

pub fn encode(content: Content) -> Result<Vec<u8>> {
    let json = serde_json::to_vec(&content.store())?;
    let refusal = Refusal::TooLarge {
        what: "the size of the link's sources and results in bytes",
        most: MOST_BYTES,
    };
    ensure!(json.len() <= MOST_BYTES, refusal);
    deflate(&json)
}

pub fn read(version: i64, json: &[u8]) -> Result<Content> {
    ensure!(
        version == VERSION,
        "the link is stored in version {version}, and this program reads version {VERSION}"
    );
    // The parser's own message may quote the link, and this one reaches the log.
    let stored = serde_json::from_slice(json).map_err(|fault| {
        anyhow!(
            "the link is damaged at byte {}, or a later version stored it",
            fault.column()
        )
    })?;
    let content = Content::load(stored);
    // Not a refusal: whoever opens the link is not at fault.
    layout::check(&content.frozen).map_err(|fault| anyhow!("the link is damaged: {fault}"))?;
    Ok(content)
}

pub fn deflate(json: &[u8]) -> Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(6)?;
    compressor.include_checksum(true)?;
    Ok(compressor.compress(json)?)
}

pub fn inflate(body: &[u8]) -> Result<Vec<u8>> {
    let mut json = Vec::new();
    let mut reader = zstd::Decoder::with_buffer(body)?.take(MOST_BYTES as u64);
    reader
        .read_to_end(&mut json)
        .context("the link is damaged")?;
    Ok(json)
}

/// What a link's ID is made from: the input, who compiled it, and how each command ended. A
/// command that a busy machine cut short therefore never takes the ID of the complete result.
///
/// The output itself stays out, as the names of temporary files in it differ from run to run.
pub fn fingerprint(content: &Content) -> Result<Vec<u8>> {
    let mut scene = content.frozen.scene.clone();
    for (request, report) in scene.requests.iter_mut().zip(&content.frozen.reports) {
        let views = View::ALL.into_iter();
        request.views = views.filter(|view| request.views.contains(view)).collect();
        request.archs = report.targets.iter().map(|it| it.arch.clone()).collect();
        request.filename = Some(request.main_file().into());
        request.flags = request.flags.trim().into();
    }
    let ends = content
        .runs()
        .map(|run| (&run.command, run.ok, run.limit.is_some(), &run.crash));
    Ok(serde_json::to_vec(&(
        env!("CARGO_PKG_VERSION"),
        bridge::identity(),
        scene.store(),
        content.frozen.toolchains.clone().store(),
        ends.collect::<Vec<_>>(),
    ))?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_damaged_link_is_not_quoted() {
        let fault = super::read(super::VERSION, br#""a private kernel""#).err();
        let message = format!("{:#}", fault.unwrap());
        assert!(message.contains("damaged at byte 18") && !message.contains("kernel"));
    }
}
