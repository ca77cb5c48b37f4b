//! Connections to SQLite or PostgreSQL, with the tables in place.
//!
//! sqlx's pool is not used: it reports a database that is down as a timeout, with no cause, and a
//! connection that hangs keeps its place in the pool for good.

mod outage;
mod postgres;
mod schema;
mod sqlite;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures_util::future::BoxFuture;
use sqlx::any::AnyConnectOptions;
use sqlx::{AnyConnection, ConnectOptions, Connection, Executor};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use self::outage::Watch;

const MOST_CONNECTIONS: usize = 4;
/// A firewall may have forgotten an idle connection, which then hangs where a new one would work.
const PING_PATIENCE: Duration = Duration::from_secs(1);

enum Place {
    /// `None` for a user who has no data folder.
    File(Option<PathBuf>),
    Server(Box<postgres::Server>, Watch),
}

pub struct Database {
    place: Place,
    turns: Semaphore,
    idle: Mutex<Vec<AnyConnection>>,
}

impl Database {
    pub fn in_folder(folder: Option<&Path>) -> Self {
        let file = folder.map(|folder| folder.join("links.sqlite"));
        Self::at(Place::File(file))
    }

    /// Connects to nothing yet. Each use of PostgreSQL gives up after `patience`.
    pub fn at_url(url: &str, patience: Duration) -> Result<Self> {
        let forms = format!("{} or {}", sqlite::FORM, postgres::FORM);
        let url = url.trim();
        // Only the scheme is repeated: the rest may hold a password.
        let is_word = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '+');
        let (scheme, rest) = url
            .split_once(':')
            .filter(|(scheme, _)| is_word(scheme))
            .with_context(|| format!("the database URL has no scheme; write it as {forms}"))?;
        Ok(Self::at(match scheme.to_ascii_lowercase().as_str() {
            "sqlite" => Place::File(Some(sqlite::file(rest)?)),
            "postgres" | "postgresql" => {
                Place::Server(postgres::Server::at(url)?.into(), Watch::new(patience))
            }
            _ => bail!("{scheme} databases are not supported; write the URL as {forms}"),
        }))
    }

    fn at(place: Place) -> Self {
        sqlx::any::install_default_drivers();
        Self {
            place,
            turns: Semaphore::new(MOST_CONNECTIONS),
            idle: Mutex::default(),
        }
    }

    /// Whether it is a file that nobody has written yet, and that reading must not make.
    pub fn is_unmade(&self) -> bool {
        matches!(&self.place, Place::File(file) if file.as_deref().is_none_or(sqlite::is_unmade))
    }

    /// Fails unless a server or an import has made its tables here. Makes nothing.
    pub async fn ensure_made(&self) -> Result<()> {
        let (is_made, place) = match &self.place {
            Place::File(file) => {
                let file = named(file)?;
                (file.try_exists()?, format!("at {}", file.display()))
            }
            Place::Server(server, watch) => {
                let ask = async {
                    let question = sqlx::query_scalar(postgres::HAS_LINKS);
                    let answer = question.fetch_one(&mut self.connect().await?).await;
                    answer.map_err(worded)
                };
                (watch.over(server, ask).await?, format!("in {server}"))
            }
        };
        ensure!(
            is_made,
            "there is no link store {place}; name the server's --data-dir or --database-url"
        );
        Ok(())
    }

    /// Makes PostgreSQL's tables, and logs what an operator should know before anyone shares.
    pub async fn check(&self) {
        let Place::Server(server, _) = &self.place else {
            return;
        };
        let question = sqlx::query_scalar::<_, bool>(postgres::SYNCS);
        let syncs = self.run(move |db| Box::pin(async move { question.fetch_one(db).await }));
        // A failure is in the log already.
        if let Ok(syncs) = syncs.await {
            tracing::info!("Links are kept in {server}.");
            if !syncs {
                tracing::warn!("A power cut can lose links: {server} runs with fsync off.");
            }
        }
    }

    /// Lends `work` a connection, which is closed if it fails or is dropped midway.
    pub async fn run<T>(
        &self,
        work: impl for<'c> FnOnce(&'c mut AnyConnection) -> BoxFuture<'c, sqlx::Result<T>>,
    ) -> Result<T> {
        let attempt = async {
            let _turn = self.turns.acquire().await?;
            let mut connection = match self.reuse().await {
                Some(connection) => connection,
                None => {
                    let mut connection = self.connect().await?;
                    if let Err(cause) = self.migrate(&mut connection).await {
                        // Old tables on a disk that is full or read-only can still be read.
                        drop(connection);
                        return work(&mut self.connect().await?).await.or(Err(cause));
                    }
                    connection
                }
            };
            let answer = work(&mut connection).await.map_err(worded)?;
            self.idle().push(connection);
            Ok(answer)
        };
        match &self.place {
            Place::File(_) => attempt.await,
            Place::Server(server, watch) => watch.over(server, attempt).await,
        }
    }

    async fn reuse(&self) -> Option<AnyConnection> {
        let mut connection = self.idle().pop()?;
        if let Ok(Ok(())) = timeout(PING_PATIENCE, connection.ping()).await {
            return Some(connection);
        }
        // What ended one has ended the others.
        self.idle().clear();
        None
    }

    async fn connect(&self) -> Result<AnyConnection> {
        match &self.place {
            Place::File(file) => {
                let file = named(file)?;
                let opened = async { open(sqlite::make(file)?, sqlite::SESSION).await };
                let unusable = || format!("the link store {} cannot be used", file.display());
                opened.await.map_err(worded).with_context(unusable)
            }
            Place::Server(server, _) => {
                let opened = open(server.options.clone(), postgres::SESSION).await;
                opened.map_err(worded)
            }
        }
    }

    /// On every new connection, since the database may have been made anew in between.
    async fn migrate(&self, connection: &mut AnyConnection) -> Result<()> {
        let begin_alone = match self.place {
            Place::File(_) => sqlite::BEGIN_ALONE,
            Place::Server(..) => postgres::BEGIN_ALONE,
        };
        let migrated = schema::migrate(connection, begin_alone).await;
        migrated
            .map_err(worded)
            .context("the link store's tables cannot be made")
    }

    fn idle(&self) -> MutexGuard<'_, Vec<AnyConnection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn open(options: AnyConnectOptions, session: &'static str) -> Result<AnyConnection> {
    let mut connection = options.disable_statement_logging().connect().await?;
    connection.execute(session).await?;
    Ok(connection)
}

fn named(file: &Option<PathBuf>) -> Result<&Path> {
    file.as_deref()
        .context("there is no data folder; name one with --data-dir")
}

/// The database's or the network's own words, such as "database or disk is full", which sqlx wraps
/// and repeats.
fn worded(error: impl Into<anyhow::Error>) -> anyhow::Error {
    let error = error.into();
    match error.chain().find_map(|cause| cause.downcast_ref()) {
        Some(sqlx::Error::Database(cause)) => anyhow!("{}", cause.message()),
        Some(sqlx::Error::Io(cause)) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
            anyhow!("it closed the connection")
        }
        Some(_) => anyhow!("{}", error.root_cause()),
        None => error,
    }
}
