//! A player's changes: the latest state of each of their matches that has changed.

mod cursor;
mod feed;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;

pub use self::cursor::{ChangeCursor, Horizon, NotACursor};
pub use self::feed::{ChangeFeed, ChangePage};
use super::duty::{Duty, Round};
use super::journal::Matches;
use super::store::{Freshness, Stored};
use super::{Error, Session};
use crate::matches::{Match, MatchId, Seq, Sight, Snapshot};
use crate::player::PlayerId;

const RECHECK_EVERY: Duration = Duration::from_secs(2);

/// Finds the matches that have changed, by the stamps of the writes that changed them.
#[async_trait]
pub trait ChangeStore: Send + Sync {
    /// Up to `limit` matches with ids above `after`, in the order of their ids and as of one moment.
    /// They are those not over in which `player` has a seat or an invitation. Given `since`, they
    /// are those of them written beyond it, and those whose end or loss was.
    async fn changes(
        &self,
        player: PlayerId,
        since: Option<&Horizon>,
        after: Option<MatchId>,
        limit: u32,
    ) -> Stored<Changed>;

    /// Those of `players` who may have a change beyond `since`, and the horizon from before the
    /// search. A store that loses no wake-up need name nobody.
    async fn with_changes(
        &self,
        players: &[PlayerId],
        since: Option<&Horizon>,
    ) -> Stored<(Vec<PlayerId>, Horizon)>;
}

/// What [`ChangeStore::changes`] finds.
#[derive(Debug, Clone)]
pub struct Changed {
    /// Differs, and is not negative, wherever a stamp could mean another write, as after a restore.
    pub(crate) epoch: i64,
    pub(crate) now: Horizon,
    /// The stamp of the last end or loss among the player's matches, or 0.
    pub(crate) last_departure: i64,
    /// Each match with its last `seq`, and the stamp by which it was found.
    pub matches: Vec<(MatchId, Seq, i64)>,
}

impl Changed {
    pub const fn new(epoch: i64, now: Horizon, last_departure: i64) -> Self {
        Self { epoch, now, last_departure, matches: Vec::new() }
    }
}

/// Subscriptions to all of a player's matches.
pub struct Changes {
    store: Arc<dyn ChangeStore>,
    matches: Arc<Matches>,
    /// How far this node has looked for changes whose wake-ups were lost.
    rechecked: Mutex<Option<Horizon>>,
}

impl Changes {
    pub(super) fn new(store: Arc<dyn ChangeStore>, matches: Arc<Matches>) -> Self {
        Self { store, matches, rechecked: Mutex::default() }
    }

    /// Subscribes to the caller's changes after `cursor`.
    pub fn follow(
        self: &Arc<Self>,
        session: Session,
        cursor: Option<ChangeCursor>,
    ) -> Result<ChangeFeed, Error> {
        let player = session.player()?;
        let listener = self.matches.journal.listeners.listen(player);
        Ok(ChangeFeed::new(Arc::clone(self), session, listener, cursor))
    }

    /// The match from the caller's default viewpoint, at `seq` or later.
    async fn read(&self, session: Session, id: MatchId, seq: Seq) -> Result<Snapshot, Error> {
        let mut state = self.matches.recent(id).await?;
        if state.seq() != seq {
            state = self.matches.current(id).await?;
        }
        self.show(session, &state).await
    }

    async fn show(&self, session: Session, state: &Match) -> Result<Snapshot, Error> {
        let journal = &self.matches.journal;
        let viewpoint = state.viewpoint(session.caller(), Sight::default(), state.to_move())?;
        let players = journal.players.players(&state.players(), Freshness::Recent).await?;
        journal.as_of_now(state, state.snapshot(viewpoint, &players)).await
    }
}

/// Wake-ups can be lost, with a connection or with the node that was about to send them.
#[async_trait]
impl Duty for Changes {
    fn name(&self) -> &'static str {
        "changes"
    }

    async fn round(self: Arc<Self>) -> Round {
        let listeners = &self.matches.journal.listeners;
        // After a failure nothing is known to have been rechecked.
        let since = self.rechecked.lock().take();
        match self.store.with_changes(&listeners.players(), since.as_ref()).await {
            Ok((players, now)) => {
                *self.rechecked.lock() = Some(now);
                listeners.wake(players);
                Round::resting(RECHECK_EVERY)
            }
            Err(failure) => Round::failed(failure.into(), RECHECK_EVERY),
        }
    }
}
