//! A connection to either database, which never returns to its pool inside a transaction.

use futures_util::stream::BoxStream;
use tokio::time::timeout;

use super::link::Link;
use super::pool::{Lease, State};
use super::timeouts::STATEMENT;
use super::{Dialects, Result, Row, Statement, StoreError, damaged, sql};

const BEGIN: Dialects =
    Dialects { sqlite: "BEGIN IMMEDIATE", postgres: "BEGIN ISOLATION LEVEL READ COMMITTED" };
const SNAPSHOT: Dialects =
    Dialects { sqlite: "BEGIN", postgres: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" };

/// Dropping it inside a transaction closes it, which rolls back wherever its user was cancelled.
pub(crate) struct Connection(pub(super) Lease);

impl Connection {
    pub(crate) fn is_postgres(&mut self) -> bool {
        matches!(self.0.link(), Ok(Link::Postgres(..)))
    }

    /// Starts a transaction that will write.
    pub(crate) async fn begin(self) -> Result<Self> {
        self.start(BEGIN).await
    }

    /// Starts a transaction in which all reads see one moment.
    pub(crate) async fn snapshot(self) -> Result<Self> {
        self.start(SNAPSHOT).await
    }

    async fn start(mut self, begin: Dialects) -> Result<Self> {
        self.0.state = State::Tainted;
        self.fetch(begin.with([])).await?;
        Ok(self)
    }

    pub(crate) async fn commit(self) -> Result<()> {
        self.end(vec![sql("COMMIT", [])]).await.map(drop)
    }

    pub(crate) async fn roll_back(self) -> Result<()> {
        self.end(vec![sql("ROLLBACK", [])]).await.map(drop)
    }

    pub(crate) async fn commit_if(self, is_wanted: bool) -> Result<()> {
        if is_wanted { self.commit().await } else { self.roll_back().await }
    }

    /// Runs statements of which the last ends the transaction.
    pub(crate) async fn end(mut self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        self.fetch_each(statements).await.inspect(|_| self.0.state = State::Ready)
    }

    /// Runs one statement as a transaction of its own. After a broken constraint the connection
    /// can be used on.
    pub(crate) async fn transact(&mut self, statement: Statement) -> Result<Vec<Row>> {
        self.0.state = State::Tainted;
        let rows = self.fetch(statement).await;
        if let Ok(_) | Err(StoreError::Constraint(_)) = rows {
            self.0.state = State::Ready;
        }
        rows
    }

    /// Runs a whole transaction in one trip to SQLite's thread.
    pub(crate) async fn transact_on_sqlite<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&rusqlite::Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Link::Sqlite(thread) = self.0.link()? else { return Err(StoreError::Closed) };
        let done = thread.call(|connection| {
            super::sqlite::fetch(connection, [BEGIN.with([])])?;
            let outcome = work(connection);
            let end = if outcome.is_ok() { "COMMIT" } else { "ROLLBACK" };
            let ended = super::sqlite::fetch(connection, [sql(end, [])]);
            outcome.and_then(|outcome| ended.map(|_| outcome))
        });
        self.0.state = State::Tainted;
        let outcome = timeout(STATEMENT, done).await.map_err(|_| StoreError::TimedOut)?;
        outcome.inspect(|_| self.0.state = State::Ready)
    }

    /// Runs a statement and returns its rows, if it has any.
    pub(crate) async fn fetch(&mut self, statement: Statement) -> Result<Vec<Row>> {
        self.fetch_each(vec![statement]).await
    }

    /// Runs statements in turn and returns all their rows.
    pub(crate) async fn fetch_each(&mut self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        let rows = timeout(STATEMENT, self.fetch_patiently(statements)).await;
        rows.unwrap_or_else(|_| {
            self.0.state = State::Silent;
            Err(StoreError::TimedOut)
        })
    }

    /// Runs statements whose time grows with the database.
    pub(crate) async fn fetch_patiently(&mut self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        let before = self.0.state;
        let rows = self.busy()?.fetch(statements).await;
        self.0.state = if rows.is_ok() { before } else { State::Tainted };
        rows
    }

    /// Runs a statement that gives one integer, in a column named `value`.
    pub(crate) async fn integer(&mut self, statement: Statement) -> Result<i64> {
        self.fetch(statement).await?.first().ok_or_else(|| damaged("value"))?.get("value")
    }

    /// Runs a statement for as long as it takes.
    pub(crate) fn stream(&mut self, statement: Statement) -> Result<BoxStream<'_, Result<Row>>> {
        Ok(self.busy()?.stream(statement))
    }

    fn busy(&mut self) -> Result<&mut Link> {
        if self.0.state == State::Ready {
            self.0.state = State::Busy;
        }
        self.0.link()
    }
}
