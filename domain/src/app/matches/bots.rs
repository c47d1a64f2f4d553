//! Playing for bots.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;

use crate::app::{
    Author, Environment, Error, Job, JobStore, Lanes, Matches, Outcome, Result, ThreadPool, Ticket,
    Trigger,
};
use crate::bot::Level;
use crate::game::Seat;
use crate::matches::{EventData, Match, MatchId};
use crate::registry::Move;

/// How long a node has a match to itself once it has claimed it.
const LEASE: Duration = Duration::from_secs(5);
/// How long a match is passed over when there is nothing to do for it here.
const REST: Duration = Duration::from_secs(1);

pub(crate) struct Bots {
    pub(crate) matches: Arc<Matches>,
    pub(crate) leases: Arc<dyn JobStore>,
    pub(crate) threads: Arc<dyn ThreadPool>,
    pub(crate) environment: Environment,
    pub(crate) lanes: Lanes,
    /// Any number of matches can fall due together, and reads for play must not wait behind them.
    pub(crate) swept_reads: Semaphore,
}

impl Bots {
    /// The match may stay due for its clock, so it rests even when no bot is to move.
    pub(crate) async fn work(&self, id: MatchId, trigger: Trigger) -> Result<Outcome> {
        // The cached match will do. Under load most calls find no room, and must cost no query.
        let state = match self.matches.cached(id).filter(|it| it.waiting_bot().is_some()) {
            Some(state) => state,
            None if trigger == Trigger::Change => self.matches.recent(id).await?,
            None => {
                let _permit = self.swept_reads.acquire().await;
                self.matches.current(id).await?
            }
        };
        self.play(state).await.map(|()| Outcome::NotBefore(self.environment.now() + REST))
    }

    /// Plays for as long as a bot is to move, there is room, and no other node has the match.
    async fn play(&self, mut state: Arc<Match>) -> Result<()> {
        while let Some((_, level)) = state.waiting_bot() {
            let ticket = Ticket {
                charged_to: state.bots_charged_to(),
                is_attended: state.is_attended(),
                needs_thought: level == Level::Hard,
            };
            let permit = if ticket.must_queue() { self.lanes.enter(ticket).await } else { None };
            if ticket.must_queue() && permit.is_none() {
                break;
            }
            if !ticket.needs_thought {
                state = self.make(&state, state.bot_move()).await?;
                continue;
            }
            let (id, seen) = (state.id(), state.seq());
            state = self.matches.current(id).await?;
            if state.seq() == seen {
                if !self.claim(&state).await? {
                    break;
                }
                let position = Arc::clone(&state);
                let choice = self.threads.run(move || position.bot_move()).await?;
                drop(permit);
                state = self.make(&state, choice).await?;
            }
        }
        Ok(())
    }

    /// Whether this node is the one to think. Until the move is due, only the node that brought it
    /// about works on it, so that node needs no lease.
    async fn claim(&self, state: &Match) -> Result<bool> {
        let now = self.environment.now();
        if state.bot_due().is_some_and(|due| now < due) {
            return Ok(true);
        }
        self.leases.lease(Job::Bot(state.id()), now, now + LEASE).await
    }

    /// Makes the move that a bot chose in `state`.
    async fn make(&self, state: &Match, choice: Option<(Seat, Move)>) -> Result<Arc<Match>> {
        let (id, seen) = (state.id(), state.seq());
        let no_move = || Error::Internal(format!("a bot found no move in match {id}"));
        let (seat, play) = choice.ok_or_else(no_move)?;
        // If the position has moved on meanwhile, the move is dropped and the bot thinks again.
        let decide = |state: &Match, _| {
            let moved =
                state.check_move(seat, play, Some(seen)).map(|()| EventData::moved(seat, play));
            Ok::<_, Error>(Vec::from_iter(moved.ok()))
        };
        let (state, _) = self.matches.change(Author::SERVER, id, decide).await?;
        if state.seq() == seen { Err(no_move()) } else { Ok(state) }
    }
}
