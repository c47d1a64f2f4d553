//! The log of commits, which puts every change that a feed or a cache follows into one order.

use std::sync::{Arc, Weak};

use async_trait::async_trait;
use tokio::sync::OnceCell;

use crate::app::{Place, Result, Tail, Update};
use crate::matches::{Digest, MatchId, Seq};
use crate::player::{AppId, PlayerId};
use crate::time::Timestamp;
use crate::tournament::TournamentId;

/// A commit's place in the log.
///
/// A restored database gives out the same numbers again, but with other random tags. So a position
/// from a history that was lost is recognised, whichever tool did the restoring.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Position {
    pub number: i64,
    pub tag: i64,
}

/// The end of the log.
#[derive(Debug, Clone, Copy, Default)]
pub struct Head {
    pub position: Position,
    /// The last place that was given out in the finishing order.
    pub last_place: Place,
    /// The number of the last commit that changed an account.
    pub last_account_change: i64,
    /// The latest time at which some node could not take moves.
    pub outage: Timestamp,
}

/// One transaction, and what it changed.
#[derive(Debug)]
pub struct Commit {
    pub position: Position,
    pub touches: Vec<Touch>,
}

/// Something that a commit changed.
#[derive(Debug, Clone)]
pub enum Touch {
    Match(Arc<MatchTouch>),
    Tournament(TournamentId, Seq),
    /// Some of the player's seeks have ended or are waiting again.
    Seeks(PlayerId),
    /// The player's name, tokens, blocks or suspension.
    Account(PlayerId),
    /// The app's token or standing, and with that its users' tokens.
    App(AppId),
    /// Some webhook, by its app.
    Webhooks,
}

/// A change to a match. Its `seq` stays the same if only a deadline or its rematch has changed.
#[derive(Debug)]
pub struct MatchTouch {
    pub id: MatchId,
    pub seq: Seq,
    /// Every player for whom this is a change.
    pub players: Vec<PlayerId>,
    /// What the activity feed tells of it, if it has new events.
    pub digest: Option<Arc<Digest>>,
    /// Known from the start on the node that appended. Elsewhere the first subscriber to need it
    /// reads it for all.
    pub(crate) update: OnceCell<Arc<Update>>,
}

impl Touch {
    /// A change to a match whose new events, if any, have to be read from the store.
    pub fn of_match(id: MatchId, seq: Seq, players: Vec<PlayerId>) -> Self {
        Self::of_append(id, seq, players, None)
    }

    /// The same, with the `digest` of its new events.
    pub fn of_append(
        id: MatchId,
        seq: Seq,
        players: Vec<PlayerId>,
        digest: Option<Digest>,
    ) -> Self {
        let (digest, update) = (digest.map(Arc::new), OnceCell::new());
        Self::Match(Arc::new(MatchTouch { id, seq, players, digest, update }))
    }
}

/// The log of commits, as a node reads it.
#[async_trait]
pub trait CommitLog: Send + Sync {
    /// From now on, hands `tail` this node's own commits and wakes it for those of others.
    fn feed(&self, tail: Weak<Tail>);

    /// The head, and as of the same moment every commit after `position`. The commits are absent if
    /// the log does not lead through that position, or if there are too many to read at once.
    ///
    /// An outage is given as a touch of each match whose deadline its grace may move.
    async fn commits_after(&self, position: Position) -> Result<(Head, Option<Vec<Commit>>)>;

    /// Commits an outage `at` that time. A later one stands, unless it is more than
    /// [`MAX_CLOCK_SKEW`](crate::app::MAX_CLOCK_SKEW) later.
    async fn record_outage(&self, at: Timestamp) -> Result<()>;

    /// Commits an append that holds nothing, and so waits or fails wherever a move would.
    async fn probe(&self) -> Result<()>;

    /// Succeeds if the store answers, and takes writes as far as is known.
    async fn ping(&self) -> Result<()>;
}

/// A cache or a registry that the [`Tail`] keeps up to date. Neither method may wait.
pub(crate) trait Observer: Send + Sync {
    /// Takes in the next commit.
    fn apply(self: Arc<Self>, commit: &Commit);

    /// Stops trusting what it has been told, since commits were skipped or have been lost.
    fn reset(&self);
}
