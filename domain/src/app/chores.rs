//! What the server does for a match unasked: bots' moves, forfeits and expiry.

use std::sync::Arc;

use tokio::sync::{Semaphore, SemaphorePermit, oneshot};

use super::commands::Author;
use super::store::{Due, Unavailable};
use super::{App, Error};
use crate::matches::{Match, MatchId, Seq};
use crate::time::Timestamp;

/// Work that this node should do soon.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Chore {
    /// Call [`App::tend`]: a bot is to move.
    Tend(MatchId),
    /// Call [`App::notice`]: another node has appended.
    Notice(MatchId, Seq),
}

/// How a match stands after it has been tended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tended {
    /// It needs nothing now.
    Done,
    /// It is still due, but there is no point in trying before this time.
    NotBefore(Timestamp),
}

/// Lets only a few matches without people play at once, so that they cannot crowd people's
/// matches out of the thinkers or the store. The rest wait in the store, where they are due.
pub(super) struct BotLanes {
    waiting: Semaphore,
    playing: Semaphore,
}

impl Default for BotLanes {
    fn default() -> Self {
        Self { waiting: Semaphore::new(256), playing: Semaphore::new(8) }
    }
}

impl BotLanes {
    async fn enter(&self) -> Option<SemaphorePermit<'_>> {
        let _in_line = self.waiting.try_acquire().ok()?;
        self.playing.acquire().await.ok()
    }
}

impl App {
    /// A page of the matches that need tending, the longest waiting first.
    pub async fn due(&self, after: Option<Due>) -> Result<Vec<Due>, Error> {
        Ok(self.store().due(self.now(), after).await?)
    }

    /// Does all that is due in a match, on a node that has been serving since `started`.
    /// It is harmless when nothing is due, or when another node does the same.
    pub async fn tend(&self, id: MatchId, started: Timestamp) -> Result<Tended, Error> {
        let mut state = self.current(id).await?;
        // Players cannot move while writes fail, any more than while the node is down.
        let started = started.max(*self.last_failed_write.lock());
        let mut lane = None;
        loop {
            let now = self.now();
            let overdue = !state.overdue(now).is_empty();
            if overdue && now >= state.grace_ends(started) {
                let enforced = self.change(Author::SERVER, id, |state, now| Ok(state.overdue(now)));
                state = enforced.await?.state;
            } else if state.waiting_bot().is_none() {
                let grace = Tended::NotBefore(state.grace_ends(started));
                return Ok(if overdue { grace } else { Tended::Done });
            } else if state.is_attended() || lane.is_some() {
                state = self.play_for_bot(state).await?;
            } else {
                lane = self.bot_lanes.enter().await;
                if lane.is_none() {
                    return Ok(Tended::NotBefore(now + std::time::Duration::from_secs(1)));
                }
                state = self.current(id).await?;
            }
        }
    }

    async fn play_for_bot(&self, state: Arc<Match>) -> Result<Arc<Match>, Error> {
        let (id, seen) = (state.id(), state.seq());
        let (sender, thought) = oneshot::channel();
        self.ports.thinkers.spawn(Box::new(move || _ = sender.send(state.bot_move())));
        let no_move = || Unavailable(format!("a bot found no move in match {id}"));
        let (seat, play) = thought.await.ok().flatten().ok_or_else(no_move)?;
        // If the position has moved on meanwhile, the move is dropped and the bot thinks again.
        let decide = |state: &Match, _| Ok(Vec::from_iter(state.play(seat, play, Some(seen)).ok()));
        let state = self.change(Author::SERVER, id, decide).await?.state;
        if state.seq() == seen { Err(no_move().into()) } else { Ok(state) }
    }
}
