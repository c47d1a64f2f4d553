//! Due work: "come back to this at that time", written with the change that needs it.
//!
//! Every node sweeps the store for what is due, so a dead node strands nothing. Doing a job twice
//! must therefore be harmless.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, mem};

use async_trait::async_trait;
use parking_lot::Mutex;
use strum::{EnumDiscriminants, VariantArray};
use tokio::sync::Semaphore;

use super::catch_panic;
use crate::app::{Commit, Environment, Jobs, Observer, Pool, Result, Runtime, Tail, Task, Touch};
use crate::matches::MatchId;
use crate::player::PlayerId;
use crate::time::Timestamp;
use crate::tournament::TournamentId;

const SWEEP_EVERY: Duration = Duration::from_millis(250);
/// While nothing is committed or about to fall due, only one round in this many asks the store.
const IDLE_ROUNDS: u8 = 4;
/// How long a job is left alone after a failure that may pass, and after any other.
const RETRY_SOON: Duration = Duration::from_secs(1);
const RETRY_LATER: Duration = Duration::from_mins(1);
/// The most jobs of one kind that are under way or in line. The rest wait in the store.
const MAX_JOBS: usize = 2048;
/// A sweep starts no more than this, so that a backlog leaves room for what has just changed.
const MAX_SWEPT_JOBS: usize = 1024;
/// How many jobs a page from the store holds, unless it is the last.
pub const DUE_PAGE: u32 = 256;

/// A piece of due work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumDiscriminants)]
#[strum_discriminants(name(JobKind), derive(VariantArray))]
pub enum Job {
    /// Enforce a match's deadlines.
    Clock(MatchId),
    /// Move for a match's bots.
    Bot(MatchId),
    /// Create an arranged match, or enforce its deadline to join.
    Arrangement(MatchId),
    /// The same for a tournament's table. A whole round's fall due together.
    Table(MatchId),
    /// Pair or expire seeks.
    Pool(Pool),
    /// Record how a tournament's tables ended, and create the next.
    Tournament(TournamentId),
    /// Take a suspended or erased player out of all that they are in.
    Withdrawal(PlayerId),
    /// Review a finished match.
    Review(MatchId),
}

impl JobKind {
    /// What logs and metrics call it.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Clock => "clocks",
            Self::Bot => "bots",
            Self::Arrangement => "arrangements",
            Self::Table => "tournament tables",
            Self::Pool => "seeks",
            Self::Tournament => "tournaments",
            Self::Withdrawal => "withdrawals",
            Self::Review => "reviews",
        }
    }

    /// How many jobs of this kind a node works on at once.
    const fn concurrency(self) -> usize {
        match self {
            // With fewer, one caller could set deadlines much faster than they are enforced.
            Self::Arrangement => 128,
            // With more, a round of a large tournament would take every connection to the store.
            Self::Table => 4,
            // A node then leases only what it can start on.
            Self::Review => 1,
            Self::Clock | Self::Bot | Self::Pool | Self::Tournament | Self::Withdrawal => MAX_JOBS,
        }
    }
}

/// The id of what the job is about.
impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clock(id)
            | Self::Bot(id)
            | Self::Arrangement(id)
            | Self::Table(id)
            | Self::Review(id) => id.fmt(f),
            Self::Pool(id) => id.fmt(f),
            Self::Tournament(id) => id.fmt(f),
            Self::Withdrawal(id) => id.fmt(f),
        }
    }
}

/// Finds what is due. A match is due once, as a [`Job::Clock`], for its deadlines and its bots.
#[async_trait]
pub trait JobStore: Send + Sync {
    /// When the first job of each kind is due, for the kinds that have any.
    async fn first_due(&self) -> Result<Vec<(JobKind, Timestamp)>>;

    /// The page of jobs that are due by `now` and follow `after`, the longest waiting first.
    async fn due(
        &self,
        kind: JobKind,
        now: Timestamp,
        after: Option<(Timestamp, Job)>,
    ) -> Result<Vec<(Timestamp, Job)>>;

    /// Claims a costly job for this node `until` then, unless another holds it beyond `now`.
    async fn lease(&self, job: Job, now: Timestamp, until: Timestamp) -> Result<bool>;
}

/// How a job has come out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Done,
    /// It may still be due, but there is no point in trying before this time.
    NotBefore(Timestamp),
}

/// Why a job runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trigger {
    /// Something has just changed, and someone may be waiting for the job.
    Change,
    Sweep,
}

/// Starts due jobs, and never the same one twice at once.
pub(crate) struct Scheduler {
    store: Arc<dyn JobStore>,
    jobs: Jobs,
    runtime: Arc<dyn Runtime>,
    tail: Arc<Tail>,
    environment: Environment,
    /// One for each kind, so that a deadline never waits behind a bot.
    queues: Vec<Queue>,
    /// The jobs that sweeps pass over for now.
    resting: Mutex<HashMap<Job, Timestamp>>,
    last_sweep: Mutex<LastSweep>,
}

struct Queue {
    /// The jobs under way or in line, and whether each was asked for again meanwhile.
    started: Mutex<HashMap<Job, bool>>,
    permits: Semaphore,
}

#[derive(Default)]
struct LastSweep {
    position: i64,
    first_due: Option<Timestamp>,
    rounds_to_skip: u8,
}

impl Scheduler {
    pub(crate) fn new(
        store: Arc<dyn JobStore>,
        jobs: Jobs,
        runtime: Arc<dyn Runtime>,
        tail: Arc<Tail>,
        environment: Environment,
    ) -> Arc<Self> {
        let queue = |kind: &JobKind| Queue {
            started: Mutex::default(),
            permits: Semaphore::new(kind.concurrency()),
        };
        let queues = JobKind::VARIANTS.iter().map(queue).collect();
        let (resting, last_sweep) = Default::default();
        Arc::new(Self { store, jobs, runtime, tail, environment, queues, resting, last_sweep })
    }

    /// Starts a job unless too many are. If it is under way, a change makes it run once more.
    pub(crate) fn start(self: &Arc<Self>, job: Job, trigger: Trigger) {
        let limit = if trigger == Trigger::Sweep { MAX_SWEPT_JOBS } else { MAX_JOBS };
        let mut started = self.queue(job).started.lock();
        if let Some(again) = started.get_mut(&job) {
            *again |= trigger == Trigger::Change;
        } else if started.len() < limit {
            started.insert(job, false);
            self.runtime.spawn(Box::pin(Arc::clone(self).run(job, trigger)));
        }
    }

    async fn run(self: Arc<Self>, job: Job, mut trigger: Trigger) {
        let (queue, name) = (self.queue(job), JobKind::from(job).name());
        loop {
            let _permit = queue.permits.acquire().await;
            let work = self.jobs.work(job, mem::replace(&mut trigger, Trigger::Change));
            let outcome = catch_panic(work).await.unwrap_or_else(|error| {
                tracing::debug!(duty = name, id = %job, %error, "due work failed");
                self.runtime.report(name, &error);
                let pause = if error.is_transient() { RETRY_SOON } else { RETRY_LATER };
                Outcome::NotBefore(self.environment.now() + pause)
            });
            match outcome {
                Outcome::NotBefore(time) => self.resting.lock().insert(job, time),
                Outcome::Done => self.resting.lock().remove(&job),
            };
            let mut started = queue.started.lock();
            if started.insert(job, false) != Some(true) {
                started.remove(&job);
                return;
            }
        }
    }

    /// Starts the due jobs of one kind, and returns how many there are.
    async fn sweep(self: &Arc<Self>, kind: JobKind, now: Timestamp) -> Result<u64> {
        let (mut count, mut after) = (0, None);
        loop {
            let page = self.store.due(kind, now, after).await?;
            for &(_, job) in &page {
                let bot = if let Job::Clock(id) = job { Some(Job::Bot(id)) } else { None };
                for job in bot.into_iter().chain([job]) {
                    if !self.resting.lock().contains_key(&job) {
                        self.start(job, Trigger::Sweep);
                    }
                }
            }
            (count, after) = (count + page.len() as u64, page.last().copied());
            if page.is_empty() {
                return Ok(count);
            }
        }
    }

    fn is_idle(&self, position: i64, now: Timestamp) -> bool {
        let mut last = self.last_sweep.lock();
        let may_skip = last.rounds_to_skip > 0;
        last.rounds_to_skip = last.rounds_to_skip.saturating_sub(1);
        may_skip && last.position == position && last.first_due.is_none_or(|due| now < due)
    }

    fn queue(&self, job: Job) -> &Queue {
        &self.queues[JobKind::from(job) as usize]
    }
}

#[async_trait]
impl Task for Scheduler {
    fn name(&self) -> &'static str {
        "scheduler"
    }

    async fn round(self: Arc<Self>) -> Result<Duration> {
        let (position, now) = (self.tail.head().position.number, self.environment.now());
        if self.is_idle(position, now) {
            return Ok(SWEEP_EVERY);
        }
        self.resting.lock().retain(|_, until| *until > now);
        let firsts = self.store.first_due().await?;
        for &kind in JobKind::VARIANTS.iter().filter(|&&kind| kind != JobKind::Bot) {
            let is_due = firsts.iter().any(|&(other, due)| other == kind && due <= now);
            let count = if is_due { self.sweep(kind, now).await? } else { 0 };
            self.runtime.set_backlog(kind.name(), count);
            if kind == JobKind::Clock {
                self.runtime.set_backlog(JobKind::Bot.name(), count);
            }
        }
        let first_due = firsts.iter().map(|&(_, due)| due).min();
        *self.last_sweep.lock() =
            LastSweep { position, first_due, rounds_to_skip: IDLE_ROUNDS - 1 };
        Ok(SWEEP_EVERY)
    }
}

/// The node that brings a bot's turn about plays it at once.
impl Observer for Scheduler {
    fn apply(self: Arc<Self>, commit: &Commit) {
        for update in commit.touches.iter().filter_map(Touch::update) {
            if update.state.waiting_bot().is_some() {
                self.start(Job::Bot(update.state.id()), Trigger::Change);
            }
        }
    }

    fn reset(&self) {
        self.resting.lock().clear();
    }
}
