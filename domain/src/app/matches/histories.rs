//! Matches as they were after each event, kept for readers who step through them.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::app::{Error, Matches, Result};
use crate::matches::{Match, MatchId};

/// The most bytes of positions that a node keeps.
const CAPACITY: u64 = 32 << 20;
/// About how many matches that is.
const MATCHES: usize = 100;
/// The most that a match holds on the heap for its game.
const GAME_STATE_BYTES: usize = 1024;

/// A match after each of its events, from the first.
type History = Arc<Vec<Match>>;

/// Only matches that are over are kept, since any other may have moved on at each read.
pub(crate) struct Histories(Cache<MatchId, History, BySize>);

#[derive(Clone)]
struct BySize;

impl Weighter<MatchId, History> for BySize {
    fn weight(&self, _: &MatchId, history: &History) -> u64 {
        (history.capacity() * (size_of::<Match>() + GAME_STATE_BYTES)) as u64
    }
}

impl Default for Histories {
    fn default() -> Self {
        Self(Cache::with_weighter(MATCHES, CAPACITY, BySize))
    }
}

impl Histories {
    pub(crate) fn has(&self, id: MatchId) -> bool {
        self.0.contains_key(&id)
    }

    pub(crate) async fn get(&self, matches: &Matches, id: MatchId) -> Result<History> {
        if let Some(history) = self.0.get(&id)
            && let Some(end) = history.last()
        {
            // A failover may have taken the end back, and made the cards secret again.
            if matches.hash_at(id, end.seq()).await? == Some(end.head()) {
                return Ok(history);
            }
            self.0.remove(&id);
        }
        let log = matches.log(id).await?;
        let mut history = Vec::with_capacity(log.records.len());
        let end = log.replay(None, |state, _| history.push(state.clone()));
        let history = Arc::new(history);
        if end.map_err(Error::in_match(id))?.status().is_over() {
            self.0.insert(id, Arc::clone(&history));
        }
        Ok(history)
    }
}
