//! The access token, as `serve` and `share` take it. No message ever repeats it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

const LENGTHS: std::ops::RangeInclusive<usize> = 8..=1024;

#[derive(clap::Args)]
pub struct TokenOptions {
    /// The token of a private server; other users of this machine can see a flag, but not a file
    #[arg(long, value_name = "TOKEN", conflicts_with = "access_token_file")]
    access_token: Option<String>,
    /// A file that holds the token
    #[arg(long, value_name = "FILE", conflicts_with = "access_token")]
    access_token_file: Option<PathBuf>,
}

impl TokenOptions {
    pub fn read(&self) -> Result<Option<String>> {
        let text = match (&self.access_token, &self.access_token_file) {
            (Some(token), _) => token.clone(),
            (_, Some(file)) => fs::read_to_string(file)
                .with_context(|| format!("cannot read the access token in {}", file.display()))?,
            _ => return Ok(None),
        };
        let token = text.trim_start_matches('\u{feff}').trim();
        ensure!(!token.is_empty(), "the access token is empty");
        ensure!(
            LENGTHS.contains(&token.len()) && token.bytes().all(|it| it.is_ascii_graphic()),
            "the access token must have {} to {} ASCII characters, and no space",
            LENGTHS.start(),
            LENGTHS.end()
        );
        Ok(Some(token.into()))
    }
}
