//! The store, on SQLite or PostgreSQL.

mod accounts;
#[path = "core/due_work.rs"]
mod agenda;
#[path = "matchmaking/arrangements.rs"]
mod arrangements;
#[path = "matches/batch.rs"]
mod batch;
#[path = "live/changes.rs"]
mod changes;
#[path = "matches/conflicts.rs"]
mod conflicts;
#[path = "db/connection.rs"]
mod connection;
#[path = "db/database.rs"]
mod database;
#[path = "db/error.rs"]
mod error;
#[path = "matches/logs.rs"]
mod events;
#[path = "audit/export_index.rs"]
mod export_index;
#[path = "analytics/statistics.rs"]
mod figures;
#[path = "core/finishes.rs"]
mod finishes;
mod invitations;
#[path = "audit/keys.rs"]
mod keys;
#[path = "audit/ledger.rs"]
mod ledger;
#[path = "db/link.rs"]
mod link;
#[path = "matches/listings.rs"]
mod listings;
mod players;
#[path = "db/pool.rs"]
mod pool;
#[path = "db/postgres/mod.rs"]
mod postgres;
#[path = "matches/queues.rs"]
mod queues;
#[path = "analytics/ratings.rs"]
mod ratings;
#[path = "audit/repairs.rs"]
mod repairs;
#[path = "core/retry_keys.rs"]
mod retry_keys;
#[path = "analytics/reviews.rs"]
mod reviews;
mod roster;
#[path = "db/row.rs"]
mod row;
#[path = "matches/rows.rs"]
mod rows;
#[path = "db/schema.rs"]
mod schema;
#[path = "matches/search.rs"]
mod search;
#[path = "matchmaking/seeks.rs"]
mod seeks;
#[path = "db/sqlite.rs"]
mod sqlite;
#[path = "db/statement.rs"]
mod statement;
#[path = "db/tables.rs"]
mod tables;
#[path = "db/timeouts.rs"]
mod timeouts;
mod tournaments;
#[path = "db/copy.rs"]
mod transfer;
#[path = "live/wakeups.rs"]
mod wakeups;
#[path = "matches/writer.rs"]
mod writer;

use std::sync::Arc;

use kharman_domain::app::Chore;
use kharman_domain::player::PlayerId;
use tokio::sync::mpsc;

use crate::Meters;
use database::Database;
pub use database::Opening;
pub use error::StoreError;
use roster::Roster;
use writer::Writer;

/// All of Kharman's data, in the database that a URL names.
#[derive(Debug)]
pub struct SqlStore {
    database: Database,
    roster: Arc<Roster>,
    writer: Writer,
    announcer: Option<wakeups::Announcer>,
    /// Tells this node's wake-ups from those of others.
    node: u64,
}

impl SqlStore {
    /// Opens `sqlite://FILE` or `postgres://…`, and brings its schema up to date.
    pub async fn open(url: &str, opening: Opening, meters: Meters) -> Result<Self, StoreError> {
        let database = Database::connect(url, opening).await?;
        match opening {
            Opening::OrCreate => schema::check_encoding(&database).await?,
            Opening::Existing => schema::recognise(&database).await?,
        }
        schema::migrate(&database, schema::LATEST).await?;
        if opening == Opening::OrCreate {
            // A locked or read-only database should fail now, and not at the first move.
            database.try_writing().await?;
            schema::begin_epoch(&database).await?;
        }
        Self::on(database, meters)
    }

    /// Opens a database without writing to it, as a standby or a reader's role needs. Its schema
    /// stays at the version that it has, which is enough to audit it, back it up or copy it.
    pub async fn open_read_only(url: &str) -> Result<Self, StoreError> {
        let database = Database::connect(url, Opening::Existing).await?;
        schema::recognise(&database).await?;
        Self::on(database, Meters::default())
    }

    fn on(database: Database, meters: Meters) -> Result<Self, StoreError> {
        let roster = Arc::new(Roster::default());
        let node = getrandom::u64().map_err(std::io::Error::other)?;
        let announcer = wakeups::Announcer::start(&database, node);
        let writer =
            Writer::start(database.clone(), Arc::clone(&roster), announcer.clone(), meters);
        Ok(Self { database, roster, writer, announcer, node })
    }

    /// Wakes those of `players` who are waiting on other nodes.
    fn announce(&self, players: impl IntoIterator<Item = PlayerId>) {
        if let Some(announcer) = &self.announcer {
            players.into_iter().for_each(|player| announcer.announce(Chore::Wake(player)));
        }
    }

    /// Passes on the wake-ups of other nodes for as long as it is polled. SQLite has none.
    pub async fn listen(&self, chores: mpsc::Sender<Chore>) {
        wakeups::listen(&self.database, self.node, chores).await;
    }

    /// Waits for the write under way, and closes every connection.
    pub async fn close(&self) {
        self.database.close().await;
    }
}
