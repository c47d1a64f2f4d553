//! Opening a database, and its pools of connections.

use std::fs::OpenOptions;
use std::future::poll_fn;
use std::io;
use std::path::Path;
use std::pin::pin;
use std::time::Duration;

use sqlx::pool::PoolOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection as _, Executor, PgPool, Postgres, SqlitePool};
use tokio::runtime::Handle;

use super::connection::{Connection, Link};
use super::error::{Result, StoreError};
use super::row::Row;
use super::statement::{Statement, sql};

const SQLITE_READERS: u32 = 4;
const POSTGRES_CONNECTIONS: u32 = 8;
/// How long a request waits for a connection before it is told to come back later.
const WAIT: Duration = Duration::from_secs(3);
/// Enough for the common lengths of every batched statement.
const STATEMENTS: usize = 400;

/// Whether opening a database may create it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// Make the file and the tables if they are missing.
    OrCreate,
    /// Refuse anything that a server has not set up.
    Existing,
}

/// One connection for appends, so that they never wait behind reads, and a pool for the rest.
#[derive(Clone)]
pub(super) enum Database {
    Sqlite { writer: SqlitePool, readers: SqlitePool },
    Postgres { writer: PgPool, others: PgPool, home: Handle },
}

impl Database {
    pub(super) async fn open(url: &str, opening: Opening) -> Result<Self> {
        match url.split_once(':') {
            Some(("sqlite", rest)) if rest.contains(":memory:") || rest.contains("mode=memory") => {
                Err(StoreError::InMemory)
            }
            Some(("sqlite", _)) => Self::open_sqlite(url.parse()?, opening).await,
            Some(("postgres" | "postgresql", _)) => {
                Self::open_postgres(url.parse()?, opening).await
            }
            _ => Err(StoreError::UnknownScheme),
        }
    }

    pub(super) async fn open_sqlite(
        options: SqliteConnectOptions,
        opening: Opening,
    ) -> Result<Self> {
        let path = options.get_filename();
        let found = match opening {
            Opening::OrCreate => prepare_private(path),
            Opening::Existing => path.metadata().map(drop),
        };
        found.map_err(|cause| StoreError::File { path: path.to_owned(), cause })?;

        let options = options
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(WAIT)
            .statement_cache_capacity(STATEMENTS)
            .row_buffer_size(512)
            .disable_statement_logging();
        // Rarer checkpoints write a busy page back once instead of many times.
        let mut writing = options.clone().pragma("wal_autocheckpoint", "8192");
        writing = writing.pragma("journal_size_limit", "67108864").pragma("cache_size", "-4096");
        writing = writing.pragma("temp_store", "MEMORY");
        if opening == Opening::OrCreate {
            writing = writing.journal_mode(SqliteJournalMode::Wal);
        }
        let writer = pool(1).connect_with(writing).await?;
        // Only a server reads several things at once, and each reader has a thread and a cache.
        let readers = if opening == Opening::OrCreate { SQLITE_READERS } else { 1 };
        let readers = pool(readers).connect_lazy_with(options);
        let database = Self::Sqlite { writer, readers };
        database.migrate(opening).await.map(|()| database)
    }

    async fn open_postgres(options: PgConnectOptions, opening: Opening) -> Result<Self> {
        let options = options.statement_cache_capacity(STATEMENTS).disable_statement_logging();
        // A pool would hide the cause of a failure behind its retries.
        let probe = tokio::time::timeout(WAIT, options.connect()).await;
        probe.map_err(|_| StoreError::TimedOut)??.close().await?;
        let [writer, others] =
            [1, POSTGRES_CONNECTIONS].map(|n| postgres_pool(n).connect_lazy_with(options.clone()));
        let database = Self::Postgres { writer, others, home: Handle::current() };
        database.migrate(opening).await.map(|()| database)
    }

    /// On PostgreSQL an advisory lock lines up nodes that start together.
    async fn migrate(&self, opening: Opening) -> Result<()> {
        let probe = sql("SELECT 1 FROM events, counters WHERE 1 = 0", []);
        if opening == Opening::Existing && self.fetch(probe).await.is_err() {
            return Err(StoreError::Foreign);
        }
        match self {
            Self::Sqlite { writer, .. } => sqlx::migrate!("migrations/sqlite").run(writer).await?,
            Self::Postgres { writer, .. } => {
                sqlx::migrate!("migrations/postgres").run(writer).await?;
            }
        }
        if opening == Opening::OrCreate {
            // A locked or read-only database should fail now, and not at the first move.
            self.try_writing().await?;
        }
        Ok(())
    }

    pub(super) async fn read(&self) -> Result<Connection> {
        Ok(Connection::new(match self {
            Self::Sqlite { readers, .. } => Link::Sqlite(readers.acquire().await?),
            Self::Postgres { others, home, .. } => acquire(others, home).await?,
        }))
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

    /// The connection for appends.
    pub(super) async fn writer(&self) -> Result<Connection> {
        Ok(Connection::new(match self {
            Self::Sqlite { writer, .. } => Link::Sqlite(writer.acquire().await?),
            Self::Postgres { writer, home, .. } => acquire(writer, home).await?,
        }))
    }

    /// Fails unless the database takes a write. The counter that it raises may skip values.
    pub(super) async fn try_writing(&self) -> Result<()> {
        let mut trial = self.begin().await?;
        trial.fetch(sql("UPDATE counters SET value = value + 1 WHERE name = 'counts'", [])).await?;
        trial.commit().await
    }

    /// Starts a transaction for any other write. SQLite has one writer for all.
    pub(super) async fn begin(&self) -> Result<Connection> {
        match self {
            Self::Sqlite { .. } => self.writer().await?.begin().await,
            Self::Postgres { .. } => self.read().await?.begin().await,
        }
    }

    pub(super) async fn close(&self) {
        match self {
            Self::Sqlite { writer, readers } => {
                readers.close().await;
                writer.close().await;
            }
            Self::Postgres { writer, others, .. } => {
                others.close().await;
                writer.close().await;
            }
        }
    }
}

impl std::fmt::Debug for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if matches!(self, Self::Sqlite { .. }) { "SQLite" } else { "PostgreSQL" })
    }
}

/// A socket dies with the runtime that opened it. So that a caller's runtime may stop while others
/// still use the pool, all are opened in the store's own.
async fn acquire(pool: &PgPool, home: &Handle) -> Result<Link> {
    let mut acquiring = pin!(pool.acquire());
    let acquired = poll_fn(|context| {
        let _at_home = home.enter();
        acquiring.as_mut().poll(context)
    });
    Ok(Link::Postgres(acquired.await?))
}

fn pool<DB: sqlx::Database>(size: u32) -> PoolOptions<DB> {
    PoolOptions::new().max_connections(size).acquire_timeout(WAIT).test_before_acquire(false)
}

fn postgres_pool(size: u32) -> PoolOptions<Postgres> {
    /// An acknowledged move must be on disk, and a frozen node must not hold locks for ever.
    const SETTINGS: &str = "SET client_min_messages = warning;
        SET idle_in_transaction_session_timeout = '30s';
        SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off'";
    pool::<Postgres>(size)
        .after_connect(|link, _| Box::pin(async move { link.execute(SETTINGS).await.map(drop) }))
        // A connection that lay idle may have died with a restart of the server.
        .before_acquire(|link, about| {
            Box::pin(async move {
                Ok(about.idle_for < Duration::from_millis(100) || link.ping().await.is_ok())
            })
        })
}

/// Makes a file that is missing or empty readable by its owner alone. SQLite gives its side files
/// the same mode.
fn prepare_private(path: &Path) -> io::Result<()> {
    if path.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(());
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create(true).truncate(false).open(path)?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    file.sync_all()
}
