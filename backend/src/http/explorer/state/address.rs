//! Reads the state in a `/clientstate/` address: JSON, perhaps in a zlib stream, as base64.

use std::sync::LazyLock;

use data_encoding::{BASE64_NOPAD, Encoding};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::ClientState;
use crate::engine::Refusal;
use crate::http::body::check_values;
use crate::http::problem::Problem;

/// Eight times what an address can hold.
const INFLATED_BYTES: usize = 512 << 10;

/// Takes both alphabets, and the line breaks that `base64` adds.
static BASE64: LazyLock<Encoding> = LazyLock::new(|| {
    let mut lenient = BASE64_NOPAD.specification();
    (lenient.translate.from, lenient.translate.to) = ("-_".into(), "+/".into());
    lenient.ignore = " \t\r\n".into();
    lenient.check_trailing_bits = false;
    lenient.encoding().expect("the alphabets do not clash")
});

pub fn decode(encoded: &str) -> Result<ClientState, Problem> {
    let unreadable = |what: String| {
        Problem::Unreadable(format!("its state {what}; the address may be cut short"))
    };
    let unpadded = encoded.split('=').next().unwrap_or_default();
    let mut json = (BASE64.decode(unpadded.as_bytes()))
        .map_err(|cause| unreadable(format!("is not base64 ({cause})")))?;
    // A zlib stream starts with its method, 8, as no JSON object does.
    if json.first().is_some_and(|byte| byte & 0xf == 8) {
        json = match decompress_to_vec_zlib_with_limit(&json, INFLATED_BYTES) {
            Ok(json) => json,
            Err(cause) if cause.status == TINFLStatus::HasMoreOutput => {
                let (what, most) = ("the size of the inflated state in bytes", INFLATED_BYTES);
                return Err(Refusal::TooLarge { what, most }.into());
            }
            Err(_) => return Err(unreadable("is a damaged zlib stream".into())),
        };
    }
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json);
    check_values(json)?;
    serde_json::from_slice(json)
        .map_err(|cause| unreadable(format!("is not the right JSON ({cause})")))
}
