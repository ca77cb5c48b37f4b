//! A link's name: a hash of its content, keyed so that knowing a source does not find its link.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use data_encoding::BASE32_DNSSEC;

/// 80 bits, written as 16 lower-case letters and digits.
#[derive(Clone, Debug, PartialEq)]
pub struct Id([u8; 10]);

#[derive(Clone, Copy, PartialEq)]
pub struct Secret(pub [u8; 32]);

impl Secret {
    pub fn random() -> Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|cause| anyhow!("no random numbers: {cause}"))?;
        Ok(Self(bytes))
    }

    pub fn name(&self, content: &[u8]) -> Id {
        let mut id = Id([0; 10]);
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        hasher.update(content).finalize_xof().fill(&mut id.0);
        id
    }
}

impl TryFrom<&[u8]> for Secret {
    type Error = anyhow::Error;

    fn try_from(bytes: &[u8]) -> Result<Self> {
        Ok(Self(bytes.try_into().context("the secret is damaged")?))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&BASE32_DNSSEC.encode(&self.0))
    }
}

/// In either letter case.
impl FromStr for Id {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let bytes = BASE32_DNSSEC.decode(text.trim().as_bytes()).ok();
        let id = bytes.and_then(|bytes| bytes.try_into().ok()).map(Self);
        id.with_context(|| format!("{text:?} is not a link's ID, which has 16 letters and digits"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_read_back_as_written_or_retyped_and_nothing_else_is_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let id = Secret([7; 32]).name(&random.u64(..).to_le_bytes());
            let text = id.to_string();
            assert_eq!(text.parse::<Id>().unwrap(), id);
            assert_eq!(
                format!(" {}\r\n", text.to_uppercase())
                    .parse::<Id>()
                    .unwrap(),
                id
            );
            assert!(text[..random.usize(..16)].parse::<Id>().is_err());
            assert!(
                format!("{text}{}", random.alphanumeric())
                    .parse::<Id>()
                    .is_err()
            );
        }
    }
}
