//! The aggregate runner: load, decide, append, and decide again after a conflict.
//!
//! Folded aggregates are cached, so that a command needs no read. A cached one may be behind its
//! log, so it is never trusted alone: a success is confirmed by its append, and a refusal or a
//! read by asking for newer events.

use std::convert::Infallible;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::retry::Author;
use super::store::Unavailable;
use super::{Error, WallClock};
use crate::matches::Seq;
use crate::proof::EventHash;
use crate::time::Timestamp;

/// The most aggregates of one kind that a node keeps folded.
pub(super) const CAPACITY: usize = 16_384;

/// A conflict means that another command succeeded, so this many in a row mean overload.
const MOST_ATTEMPTS: usize = 64;

/// The fold of a chain of events.
pub(super) trait Aggregate {
    type Id: Copy + Eq + Hash;
    type Event;

    fn id(&self) -> Self::Id;
    fn seq(&self) -> Seq;
    fn head(&self) -> EventHash;
    /// Whether it will never have another event.
    fn is_over(&self) -> bool;
}

/// Where the logs of one kind of aggregate are kept.
pub(super) trait Journal {
    type State: Aggregate;
    /// What an append has to tell beside the new state.
    type Note;

    /// Folds a whole log.
    async fn load(&self, id: Id<Self>) -> Result<Self::State, Error>;

    /// Applies what has been appended since `state`; `None` if the log no longer leads through it.
    async fn catch_up(&self, state: Arc<Self::State>) -> Result<Option<Arc<Self::State>>, Error>;

    /// Stores `events` with the author's retry key; `None` unless the log ended at `before`.
    async fn append(
        &self,
        author: Author<'_>,
        before: &Self::State,
        events: Vec<Event<Self>>,
        now: Timestamp,
    ) -> Result<Option<(Arc<Self::State>, Self::Note)>, Error>;
}

type Id<J> = <<J as Journal>::State as Aggregate>::Id;
type Event<J> = <<J as Journal>::State as Aggregate>::Event;

pub(super) struct Runner<J: Journal> {
    pub(super) journal: J,
    clock: Arc<dyn WallClock>,
    cache: quick_cache::sync::Cache<Id<J>, Arc<Slot<J::State>>>,
    failed_appends: AtomicU64,
}

struct Slot<S> {
    /// Lines up this node's commands to the aggregate, which would otherwise conflict and retry.
    turn: tokio::sync::Mutex<()>,
    state: parking_lot::Mutex<Arc<S>>,
}

impl<S> Slot<S> {
    fn state(&self) -> Arc<S> {
        Arc::clone(&self.state.lock())
    }
}

impl<J: Journal> Runner<J> {
    pub(super) fn new(journal: J, clock: Arc<dyn WallClock>) -> Self {
        let cache = quick_cache::sync::Cache::new(CAPACITY);
        Self { journal, clock, cache, failed_appends: AtomicU64::new(0) }
    }

    /// The aggregate as this node last saw it.
    pub(super) async fn recent(&self, id: Id<J>) -> Result<Arc<J::State>, Error> {
        Ok(self.slot(id).await?.state())
    }

    pub(super) fn is_cached(&self, id: Id<J>) -> bool {
        self.cache.contains_key(&id)
    }

    /// The aggregate as this node last saw it, if that needs no read.
    pub(super) fn cached(&self, id: Id<J>) -> Option<Arc<J::State>> {
        self.cache.get(&id).map(|slot| slot.state())
    }

    /// The aggregate as it is now.
    pub(super) async fn current(&self, id: Id<J>) -> Result<Arc<J::State>, Error> {
        self.refresh(&*self.slot(id).await?).await
    }

    /// Appends what `decide` makes of the aggregate as it is now. There is no note if that is nothing.
    pub(super) async fn change<E: Into<Error>>(
        &self,
        author: Author<'_>,
        id: Id<J>,
        decide: impl Fn(&J::State, Timestamp) -> Result<Vec<Event<J>>, E>,
    ) -> Result<(Arc<J::State>, Option<J::Note>), Error> {
        let slot = self.slot(id).await?;
        let failed_before = self.failed_appends.load(Relaxed);
        let _turn = slot.turn.lock().await;
        // Fail at once, or each waiting command would sit through the same timeout in turn.
        if self.failed_appends.load(Relaxed) > failed_before {
            return Err(Unavailable("a write failed while this one waited".to_owned()).into());
        }
        for _ in 0..MOST_ATTEMPTS {
            let (state, now) = (slot.state(), self.clock.now().into());
            match decide(&state, now).map_err(Into::into) {
                Ok(events) if !events.is_empty() => {
                    let appended = self.journal.append(author, &state, events, now).await;
                    if let Err(Error::Unavailable(_)) = appended {
                        self.failed_appends.fetch_add(1, Relaxed);
                    }
                    if let Some((after, note)) = appended? {
                        self.advance(&slot, &after);
                        return Ok((after, Some(note)));
                    }
                    self.refresh(&slot).await?;
                }
                _ if self.refresh(&slot).await?.head() != state.head() => {}
                Ok(_) => return Ok((state, None)),
                Err(refusal) => return Err(refusal),
            }
        }
        Err(Error::Contended)
    }

    /// Caches an aggregate whose first events have just been stored.
    pub(super) fn created(&self, state: &Arc<J::State>) {
        self.keep(state);
    }

    async fn slot(&self, id: Id<J>) -> Result<Arc<Slot<J::State>>, Error> {
        match self.cache.get(&id) {
            Some(slot) => Ok(slot),
            None => Ok(self.keep(&Arc::new(self.journal.load(id).await?))),
        }
    }

    async fn refresh(&self, slot: &Slot<J::State>) -> Result<Arc<J::State>, Error> {
        let state = if let Some(state) = self.journal.catch_up(slot.state()).await? {
            state
        } else {
            // The database has gone back in time, as after a restore. It is the truth.
            let state = Arc::new(self.journal.load(slot.state().id()).await?);
            *slot.state.lock() = Arc::clone(&state);
            state
        };
        self.advance(slot, &state);
        Ok(state)
    }

    /// A slot that holds `state` or something newer. An aggregate that is over is not kept.
    fn keep(&self, state: &Arc<J::State>) -> Arc<Slot<J::State>> {
        let fresh =
            || Arc::new(Slot { turn: tokio::sync::Mutex::new(()), state: state.clone().into() });
        if state.is_over() {
            return fresh();
        }
        let Ok(slot) = self.cache.get_or_insert_with(&state.id(), || Ok::<_, Infallible>(fresh()));
        self.advance(&slot, state);
        slot
    }

    fn advance(&self, slot: &Slot<J::State>, newer: &Arc<J::State>) {
        if newer.is_over() {
            self.cache.remove(&newer.id());
        }
        let mut state = slot.state.lock();
        if state.seq() < newer.seq() {
            *state = Arc::clone(newer);
        }
    }
}
