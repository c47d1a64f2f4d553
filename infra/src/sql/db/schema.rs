//! Which version of the schema a database has, and bringing it up to date.

use std::time::Duration;

use sha2::{Digest, Sha384};
use tokio::time::sleep;

use super::{Connection, Database, Dialects, Result, Statement, StoreError, params, sql};

/// The newest version of the schema.
pub(crate) const LATEST: i64 = 3;

macro_rules! migration {
    ($name:literal) => {
        (
            $name,
            Dialects {
                sqlite: include_str!(concat!("../../../migrations/sqlite/", $name, ".sql")),
                postgres: include_str!(concat!("../../../migrations/postgres/", $name, ".sql")),
            },
        )
    };
}

/// The name and the text of each version, from 1.
pub(crate) const MIGRATIONS: [(&str, Dialects); 3] = [
    migration!("0001_initial"),
    migration!("0002_players_and_followers"),
    migration!("0003_log_of_commits"),
];

const IS_SET_UP: Dialects = Dialects {
    sqlite: "SELECT count(*) AS value FROM sqlite_schema WHERE name = '_sqlx_migrations'",
    postgres: "SELECT count(to_regclass('_sqlx_migrations')) AS value",
};
/// Nodes that start together take turns. A wait for a table holds up others, so it is short.
const POSTGRES_SETUP: &str = "SET LOCAL lock_timeout = '1s';
    SELECT pg_advisory_xact_lock(hashtext('kharman migration'))";
/// SQLite takes any name for a type.
const CREATE_HISTORY: &str = "CREATE TABLE IF NOT EXISTS _sqlx_migrations (
    version BIGINT PRIMARY KEY, description TEXT NOT NULL,
    installed_on TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP, success BOOLEAN NOT NULL,
    checksum BYTEA NOT NULL, execution_time BIGINT NOT NULL)";
const RECORD: &str =
    "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
    VALUES ($1, $2, TRUE, $3, 0)";
const MIGRATE_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// The last migration that a database has had, or 0. It writes nothing.
pub(crate) async fn version(connection: &mut Connection) -> Result<i64> {
    if connection.integer(sql(IS_SET_UP.of(connection), [])).await? == 0 {
        return Ok(0);
    }
    let applied = sql("SELECT version, checksum FROM _sqlx_migrations ORDER BY version", []);
    let (mut known, mut version) = ((1..).zip(MIGRATIONS), 0);
    for row in connection.fetch(applied).await? {
        let (expected, (_, text)) = known.next().ok_or(StoreError::Newer)?;
        version = row.get("version")?;
        if version != expected || row.get::<Vec<u8>>("checksum")? != checksum(text.of(connection)) {
            return Err(if version > LATEST { StoreError::Newer } else { StoreError::Foreign });
        }
    }
    Ok(version)
}

/// Refuses a PostgreSQL database that could not store every name.
pub(super) async fn check_encoding(connection: &mut Connection) -> Result<()> {
    for row in connection.fetch(sql("SHOW server_encoding", [])).await? {
        match row.text("server_encoding")? {
            // SQL_ASCII stores any bytes unchanged.
            "UTF8" | "SQL_ASCII" => {}
            other => return Err(StoreError::Encoding(other.to_owned())),
        }
    }
    Ok(())
}

/// Applies the migrations up to `wanted` in one transaction, so it may be stopped at any point.
pub(crate) async fn migrate(database: &Database, wanted: i64) -> Result<()> {
    let mut has_warned = false;
    loop {
        match try_migrating(database, wanted).await {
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

async fn try_migrating(database: &Database, wanted: i64) -> Result<()> {
    let mut connection = database.writer().await?;
    if version(&mut connection).await? >= wanted {
        return Ok(());
    }
    let mut transaction = connection.begin().await?;
    if database.is_postgres() {
        transaction.fetch(Statement::script(POSTGRES_SETUP)).await?;
    }
    transaction.fetch(Statement::script(CREATE_HISTORY)).await?;
    let found = version(&mut transaction).await?;
    for (version, (name, text)) in (1..=wanted).zip(MIGRATIONS).filter(|(it, _)| *it > found) {
        let text = text.of(&transaction);
        let mut steps = text.split("\n-- Step: ");
        let opening = steps.next().map(|script| (name, script));
        for (step, script) in opening.into_iter().chain(steps.filter_map(|it| it.split_once('\n')))
        {
            if found > 0 {
                tracing::info!(version, step, "upgrading the database");
            }
            transaction.fetch_patiently(vec![Statement::script(script)]).await?;
        }
        transaction.fetch(sql(RECORD, params![version, name, checksum(text)])).await?;
    }
    transaction.fetch_patiently(vec![sql("COMMIT", [])]).await.map(drop)
}

fn checksum(text: &str) -> Vec<u8> {
    Sha384::digest(text).to_vec()
}
