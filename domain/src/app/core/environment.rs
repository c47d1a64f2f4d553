//! What the use cases need from outside, apart from storage.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use tokio::sync::oneshot;

use crate::app::{Error, Result};
use crate::matches::MatchId;
use crate::proof::{PublicKey, Signature};
use crate::time::Timestamp;

/// Tells the time.
pub trait WallClock: Send + Sync {
    fn now(&self) -> DateTime<Utc>;
}

/// Gives bytes that nobody can predict.
pub trait Randomness: Send + Sync {
    fn fill(&self, bytes: &mut [u8]) -> Result<()>;
}

/// Signs exports with the key that all nodes share.
pub trait Signer: Send + Sync {
    fn sign(&self, message: &[u8]) -> Signature;

    /// The key that it signs with.
    fn key(&self) -> PublicKey;
}

/// Threads that keep long calculations off those that serve requests.
pub trait ThreadPool: Send + Sync {
    fn spawn(&self, work: Box<dyn FnOnce() + Send>);

    /// How many calculations it runs at once.
    fn threads(&self) -> usize;
}

impl dyn ThreadPool {
    /// Runs `work` on the pool, to its end even if nobody waits for it any more.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let (sender, outcome) = oneshot::channel();
        self.spawn(Box::new(move || _ = sender.send(work())));
        outcome.await.map_err(|_| Error::Internal("a calculation panicked".to_owned()))
    }
}

/// The clock and the source of randomness, which nearly every service needs.
#[derive(Clone)]
pub struct Environment {
    pub clock: Arc<dyn WallClock>,
    pub randomness: Arc<dyn Randomness>,
}

impl Environment {
    pub(crate) fn now(&self) -> Timestamp {
        self.clock.now().into()
    }

    pub(crate) fn random<const N: usize>(&self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.randomness.fill(&mut bytes).map(|()| bytes)
    }

    /// The bytes of a new id, which sorts after those made earlier.
    pub(crate) fn new_id<Id: From<[u8; 16]>>(&self) -> Result<Id> {
        let id = MatchId::new(self.clock.now(), u128::from_be_bytes(self.random()?));
        Ok((*id.as_bytes()).into())
    }
}
