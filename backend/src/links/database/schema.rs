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

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha384};

    /// As `_sqlx_migrations` of existing databases has them. With another, none of those opens.
    #[test]
    fn released_migrations_keep_their_checksums() {
        let released = ["2a5950020bdd2552cb814e01", "1d7b664c293bfa74f75446c2"];
        for ((name, sql), start) in super::MIGRATIONS.into_iter().zip(released) {
            let checksum = data_encoding::HEXLOWER.encode(&Sha384::digest(sql));
            assert_eq!(&checksum[..start.len()], start, "{name}");
        }
    }
}
