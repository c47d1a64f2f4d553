//! The one task that writes a node's appends, many in one commit.

use std::sync::Arc;
use std::time::Instant;

use kharman_domain::app::Chore;
use kharman_domain::app::store::{Append, Appended, Stored, Unavailable};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::batch;
use super::database::Database;
use super::error::{Result, StoreError};
use super::queues::{self, Senders};
use super::roster::Roster;
use super::timeouts::CONNECTION_WAIT;
use super::wakeups::Announcer;
use crate::Meters;

#[derive(Debug)]
pub(super) struct Writer {
    queues: Senders,
    health: Arc<Mutex<Health>>,
}

#[derive(Debug, Default, Clone, Copy)]
struct Health {
    /// Whether the last commit failed.
    has_failed: bool,
    committing_since: Option<Instant>,
}

impl Writer {
    /// Starts the task, which ends when the writer is dropped.
    pub(super) fn start(
        database: Database,
        roster: Arc<Roster>,
        announcer: Option<Announcer>,
        meters: Meters,
    ) -> Self {
        let (senders, mut queues) = queues::open();
        let health = Arc::<Mutex<Health>>::default();
        let writer = Self { queues: senders, health: Arc::clone(&health) };
        tokio::spawn(async move {
            while let Some(mut jobs) = queues.next_batch().await {
                // Every node takes its locks in this order, so no two can deadlock.
                jobs.sort_by_key(|(append, _)| append.id);
                let (appends, answers): (Vec<_>, Vec<_>) = jobs.into_iter().unzip();
                meters.batch_size.observe(f64::from(u32::try_from(appends.len()).unwrap_or(0)));
                health.lock().committing_since = Some(Instant::now());
                let committed = batch::commit(&database, &roster, &appends).await;
                *health.lock() = Health { has_failed: committed.is_err(), committing_since: None };
                match committed {
                    Ok(outcomes) => {
                        for ((append, answer), outcome) in appends.iter().zip(answers).zip(outcomes)
                        {
                            answer.send(Ok(outcome)).ok();
                            record(append, outcome, announcer.as_ref(), &meters);
                        }
                    }
                    Err(error) => {
                        // Those still queued would only wait for the same failure.
                        let waiting = queues.drain().map(|(_, answer)| answer);
                        let error = Unavailable::from(error);
                        for answer in answers.into_iter().chain(waiting) {
                            answer.send(Err(error.clone())).ok();
                        }
                    }
                }
            }
        });
        writer
    }

    pub(super) async fn append(&self, append: Append) -> Stored<Appended> {
        let (answer, outcome) = oneshot::channel();
        self.queues.send((append, answer))?;
        outcome.await.map_err(|_| StoreError::Closed)?
    }

    /// Fails while appends hang or fail.
    pub(super) async fn check(&self, database: &Database) -> Result<()> {
        let health = *self.health.lock();
        if health.committing_since.is_some_and(|since| since.elapsed() > CONNECTION_WAIT) {
            return Err(StoreError::TimedOut);
        }
        // A node that is not ready gets no moves, so nothing else would show that writes work again.
        if health.has_failed {
            batch::probe_write(database).await?;
            database.try_writing().await?;
            self.health.lock().has_failed = false;
        }
        Ok(())
    }
}

fn record(append: &Append, outcome: Appended, announcer: Option<&Announcer>, meters: &Meters) {
    if outcome == Appended::Conflict {
        meters.conflicts.inc();
    } else if outcome == Appended::Stored {
        meters.appends.inc();
        if let Some(announcer) = announcer {
            announcer.announce(Chore::Notice(append.id, append.progress.seq));
            append.concerns.iter().for_each(|&player| announcer.announce(Chore::Wake(player)));
        }
    }
}
