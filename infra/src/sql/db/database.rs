//! A database, and how its connections are shared out.

use std::str::FromStr;
use std::sync::Arc;

use kharman_domain::app;
use tokio::sync::Semaphore;

use super::link::Source;
use super::pool::{Pool, permit};
use super::postgres::{Planning, Server};
use super::sqlite::SqliteFile;
use super::timeouts::{CONNECTION_WAIT, TURN};
use super::{Connection, Result, Row, Statement, StoreError};

const SQLITE_READERS: u32 = 5;
const POSTGRES_CONNECTIONS: u32 = 7;

// The most of those that each kind of slow work may hold. Together they never hold all, so reads
// for play wait only for each other.
const BULK_READS: usize = 2;
const SCANS: usize = 1;
const POSTGRES_WRITES: usize = 3;

/// What a database is opened for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// A node makes the file and the tables if they are missing, and upgrades old ones.
    Serve,
    /// An operator's command needs the schema of this release, and never upgrades it.
    Change,
    /// An audit, a backup or a copy writes nothing, and takes the schema of any release.
    Read,
}

#[derive(Clone)]
pub(crate) struct Database {
    /// One connection for appends, so that they never wait behind reads.
    writer: Arc<Pool>,
    others: Arc<Pool>,
    bulk_reads: Arc<Semaphore>,
    scans: Arc<Semaphore>,
    transactions: Arc<Semaphore>,

    pub(crate) postgres: Option<Server>,
}

impl Database {
    /// Connects, and leaves the schema as it is.
    pub(crate) async fn connect(url: &str, opening: Opening) -> Result<Self> {
        let database = match url.split_once(':') {
            Some(("sqlite", rest)) => {
                Self::sqlite(&SqliteFile::from_url(rest, opening == Opening::Serve)?)
            }
            Some(("postgres" | "postgresql", _)) => {
                let server = Server::new(url, opening == Opening::Serve)?;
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

    pub(crate) fn sqlite(file: &SqliteFile) -> Self {
        let pool =
            |is_writer, size| Pool::new(Source::Sqlite { file: file.clone(), is_writer }, size);
        Self::new(pool(true, 1), pool(false, SQLITE_READERS), None)
    }

    fn new(writer: Arc<Pool>, others: Arc<Pool>, postgres: Option<Server>) -> Self {
        let lane = if postgres.is_some() { POSTGRES_WRITES } else { 1 };
        let [bulk_reads, scans, transactions] =
            [BULK_READS, SCANS, lane].map(|size| Arc::new(Semaphore::new(size)));
        Self { writer, others, bulk_reads, scans, transactions, postgres }
    }

    pub(crate) const fn is_postgres(&self) -> bool {
        self.postgres.is_some()
    }

    /// A connection for quick reads.
    pub(crate) async fn read(&self) -> Result<Connection> {
        self.others.lease(None).await.map(Connection)
    }

    /// A connection for reading many matches.
    pub(crate) async fn bulk(&self) -> Result<Connection> {
        self.others.lease(Some(permit(&self.bulk_reads, TURN).await?)).await.map(Connection)
    }

    /// A connection for a query that may pass over many rows to find a few.
    pub(crate) async fn scan(&self) -> Result<Connection> {
        self.others.lease(Some(permit(&self.scans, TURN).await?)).await.map(Connection)
    }

    /// The connection for appends.
    pub(crate) async fn writer(&self) -> Result<Connection> {
        self.writer.lease(None).await.map(Connection)
    }

    /// A connection for any other write. SQLite has one writer for all, and there a batch of
    /// appends waits behind at most one of these.
    pub(crate) async fn write(&self) -> Result<Connection> {
        let lane = permit(&self.transactions, CONNECTION_WAIT).await?;
        let pool = if self.is_postgres() { &self.others } else { &self.writer };
        pool.lease(Some(lane)).await.map(Connection)
    }

    /// Starts a transaction that will write.
    pub(crate) async fn begin(&self) -> Result<Connection> {
        self.write().await?.begin().await
    }

    /// Runs one query.
    pub(crate) async fn fetch(&self, statement: Statement) -> Result<Vec<Row>> {
        self.read().await?.fetch(statement).await
    }

    /// Runs queries in turn, taking no connection if there are none.
    pub(crate) async fn fetch_each(&self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        if statements.is_empty() {
            return Ok(Vec::new());
        }
        self.read().await?.fetch_each(statements).await
    }

    /// Runs a query, and reads each of its rows.
    pub(crate) async fn all<T>(
        &self,
        query: Statement,
        read: impl Fn(&Row) -> app::Result<T>,
    ) -> app::Result<Vec<T>> {
        self.fetch(query).await?.iter().map(read).collect()
    }

    /// Runs a query, and reads its row if it has one.
    pub(crate) async fn one<T>(
        &self,
        query: Statement,
        read: impl Fn(&Row) -> app::Result<T>,
    ) -> app::Result<Option<T>> {
        self.fetch(query).await?.first().map(read).transpose()
    }

    /// Runs a query for a column of ids.
    pub(crate) async fn column<T: FromStr>(
        &self,
        query: Statement,
        name: &str,
    ) -> app::Result<Vec<T>> {
        self.all(query, |row| Ok(row.parse(name)?)).await
    }

    /// Runs a query for one integer, in a column named `value`.
    pub(crate) async fn integer(&self, query: Statement) -> app::Result<i64> {
        Ok(self.read().await?.integer(query).await?)
    }

    /// Runs one statement that writes, and that no feed or cache follows.
    pub(crate) async fn change(&self, statement: Statement) -> app::Result<()> {
        Ok(self.write().await?.fetch(statement).await.map(drop)?)
    }

    pub(crate) async fn close(&self) {
        self.others.close().await;
        self.writer.close().await;
    }
}
