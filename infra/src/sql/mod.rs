//! The store, on SQLite or PostgreSQL. `db` has what all features use, and each feature has a
//! folder or a file of its own.

mod accounts;
mod analytics;
mod apps;
mod audit;
mod core;
mod db;
mod live;
mod matches;
mod matchmaking;
mod tournaments;

use std::sync::Arc;

use kharman_domain::matches::MatchId;

use self::core::Commits;
use self::db::{Database, Result, schema, sql};
pub use self::db::{Opening, Restoration, StoreError};
use self::matches::Writer;
use crate::Meters;

/// All of Kharman's data, in the database that a URL names.
pub struct SqlStore {
    database: Database,
    commits: Arc<Commits>,
    writer: Writer,
    schema_version: i64,
    /// The newest match that may have moves whose retry keys are not in their events.
    last_old_match: Option<MatchId>,
}

impl SqlStore {
    /// Opens `sqlite://FILE` or `postgres://…`.
    pub async fn open(url: &str, opening: Opening, meters: Meters) -> Result<Self> {
        Self::on(Database::connect(url, opening).await?, opening, meters).await
    }

    async fn on(database: Database, opening: Opening, meters: Meters) -> Result<Self> {
        if opening == Opening::Serve {
            schema::migrate(&database, schema::LATEST).await?;
        }
        let schema_version = schema::version(&mut database.writer().await?).await?;
        let last_old_match = match schema_version {
            0 => return Err(StoreError::Foreign),
            _ if opening == Opening::Read => None,
            schema::LATEST => {
                let head = database.fetch(sql("SELECT last_old_match FROM head", [])).await?;
                head.first().and_then(|row| row.parse("last_old_match").ok())
            }
            _ => return Err(StoreError::Older),
        };
        let commits = Arc::new(Commits::new()?);
        let writer = Writer::start(database.clone(), Arc::clone(&commits), meters);
        Ok(Self { database, commits, writer, schema_version, last_old_match })
    }

    /// Waits for the write under way, and closes every connection.
    pub async fn close(&self) {
        self.database.close().await;
    }
}

impl std::fmt::Debug for SqlStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.database.is_postgres() { "PostgreSQL" } else { "SQLite" })
    }
}
