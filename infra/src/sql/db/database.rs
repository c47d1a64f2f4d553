//! A database, and how its connections are shared out.

use std::sync::Arc;

use sqlx::sqlite::SqliteConnectOptions;
use tokio::sync::{Semaphore, watch};

use super::connection::Connection;
use super::error::{Result, StoreError};
use super::link::Source;
use super::pool::{Pool, permit};
use super::postgres::{Planning, Server};
use super::row::Row;
use super::sqlite;
use super::statement::{Statement, sql};
use super::timeouts::{CONNECTION_WAIT, TURN};

const SQLITE_READERS: u32 = 5;
const POSTGRES_CONNECTIONS: u32 = 7;

// The most of those that each kind of slow work may hold. Together they never hold all, so reads
// for play wait only for each other.
const BULK_READS: usize = 2;
const SCANS: usize = 1;
const POSTGRES_WRITES: usize = 3;

/// Whether opening a database may create it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// Make the file and the tables if they are missing.
    OrCreate,
    /// Refuse anything that a server has not set up.
    Existing,
}

#[derive(Clone)]
pub(super) struct Database {
    /// One connection for appends, so that they never wait behind reads.
    writer: Arc<Pool>,
    others: Arc<Pool>,
    bulk_reads: Arc<Semaphore>,
    scans: Arc<Semaphore>,
    transactions: Arc<Semaphore>,
    is_closed: watch::Sender<bool>,
    pub(super) postgres: Option<Server>,
}

impl Database {
    /// Connects, and leaves the schema as it is.
    pub(super) async fn connect(url: &str, opening: Opening) -> Result<Self> {
        let database = match url.split_once(':') {
            Some(("sqlite", rest)) if rest.contains(":memory:") || rest.contains("mode=memory") => {
                return Err(StoreError::InMemory);
            }
            Some(("sqlite", _)) => Self::sqlite(url.parse()?, opening)?,
            Some(("postgres" | "postgresql", _)) => {
                let server = Server::new(url, opening == Opening::OrCreate)?;
                let pool =
                    |planning, size| Pool::new(Source::Postgres(server.clone(), planning), size);
                let others = pool(Planning::AsPostgresChooses, POSTGRES_CONNECTIONS);
                Self::new(pool(Planning::Once, 1), others, Some(server))
            }
            _ => return Err(StoreError::UnknownScheme),
        };
        database.writer().await?;
        Ok(database)
    }

    pub(super) fn sqlite(options: SqliteConnectOptions, opening: Opening) -> Result<Self> {
        let may_create = opening == Opening::OrCreate;
        sqlite::find_file(options.get_filename(), may_create)?;
        let pool = |options, size| Pool::new(Source::Sqlite(Box::new(options)), size);
        let writer = pool(sqlite::for_writing(options.clone(), may_create), 1);
        Ok(Self::new(writer, pool(sqlite::for_reading(options), SQLITE_READERS), None))
    }

    fn new(writer: Arc<Pool>, others: Arc<Pool>, postgres: Option<Server>) -> Self {
        let lane = if postgres.is_some() { POSTGRES_WRITES } else { 1 };
        let [bulk_reads, scans, transactions] =
            [BULK_READS, SCANS, lane].map(|size| Arc::new(Semaphore::new(size)));
        Self {
            writer,
            others,
            bulk_reads,
            scans,
            transactions,
            is_closed: watch::Sender::default(),
            postgres,
        }
    }

    pub(super) const fn is_postgres(&self) -> bool {
        self.postgres.is_some()
    }

    /// A connection for quick reads.
    pub(super) async fn read(&self) -> Result<Connection> {
        self.others.lease(None).await.map(Connection::new)
    }

    /// A connection for reading many matches.
    pub(super) async fn bulk(&self) -> Result<Connection> {
        self.others.lease(Some(permit(&self.bulk_reads, TURN).await?)).await.map(Connection::new)
    }

    /// A connection for a query that may pass over many rows to find a few.
    pub(super) async fn scan(&self) -> Result<Connection> {
        self.others.lease(Some(permit(&self.scans, TURN).await?)).await.map(Connection::new)
    }

    /// The connection for appends.
    pub(super) async fn writer(&self) -> Result<Connection> {
        self.writer.lease(None).await.map(Connection::new)
    }

    /// A connection for any other write. SQLite has one writer for all, and there a batch of
    /// appends waits behind at most one of these.
    pub(super) async fn write(&self) -> Result<Connection> {
        let lane = permit(&self.transactions, CONNECTION_WAIT).await?;
        let pool = if self.is_postgres() { &self.others } else { &self.writer };
        pool.lease(Some(lane)).await.map(Connection::new)
    }

    /// Starts a transaction that will write.
    pub(super) async fn begin(&self) -> Result<Connection> {
        self.write().await?.begin().await
    }

    /// Runs one query.
    pub(super) async fn fetch(&self, statement: Statement) -> Result<Vec<Row>> {
        self.read().await?.fetch(statement).await
    }

    /// Runs queries in turn, taking no connection if there are none.
    pub(super) async fn fetch_each(&self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        if statements.is_empty() {
            return Ok(Vec::new());
        }
        self.read().await?.fetch_each(statements).await
    }

    /// Fails unless the database takes a write.
    pub(super) async fn try_writing(&self) -> Result<()> {
        let trial = sql("UPDATE counters SET value = value + 1 WHERE name = 'trials'", []);
        self.write().await?.fetch(trial).await.map(drop)
    }

    /// Waits until [`Self::close`] is called.
    pub(super) async fn closed(&self) {
        self.is_closed.subscribe().wait_for(|&is_closed| is_closed).await.ok();
    }

    pub(super) async fn close(&self) {
        self.is_closed.send_replace(true);
        self.others.close().await;
        self.writer.close().await;
    }
}

impl std::fmt::Debug for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.is_postgres() { "PostgreSQL" } else { "SQLite" })
    }
}
