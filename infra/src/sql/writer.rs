//! The one task that writes a node's appends, all that are waiting in one commit.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kharman_domain::app::store::{Append, Appended, Stored, Unavailable};
use tokio::sync::{mpsc, oneshot};

use super::batch;
use super::database::Database;
use super::players::Roster;
use super::wakeups::Announcer;
use crate::Meters;

/// The most appends in one commit.
const BATCH: usize = 256;
/// The most appends that may wait. Past it, a quick refusal beats a long queue.
const QUEUE: usize = 4096;

type Job = (Append, oneshot::Sender<Stored<Appended>>);

#[derive(Debug)]
pub(super) struct Writer {
    queue: mpsc::Sender<Job>,
    /// Whether the last commit failed.
    pub(super) has_failed: Arc<AtomicBool>,
}

impl Writer {
    /// Starts the task, which ends when the writer is dropped.
    pub(super) fn start(
        database: Database,
        roster: Arc<Roster>,
        announcer: Option<Announcer>,
        meters: Meters,
    ) -> Self {
        let (sender, mut queue) = mpsc::channel::<Job>(QUEUE);
        let has_failed = Arc::new(AtomicBool::new(false));
        let writer = Self { queue: sender, has_failed: Arc::clone(&has_failed) };
        tokio::spawn(async move {
            let mut jobs = Vec::with_capacity(BATCH);
            while queue.recv_many(&mut jobs, BATCH).await > 0 {
                // Every node takes its locks in this order, so no two can deadlock.
                jobs.sort_by_key(|(append, _)| append.id);
                let (appends, answers): (Vec<_>, Vec<_>) = jobs.drain(..).unzip();
                meters.batch_size.observe(f64::from(u32::try_from(appends.len()).unwrap_or(0)));
                let committed = batch::commit(&database, &roster, &appends).await;
                has_failed.store(committed.is_err(), Ordering::Relaxed);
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
                        let queued = (0..QUEUE).map_while(|_| queue.try_recv().ok());
                        let error = Unavailable::from(error);
                        for answer in answers.into_iter().chain(queued.map(|(_, answer)| answer)) {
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
        let refusal = |why: &str| Unavailable(why.to_owned());
        self.queue.try_send((append, answer)).map_err(|_| Unavailable::queue_full())?;
        outcome.await.map_err(|_| refusal("the writer has stopped"))?
    }
}

fn record(append: &Append, outcome: Appended, announcer: Option<&Announcer>, meters: &Meters) {
    if outcome == Appended::Conflict {
        meters.conflicts.inc();
    } else if outcome == Appended::Stored {
        meters.appends.inc();
        if let Some(announcer) = announcer {
            announcer.announce(append.id, append.progress.seq);
        }
    }
}
