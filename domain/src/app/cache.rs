//! Folded matches, kept so that a move needs no read.
//!
//! A cached match may be behind the log, so it is never trusted alone: a success is confirmed by
//! its append, and a refusal or a read by asking the store for newer events.

use std::sync::Arc;

use super::store::Freshness;
use super::{App, Error};
use crate::matches::{Log, Match, MatchId, Rejection};

/// The most matches that a node keeps folded.
const CAPACITY: usize = 16_384;

pub(super) struct Cache(quick_cache::sync::Cache<MatchId, Arc<Slot>>);

impl Default for Cache {
    fn default() -> Self {
        Self(quick_cache::sync::Cache::new(CAPACITY))
    }
}

impl Cache {
    /// The match's slot, holding `state` or something newer. A match that is over is not kept.
    pub(super) fn keep(&self, state: &Arc<Match>) -> Arc<Slot> {
        let fresh =
            || Arc::new(Slot { turn: tokio::sync::Mutex::new(()), state: state.clone().into() });
        if state.status().is_over() {
            return fresh();
        }
        let Ok(slot) =
            self.0.get_or_insert_with(&state.id(), || Ok::<_, std::convert::Infallible>(fresh()));
        self.advance(&slot, state);
        slot
    }

    pub(super) fn advance(&self, slot: &Slot, newer: &Arc<Match>) {
        if newer.status().is_over() {
            self.0.remove(&newer.id());
        }
        let mut state = slot.state.lock();
        if state.seq() < newer.seq() {
            *state = Arc::clone(newer);
        }
    }
}

pub(super) struct Slot {
    /// Lines up this node's commands to the match, which would otherwise conflict and retry.
    pub(super) turn: tokio::sync::Mutex<()>,
    state: parking_lot::Mutex<Arc<Match>>,
}

impl Slot {
    pub(super) fn state(&self) -> Arc<Match> {
        Arc::clone(&self.state.lock())
    }
}

impl App {
    pub(super) async fn log(&self, id: MatchId) -> Result<Log, Error> {
        Ok(self.store().log(id).await?.ok_or(Rejection::NotFound)?)
    }

    /// The match as this node last saw it.
    pub(super) async fn slot(&self, id: MatchId) -> Result<Arc<Slot>, Error> {
        match self.cache.0.get(&id) {
            Some(slot) => Ok(slot),
            None => Ok(self.cache.keep(&Arc::new(self.log(id).await?.fold(None)?))),
        }
    }

    /// The match as it is now.
    pub(super) async fn current(&self, id: MatchId) -> Result<Arc<Match>, Error> {
        let slot = self.slot(id).await?;
        self.refresh(&slot).await
    }

    /// Brings a slot, and the match's subscribers on this node, up to the end of the log.
    pub(super) async fn refresh(&self, slot: &Slot) -> Result<Arc<Match>, Error> {
        let mut state = slot.state();
        let mut events = Vec::new();
        if !state.status().is_over() {
            let records = self.store().records_after(state.id(), state.seq().previous()).await?;
            match records.split_first() {
                Some((last_seen, newer)) if last_seen.hash == state.head() => {
                    for record in newer {
                        events.push(Arc::make_mut(&mut state).read(record)?);
                    }
                }
                // The database has gone back in time, as after a restore. It is the truth.
                _ => {
                    self.hub.sever(state.id());
                    state = Arc::new(self.log(state.id()).await?.fold(None)?);
                    *slot.state.lock() = Arc::clone(&state);
                }
            }
            self.cache.advance(slot, &state);
        }
        if self.hub.is_behind(state.id(), state.seq()) {
            let players = self.store().players(&state.players(), Freshness::Current).await?;
            self.hub.publish(&state, events, &players);
        }
        Ok(state)
    }
}
