//! Due work: "come back to this at that time", written with the change that needs it.
//!
//! Every node sweeps the store for what is due, so a dead node strands nothing. Doing something
//! twice must therefore be harmless.

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::duty::{Duty, Job, Round};
use super::store::Stored;
use super::{Error, WallClock};
use crate::time::Timestamp;

const SWEEP_EVERY: Duration = Duration::from_millis(250);
/// How long something is left alone after a failure that may pass, and after any other.
const RETRY_SOON: Duration = Duration::from_secs(1);
const RETRY_LATER: Duration = Duration::from_mins(1);
/// The most jobs of one worker that are under way or in line. The rest wait in the store.
const MOST_JOBS: usize = 2048;
/// A sweep starts no more than this, so that a backlog leaves room for what has just changed.
const MOST_JOBS_BY_SWEEP: usize = 1024;

/// How many matches one worker reads at once after a sweep. Any number can fall due together, and
/// reads for play must not wait behind them all.
pub(super) const SWEPT_READS: usize = 2;

/// How something stands after it has been tended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tended {
    /// It needs nothing now.
    Done,
    /// It is still due, but there is no point in trying before this time.
    NotBefore(Timestamp),
}

/// One kind of due work.
#[async_trait]
pub(super) trait Worker: Send + Sync + 'static {
    const NAME: &'static str;
    /// How many jobs are worked on at once. The rest wait in line.
    const AT_ONCE: usize = MOST_JOBS;
    type Id: Copy + Eq + Hash + Display + Send + Sync;

    /// What is due by `now`.
    fn due(&self, now: Timestamp) -> DuePages<'_, Self::Id>;

    /// Does what is due, which may be nothing.
    async fn work(&self, id: Self::Id) -> Result<Tended, Error>;

    /// Like [`Worker::work`], for something that has just changed and that someone may be waiting for.
    async fn work_promptly(&self, id: Self::Id) -> Result<Tended, Error> {
        self.work(id).await
    }
}

/// Why a job runs.
#[derive(Clone, Copy)]
enum Cause {
    Change,
    Sweep,
}

/// What is due, as the store gives it.
pub(super) type DuePages<'a, Id> = BoxStream<'a, Stored<Vec<Id>>>;

/// What is due, where one query is enough for a sweep.
pub(super) fn one_page<'a, Id>(
    page: impl Future<Output = Stored<Vec<Id>>> + Send + 'a,
) -> DuePages<'a, Id> {
    stream::once(page).boxed()
}

/// What is due, where `read` gives the page after an entry, until a page is empty.
pub(super) fn all_pages<'a, Id, Page>(
    read: impl Fn(Option<(Timestamp, Id)>) -> Page + Send + 'a,
) -> DuePages<'a, Id>
where
    Id: Copy + Send + 'a,
    Page: Future<Output = Stored<Vec<(Timestamp, Id)>>> + Send + 'a,
{
    let next = move |after| {
        let page = read(after);
        async move {
            let page = page.await?;
            Ok(page.last().map(|&last| (page.iter().map(|&(_, id)| id).collect(), Some(last))))
        }
    };
    stream::try_unfold(None, next).boxed()
}

/// Starts a worker's jobs, one at a time for each id.
pub(super) struct Scheduler<W: Worker> {
    pub(super) worker: W,
    clock: Arc<dyn WallClock>,
    /// The jobs under way, and whether each was asked for again meanwhile.
    running: Mutex<HashMap<W::Id, bool>>,
    turns: Semaphore,
    /// What sweeps pass over for now.
    resting: Mutex<HashMap<W::Id, Timestamp>>,
    failures: Mutex<Vec<Error>>,
}

impl<W: Worker> Scheduler<W> {
    pub(super) fn new(worker: W, clock: Arc<dyn WallClock>) -> Arc<Self> {
        let (running, resting, failures) = Default::default();
        let turns = Semaphore::new(W::AT_ONCE);
        Arc::new(Self { worker, clock, running, turns, resting, failures })
    }

    /// The job for something that has just changed, unless one under way will do it.
    pub(super) fn wake(self: &Arc<Self>, id: W::Id) -> Option<Job> {
        self.start(id, Cause::Change)
    }

    fn start(self: &Arc<Self>, id: W::Id, cause: Cause) -> Option<Job> {
        let mut running = self.running.lock();
        if let Some(again) = running.get_mut(&id) {
            *again = true;
        } else if running.len() < MOST_JOBS {
            running.insert(id, false);
            return Some(Box::pin(Arc::clone(self).run(id, cause)));
        }
        None
    }

    async fn run(self: Arc<Self>, id: W::Id, mut cause: Cause) {
        loop {
            let _turn = self.turns.acquire().await;
            let work = match mem::replace(&mut cause, Cause::Change) {
                Cause::Change => self.worker.work_promptly(id),
                Cause::Sweep => self.worker.work(id),
            };
            let tended = work.await.unwrap_or_else(|error| {
                let pause = if error.is_transient() { RETRY_SOON } else { RETRY_LATER };
                tracing::debug!(duty = W::NAME, %id, %error, "due work failed");
                self.failures.lock().push(error);
                Tended::NotBefore(self.now() + pause)
            });
            match tended {
                Tended::NotBefore(time) => self.resting.lock().insert(id, time),
                Tended::Done => self.resting.lock().remove(&id),
            };
            let mut running = self.running.lock();
            if running.insert(id, false) != Some(true) {
                running.remove(&id);
                return;
            }
        }
    }

    /// Adds a job for all that is due, and returns how much that is.
    async fn sweep(self: &Arc<Self>, jobs: &mut Vec<Job>) -> Stored<u64> {
        let now = self.now();
        self.resting.lock().retain(|_, until| *until > now);
        let (mut due, mut pages) = (0, self.worker.due(now));
        while let Some(page) = pages.try_next().await? {
            for id in page {
                due += 1;
                if !self.resting.lock().contains_key(&id) && self.has_room_to_sweep(&id) {
                    jobs.extend(self.start(id, Cause::Sweep));
                }
            }
        }
        Ok(due)
    }

    fn has_room_to_sweep(&self, id: &W::Id) -> bool {
        let running = self.running.lock();
        running.len() < MOST_JOBS_BY_SWEEP && !running.contains_key(id)
    }

    fn now(&self) -> Timestamp {
        self.clock.now().into()
    }
}

#[async_trait]
impl<W: Worker> Duty for Scheduler<W> {
    fn name(&self) -> &'static str {
        W::NAME
    }

    async fn round(self: Arc<Self>) -> Round {
        let mut round = Round::resting(SWEEP_EVERY);
        match self.sweep(&mut round.jobs).await {
            Ok(due) => round.backlog = Some(due),
            Err(failure) => round.failures.push(failure.into()),
        }
        round.failures.append(&mut self.failures.lock());
        round
    }
}
