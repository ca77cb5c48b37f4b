//! The tables, which are the same in both databases.

use anyhow::Result;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, Connection, SqlStr};

/// A migration that was released is never edited: databases hold its checksum. A new one only
/// adds, because replicas of the version before go on using the database.
const MIGRATIONS: [(&str, &str); 2] = [
    ("links", include_str!("migrations/1_links.sql")),
    ("total", include_str!("migrations/2_total.sql")),
];

/// `begin_alone` starts a transaction that no other process's migration overlaps.
pub async fn migrate(connection: &mut AnyConnection, begin_alone: &'static str) -> Result<()> {
    let migrations = (1..).zip(MIGRATIONS).map(|(version, (name, sql))| {
        let sql = SqlStr::from_static(sql);
        Migration::new(version, name.into(), MigrationType::Simple, sql, false)
    });
    let mut migrator = Migrator::with_migrations(migrations.collect());
    // sqlx's own lock does nothing in SQLite, and in PostgreSQL outlives a replica that is cut off.
    migrator.set_locking(false).set_ignore_missing(true);
    let mut transaction = connection.begin_with(begin_alone).await?;
    migrator.run_direct(None, &mut *transaction, false).await?;
    Ok(transaction.commit().await?)
}
