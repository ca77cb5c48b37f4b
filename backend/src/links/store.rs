//! The queries, each written once for SQLite and PostgreSQL.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use futures_util::future::BoxFuture;
use sqlx::{AnyConnection, Connection};

use super::database::Database;
use super::id::{Id, Secret};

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
    database: Arc<Database>,
    /// The MiB of bodies past which [`Self::add`] refuses.
    quota: u32,
}

impl Store {
    pub fn new(database: Database, quota: u32) -> Self {
        Self {
            database: Arc::new(database),
            quota,
        }
    }

    /// Logs, in the background, whether a database server can be used.
    pub fn start_check(&self) {
        let database = self.database.clone();
        tokio::spawn(async move { database.check().await });
    }

    /// For work that finds nothing in an empty store, so that a server on which nobody shares never
    /// makes the file.
    async fn look<T: Default>(
        &self,
        work: impl for<'c> FnOnce(&'c mut AnyConnection) -> BoxFuture<'c, sqlx::Result<T>>,
    ) -> Result<T> {
        if self.database.is_unmade() {
            return Ok(T::default());
        }
        self.database.run(work).await
    }

    /// The key of this store's IDs, which is `offered` if it has none yet.
    pub async fn secret(&self, offered: Secret) -> Result<Secret> {
        let offer =
            sqlx::query("INSERT INTO secret (one, bytes) VALUES (1, $1) ON CONFLICT DO NOTHING")
                .bind(offered.0.to_vec());
        let offered = self
            .database
            .run(|db| Box::pin(async move { offer.execute(db).await }));
        offered.await?;
        let kept = self.kept_secret().await?;
        kept.context("the link store lost its secret")
    }

    pub async fn kept_secret(&self) -> Result<Option<Secret>> {
        let query = sqlx::query_scalar::<_, Vec<u8>>("SELECT bytes FROM secret");
        let bytes = self.look(|db| Box::pin(async move { query.fetch_optional(db).await }));
        bytes.await?.as_deref().map(Secret::try_from).transpose()
    }

    /// Returns once the link is on the disk. One that is there already stays as it is, and is not
    /// refused at the quota.
    pub async fn add(&self, id: &Id, version: i64, body: Vec<u8>) -> Result<()> {
        let (id, quota) = (id.to_string(), i64::from(self.quota) << 20);
        let kept = self
            .database
            .run(|db| Box::pin(add(db, id, version, body, quota)));
        ensure!(
            kept.await?,
            "the link store is at its quota of {} MiB; its operator can raise --link-quota, \
             or make room with `offload-explorer links delete`",
            self.quota
        );
        Ok(())
    }

    /// Adds all of `rows` or none, whatever the quota, and returns how many were new.
    pub async fn restore(&self, rows: Vec<Row>) -> Result<u64> {
        self.database.run(|db| Box::pin(restore(db, rows))).await
    }

    pub async fn get(&self, id: &Id) -> Result<Option<Row>> {
        let query = sqlx::query_as::<_, Columns>(
            "SELECT id, created, version, body FROM links WHERE id = $1",
        )
        .bind(id.to_string());
        let found = self.look(|db| Box::pin(async move { query.fetch_optional(db).await }));
        found.await?.map(Row::try_from).transpose()
    }

    /// The next few links. Few, so that no writer waits for long. The order is the database's
    /// collation, which need not be that of the bytes: go on from the last row as it came.
    pub async fn after(&self, id: Option<&Id>) -> Result<Vec<Row>> {
        let query = sqlx::query_as::<_, Columns>(
            "SELECT id, created, version, body FROM links WHERE id > $1 ORDER BY id LIMIT 64",
        )
        .bind(id.map(Id::to_string).unwrap_or_default());
        let found = self.look(|db| Box::pin(async move { query.fetch_all(db).await }));
        found.await?.into_iter().map(Row::try_from).collect()
    }

    /// Whether there was such a link.
    pub async fn delete(&self, id: &Id) -> Result<bool> {
        let id = id.to_string();
        self.look(|db| Box::pin(delete(db, id))).await
    }
}

/// Whether the store now has the link.
async fn add(
    db: &mut AnyConnection,
    id: String,
    version: i64,
    body: Vec<u8>,
    quota: i64,
) -> sqlx::Result<bool> {
    let bytes = body.len() as i64;
    // Asked first, so that a full store writes nothing only to take it back.
    let (known, total): (i64, i64) =
        sqlx::query_as("SELECT (SELECT COUNT(*) FROM links WHERE id = $1), bytes FROM total")
            .bind(id.clone())
            .fetch_one(&mut *db)
            .await?;
    if known > 0 || total + bytes > quota {
        return Ok(known > 0);
    }
    let mut transaction = db.begin().await?;
    let inserted = sqlx::query(
        "INSERT INTO links (id, created, version, body) \
         VALUES ($1, CAST(CURRENT_DATE AS TEXT), $2, $3) ON CONFLICT DO NOTHING",
    )
    .bind(id)
    .bind(version)
    .bind(body)
    .execute(&mut *transaction)
    .await?;
    if inserted.rows_affected() > 0 && !count(&mut transaction, bytes, quota).await? {
        transaction.rollback().await?;
        return Ok(false);
    }
    transaction.commit().await?;
    Ok(true)
}

async fn restore(db: &mut AnyConnection, rows: Vec<Row>) -> sqlx::Result<u64> {
    let mut transaction = db.begin().await?;
    let (mut added, mut bytes) = (0, 0);
    for row in rows {
        let size = row.body.len() as i64;
        let inserted = sqlx::query(
            "INSERT INTO links (id, created, version, body) \
             VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        )
        .bind(row.id.to_string())
        .bind(row.created)
        .bind(row.version)
        .bind(row.body)
        .execute(&mut *transaction)
        .await?;
        if inserted.rows_affected() > 0 {
            (added, bytes) = (added + 1, bytes + size);
        }
    }
    count(&mut transaction, bytes, i64::MAX).await?;
    transaction.commit().await?;
    Ok(added)
}

async fn delete(db: &mut AnyConnection, id: String) -> sqlx::Result<bool> {
    let mut transaction = db.begin().await?;
    let sizes: Vec<i64> = sqlx::query_scalar(
        "DELETE FROM links WHERE id = $1 RETURNING CAST(LENGTH(body) AS BIGINT)",
    )
    .bind(id)
    .fetch_all(&mut *transaction)
    .await?;
    count(&mut transaction, -sizes.iter().sum::<i64>(), i64::MAX).await?;
    transaction.commit().await?;
    Ok(!sizes.is_empty())
}

/// Adds to the total, unless it would pass `most`. Every writer waits for that one row, so this
/// comes last in a transaction.
async fn count(db: &mut AnyConnection, bytes: i64, most: i64) -> sqlx::Result<bool> {
    let counted = sqlx::query("UPDATE total SET bytes = bytes + $1 WHERE bytes + $1 <= $2")
        .bind(bytes)
        .bind(most)
        .execute(db)
        .await?;
    Ok(counted.rows_affected() > 0)
}
