//! Matches as they were after each event, kept for readers who step through them.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::Error;
use super::journal::MatchJournal;
use crate::matches::{Match, MatchId, Record};

/// The most bytes of positions that a node keeps.
const CAPACITY: u64 = 32 << 20;
/// About how many matches that is.
const MATCHES: usize = 100;
/// The most that a match holds on the heap for its game.
const GAME_STATE_BYTES: usize = 1024;

/// A match after each of its events, from the first.
type History = Arc<Vec<Match>>;

/// Only matches that are over are kept, since any other may have moved on at each read.
pub(super) struct Histories(Cache<MatchId, History, BySize>);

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
    pub(super) fn has(&self, id: MatchId) -> bool {
        self.0.contains_key(&id)
    }

    pub(super) async fn get(&self, journal: &MatchJournal, id: MatchId) -> Result<History, Error> {
        if let Some(history) = self.0.get(&id)
            && let Some(end) = history.last()
        {
            // A failover may have taken the end back, and made the cards secret again.
            let records = journal.events.records_after(id, end.seq().previous()).await?;
            if Record::after(end.head(), &records).is_some() {
                return Ok(history);
            }
            self.0.remove(&id);
        }
        let log = journal.log(id).await?;
        let mut history = Vec::with_capacity(log.records.len());
        let end = log.replay(None, |state, _| history.push(state.clone()));
        let history = Arc::new(history);
        if end.map_err(Error::in_match(id))?.status().is_over() {
            self.0.insert(id, Arc::clone(&history));
        }
        Ok(history)
    }
}
