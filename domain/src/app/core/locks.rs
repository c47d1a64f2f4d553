//! A lock for each key, which lines up one node's work on one thing.
//!
//! Nothing may depend on it for correctness: other nodes have locks of their own, and a lock that
//! has been evicted from the cache no longer excludes a newcomer.

use std::convert::Infallible;
use std::hash::Hash;
use std::sync::Arc;

use quick_cache::sync::Cache;
use tokio::sync::{Mutex, OwnedMutexGuard};

const CAPACITY: usize = 4096;

pub(crate) type Guard = OwnedMutexGuard<()>;

pub(crate) struct Locks<Key>(Cache<Key, Arc<Mutex<()>>>);

impl<Key: Copy + Eq + Hash> Locks<Key> {
    pub(crate) fn new() -> Self {
        Self(Cache::new(CAPACITY))
    }

    pub(crate) async fn lock(&self, key: Key) -> Guard {
        self.mutex(key).lock_owned().await
    }

    pub(crate) fn try_lock(&self, key: Key) -> Option<Guard> {
        self.mutex(key).try_lock_owned().ok()
    }

    fn mutex(&self, key: Key) -> Arc<Mutex<()>> {
        let Ok(mutex) = self.0.get_or_insert_with(&key, || Ok::<_, Infallible>(Arc::default()));
        mutex
    }
}
