//! Telling other nodes to look at the log now, through PostgreSQL's `NOTIFY`.
//!
//! A wake-up holds only its sender, and may be lost. It is sent outside the commit's transaction,
//! because transactions that notify all queue on one lock.

use std::convert::Infallible;
use std::sync::Weak;
use std::time::Duration;

use sqlx::postgres::{PgListener, PgPoolOptions};
use sqlx::{Acquire, Executor};
use tokio::time::{sleep, timeout};

use crate::sql::SqlStore;
use crate::sql::db::postgres::{Backend, Server, promptly};
use crate::sql::db::{Result, StoreError, params, sql};

const LISTEN: &str = "LISTEN kharman";
/// Under load this gathers many commits into one wake-up. A lone one goes out at once.
const PAUSE: Duration = Duration::from_millis(4);
/// After this long without a wake-up, the listener checks that its connection still answers.
const CHECK_AFTER: Duration = Duration::from_secs(5);
const RECONNECT_AFTER: Duration = Duration::from_millis(250);

impl SqlStore {
    /// Sends and takes wake-ups for as long as it is polled. SQLite has no other node.
    pub async fn exchange_wakeups(&self) {
        if let Some(server) = &self.database.postgres {
            tokio::join!(self.announce(), self.listen(server));
        }
    }

    async fn announce(&self) {
        loop {
            self.commits.committed.notified().await;
            let notify =
                sql("SELECT pg_notify('kharman', $1)", params![self.commits.node.to_string()]);
            if let Err(error) = self.database.fetch(notify).await {
                tracing::debug!(%error, "a wake-up was lost");
            }
            sleep(PAUSE).await;
        }
    }

    async fn listen(&self, server: &Server) {
        loop {
            match promptly(subscribe(server)).await {
                Ok((listener, backend)) => {
                    let Err(error) = self.relay(listener).await;
                    tracing::debug!(%error, "not listening for wake-ups");
                    backend.terminate().await;
                }
                Err(error) => tracing::debug!(%error, "not listening for wake-ups"),
            }
            sleep(RECONNECT_AFTER).await;
        }
    }

    async fn relay(&self, mut listener: PgListener) -> Result<Infallible> {
        let node = self.commits.node.to_string();
        loop {
            let Ok(received) = timeout(CHECK_AFTER, listener.try_recv()).await else {
                // Listening twice changes nothing.
                promptly(async { Ok(listener.execute(LISTEN).await?) }).await?;
                continue;
            };
            let lost = || StoreError::Unreachable("the connection was lost".to_owned());
            if received?.ok_or_else(lost)?.payload() != node
                && let Some(tail) = self.commits.tail.get().and_then(Weak::upgrade)
            {
                tail.wake();
            }
        }
    }
}

async fn subscribe(server: &Server) -> Result<(PgListener, Backend)> {
    // The driver's listener takes its connection only from a pool of the driver's.
    let pool = PgPoolOptions::new().max_connections(1).connect_lazy_with(server.options());
    let mut listener = PgListener::connect_with(&pool).await?;
    listener.eager_reconnect(false);
    let backend = server.tag(listener.acquire().await?).await?;
    listener.execute(LISTEN).await?;
    Ok((listener, backend))
}
