//! The one task that writes a node's appends, many in one commit.

use std::sync::Arc;
use std::time::Instant;

use futures_util::future::join;
use kharman_domain::app::{Append, Appended, Result, catch_panic};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::batch::{self, Written};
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
    meters: Meters,
}

/// A batch whose appends wait for their answers.
struct Batch {
    written: Result<Written>,
    answers: Vec<oneshot::Sender<Result<Appended>>>,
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
        let shared = Arc::new(Shared { database, commits, keys, health, meters });
        tokio::spawn(Arc::clone(&shared).write(receivers));
        Self { queues, shared }
    }

    pub(crate) async fn append(&self, append: Append) -> Result<Appended> {
        let (answer, outcome) = oneshot::channel();
        self.queues.send((append, answer))?;
        outcome.await.map_err(|_| StoreError::Closed)?
    }

    /// Commits a batch of nothing.
    pub(crate) async fn probe(&self) -> Result<()> {
        self.shared.commit(Vec::new()).await?.publish(&self.shared.commits)?;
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
    async fn commit(&self, appends: Vec<Append>) -> Result<Written> {
        Ok(batch::commit(&self.database, &self.commits, &self.keys, appends).await?)
    }

    /// Starts the next batch before it answers the last. The answers wake other threads, which
    /// would otherwise take the cores while the database has nothing to do.
    async fn write(self: Arc<Self>, mut queues: Receivers) {
        let mut next = self.commit_next(&mut queues).await;
        while let Some(last) = next {
            (next, ()) = join(self.commit_next(&mut queues), self.answer(last)).await;
        }
    }

    /// Waits for a batch and commits it. It gives `None` once the writer is dropped.
    async fn commit_next(&self, queues: &mut Receivers) -> Option<Batch> {
        let mut waiting = queues.next_batch().await?;
        // Every node takes its locks in this order, so no two can deadlock.
        waiting.sort_by_key(|(append, _)| append.id);
        let (appends, mut answers): (Vec<_>, Vec<_>) = waiting.into_iter().unzip();
        self.meters.batch_size.observe(f64::from(u32::try_from(appends.len()).unwrap_or(0)));
        self.health.lock().committing_since = Some(Instant::now());
        let written = catch_panic(self.commit(appends)).await;
        *self.health.lock() = Health { has_failed: written.is_err(), committing_since: None };
        if written.is_err() {
            // Those still queued would only wait for the same failure.
            answers.extend(queues.drain().map(|(_, answer)| answer));
        }
        Some(Batch { written, answers })
    }

    async fn answer(&self, Batch { written, answers }: Batch) {
        match catch_panic(async { Ok(written?.publish(&self.commits)?) }).await {
            Ok(outcomes) => {
                for (answer, outcome) in answers.into_iter().zip(outcomes) {
                    self.meters.appends.inc_by((outcome == Ok(Appended::Stored)).into());
                    self.meters.conflicts.inc_by((outcome == Ok(Appended::Conflict)).into());
                    answer.send(outcome).ok();
                }
            }
            Err(error) => {
                for answer in answers {
                    answer.send(Err(error.clone())).ok();
                }
            }
        }
    }
}
