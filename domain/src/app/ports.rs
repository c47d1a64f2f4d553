//! What the use cases need from outside.

use std::fmt::Debug;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use tokio::sync::mpsc;

use super::Chore;
use super::store::{Store, Unavailable};
use crate::proof::Signature;

/// One adapter for each port.
#[derive(Debug)]
pub struct Ports {
    pub store: Arc<dyn Store>,
    pub clock: Arc<dyn WallClock>,
    pub randomness: Arc<dyn Randomness>,
    pub signer: Arc<dyn Signer>,
    pub thinkers: Arc<dyn Thinkers>,
    /// Work to be done soon. A chore that does not fit is dropped, for the store has it too.
    pub chores: mpsc::Sender<Chore>,
}

/// Tells the time.
pub trait WallClock: Debug + Send + Sync {
    fn now(&self) -> DateTime<Utc>;
}

/// Gives bytes that nobody can predict.
pub trait Randomness: Debug + Send + Sync {
    fn fill(&self, bytes: &mut [u8]) -> Result<(), Unavailable>;
}

/// Signs exports with the key that all nodes share.
pub trait Signer: Debug + Send + Sync {
    fn sign(&self, message: &[u8]) -> Signature;
}

/// A bounded pool that keeps bots' thinking off the threads that serve requests.
pub trait Thinkers: Debug + Send + Sync {
    fn spawn(&self, thought: Box<dyn FnOnce() + Send>);
}
