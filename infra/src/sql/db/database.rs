//! A database, and how its connections are shared out.

use std::str::FromStr;
use std::sync::Arc;

use kharman_domain::app;
use tokio::sync::Semaphore;

use super::file::SqliteFile;
use super::link::Source;
use super::pool::{Pool, permit};
use super::postgres::Server;
use super::timeouts::{CONNECTION_WAIT, TURN};
use super::{Connection, Result, Row, Statement, StoreError, schema, sql};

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
    /// A node makes the file and the tables if they are missing, and upgrades old ones. It has a
    /// SQLite file to itself.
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
    pub(super) file: Option<SqliteFile>,
}

impl Database {
    /// Connects, and leaves the schema as it is.
    pub(crate) async fn connect(url: &str, opening: Opening) -> Result<Self> {
        let is_for_a_node = opening == Opening::Serve;
        let database = Self::new(match url.split_once(':') {
            Some(("sqlite", rest)) => Source::Sqlite(SqliteFile::from_url(rest, opening)?),
            Some(("postgres" | "postgresql", _)) => {
                Source::Postgres(Server::new(url, is_for_a_node)?)
            }
            _ => return Err(StoreError::UnknownScheme),
        });
        let mut writer = database.writer().await?;
        if is_for_a_node && database.is_postgres() {
            schema::check_encoding(&mut writer).await?;
        }
        Ok(database)
    }

    pub(super) fn new(source: Source) -> Self {
        let (size, lane, postgres, file) = match &source {
            Source::Sqlite(it) => (SQLITE_READERS, 1, None, Some(it.clone())),
            Source::Postgres(it) => (POSTGRES_CONNECTIONS, POSTGRES_WRITES, Some(it.clone()), None),
        };
        let (writer, others) = (Pool::new(source.clone(), true, 1), Pool::new(source, false, size));
        let [bulk_reads, scans, transactions] =
            [BULK_READS, SCANS, lane].map(|size| Arc::new(Semaphore::new(size)));
        Self { writer, others, bulk_reads, scans, transactions, postgres, file }
    }

    pub(crate) const fn is_postgres(&self) -> bool {
        self.postgres.is_some()
    }

    /// Where it is, in words that hold no secret.
    pub(crate) fn location(&self) -> String {
        let path = self.file.as_ref().map(|file| file.path.display().to_string());
        path.or_else(|| self.postgres.as_ref().map(Server::location)).unwrap_or_default()
    }

    /// Fails if PostgreSQL answers reads and would refuse a write.
    pub(crate) async fn check_writable(&self) -> Result<()> {
        let query = "SELECT 1 WHERE current_setting('transaction_read_only') = 'on'";
        if self.is_postgres() && !self.fetch(sql(query, [])).await?.is_empty() {
            return Err(StoreError::Unwritable("it is set to be read-only".to_owned()));
        }
        Ok(())
    }

    /// A connection for quick reads.
    pub(crate) async fn read(&self) -> Result<Connection> {
        self.others.lease(None).await
    }

    /// A connection for reading many matches.
    pub(crate) async fn bulk(&self) -> Result<Connection> {
        self.others.lease(Some(permit(&self.bulk_reads, TURN).await?)).await
    }

    /// A connection for a query that may pass over many rows to find a few.
    pub(crate) async fn scan(&self) -> Result<Connection> {
        self.others.lease(Some(permit(&self.scans, TURN).await?)).await
    }

    /// The connection for appends.
    pub(crate) async fn writer(&self) -> Result<Connection> {
        self.writer.lease(None).await
    }

    /// A connection for any other write. SQLite has one writer for all, and there a batch of
    /// appends waits behind at most one of these.
    pub(crate) async fn write(&self) -> Result<Connection> {
        let lane = permit(&self.transactions, CONNECTION_WAIT).await?;
        let pool = if self.is_postgres() { &self.others } else { &self.writer };
        pool.lease(Some(lane)).await
    }

    /// Starts a transaction that will write.
    pub(crate) async fn begin(&self) -> Result<Connection> {
        self.write().await?.begin().await
    }

    /// Runs queries in turn, taking no connection if there are none.
    pub(crate) async fn fetch(&self, queries: impl Into<Vec<Statement>>) -> Result<Vec<Row>> {
        let queries = queries.into();
        if queries.is_empty() {
            return Ok(Vec::new());
        }
        self.read().await?.fetch(queries).await
    }

    /// Runs queries, and reads each of their rows.
    pub(crate) async fn all<T>(
        &self,
        queries: impl Into<Vec<Statement>>,
        read: impl Fn(&Row) -> app::Result<T>,
    ) -> app::Result<Vec<T>> {
        self.fetch(queries).await?.iter().map(read).collect()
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

    /// Runs statements that write, each by itself, and that no feed or cache follows.
    pub(crate) async fn change(&self, statements: impl Into<Vec<Statement>>) -> app::Result<()> {
        Ok(self.write().await?.fetch(statements).await.map(drop)?)
    }

    /// Runs such statements in one transaction.
    pub(crate) async fn change_together(&self, mut statements: Vec<Statement>) -> app::Result<()> {
        statements.push(sql("COMMIT", []));
        Ok(self.begin().await?.end(statements).await.map(drop)?)
    }

    pub(crate) async fn close(&self) {
        self.others.close().await;
        self.writer.close().await;
    }
}
