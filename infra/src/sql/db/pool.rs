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

use super::link::{Link, Source};
use super::timeouts::{CONNECTION_WAIT, PING, STATEMENT};
use super::{Result, StoreError};

/// A connection that lay idle for longer may have died with a restart of the server.
const TRUSTED_FOR: Duration = Duration::from_millis(100);

pub(crate) struct Pool {
    source: Source,
    size: u32,
    /// One for each connection that is in use, or that the database has not yet let go of.
    permits: Arc<Semaphore>,
    idle: Mutex<Vec<(Link, Instant)>>,
    /// A socket dies with the runtime that opened it. So that a caller's runtime may stop while
    /// others still use the pool, all are opened in this one.
    home: Handle,
}

impl Pool {
    pub(crate) fn new(source: Source, size: u32) -> Arc<Self> {
        let permits = Arc::new(Semaphore::new(size as usize));
        Arc::new(Self { source, size, permits, idle: Mutex::default(), home: Handle::current() })
    }

    /// Takes a connection, with which the permit of the caller's `lane` is given back.
    pub(crate) async fn lease(
        self: &Arc<Self>,
        lane: Option<OwnedSemaphorePermit>,
    ) -> Result<Lease> {
        let permits = [Some(permit(&self.permits, CONNECTION_WAIT).await?), lane];
        let mut lease = Lease { link: None, state: State::Ready, permits, pool: Arc::clone(self) };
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
            lease.link = Some(lease.pool.source.connect().await?);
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

/// What would become of a connection if its user let go of it now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    /// It serves the next user at once.
    Ready,
    /// It serves the next user once the statement under way has ended.
    Busy,
    /// It is inside a transaction, or has failed, and is closed.
    Tainted,
    /// It has stopped answering, and is abandoned.
    Silent,
}

/// The use of one connection.
pub(crate) struct Lease {
    pub(crate) state: State,
    link: Option<Link>,
    permits: [Option<OwnedSemaphorePermit>; 2],
    pool: Arc<Pool>,
}

impl Lease {
    pub(crate) fn link(&mut self) -> Result<&mut Link> {
        self.link.as_mut().ok_or(StoreError::Closed)
    }
}

impl Drop for Lease {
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
