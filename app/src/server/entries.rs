//! One entry of a bundle: its bytes, and its text.

use js_sys::Uint8Array;
use offload::container::Kind;
use offload::report::Disassembly;
use offload::request::CompileRequest;
use offload::target::Vendor;
use web_sys::AbortSignal;

use super::http;
use super::stream::encode;
use crate::state::Trouble;

/// `request` is the one whose build has that entry.
pub async fn entry_bytes(
    request: &CompileRequest,
    vendor: Vendor,
    bundle: usize,
    entry: usize,
) -> Result<Uint8Array, Trouble> {
    let vendor = vendor.name().to_ascii_lowercase();
    let path = format!("/api/v1/compile/entry?vendor={vendor}&bundle={bundle}&entry={entry}");
    let body = encode(request)?.into();
    http::bytes(http::send(&path, http::JSON, &body, None).await?).await
}

pub async fn disassemble(
    bytes: &Uint8Array,
    kind: Kind,
    toolchain: Option<String>,
    abort: &AbortSignal,
) -> Result<Disassembly, Trouble> {
    let mut path = format!("/api/v1/disassemble?kind={kind}");
    if let Some(toolchain) = toolchain {
        path += &format!("&toolchain={}", js_sys::encode_uri_component(&toolchain));
    }
    http::json(http::send(&path, "application/octet-stream", bytes, Some(abort)).await?).await
}
