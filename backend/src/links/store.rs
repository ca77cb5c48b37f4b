//! The database. It is opened on first use and made by the first write, so a server on which
//! nobody shares never touches it.

use std::fs::{DirBuilder, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{io, path};

use anyhow::{Context, Result, bail, ensure};
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{SqlStr, SqlitePool};
use tokio::sync::OnceCell;

use super::id::{Id, Secret};

/// A migration that was released is never edited: databases hold its checksum.
const MIGRATIONS: [(&str, &str); 1] = [("links", include_str!("migrations/1_links.sql"))];

/// A link as the database holds it.
pub struct Row {
    pub id: Id,
    /// The day in UTC.
    pub created: String,
    pub version: i64,
    pub body: Vec<u8>,
}

type Columns = (String, String, i64, Vec<u8>);

impl TryFrom<Columns> for Row {
    type Error = anyhow::Error;

    fn try_from((id, created, version, body): Columns) -> Result<Self> {
        Ok(Self {
            id: id.parse()?,
            created,
            version,
            body,
        })
    }
}

pub struct Store {
    /// `None` for a user who has no data folder.
    file: Option<PathBuf>,
    pool: OnceCell<SqlitePool>,
}

impl Store {
    pub fn in_folder(folder: Option<&Path>) -> Self {
        Self {
            file: folder.map(|folder| folder.join("links.sqlite")),
            pool: OnceCell::new(),
        }
    }

    pub fn at_url(url: &str) -> Result<Self> {
        const FORM: &str = "sqlite:///path/to/links.sqlite";
        // The rest of another database's URL may hold a password, and is not repeated.
        let (scheme, rest) = url
            .trim()
            .split_once(':')
            .with_context(|| format!("the database URL has no scheme; write it as {FORM}"))?;
        if !scheme.eq_ignore_ascii_case("sqlite") {
            bail!("{scheme} databases are not supported; links are kept in SQLite, as in {FORM}");
        }
        ensure!(
            !rest.contains(":memory:") && !rest.contains("mode=memory"),
            "a database in memory would lose its links; name a file, as in {FORM}"
        );
        let options = SqliteConnectOptions::from_str(&format!("sqlite:{rest}"))
            .context("the database URL cannot be read")?;
        let file = path::absolute(options.get_filename())
            .with_context(|| format!("the database URL names no file; write it as {FORM}"))?;
        Ok(Self {
            file: Some(file),
            pool: OnceCell::new(),
        })
    }

    pub fn file(&self) -> Result<&Path> {
        self.file
            .as_deref()
            .context("there is no data folder; name one with --data-dir")
    }

    /// `None` until something was stored.
    async fn existing(&self) -> Result<Option<&SqlitePool>> {
        if !self.pool.initialized() {
            let Some(file) = &self.file else {
                return Ok(None);
            };
            match file.metadata().map_err(|cause| cause.kind()) {
                Err(io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => return Ok(None),
                // A full disk can leave the file without its tables.
                Ok(metadata) if metadata.len() == 0 => return Ok(None),
                _ => {}
            }
        }
        self.made().await.map(Some)
    }

    async fn made(&self) -> Result<&SqlitePool> {
        let file = self.file()?;
        let opened = self.pool.get_or_try_init(|| open(file)).await;
        opened.with_context(|| format!("the link store {} cannot be used", file.display()))
    }

    /// The key of this store's IDs, which is `offered` if it has none yet.
    pub async fn secret(&self, offered: Secret) -> Result<Secret> {
        if let Some(secret) = self.kept_secret().await? {
            return Ok(secret);
        }
        sqlx::query("INSERT INTO secret (one, bytes) VALUES (1, $1) ON CONFLICT DO NOTHING")
            .bind(offered.0.to_vec())
            .execute(self.made().await?)
            .await
            .map_err(worded)?;
        let kept = self.kept_secret().await?;
        kept.context("the link store lost its secret")
    }

    pub async fn kept_secret(&self) -> Result<Option<Secret>> {
        let Some(pool) = self.existing().await? else {
            return Ok(None);
        };
        let bytes: Option<Vec<u8>> = sqlx::query_scalar("SELECT bytes FROM secret")
            .fetch_optional(pool)
            .await
            .map_err(worded)?;
        bytes.as_deref().map(Secret::try_from).transpose()
    }

    /// Returns once the link is on the disk. One that is there already stays as it is.
    pub async fn add(&self, id: &Id, version: i64, body: Vec<u8>) -> Result<()> {
        sqlx::query(
            "INSERT INTO links (id, created, version, body) \
             VALUES ($1, CAST(CURRENT_DATE AS TEXT), $2, $3) ON CONFLICT DO NOTHING",
        )
        .bind(id.to_string())
        .bind(version)
        .bind(body)
        .execute(self.made().await?)
        .await
        .map_err(worded)?;
        Ok(())
    }

    /// Adds all of `rows` or none, and returns how many were new.
    pub async fn restore(&self, rows: Vec<Row>) -> Result<u64> {
        let mut transaction = self.made().await?.begin().await.map_err(worded)?;
        let mut added = 0;
        for row in rows {
            let inserted = sqlx::query(
                "INSERT INTO links (id, created, version, body) \
                 VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
            )
            .bind(row.id.to_string())
            .bind(row.created)
            .bind(row.version)
            .bind(row.body)
            .execute(&mut *transaction)
            .await;
            added += inserted.map_err(worded)?.rows_affected();
        }
        transaction.commit().await.map_err(worded)?;
        Ok(added)
    }

    pub async fn get(&self, id: &Id) -> Result<Option<Row>> {
        let Some(pool) = self.existing().await? else {
            return Ok(None);
        };
        let found: Option<Columns> =
            sqlx::query_as("SELECT id, created, version, body FROM links WHERE id = $1")
                .bind(id.to_string())
                .fetch_optional(pool)
                .await
                .map_err(worded)?;
        found.map(Row::try_from).transpose()
    }

    /// The next few links in the order of their IDs. Few, so that no writer waits for long.
    pub async fn after(&self, id: Option<&Id>) -> Result<Vec<Row>> {
        let Some(pool) = self.existing().await? else {
            return Ok(Vec::new());
        };
        let found: Vec<Columns> = sqlx::query_as(
            "SELECT id, created, version, body FROM links WHERE id > $1 ORDER BY id LIMIT 64",
        )
        .bind(id.map(Id::to_string).unwrap_or_default())
        .fetch_all(pool)
        .await
        .map_err(worded)?;
        found.into_iter().map(Row::try_from).collect()
    }

    /// Whether there was such a link.
    pub async fn delete(&self, id: &Id) -> Result<bool> {
        let Some(pool) = self.existing().await? else {
            return Ok(false);
        };
        let deleted = sqlx::query("DELETE FROM links WHERE id = $1")
            .bind(id.to_string())
            .execute(pool)
            .await;
        Ok(deleted.map_err(worded)?.rows_affected() > 0)
    }
}

async fn open(file: &Path) -> Result<SqlitePool> {
    // Whoever can read the file can read every link.
    if !file.exists() {
        if let Some(folder) = file.parent() {
            let made = DirBuilder::new().recursive(true).mode(0o700).create(folder);
            made.context("its folder cannot be made")?;
        }
        let mut options = OpenOptions::new();
        options.create(true).append(true).mode(0o600).open(file)?;
    }
    // SQLite's default journal, unlike a write-ahead log, needs no room on the disk for reading.
    let options = SqliteConnectOptions::new()
        .filename(file)
        .synchronous(SqliteSynchronous::Extra)
        .pragma("secure_delete", "ON");
    let pool = SqlitePoolOptions::new()
        .max_connections(4)
        .test_before_acquire(false)
        .connect_with(options)
        .await
        .map_err(worded)?;
    let migrations = (1..).zip(MIGRATIONS).map(|(version, (name, sql))| {
        let sql = SqlStr::from_static(sql);
        Migration::new(version, name.into(), MigrationType::Simple, sql, false)
    });
    let migrator = Migrator::with_migrations(migrations.collect());
    migrator.run(&pool).await.map_err(worded)?;
    Ok(pool)
}

/// SQLite's own words, such as "database or disk is full", which sqlx wraps and repeats.
fn worded(error: impl Into<anyhow::Error>) -> anyhow::Error {
    let error = error.into();
    let said = error
        .chain()
        .find_map(|cause| cause.downcast_ref::<sqlx::Error>()?.as_database_error())
        .map(|cause| cause.message().to_owned());
    said.map_or(error, anyhow::Error::msg)
}
