//! Since when players have been able to move.
//!
//! A forfeit accuses a player, so a node makes one only if it knows that it could have taken the
//! move. A start, a pause, a slow or failed write and a refusal for overload are all outages. The
//! latest is kept in the store, so that every node grants the grace that one of them shows.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;

use super::duty::{Duty, Round};
use super::store::Stored;
use super::{Agenda, Error, WallClock};
use crate::time::Timestamp;

const BEAT_EVERY: Duration = Duration::from_millis(250);
/// A gap between two beats, or a write, that takes longer than this is an outage.
const STALL: Duration = Duration::from_secs(1);
/// An outage that is stored as further ahead than this came from a wrong clock.
const MOST_SKEW: Duration = Duration::from_secs(10);

pub(super) struct Uptime {
    agenda: Arc<dyn Agenda>,
    clock: Arc<dyn WallClock>,
    /// The latest outage of this node, and the latest of any that the store is known to hold.
    own_outage: AtomicI64,
    shared_outage: AtomicI64,
    writes_begun: AtomicU64,
    writes_ended: AtomicU64,
    probes_begun: AtomicU64,
    /// Held during a probe. It is the number of the last one that passed.
    probe: tokio::sync::Mutex<u64>,
    /// Absent until the first beat.
    pulse: Mutex<Option<Pulse>>,
}

#[derive(Clone, Copy)]
struct Pulse {
    at: Timestamp,
    /// So many writes had begun by this time, and not all of them have been seen to end.
    awaited: (u64, Timestamp),
    is_stalled: bool,
}

impl Uptime {
    pub(super) fn new(agenda: Arc<dyn Agenda>, clock: Arc<dyn WallClock>) -> Self {
        Self {
            agenda,
            clock,
            own_outage: AtomicI64::default(),
            shared_outage: AtomicI64::default(),
            writes_begun: AtomicU64::default(),
            writes_ended: AtomicU64::default(),
            probes_begun: AtomicU64::default(),
            probe: tokio::sync::Mutex::default(),
            pulse: Mutex::default(),
        }
    }

    /// Records that a player could not have moved just now.
    pub(super) fn note_outage(&self) {
        self.own_outage.store(self.now().millis(), Relaxed);
    }

    /// Runs a write, which is an outage if it fails and for as long as it hangs.
    pub(super) async fn watch<T>(&self, write: impl Future<Output = Stored<T>>) -> Stored<T> {
        struct Ending<'a>(&'a AtomicU64);
        impl Drop for Ending<'_> {
            fn drop(&mut self) {
                self.0.fetch_add(1, Relaxed);
            }
        }
        self.writes_begun.fetch_add(1, Relaxed);
        let _ending = Ending(&self.writes_ended);
        write.await.inspect_err(|_| self.note_outage())
    }

    /// The latest outage that every node honours, and so the one to show to clients.
    pub(super) fn last_shared_outage(&self) -> Timestamp {
        Timestamp::from_millis(self.shared_outage.load(Relaxed))
    }

    /// The latest outage that this node knows of, which is `now` if it has missed its beat.
    pub(super) fn last_outage(&self, now: Timestamp) -> Timestamp {
        if self.pulse.lock().is_some_and(|pulse| pulse.at + STALL < now) {
            return now;
        }
        self.last_own_outage().max(self.last_shared_outage())
    }

    /// Checks that a move could be stored, and learns of other nodes' outages. Callers who come
    /// during a probe share the next one, so that many deadlines at once do not flood the writer.
    pub(super) async fn probe(&self) -> Stored<()> {
        let begun_before = self.probes_begun.load(Relaxed);
        let mut last_passed = self.probe.lock().await;
        if *last_passed <= begun_before {
            let (number, asked) = (self.probes_begun.fetch_add(1, Relaxed) + 1, self.now());
            self.watch(self.agenda.probe_write()).await?;
            self.publish().await?;
            if asked + STALL < self.now() {
                self.note_outage();
            }
            *last_passed = number;
        }
        Ok(())
    }

    async fn publish(&self) -> Stored<()> {
        let exchange = self.agenda.record_outage(self.last_own_outage(), self.now() + MOST_SKEW);
        self.shared_outage.store(self.watch(exchange).await?.millis(), Relaxed);
        Ok(())
    }

    /// Writes only if the store is behind this node, or ahead of the time.
    async fn keep_in_step(&self) -> Stored<()> {
        let stored = self.agenda.last_outage().await.inspect_err(|_| self.note_outage())?;
        if stored < self.last_own_outage() || self.now() + MOST_SKEW < stored {
            return self.publish().await;
        }
        self.shared_outage.store(stored.millis(), Relaxed);
        Ok(())
    }

    /// Returns how long the node has been stalled, if a stall has just come to light.
    fn beat(&self) -> Option<Duration> {
        let now = self.now();
        let begun = (self.writes_begun.load(Relaxed), now);
        let mut pulse = self.pulse.lock();
        let Some(last) = *pulse else {
            self.note_outage();
            *pulse = Some(Pulse { at: now, awaited: begun, is_stalled: false });
            return None;
        };
        let hangs = self.writes_ended.load(Relaxed) < last.awaited.0;
        let (awaited, since) =
            if hangs { (last.awaited, last.awaited.1) } else { (begun, last.at) };
        let is_stalled = since + STALL < now;
        if is_stalled {
            self.note_outage();
        }
        *pulse = Some(Pulse { at: now, awaited, is_stalled });
        (is_stalled && !last.is_stalled).then(|| now.since(since))
    }

    fn last_own_outage(&self) -> Timestamp {
        Timestamp::from_millis(self.own_outage.load(Relaxed))
    }

    fn now(&self) -> Timestamp {
        self.clock.now().into()
    }
}

#[async_trait]
impl Duty for Uptime {
    fn name(&self) -> &'static str {
        "uptime"
    }

    /// A store that is slow to answer delays the next beat, and so shows as a stall too.
    async fn round(self: Arc<Self>) -> Round {
        let mut round = Round::resting(BEAT_EVERY);
        round.failures.extend(self.beat().map(Error::Stalled));
        round.failures.extend(self.keep_in_step().await.err().map(Error::from));
        round
    }
}
