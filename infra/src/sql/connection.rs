//! A connection to either database, which never returns to its pool inside a transaction.

use std::time::Duration;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use sqlx::pool::PoolConnection;
use sqlx::{Postgres, Sqlite};
use tokio::time::timeout;

use super::error::{Result, StoreError};
use super::row::Row;
use super::statement::{Dialects, Statement, sql};

/// Far above any statement's time, so that only a database that has gone silent reaches it.
const PATIENCE: Duration = Duration::from_secs(10);

const BEGIN: Dialects =
    Dialects { sqlite: "BEGIN IMMEDIATE", postgres: "BEGIN ISOLATION LEVEL READ COMMITTED" };
const SNAPSHOT: Dialects =
    Dialects { sqlite: "BEGIN", postgres: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" };

pub(super) enum Link {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

pub(super) struct Connection {
    link: Link,
    /// Set from before `BEGIN` is sent until `COMMIT` is answered, and after a silence. Dropping
    /// the connection then closes it, which rolls back wherever its user was cancelled.
    tainted: bool,
}

impl Connection {
    pub(super) const fn new(link: Link) -> Self {
        Self { link, tainted: false }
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
        self.tainted = true;
        self.fetch(begin.with([])).await?;
        Ok(self)
    }

    pub(super) async fn commit(mut self) -> Result<()> {
        self.fetch(sql("COMMIT", [])).await?;
        self.tainted = false;
        Ok(())
    }

    /// Runs statements as one transaction, and returns all their rows.
    pub(super) async fn transact(mut self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        let all = |begin| [sql(begin, [])].into_iter().chain(statements).chain([sql("COMMIT", [])]);
        self.tainted = true;
        let rows = match self.link {
            // Each call is a trip to SQLite's thread and back, which costs more than a statement.
            Link::Sqlite(_) => self.fetch(Statement::script(all(BEGIN.sqlite))).await,
            Link::Postgres(_) => self.fetch_each(all(BEGIN.postgres).collect()).await,
        };
        self.tainted = match &rows {
            Ok(_) => false,
            Err(StoreError::Constraint(_)) => self.fetch(sql("ROLLBACK", [])).await.is_err(),
            Err(_) => true,
        };
        rows
    }

    /// Commits a transaction that may be as large as the database.
    pub(super) async fn commit_patiently(mut self) -> Result<()> {
        self.fetch_patiently(sql("COMMIT", [])).await.map(drop)
    }

    /// Runs a statement and returns its rows, if it has any.
    pub(super) async fn fetch(&mut self, statement: Statement) -> Result<Vec<Row>> {
        let rows = timeout(PATIENCE, self.stream(statement).try_collect()).await;
        self.tainted |= rows.is_err();
        rows.map_err(|_| StoreError::TimedOut)?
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
        let rows = self.fetch(statement).await?;
        rows.first().ok_or_else(|| StoreError::Damaged("counters.value".to_owned()))?.get("value")
    }

    /// Runs a statement for as long as it takes.
    pub(super) fn stream(&mut self, statement: Statement) -> BoxStream<'_, Result<Row>> {
        match &mut self.link {
            Link::Sqlite(link) => {
                statement.for_sqlite().fetch(&mut **link).map_ok(Row::Sqlite).err_into().boxed()
            }
            Link::Postgres(link) => {
                statement.for_postgres().fetch(&mut **link).map_ok(Row::Postgres).err_into().boxed()
            }
        }
    }

    /// Runs a statement whose time grows with the database.
    pub(super) async fn fetch_patiently(&mut self, statement: Statement) -> Result<Vec<Row>> {
        self.stream(statement).try_collect().await
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        match &mut self.link {
            Link::Sqlite(link) if self.tainted => link.close_on_drop(),
            Link::Postgres(link) if self.tainted => link.close_on_drop(),
            _ => {}
        }
    }
}
