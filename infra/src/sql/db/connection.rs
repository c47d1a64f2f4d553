//! A connection to either database, which never returns to its pool inside a transaction.

use std::mem;
use std::sync::Arc;
use std::time::Instant;

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::time::timeout;

use super::link::Link;
use super::pool::Pool;
use super::timeouts::STATEMENT;
use super::{Dialects, Result, Row, Statement, StoreError, damaged, sql, sqlite};

const BEGIN: Dialects =
    Dialects { sqlite: "BEGIN IMMEDIATE", postgres: "BEGIN ISOLATION LEVEL READ COMMITTED" };
const SNAPSHOT: Dialects =
    Dialects { sqlite: "BEGIN", postgres: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" };

/// What would become of a connection if its user let go of it now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// It serves the next user at once.
    Ready,
    /// It serves the next user once the statement under way has ended.
    Busy,
    /// It is inside a transaction, or has failed, and is closed.
    Tainted,
    /// It has stopped answering, and is abandoned.
    Silent,
}

/// Dropping it inside a transaction closes it, which rolls back wherever its user was cancelled.
pub(crate) struct Connection {
    pub(super) state: State,
    pub(super) link: Option<Link>,
    pub(super) permits: [Option<OwnedSemaphorePermit>; 2],
    pub(super) pool: Arc<Pool>,
}

impl Connection {
    pub(crate) const fn is_postgres(&self) -> bool {
        matches!(self.link, Some(Link::Postgres(..)))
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
        self.state = State::Tainted;
        self.fetch(sql(begin.of(&self), [])).await?;
        Ok(self)
    }

    pub(crate) async fn commit(self) -> Result<()> {
        self.end(sql("COMMIT", [])).await.map(drop)
    }

    pub(crate) async fn roll_back(self) -> Result<()> {
        self.end(sql("ROLLBACK", [])).await.map(drop)
    }

    /// Commits or else rolls back, and says which.
    pub(crate) async fn commit_if(self, is_wanted: bool) -> Result<bool> {
        self.end(sql(if is_wanted { "COMMIT" } else { "ROLLBACK" }, [])).await.map(|_| is_wanted)
    }

    /// Runs statements of which the last ends the transaction.
    pub(crate) async fn end(mut self, statements: impl Into<Vec<Statement>>) -> Result<Vec<Row>> {
        self.fetch(statements).await.inspect(|_| self.state = State::Ready)
    }

    /// Runs one statement as a transaction of its own. After a broken constraint the connection
    /// can be used on.
    pub(crate) async fn transact(&mut self, statement: Statement) -> Result<Vec<Row>> {
        self.state = State::Tainted;
        let rows = self.fetch(statement).await;
        if let Ok(_) | Err(StoreError::Constraint(_)) = rows {
            self.state = State::Ready;
        }
        rows
    }

    /// Runs a whole transaction in one trip to SQLite's thread.
    pub(crate) async fn transact_on_sqlite<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&rusqlite::Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Link::Sqlite(thread) = self.link()? else { return Err(StoreError::Closed) };
        let done = thread.call(|connection| {
            sqlite::fetch(connection, [sql(BEGIN.sqlite, [])])?;
            let outcome = work(connection);
            let end = if outcome.is_ok() { "COMMIT" } else { "ROLLBACK" };
            let ended = sqlite::fetch(connection, [sql(end, [])]);
            outcome.and_then(|outcome| ended.map(|_| outcome))
        });
        self.state = State::Tainted;
        let outcome = timeout(STATEMENT, done).await.map_err(|_| StoreError::TimedOut)?;
        outcome.inspect(|_| self.state = State::Ready)
    }

    /// Runs statements in turn and returns all their rows.
    pub(crate) async fn fetch(
        &mut self,
        statements: impl Into<Vec<Statement>>,
    ) -> Result<Vec<Row>> {
        let rows = timeout(STATEMENT, self.fetch_patiently(statements.into())).await;
        rows.unwrap_or_else(|_| {
            self.state = State::Silent;
            Err(StoreError::TimedOut)
        })
    }

    /// Runs statements whose time grows with the database.
    pub(crate) async fn fetch_patiently(&mut self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        let before = self.state;
        let rows = self.run(statements).await;
        self.state = if rows.is_ok() { before } else { State::Tainted };
        rows
    }

    async fn run(&mut self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        if let Link::Sqlite(thread) = self.busy()? {
            return thread.call(|connection| sqlite::fetch(connection, statements)).await;
        }
        let mut rows = Vec::new();
        for statement in statements {
            rows.append(&mut self.stream(statement)?.try_collect().await?);
        }
        Ok(rows)
    }

    /// Runs a statement that gives one integer, in a column named `value`.
    pub(crate) async fn integer(&mut self, statement: Statement) -> Result<i64> {
        self.fetch(statement).await?.first().ok_or_else(|| damaged("value"))?.get("value")
    }

    /// Runs a statement for as long as it takes, and holds only a few of its rows at a time.
    pub(crate) fn stream(&mut self, statement: Statement) -> Result<BoxStream<'_, Result<Row>>> {
        let thread = match self.busy()? {
            Link::Sqlite(thread) => thread,
            Link::Postgres(link, _) => return Ok(statement.run_on_postgres(link)),
        };
        let (sender, mut rows) = mpsc::channel(1024);
        let end = thread.call(move |connection| {
            let send = |row| sender.blocking_send(Ok(row)).map_err(|_| StoreError::Closed);
            sqlite::for_each_row(connection, &[statement], send)
        });
        let failure = stream::once(end).filter_map(async |end| end.err().map(Err));
        Ok(stream::poll_fn(move |context| rows.poll_recv(context)).chain(failure).boxed())
    }

    pub(super) fn link(&mut self) -> Result<&mut Link> {
        self.link.as_mut().ok_or(StoreError::Closed)
    }

    fn busy(&mut self) -> Result<&mut Link> {
        if self.state == State::Ready {
            self.state = State::Busy;
        }
        self.link()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Some(mut link) = self.link.take() else { return };
        if self.state == State::Ready {
            self.pool.idle.lock().push((link, Instant::now()));
            return;
        }
        // The permits stay taken meanwhile, or statements that nobody waits for would pile up.
        let (state, permits, pool) = (self.state, mem::take(&mut self.permits), self.pool.clone());
        self.pool.home.spawn(async move {
            let answers = state != State::Silent
                && timeout(STATEMENT, link.ping()).await.is_ok_and(|pong| pong.is_ok());
            match state {
                State::Busy if answers => pool.idle.lock().push((link, Instant::now())),
                _ if answers => link.close().await,
                _ => link.abandon().await,
            }
            drop(permits);
        });
    }
}
