//! Which version of the schema a database has, and bringing it up to date.

use std::sync::LazyLock;
use std::time::Duration;

use sqlx::SqlSafeStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use tokio::time::sleep;

use super::connection::Connection;
use super::database::Database;
use super::error::{Result, StoreError};
use super::link::Link;
use super::statement::{Dialects, params, sql};

/// The migrations of one database. sqlx's own macro would have the whole driver built a second time.
macro_rules! migrations {
    ($folder:literal) => {
        LazyLock::new(|| {
            Migrator::with_migrations(vec![
                migration(1, "initial", include_str!(concat!($folder, "/0001_initial.sql"))),
                migration(
                    2,
                    "players and followers",
                    include_str!(concat!($folder, "/0002_players_and_followers.sql")),
                ),
            ])
        })
    };
}

pub(super) static SQLITE: LazyLock<Migrator> = migrations!("../../../migrations/sqlite");
static POSTGRES: LazyLock<Migrator> = migrations!("../../../migrations/postgres");

/// Stands for the newest version of the schema.
pub(super) const LATEST: i64 = i64::MAX;

const IS_SET_UP: Dialects = Dialects {
    sqlite: "SELECT count(*) AS value FROM sqlite_schema WHERE name = '_sqlx_migrations'",
    postgres: "SELECT count(to_regclass('_sqlx_migrations')) AS value",
};

/// While a migration waits for a table, the moves of running nodes wait behind it.
const MIGRATION_SETTINGS: &str = "SET lock_timeout = '1s'";
const MIGRATE_AGAIN_AFTER: Duration = Duration::from_secs(1);

fn migration(version: i64, description: &'static str, text: &'static str) -> Migration {
    Migration::new(version, description.into(), MigrationType::Simple, text.into_sql_str(), false)
}

/// The last migration that a database has had, or 0. It writes nothing.
pub(super) async fn version(database: &Database, connection: &mut Connection) -> Result<i64> {
    if connection.integer(IS_SET_UP.with([])).await? == 0 {
        return Ok(0);
    }
    let known = if database.is_postgres() { &POSTGRES } else { &SQLITE };
    let applied = sql("SELECT version, checksum FROM _sqlx_migrations ORDER BY version", []);
    let mut version = 0;
    for row in connection.fetch(applied).await? {
        version = row.get("version")?;
        match known.iter().find(|migration| migration.version == version) {
            None => return Err(StoreError::Newer),
            Some(it) if *it.checksum != *row.get::<&[u8]>("checksum")? => {
                return Err(StoreError::Foreign);
            }
            Some(_) => {}
        }
    }
    Ok(version)
}

/// Refuses a database that no server has set up, or that this build does not know.
pub(super) async fn recognise(database: &Database) -> Result<()> {
    match version(database, &mut database.writer().await?).await? {
        0 => Err(StoreError::Foreign),
        _ => Ok(()),
    }
}

/// Refuses a PostgreSQL database that could not store every name.
pub(super) async fn check_encoding(database: &Database) -> Result<()> {
    if database.is_postgres() {
        for row in database.writer().await?.fetch(sql("SHOW server_encoding", [])).await? {
            match row.get("server_encoding")? {
                // SQL_ASCII stores any bytes unchanged.
                "UTF8" | "SQL_ASCII" => {}
                other => return Err(StoreError::Encoding(other.to_owned())),
            }
        }
    }
    Ok(())
}

/// Applies the migrations up to `version`. On PostgreSQL, nodes that start together take turns.
pub(super) async fn migrate(database: &Database, version: i64) -> Result<()> {
    let mut has_warned = false;
    loop {
        match try_migrating(database, version).await {
            Err(StoreError::Locked(cause)) if database.is_postgres() => {
                if !has_warned {
                    tracing::warn!(cause, "waiting for another session's lock to check the schema");
                    has_warned = true;
                }
                sleep(MIGRATE_AGAIN_AFTER).await;
            }
            outcome => return outcome,
        }
    }
}

async fn try_migrating(database: &Database, version: i64) -> Result<()> {
    // `Migrator::run_to` is generic in a way that keeps its future from being `Send`.
    match database.writer().await?.driver()? {
        Link::Sqlite(link) => Ok(SQLITE.run_direct(Some(version), link, false).await?),
        Link::Postgres(link, _) => {
            sqlx::query(MIGRATION_SETTINGS).execute(&mut *link).await?;
            Ok(POSTGRES.run_direct(Some(version), link, false).await?)
        }
    }
}

/// Draws the epoch of a database that has none yet: a new one, a copy or a restored backup.
pub(super) async fn begin_epoch(database: &Database) -> Result<()> {
    let epoch = (getrandom::u64().map_err(std::io::Error::other)? >> 1).cast_signed().max(1);
    let draw = "UPDATE counters SET value = $1 WHERE name = 'epoch' AND value = 0";
    database.write().await?.fetch(sql(draw, params![epoch])).await.map(drop)
}
