//! Since when players have been able to move.
//!
//! A forfeit accuses a player, so a node makes one only if it knows that it could have taken the
//! move. A start, a pause, a slow or failed move and a refusal for overload are all outages. An
//! outage is a commit, so every node grants the grace and every feed shows the later deadlines.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU64};
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;

use crate::app::{CommitLog, Environment, Error, Result, Tail, Task};
use crate::time::Timestamp;

const BEAT_EVERY: Duration = Duration::from_millis(250);
/// A gap between two beats, or a move's write, that takes longer than this is an outage.
const STALL: Duration = Duration::from_secs(1);
/// An outage that is stored as further ahead than this came from a wrong clock.
pub const MAX_CLOCK_SKEW: Duration = Duration::from_secs(10);

pub(crate) struct Uptime {
    log: Arc<dyn CommitLog>,
    tail: Arc<Tail>,
    environment: Environment,
    /// The latest outage of this node, in milliseconds since 1970.
    own_outage: AtomicI64,
    writes: Writes,
    probes_begun: AtomicU64,
    /// Held during a probe. It is the number of the last one that passed.
    probe: tokio::sync::Mutex<u64>,
    beat: Mutex<Beat>,
}

#[derive(Default)]
struct Writes {
    begun: AtomicU64,
    ended: AtomicU64,
}

#[derive(Clone, Copy)]
struct Beat {
    at: Timestamp,
    /// This many writes had begun by this time, and not all of them have been seen to end.
    awaited: (u64, Timestamp),
    is_stalled: bool,
    /// Every other beat reads the log, which keeps an idle node to two queries a second.
    reads_log: bool,
}

impl Uptime {
    pub(crate) fn new(
        log: Arc<dyn CommitLog>,
        tail: Arc<Tail>,
        environment: Environment,
    ) -> Arc<Self> {
        let at = environment.now();
        let beat = Beat { at, awaited: (0, at), is_stalled: false, reads_log: false }.into();
        let (own_outage, writes, probes_begun, probe) = Default::default();
        Arc::new(Self { log, tail, environment, own_outage, writes, probes_begun, probe, beat })
    }

    /// Commits the outage that ends with this node's start. A database that takes no writes thus
    /// fails the start, and not the first move.
    pub(crate) async fn start(&self) -> Result<()> {
        self.note_outage();
        self.log.record_outage(self.own_outage()).await
    }

    /// Records that a player could not have moved just now.
    pub(crate) fn note_outage(&self) {
        self.own_outage.store(self.environment.now().millis(), Relaxed);
    }

    /// Runs a move's write, which is an outage if the store fails it and for as long as it hangs.
    pub(crate) async fn watch<T>(&self, write: impl Future<Output = Result<T>>) -> Result<T> {
        struct Ending<'a>(&'a AtomicU64);
        impl Drop for Ending<'_> {
            fn drop(&mut self) {
                self.0.fetch_add(1, Relaxed);
            }
        }
        self.writes.begun.fetch_add(1, Relaxed);
        let _ending = Ending(&self.writes.ended);
        let written = write.await;
        if written.as_ref().is_err_and(Error::is_transient) {
            self.note_outage();
        }
        written
    }

    /// The latest outage that this node knows of, which is `now` if it has missed its beat.
    pub(crate) fn last_outage(&self, now: Timestamp) -> Timestamp {
        if self.beat.lock().at + STALL < now {
            return now;
        }
        self.own_outage().max(self.tail.head().outage)
    }

    /// Checks that a move could be stored, and learns of other nodes' outages. Callers who come
    /// during a probe share the next one, so that many deadlines at once do not flood the writer.
    pub(crate) async fn probe(&self) -> Result<()> {
        let begun_before = self.probes_begun.load(Relaxed);
        let mut last_passed = self.probe.lock().await;
        if *last_passed <= begun_before {
            let number = self.probes_begun.fetch_add(1, Relaxed) + 1;
            let asked = self.environment.now();
            self.watch(self.log.probe()).await?;
            if asked + STALL < self.environment.now() {
                self.note_outage();
            }
            self.share().await?;
            *last_passed = number;
        }
        Ok(())
    }

    /// Reads the log, and commits this node's outage if the stored one is older or in the future.
    async fn share(&self) -> Result<()> {
        self.tail.sync().await.inspect_err(|_| self.note_outage())?;
        let (stored, own) = (self.tail.head().outage, self.own_outage());
        let now = self.environment.now();
        // Each commit of an outage is sent to every feed with a near deadline, so one that goes on
        // is committed twice in the shortest grace, and again when it ends.
        let can_wait = own < stored + STALL / 2 && now < own + BEAT_EVERY;
        if (stored < own && !can_wait) || now + MAX_CLOCK_SKEW < stored {
            self.log.record_outage(own).await?;
            self.tail.sync().await?;
        }
        Ok(())
    }

    /// Returns the new beat, and how long the node has been stalled if that has just come to light.
    fn beat(&self) -> (Beat, Option<Duration>) {
        let now = self.environment.now();
        let begun = (self.writes.begun.load(Relaxed), now);
        let mut beat = self.beat.lock();
        let hangs = self.writes.ended.load(Relaxed) < beat.awaited.0;
        let (awaited, since) =
            if hangs { (beat.awaited, beat.awaited.1) } else { (begun, beat.at) };
        let is_stalled = since + STALL < now;
        if is_stalled {
            self.note_outage();
        }
        let new_stall = (is_stalled && !beat.is_stalled).then(|| now.since(since));
        *beat = Beat { at: now, awaited, is_stalled, reads_log: !beat.reads_log };
        (*beat, new_stall)
    }

    fn own_outage(&self) -> Timestamp {
        Timestamp::from_millis(self.own_outage.load(Relaxed))
    }
}

#[async_trait]
impl Task for Uptime {
    fn name(&self) -> &'static str {
        "uptime"
    }

    /// A store that is slow to answer delays the next beat, and so shows as a stall too.
    async fn round(self: Arc<Self>) -> Result<Duration> {
        let (beat, stall) = self.beat();
        let is_needed = beat.reads_log || self.tail.head().outage < self.own_outage();
        let shared = if is_needed { self.share().await } else { Ok(()) };
        stall.map_or(shared, |stall| Err(Error::Stalled(stall))).map(|()| BEAT_EVERY)
    }
}
