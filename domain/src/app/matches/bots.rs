//! Playing for bots.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::{Semaphore, oneshot};

use super::journal::Matches;
use super::lanes::{Lanes, Ticket};
use super::retry::Author;
use super::scheduler::{DuePages, Worker, all_pages};
use super::store::{ListingStore, Stored};
use super::{Agenda, Error, Tended, Thinkers, WallClock};
use crate::bot::Level;
use crate::game::Seat;
use crate::matches::{Match, MatchId, bots_charged_to};
use crate::registry::Move;
use crate::time::Timestamp;

/// How long a node has a match to itself once it has claimed it.
const LEASE: Duration = Duration::from_secs(5);
/// How long a match is passed over when there is nothing to do for it here.
const REST: Duration = Duration::from_secs(1);

pub(super) struct Bots {
    pub(super) matches: Arc<Matches>,
    pub(super) listings: Arc<dyn ListingStore>,
    pub(super) agenda: Arc<dyn Agenda>,
    pub(super) thinkers: Arc<dyn Thinkers>,
    pub(super) clock: Arc<dyn WallClock>,
    pub(super) lanes: Lanes,
    pub(super) swept_reads: Semaphore,
}

impl Bots {
    /// Plays for as long as a bot is to move.
    pub(super) async fn play(&self, id: MatchId) -> Result<Tended, Error> {
        // The cached match will do: under load most calls find no room below, and must cost no query.
        let mut state = self.matches.recent(id).await?;
        if state.waiting_bot().is_none() {
            state = self.matches.current(id).await?;
        }
        while let Some((_, level)) = state.waiting_bot() {
            let ticket = Ticket {
                charged_to: bots_charged_to(state.creation().creator, state.players()),
                is_attended: state.is_attended(),
                needs_thought: level == Level::Hard,
            };
            let permit = if ticket.must_queue() { self.lanes.enter(ticket).await } else { None };
            if ticket.must_queue() && permit.is_none() {
                return Ok(self.rest());
            }
            if !ticket.needs_thought {
                state = self.make(&state, state.bot_move()).await?;
                continue;
            }
            let seen = std::mem::replace(&mut state, self.matches.current(id).await?).seq();
            if state.seq() == seen {
                if !self.claim(&state).await? {
                    return Ok(self.rest());
                }
                let choice = self.think(Arc::clone(&state)).await;
                drop(permit);
                state = self.make(&state, choice).await?;
            }
        }
        Ok(Tended::Done)
    }

    /// Whether this node is the one to think. Until the move is due only the node that was woken for
    /// it knows of it, so it needs no lease.
    async fn claim(&self, state: &Match) -> Stored<bool> {
        let now = self.now();
        if state.bot_due().is_some_and(|due| now < due) {
            return Ok(true);
        }
        self.agenda.lease(&state.id().to_string(), now, now + LEASE).await
    }

    async fn think(&self, state: Arc<Match>) -> Option<(Seat, Move)> {
        let (sender, thought) = oneshot::channel();
        self.thinkers.spawn(Box::new(move || _ = sender.send(state.bot_move())));
        thought.await.ok().flatten()
    }

    /// Makes the move that a bot chose in `state`.
    async fn make(&self, state: &Match, choice: Option<(Seat, Move)>) -> Result<Arc<Match>, Error> {
        let (id, seen) = (state.id(), state.seq());
        let no_move = || Error::Internal(format!("a bot found no move in match {id}"));
        let (seat, play) = choice.ok_or_else(no_move)?;
        // If the position has moved on meanwhile, the move is dropped and the bot thinks again.
        let decide = |state: &Match, _| {
            Ok::<_, Error>(Vec::from_iter(state.play(seat, play, Some(seen)).ok()))
        };
        let (state, _) = self.matches.change(Author::SERVER, id, decide).await?;
        if state.seq() == seen { Err(no_move()) } else { Ok(state) }
    }

    fn rest(&self) -> Tended {
        Tended::NotBefore(self.now() + REST)
    }

    fn now(&self) -> Timestamp {
        self.clock.now().into()
    }
}

#[async_trait]
impl Worker for Bots {
    const NAME: &'static str = "bots";
    type Id = MatchId;

    fn due(&self, now: Timestamp) -> DuePages<'_, MatchId> {
        all_pages(move |after| self.listings.due(now, after))
    }

    async fn work(&self, id: MatchId) -> Result<Tended, Error> {
        if self.matches.cached(id).is_none_or(|state| state.waiting_bot().is_none()) {
            let _turn = self.swept_reads.acquire().await;
            if self.matches.current(id).await?.waiting_bot().is_none() {
                return Ok(self.rest());
            }
        }
        self.work_promptly(id).await
    }

    /// The match may stay due for its clock, so it rests even when no bot is to move.
    async fn work_promptly(&self, id: MatchId) -> Result<Tended, Error> {
        self.play(id).await.map(|_| self.rest())
    }
}
