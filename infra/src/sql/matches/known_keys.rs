//! The retry keys of the live matches that this node has written from their start.
//!
//! SQLite has no index of moves' keys, which would cost each move another page. Without this, each
//! move would read all the events before it.

use kharman_domain::app::{Append, Base};
use kharman_domain::proof::EventHash;
use quick_cache::sync::Cache;

/// The keys of each log, by the hash with which it ends.
pub(crate) struct KnownKeys(Cache<EventHash, Vec<i64>>);

impl KnownKeys {
    pub(crate) fn new() -> Self {
        Self(Cache::new(16_384))
    }

    /// The keys of the log that `append` builds on, which are forgotten unless they are put back.
    pub(crate) fn take(&self, append: &Append) -> Option<Vec<i64>> {
        let Base::After(head) = append.base else { return Some(Vec::new()) };
        self.0.remove(&head).map(|(_, keys)| keys)
    }

    /// Notes the keys of the log after `append`. Without them, it drops what a failed commit may
    /// have left under the same hash.
    pub(crate) fn put(&self, append: &Append, keys: Option<Vec<i64>>) {
        let Some(last) = append.records.last() else { return };
        match keys.filter(|_| append.progress.due_at.is_some()) {
            Some(keys) => self.0.insert(last.hash, keys),
            None => drop(self.0.remove(&last.hash)),
        }
    }
}
