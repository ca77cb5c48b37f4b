//! The access token, and the three ways to show it.

use axum::http::{HeaderMap, header};
use blake3::Hash;
use data_encoding::BASE64;

use super::site::text;

const COOKIE: &str = "offload-access";
const COOKIE_DAYS: u32 = 30;

/// Holds only hashes, whose comparison takes constant time.
pub struct Token {
    hash: Hash,
    /// Follows from the token alone, so every replica knows it, and a new token ends it.
    pass: Hash,
}

impl Token {
    pub fn new(token: &str) -> Self {
        Self {
            hash: blake3::hash(token.as_bytes()),
            pass: blake3::derive_key("Offload Explorer access cookie", token.as_bytes()).into(),
        }
    }

    pub(super) fn is(&self, candidate: &[u8]) -> bool {
        blake3::hash(candidate.trim_ascii()) == self.hash
    }

    pub(super) fn admits(&self, headers: &HeaderMap) -> bool {
        self.is_in_cookie(headers) || authorization(headers).is_some_and(|it| self.is(&it))
    }

    /// The value of `Set-Cookie`. `Lax` lets a link that is followed from another site open.
    pub(super) fn cookie(&self, secure: bool) -> String {
        let (pass, age) = (self.pass, COOKIE_DAYS * 24 * 3600);
        let secure = if secure { "; Secure" } else { "" };
        format!("{COOKIE}={pass}; Path=/; Max-Age={age}; HttpOnly; SameSite=Lax{secure}")
    }

    fn is_in_cookie(&self, headers: &HeaderMap) -> bool {
        // As bytes, since other programs on the same host may set any cookie.
        let lines = headers.get_all(header::COOKIE).into_iter();
        let cookies = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
        cookies
            .filter_map(|it| it.trim_ascii().strip_prefix(COOKIE.as_bytes()))
            .filter_map(|it| Hash::from_hex(it.strip_prefix(b"=")?).ok())
            .any(|pass| pass == self.pass)
    }
}

/// A bearer token, or the password of any user.
fn authorization(headers: &HeaderMap) -> Option<Vec<u8>> {
    let (scheme, value) = text(headers, "authorization")?.split_once(' ')?;
    match scheme.to_ascii_lowercase().as_str() {
        "bearer" => Some(value.into()),
        "basic" => {
            let pair = BASE64.decode(value.trim().as_bytes()).ok()?;
            Some(pair[memchr::memchr(b':', &pair)? + 1..].into())
        }
        _ => None,
    }
}
