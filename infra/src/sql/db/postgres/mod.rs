//! A PostgreSQL server, and the sessions that a node holds on it.

mod tls;
mod url;

use std::env;
use std::sync::Arc;
use std::time::Duration;

use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor, PgConnection};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

use super::link::Link;
use super::timeouts::CONNECTION_WAIT;
use crate::sql::db::{Result, StoreError};

/// An acknowledged move must be on disk. Compiling would take longer than any of the queries.
const SETTINGS: &str = "SET client_min_messages = warning;
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '30s';
    SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'";

/// A node neither waits long for a lock nor, if it freezes, holds one for long.
const NODE_SETTINGS: &str =
    "SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '5s'";

/// Ends the session that holds the tag `$1`, and gives a row if it has to be left for now. To end
/// a commit that waits for a standby would show a move as stored that a failover would lose.
const TERMINATE: &str = "WITH session AS MATERIALIZED (
        SELECT pid, wait_event FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND objsubid = 1
            AND (classid::BIGINT << 32 | objid::BIGINT) = $1
    )
    SELECT pid FROM session
    WHERE CASE WHEN wait_event = 'SyncRep' THEN TRUE ELSE pg_terminate_backend(pid) IS NULL END";

const TERMINATE_AGAIN_AFTER: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub(crate) struct Server {
    options: Arc<PgConnectOptions>,
    is_for_a_node: bool,
    /// Held with the one extra connection through which other sessions are ended.
    terminating: Arc<Mutex<()>>,
}

impl Server {
    /// A command that an operator runs may wait for locks, and a node may not.
    pub(crate) fn new(url: &str, is_for_a_node: bool) -> Result<Self> {
        // A stock PgBouncer refuses the setting, and floats travel in binary anyway.
        let options = url::parse(url, |name| env::var(name).ok())?;
        let options = options.extra_float_digits(None).disable_statement_logging();
        Ok(Self { options: options.into(), is_for_a_node, terminating: Arc::default() })
    }

    /// The options for one new connection. Setting the mode makes the driver read the certificates
    /// again, which may have been replaced on disk.
    pub(crate) fn options(&self) -> PgConnectOptions {
        (*self.options).clone().ssl_mode(self.options.get_ssl_mode())
    }

    /// The host, the port and the name of the database.
    pub(super) fn location(&self) -> String {
        let options = &self.options;
        let name = options.get_database().unwrap_or(options.get_username());
        format!("{}:{}/{name}", options.get_host(), options.get_port())
    }

    pub(crate) async fn connect(&self, is_writer: bool) -> Result<Link> {
        promptly(async {
            let mut connection = self.options().connect().await?;
            connection.execute(SETTINGS).await?;
            if self.is_for_a_node {
                // A session on a standby would go on answering from the past, even once the
                // address leads to the primary again.
                if connection.fetch_optional("SELECT WHERE pg_is_in_recovery()").await?.is_some() {
                    connection.close().await?;
                    return Err(StoreError::Unwritable("it is a standby".to_owned()));
                }
                connection.execute(NODE_SETTINGS).await?;
            }
            if is_writer {
                // PostgreSQL would plan each small batch anew, which is slower than writing it.
                connection.execute("SET plan_cache_mode = force_generic_plan").await?;
            }
            let backend = self.tag(&mut connection).await?;
            Ok(Link::Postgres(connection, backend))
        })
        .await
    }

    /// Marks a session with a random advisory lock, by which it can be found again. Its process id
    /// would not do, because a pooler hands the process on to other clients.
    pub(crate) async fn tag(&self, session: &mut PgConnection) -> Result<Backend> {
        let tag = (getrandom::u64().map_err(std::io::Error::other)? >> 1).cast_signed();
        sqlx::query("SELECT pg_advisory_lock_shared($1)").bind(tag).execute(session).await?;
        Ok(Backend { server: self.clone(), tag })
    }
}

/// The server's end of a connection. Closing the socket does not end it while it waits for a lock
/// or a standby, or if a proxy in between has gone silent.
pub(crate) struct Backend {
    server: Server,
    tag: i64,
}

impl Backend {
    /// Ends it, and waits for as long as that is neither done nor hopeless.
    pub(crate) async fn terminate(self) {
        let mut has_warned = false;
        loop {
            match self.is_left_waiting().await {
                Ok(true) if !has_warned => {
                    tracing::warn!("a commit is waiting for a synchronous standby");
                    has_warned = true;
                }
                Ok(true) | Err(StoreError::TimedOut) => {}
                Ok(false) => return,
                Err(error) => return tracing::debug!(%error, "an old session may be left behind"),
            }
            sleep(TERMINATE_AGAIN_AFTER).await;
        }
    }

    async fn is_left_waiting(&self) -> Result<bool> {
        let _alone = self.server.terminating.lock().await;
        promptly(async {
            let mut connection = self.server.options().connect().await?;
            let left = sqlx::query(TERMINATE).bind(self.tag).fetch_all(&mut connection).await?;
            connection.close().await?;
            Ok(!left.is_empty())
        })
        .await
    }
}

/// Gives up on work that takes longer than a new connection may.
pub(crate) async fn promptly<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(CONNECTION_WAIT, work).await.map_err(|_| StoreError::TimedOut)?
}
