//! The one task that writes a node's appends, many in one commit.

use std::sync::Arc;
use std::time::Instant;

use kharman_domain::app::{Append, Appended, Result, catch_panic};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::batch;
use super::known_keys::KnownKeys;
use super::queues::{self, Receivers, Senders};
use crate::Meters;
use crate::sql::core::Commits;
use crate::sql::db::timeouts::CONNECTION_WAIT;
use crate::sql::db::{Database, StoreError};

pub(crate) struct Writer {
    queues: Senders,
    shared: Arc<Shared>,
}

struct Shared {
    database: Database,
    commits: Arc<Commits>,
    keys: Arc<KnownKeys>,
    health: Mutex<Health>,
}

#[derive(Default, Clone, Copy)]
struct Health {
    /// Whether the last commit failed.
    has_failed: bool,
    committing_since: Option<Instant>,
}

impl Writer {
    /// Starts the task, which ends when the writer is dropped.
    pub(crate) fn start(database: Database, commits: Arc<Commits>, meters: Meters) -> Self {
        let (queues, receivers) = queues::open();
        let (keys, health) = (KnownKeys::new().into(), Mutex::default());
        let shared = Arc::new(Shared { database, commits, keys, health });
        tokio::spawn(Arc::clone(&shared).write(receivers, meters));
        Self { queues, shared }
    }

    pub(crate) async fn append(&self, append: Append) -> Result<Appended> {
        let (answer, outcome) = oneshot::channel();
        self.queues.send((append, answer))?;
        outcome.await.map_err(|_| StoreError::Closed)?
    }

    /// Commits a batch of nothing.
    pub(crate) async fn probe(&self) -> Result<()> {
        self.shared.commit(Vec::new()).await?;
        self.shared.health.lock().has_failed = false;
        Ok(())
    }

    /// Fails while appends hang or fail.
    pub(crate) async fn check(&self) -> Result<()> {
        let health = *self.shared.health.lock();
        if health.committing_since.is_some_and(|since| since.elapsed() > CONNECTION_WAIT) {
            return Err(StoreError::TimedOut.into());
        }
        // A node that is not ready gets no moves, so only this can show that writes work again.
        if health.has_failed { self.probe().await } else { Ok(()) }
    }
}

impl Shared {
    async fn commit(&self, appends: Vec<Append>) -> Result<Vec<Result<Appended>>> {
        Ok(batch::commit(&self.database, &self.commits, &self.keys, appends).await?)
    }

    async fn write(self: Arc<Self>, mut queues: Receivers, meters: Meters) {
        while let Some(mut waiting) = queues.next_batch().await {
            // Every node takes its locks in this order, so no two can deadlock.
            waiting.sort_by_key(|(append, _)| append.id);
            let (appends, answers): (Vec<_>, Vec<_>) = waiting.into_iter().unzip();
            meters.batch_size.observe(f64::from(u32::try_from(appends.len()).unwrap_or(0)));
            self.health.lock().committing_since = Some(Instant::now());
            let committed = catch_panic(self.commit(appends)).await;
            *self.health.lock() = Health { has_failed: committed.is_err(), committing_since: None };
            match committed {
                Ok(outcomes) => {
                    for (answer, outcome) in answers.into_iter().zip(outcomes) {
                        meters.appends.inc_by((outcome == Ok(Appended::Stored)).into());
                        meters.conflicts.inc_by((outcome == Ok(Appended::Conflict)).into());
                        answer.send(outcome).ok();
                    }
                }
                Err(error) => {
                    // Those still queued would only wait for the same failure.
                    for answer in answers.into_iter().chain(queues.drain().map(|(_, it)| it)) {
                        answer.send(Err(error.clone())).ok();
                    }
                }
            }
        }
    }
}
