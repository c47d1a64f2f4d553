//! What the use cases need from outside.

use std::fmt::Debug;
use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use tokio::sync::mpsc;

use super::store::{Store, Stored, Unavailable};
use super::{
    AccountStore, ArrangementStore, ChangeStore, Chore, Error, ExportIndex, FinishingOrder,
    LedgerStore, RatingStore, ReviewStore, SeekStore, TournamentStore,
};
use crate::matches::MatchId;
use crate::player::PlayerId;
use crate::proof::{PublicKey, Signature};
use crate::time::Timestamp;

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

/// Ports beside [`Ports`]. A node does without each that is missing, as its note says.
#[derive(Default)]
pub struct MorePorts {
    /// Without it the node shares out no work and no grace.
    pub agenda: Option<Arc<dyn Agenda>>,
    /// Without it followers read each log twice, and cannot tell their lag.
    pub finishing_order: Option<Arc<dyn FinishingOrder>>,
    /// Without it no match has a deadline to join, a rematch or a seek behind it.
    pub arrangements: Option<Arc<dyn ArrangementStore>>,
    /// Without it a player's changes cannot be followed.
    pub changes: Option<Arc<dyn ChangeStore>>,
    /// Without it, or without arrangements or ratings, there are no seeks.
    pub seeks: Option<Arc<dyn SeekStore>>,
    /// Without it, or without arrangements, there are no tournaments.
    pub tournaments: Option<Arc<dyn TournamentStore>>,
    /// Without it the node has no ledger.
    pub ledger: Option<Arc<dyn LedgerStore>>,
    /// Without it a filtered bulk export fails where many matches in a row do not pass.
    pub export_index: Option<Arc<dyn ExportIndex>>,
    /// Without it a creator may send a guest any number of invitations.
    pub invitations: Option<Arc<dyn Invitations>>,
    /// Without it ratings are kept with the statistics, and there is no history or record.
    pub ratings: Option<Arc<dyn RatingStore>>,
    /// Without it each player has one token, and nobody can be blocked or suspended.
    pub accounts: Option<Arc<dyn AccountStore>>,
    /// Without it there are no reviews.
    pub reviews: Option<Arc<dyn ReviewStore>>,
    /// Without them reviews are made on the bots' threads, and keep bots waiting.
    pub review_threads: Option<Arc<dyn Thinkers>>,
}

/// What the nodes of one store agree on about due work.
#[async_trait]
pub trait Agenda: Send + Sync {
    /// Claims costly work for this node `until` then, unless another holds it beyond `now`.
    async fn lease(&self, work: &str, now: Timestamp, until: Timestamp) -> Stored<bool>;

    /// Goes through an append that holds nothing, and so waits wherever a move would.
    async fn probe_write(&self) -> Stored<()>;

    /// The latest time at which a node is known to have been unable to take moves.
    async fn last_outage(&self) -> Stored<Timestamp>;

    /// Stores an outage `at` that time, unless a later one is stored that is not past `not_after`,
    /// and returns the one that stands. It always writes, as durably as an append does.
    async fn record_outage(&self, at: Timestamp, not_after: Timestamp) -> Stored<Timestamp>;
}

/// Counts invitations.
#[async_trait]
pub trait Invitations: Send + Sync {
    /// In how many open matches of `creator` the `guest` has neither joined nor declined.
    async fn unanswered(&self, creator: PlayerId, guest: PlayerId) -> Stored<u64>;
}

/// Tells the time.
pub trait WallClock: Debug + Send + Sync {
    fn now(&self) -> DateTime<Utc>;
}

/// Gives bytes that nobody can predict.
pub trait Randomness: Debug + Send + Sync {
    fn fill(&self, bytes: &mut [u8]) -> Result<(), Unavailable>;
}

pub(super) fn random<const N: usize>(source: &dyn Randomness) -> Result<[u8; N], Error> {
    let mut bytes = [0; N];
    source.fill(&mut bytes).map(|()| bytes).map_err(|failure| Error::Internal(failure.0))
}

pub(super) fn new_id(clock: &dyn WallClock, source: &dyn Randomness) -> Result<MatchId, Error> {
    Ok(MatchId::new(clock.now(), u128::from_be_bytes(random(source)?)))
}

/// Signs exports with the key that all nodes share.
pub trait Signer: Debug + Send + Sync {
    fn sign(&self, message: &[u8]) -> Signature;

    /// The key that it signs with.
    fn key(&self) -> PublicKey {
        self.sign(&[]).key
    }
}

/// A bounded pool that keeps bots' thinking off the threads that serve requests.
pub trait Thinkers: Debug + Send + Sync {
    fn spawn(&self, thought: Box<dyn FnOnce() + Send>);

    /// How many thoughts it runs at once. More are held back, to be handed over in fair order.
    fn threads(&self) -> usize {
        8
    }
}
