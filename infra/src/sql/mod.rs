//! The store, written once for SQLite and PostgreSQL.

mod agenda;
mod batch;
mod connection;
mod database;
mod error;
mod events;
mod figures;
mod finishes;
mod keys;
mod listings;
mod losers;
mod players;
mod ratings;
mod repairs;
mod row;
mod statement;
mod transfer;
mod wakeups;
mod writer;

use std::sync::Arc;

use kharman_domain::app::Chore;
use tokio::sync::mpsc;

use crate::Meters;
use database::Database;
pub use database::Opening;
pub use error::StoreError;
use players::Roster;
use writer::Writer;

/// All of Kharman's data, in the database that a URL names.
#[derive(Debug)]
pub struct SqlStore {
    database: Database,
    roster: Arc<Roster>,
    writer: Writer,
    /// Tells this node's wake-ups from those of others.
    node: u64,
}

impl SqlStore {
    /// Opens `sqlite://FILE` or `postgres://…`, and brings its schema up to date.
    pub async fn open(url: &str, opening: Opening, meters: Meters) -> Result<Self, StoreError> {
        let database = Database::open(url, opening).await?;
        let roster = Arc::new(Roster::default());
        let node = getrandom::u64().map_err(std::io::Error::other)?;
        let announcer = wakeups::Announcer::start(&database, node);
        let writer = Writer::start(database.clone(), Arc::clone(&roster), announcer, meters);
        Ok(Self { database, roster, writer, node })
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
