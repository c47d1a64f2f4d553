//! A pool of connections in which every wait has an end.
//!
//! sqlx's own pool pings each connection that comes back, with no timeout. That doubles the round
//! trips of a batch, and a connection that has gone silent keeps its place for ever.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::connection::State;
use super::link::{Link, Source};
use super::timeouts::{CONNECTION_WAIT, PING};
use super::{Connection, Result, StoreError};

/// A connection that lay idle for longer may have died with a restart of the server.
const TRUSTED_FOR: Duration = Duration::from_millis(100);

pub(crate) struct Pool {
    source: Source,
    is_writer: bool,
    size: u32,
    /// One for each connection that is in use, or that the database has not yet let go of.
    permits: Arc<Semaphore>,
    pub(super) idle: Mutex<Vec<(Link, Instant)>>,
    /// A socket dies with the runtime that opened it. So that a caller's runtime may stop while
    /// others still use the pool, all are opened in this one.
    pub(super) home: Handle,
}

impl Pool {
    pub(crate) fn new(source: Source, is_writer: bool, size: u32) -> Arc<Self> {
        let permits = Arc::new(Semaphore::new(size as usize));
        let (idle, home) = (Mutex::default(), Handle::current());
        Arc::new(Self { source, is_writer, size, permits, idle, home })
    }

    /// Takes a connection, with which the permit of the caller's `lane` is given back.
    pub(crate) async fn lease(
        self: &Arc<Self>,
        lane: Option<OwnedSemaphorePermit>,
    ) -> Result<Connection> {
        let permits = [Some(permit(&self.permits, CONNECTION_WAIT).await?), lane];
        let mut lease = Connection { link: None, state: State::Ready, permits, pool: self.clone() };
        let idle = self.idle.lock().pop();
        if let Some((link, since)) = idle {
            let is_trusted = matches!(link, Link::Sqlite(_)) || since.elapsed() < TRUSTED_FOR;
            lease.link = Some(link);
            if is_trusted {
                return Ok(lease);
            }
            lease.state = State::Busy;
            if let Ok(Ok(())) = timeout(PING, lease.link()?.ping()).await {
                lease.state = State::Ready;
                return Ok(lease);
            }
            // This connection is dead, and so are those that have been idle for longer.
            let others = mem::take(&mut *self.idle.lock()).into_iter().map(|(link, _)| link);
            for link in others.chain(lease.link.take()) {
                self.home.spawn(link.abandon());
            }
            lease.state = State::Ready;
        }
        let connecting = self.home.spawn(async move {
            lease.link = Some(lease.pool.source.connect(lease.pool.is_writer).await?);
            Ok(lease)
        });
        connecting.await.map_err(|_| StoreError::Closed)?
    }

    /// Waits for every connection to come back, and closes it.
    pub(crate) async fn close(&self) {
        let _all = self.permits.acquire_many(self.size).await;
        self.permits.close();
        let idle = mem::take(&mut *self.idle.lock());
        for (link, _) in idle {
            link.close().await;
        }
    }
}

pub(crate) async fn permit(of: &Arc<Semaphore>, wait: Duration) -> Result<OwnedSemaphorePermit> {
    let acquired = timeout(wait, Arc::clone(of).acquire_owned()).await;
    acquired.map_err(|_| StoreError::Busy)?.map_err(|_| StoreError::Closed)
}
