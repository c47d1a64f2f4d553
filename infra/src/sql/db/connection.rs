//! A connection to either database, which never returns to its pool inside a transaction.

use futures_util::TryStreamExt;
use futures_util::stream::BoxStream;
use tokio::time::timeout;

use super::error::{Result, StoreError};
use super::link::Link;
use super::pool::{Lease, State};
use super::row::{Row, damaged};
use super::statement::{Dialects, Statement, sql};
use super::timeouts::STATEMENT;

const BEGIN: Dialects =
    Dialects { sqlite: "BEGIN IMMEDIATE", postgres: "BEGIN ISOLATION LEVEL READ COMMITTED" };
const SNAPSHOT: Dialects =
    Dialects { sqlite: "BEGIN", postgres: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" };

/// Dropping it inside a transaction closes it, which rolls back wherever its user was cancelled.
pub(super) struct Connection(Lease);

impl Connection {
    pub(super) const fn new(lease: Lease) -> Self {
        Self(lease)
    }

    /// Starts a transaction that will write.
    pub(super) async fn begin(self) -> Result<Self> {
        self.start(BEGIN).await
    }

    /// Starts a transaction in which all reads see one moment.
    pub(super) async fn snapshot(self) -> Result<Self> {
        self.start(SNAPSHOT).await
    }

    async fn start(mut self, begin: Dialects) -> Result<Self> {
        self.0.state = State::Tainted;
        self.fetch(begin.with([])).await?;
        Ok(self)
    }

    /// Commits, or else rolls back.
    pub(super) async fn commit_if(self, is_wanted: bool) -> Result<()> {
        self.end(if is_wanted { "COMMIT" } else { "ROLLBACK" }).await
    }

    pub(super) async fn commit(self) -> Result<()> {
        self.end("COMMIT").await
    }

    async fn end(mut self, how: &'static str) -> Result<()> {
        self.fetch(sql(how, [])).await?;
        self.0.state = State::Ready;
        Ok(())
    }

    /// Commits a transaction that may be as large as the database.
    pub(super) async fn commit_patiently(mut self) -> Result<()> {
        self.fetch_patiently(sql("COMMIT", [])).await.map(drop)
    }

    /// Runs a whole transaction in one trip: on PostgreSQL one statement, and on SQLite a script
    /// from `BEGIN` to `COMMIT`. After a broken constraint the connection can be used on.
    pub(super) async fn transact(&mut self, statement: Statement) -> Result<Vec<Row>> {
        self.0.state = State::Tainted;
        let rows = self.fetch(statement).await;
        if let Ok(_) | Err(StoreError::Constraint(_)) = rows {
            if rows.is_err() && matches!(self.0.link()?, Link::Sqlite(_)) {
                self.fetch(sql("ROLLBACK", [])).await?;
            }
            self.0.state = State::Ready;
        }
        rows
    }

    /// Runs a statement and returns its rows, if it has any.
    pub(super) async fn fetch(&mut self, statement: Statement) -> Result<Vec<Row>> {
        let rows = timeout(STATEMENT, self.fetch_patiently(statement)).await;
        rows.unwrap_or_else(|_| {
            self.0.state = State::Silent;
            Err(StoreError::TimedOut)
        })
    }

    /// Runs a statement whose time grows with the database.
    pub(super) async fn fetch_patiently(&mut self, statement: Statement) -> Result<Vec<Row>> {
        let before = self.0.state;
        let rows = self.stream(statement)?.try_collect().await;
        self.0.state = if rows.is_ok() { before } else { State::Tainted };
        rows
    }

    /// Runs statements in turn and returns all their rows.
    pub(super) async fn fetch_each(&mut self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for statement in statements {
            rows.append(&mut self.fetch(statement).await?);
        }
        Ok(rows)
    }

    /// Runs a statement that gives one integer, in a column named `value`.
    pub(super) async fn integer(&mut self, statement: Statement) -> Result<i64> {
        self.fetch(statement).await?.first().ok_or_else(|| damaged("counters.value"))?.get("value")
    }

    /// Runs a statement for as long as it takes.
    pub(super) fn stream(&mut self, statement: Statement) -> Result<BoxStream<'_, Result<Row>>> {
        if self.0.state == State::Ready {
            self.0.state = State::Busy;
        }
        Ok(self.0.link()?.stream(statement))
    }

    /// The driver's own connection, which is closed afterwards.
    pub(super) fn driver(&mut self) -> Result<&mut Link> {
        self.0.state = State::Tainted;
        self.0.link()
    }
}
