//! What is particular to PostgreSQL: a URL that may hold a password, and settings not ours to trust.

use std::fmt;
use std::fs::File;

use anyhow::{Context, Result, anyhow, bail, ensure};
use sqlx::ConnectOptions;
use sqlx::any::AnyConnectOptions;
use sqlx::postgres::PgConnectOptions;
use url::Url;

pub const FORM: &str = "postgres://USER:PASSWORD@HOST:5432/DATABASE";

/// A commit waits for the disk whatever the server's default is, and a stricter default stays. The
/// timeouts keep a replica that is cut off amid a transaction from holding up the others.
pub const SESSION: &str = "
    SELECT set_config('synchronous_commit',
        COALESCE(NULLIF(current_setting('synchronous_commit'), 'off'), 'on'), false);
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '30s';
    SET lock_timeout = '60s';
    SET client_min_messages = warning";
/// Any number will do, if it never changes.
pub const BEGIN_ALONE: &str = "BEGIN; SELECT pg_advisory_xact_lock(7061640112)";
pub const HAS_LINKS: &str = "SELECT to_regclass('links') IS NOT NULL";
/// It names a table so that it fails if they could not be made.
pub const SYNCS: &str = "SELECT current_setting('fsync') = 'on' FROM total";

const FILE_PARAMETERS: [&str; 3] = ["sslrootcert", "sslcert", "sslkey"];
const PARAMETERS: [&str; 9] = [
    "sslmode",
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
    "options",
];

/// Displays without the password.
pub struct Server {
    pub options: AnyConnectOptions,
    name: String,
}

impl Server {
    /// No message repeats a part of `text` that could be a part of a password.
    pub fn at(text: &str) -> Result<Self> {
        let advice = format!(
            "write it as {FORM}, and in a password write @ / ? # & % as %40 %2F %3F %23 %26 %25"
        );
        let url = Url::parse(text)
            .map_err(|cause| anyhow!("the database URL cannot be read ({cause}); {advice}"))?;
        // After a stray character, the rest of a password would pass for the database's name.
        let tail = &url[url::Position::BeforePath..];
        ensure!(
            url.has_authority() && !tail.contains(['@', '#']),
            "the database URL lacks its // or has a stray @ or #; {advice}"
        );
        let has_password = url.query_pairs().any(|(name, _)| name == "password");
        for (name, value) in url.query_pairs() {
            if FILE_PARAMETERS.contains(&&*name) {
                File::open(&*value).with_context(|| {
                    format!("the database URL's {name}, {value}, cannot be read")
                })?;
            } else if !PARAMETERS.contains(&&*name) {
                let name = if has_password {
                    ""
                } else {
                    &format!(" {name:?}")
                };
                let known = [&PARAMETERS[..], &FILE_PARAMETERS].concat().join(", ");
                bail!("the database URL has an unknown parameter{name}; there are {known}");
            }
        }
        let parts = PgConnectOptions::from_url(&url).map_err(|cause| {
            let cause = anyhow::Error::from(cause);
            anyhow!("the database URL cannot be read: {}", cause.root_cause())
        })?;
        let host = match parts.get_socket() {
            Some(folder) => folder.display().to_string(),
            None => parts.get_host().into(),
        };
        let database = parts.get_database().unwrap_or(parts.get_username());
        Ok(Self {
            name: format!("the database {database} on {host}:{}", parts.get_port()),
            options: AnyConnectOptions::from_url(&url)?,
        })
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_password_is_repeated_whatever_it_holds() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = ["qq", "77", "@", "/", "?", "#", "&", "=", ":", "%", " ", "["];
        for _ in 0..5000 {
            let password: String = (0..random.usize(1..6))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            for url in [
                format!("postgres://ada:{password}@db.invalid:1/links"),
                format!("postgres://ada@db.invalid:1/links?password={password}"),
            ] {
                let said = match Server::at(&url) {
                    Ok(server) => server.to_string(),
                    Err(cause) => format!("{cause:#}"),
                };
                assert!(
                    !said.contains("qq") && !said.contains("77"),
                    "{url}: {said}"
                );
            }
        }
    }
}
