//! The aggregate runner: load, decide, append, and decide again after a conflict.
//!
//! Folded aggregates are cached, so that a command needs no read. A cached one may be behind its
//! log, so a command never trusts it alone: a success is confirmed by its append, and a refusal by
//! asking for newer events.

use std::convert::Infallible;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use parking_lot::Mutex;
use quick_cache::sync::Cache;

use crate::app::{Author, Environment, Error, Result};
use crate::matches::Seq;
use crate::proof::EventHash;
use crate::time::Timestamp;

/// The most aggregates of one kind that a node keeps folded.
pub(crate) const RUNNER_CAPACITY: usize = 16_384;
/// A conflict means that another command succeeded, so this many in a row mean overload.
const MAX_ATTEMPTS: usize = 64;

/// The fold of a chain of events.
pub(crate) trait Aggregate {
    type Id: Copy + Eq + Hash;
    type Event;

    fn id(&self) -> Self::Id;
    fn seq(&self) -> Seq;
    fn head(&self) -> EventHash;
    /// Whether it will never have another event.
    fn is_over(&self) -> bool;
}

/// Where the logs of one kind of aggregate are kept.
pub(crate) trait Journal {
    type State: Aggregate;
    /// What an append gives beside the new state.
    type Note;

    /// Folds a whole log.
    async fn load(&self, id: Id<Self>) -> Result<Self::State>;

    /// Applies what has been appended since `state`; `None` if the log no longer leads through it.
    async fn catch_up(&self, state: Arc<Self::State>) -> Result<Option<Arc<Self::State>>>;

    /// Stores `events` with the author's retry key; `None` unless the log ended at `before`.
    async fn append(
        &self,
        author: Author<'_>,
        before: &Self::State,
        events: Vec<Decided<Self>>,
        now: Timestamp,
    ) -> Result<Option<(Arc<Self::State>, Self::Note)>>;
}

type Id<J> = <<J as Journal>::State as Aggregate>::Id;
type Decided<J> = <<J as Journal>::State as Aggregate>::Event;

pub(crate) struct Runner<J: Journal> {
    pub(crate) journal: J,
    environment: Environment,
    cache: Cache<Id<J>, Arc<Slot<J::State>>>,
    failed_appends: AtomicU64,
}

struct Slot<S> {
    /// Lines up this node's commands to the aggregate, which would otherwise conflict and retry.
    turn: tokio::sync::Mutex<()>,
    state: Mutex<Arc<S>>,
    /// How often the log was said to have grown elsewhere, and how many of those were read up on.
    doubts: AtomicU64,
    settled_doubts: AtomicU64,
}

impl<S> Slot<S> {
    fn new(state: &Arc<S>, is_in_doubt: bool) -> Arc<Self> {
        let (turn, settled_doubts) = Default::default();
        let doubts = u64::from(is_in_doubt).into();
        Arc::new(Self { turn, state: Arc::clone(state).into(), doubts, settled_doubts })
    }

    fn state(&self) -> Arc<S> {
        Arc::clone(&self.state.lock())
    }

    fn is_in_doubt(&self) -> bool {
        self.settled_doubts.load(SeqCst) < self.doubts.load(SeqCst)
    }
}

impl<J: Journal> Runner<J> {
    pub(crate) fn new(journal: J, environment: Environment) -> Arc<Self> {
        let cache = Cache::new(RUNNER_CAPACITY);
        Arc::new(Self { journal, environment, cache, failed_appends: AtomicU64::new(0) })
    }

    /// The aggregate as this node last saw it, if that needs no read.
    pub(crate) fn cached(&self, id: Id<J>) -> Option<Arc<J::State>> {
        self.cache.get(&id).map(|slot| slot.state())
    }

    /// The aggregate with every commit that the tail has read. It usually needs no query.
    pub(crate) async fn recent(&self, id: Id<J>) -> Result<Arc<J::State>> {
        self.settled(&*self.slot(id).await?).await
    }

    /// The aggregate as it is now.
    pub(crate) async fn current(&self, id: Id<J>) -> Result<Arc<J::State>> {
        self.refresh(&*self.slot(id).await?).await
    }

    /// Appends what `decide` makes of the aggregate as it is now, with a note if that is anything.
    pub(crate) async fn change<E: Into<Error>>(
        &self,
        author: Author<'_>,
        id: Id<J>,
        decide: impl Fn(&J::State, Timestamp) -> Result<Vec<Decided<J>>, E>,
    ) -> Result<(Arc<J::State>, Option<J::Note>)> {
        let slot = self.slot(id).await?;
        let failed_before = self.failed_appends.load(SeqCst);
        let _turn = slot.turn.lock().await;
        // Fail at once, or each waiting command would sit through the same timeout in turn.
        if self.failed_appends.load(SeqCst) > failed_before {
            return Err(Error::Unavailable("a write failed while this one waited".to_owned()));
        }
        for _ in 0..MAX_ATTEMPTS {
            let (state, now) = (self.settled(&slot).await?, self.environment.now());
            match decide(&state, now).map_err(Into::into) {
                Ok(events) if !events.is_empty() => {
                    let appended = self.journal.append(author, &state, events, now).await;
                    if let Err(Error::Unavailable(_)) = appended {
                        self.failed_appends.fetch_add(1, SeqCst);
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

    /// Caches the state to which the latest commit has led.
    pub(crate) fn remember(&self, state: &Arc<J::State>) {
        self.keep(state, false);
    }

    /// Notes that the log has reached `seq` by a commit whose events this node does not have.
    pub(crate) fn doubt(&self, id: Id<J>, seq: Seq) {
        if let Some(slot) = self.cache.peek(&id).filter(|slot| slot.state().seq() < seq) {
            slot.doubts.fetch_add(1, SeqCst);
        }
    }

    pub(crate) fn forget_all(&self) {
        self.cache.clear();
    }

    async fn slot(&self, id: Id<J>) -> Result<Arc<Slot<J::State>>> {
        match self.cache.get(&id) {
            Some(slot) => Ok(slot),
            // The tail finds no slot to mark for a commit that comes during the load.
            None => Ok(self.keep(&Arc::new(Box::pin(self.journal.load(id)).await?), true)),
        }
    }

    async fn settled(&self, slot: &Slot<J::State>) -> Result<Arc<J::State>> {
        if slot.is_in_doubt() { self.refresh(slot).await } else { Ok(slot.state()) }
    }

    async fn refresh(&self, slot: &Slot<J::State>) -> Result<Arc<J::State>> {
        let doubts = slot.doubts.load(SeqCst);
        let state = if let Some(state) = Box::pin(self.journal.catch_up(slot.state())).await? {
            state
        } else {
            // The database has gone back in time, as after a restore. It is the truth.
            let state = Arc::new(Box::pin(self.journal.load(slot.state().id())).await?);
            *slot.state.lock() = Arc::clone(&state);
            state
        };
        self.advance(slot, &state);
        slot.settled_doubts.fetch_max(doubts, SeqCst);
        Ok(state)
    }

    /// A slot that holds `state` or something newer. An aggregate that is over leaves the cache.
    fn keep(&self, state: &Arc<J::State>, is_in_doubt: bool) -> Arc<Slot<J::State>> {
        let new = || Ok::<_, Infallible>(Slot::new(state, is_in_doubt && !state.is_over()));
        let Ok(slot) =
            if state.is_over() { new() } else { self.cache.get_or_insert_with(&state.id(), new) };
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
