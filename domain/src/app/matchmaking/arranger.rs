//! Matches with a deadline to join: those that the server makes, and players' own that ask for one.
//!
//! An arrangement is recorded first and its match is created second, by whoever finds it missing.
//! So a crash between the two loses nothing, and a race makes no second match.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use super::commands::Committed;
use super::journal::Matches;
use super::retry::Author;
use super::scheduler::{DuePages, Worker, all_pages};
use super::store::{Due, Stored};
use super::{Error, Randomness, Tended, WallClock, ports};
use crate::matches::{
    Attendance, Blueprint, Command, JoinWithin, Match, MatchId, Plan, Rejection, Status,
};
use crate::player::{Caller, PlayerId};
use crate::time::Timestamp;
use crate::tournament::TournamentId;

/// The node that records an arrangement acts on it at once. It falls due for the others after this.
const HEAD_START: Duration = Duration::from_secs(2);
const LONGEST_GRACE: Duration = Duration::from_mins(1);
const SHORTEST_GRACE: Duration = Duration::from_secs(2);

/// What is known of a match beside its log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Arrangement {
    pub id: MatchId,
    pub join_by: Timestamp,
    /// How long its match stays open even so, if it is created late.
    pub least_wait: Duration,
    /// Absent for a player's own match.
    pub plan: Option<Plan>,
    /// When it next needs the server; never, once it is settled.
    pub due_at: Option<Timestamp>,
    /// The tournament of which it is a table.
    pub tournament: Option<TournamentId>,
}

impl Arrangement {
    pub const fn new(id: MatchId, join_by: Timestamp) -> Self {
        Self { id, join_by, least_wait: Duration::ZERO, plan: None, due_at: None, tournament: None }
    }

    /// By when its match must have started.
    pub(super) fn deadline(&self, state: &Match) -> Timestamp {
        self.join_by.max(state.created_at() + self.least_wait)
    }
}

/// Arrangements, and when each is due.
#[async_trait]
pub trait ArrangementStore: Send + Sync {
    /// Records an arrangement. As the rematch of a match that has one already, it is dropped.
    async fn arrange(&self, arrangement: &Arrangement, rematch_of: Option<MatchId>) -> Stored<()>;

    async fn arrangement(&self, id: MatchId) -> Stored<Option<Arrangement>>;

    /// The id of a match's rematch.
    async fn rematch(&self, of: MatchId) -> Stored<Option<MatchId>>;

    /// A page of the arrangements that are due by `now`, the longest waiting first, without tables.
    async fn due_arrangements(&self, now: Timestamp, after: Option<Due>) -> Stored<Vec<Due>>;

    /// Makes an arrangement due `at` that time, unless it is settled.
    async fn reschedule(&self, id: MatchId, at: Timestamp) -> Stored<()>;

    /// Settles an arrangement, once, with the seeks that led to it. Given the `attendance` at a
    /// match that never started, the seeks of those who joined wait again and the rest are cancelled,
    /// as are all the waiting seeks of whoever was absent.
    async fn settle(
        &self,
        id: MatchId,
        attendance: Option<&[(PlayerId, Attendance)]>,
        now: Timestamp,
    ) -> Stored<()>;
}

pub(super) struct Arranger {
    pub(super) store: Arc<dyn ArrangementStore>,
    pub(super) matches: Arc<Matches>,
    pub(super) clock: Arc<dyn WallClock>,
    pub(super) randomness: Arc<dyn Randomness>,
}

impl Arranger {
    /// An arrangement for a match that the server is to make. It is not recorded yet.
    pub(super) fn draw_up(&self, plan: Plan, within: JoinWithin) -> Result<Arrangement, Error> {
        let id = ports::new_id(&*self.clock, &*self.randomness)?;
        let (join_by, due_at) = (self.now() + within.duration(), self.now() + HEAD_START);
        let (plan, due_at) = (Some(plan), Some(due_at.min(join_by)));
        Ok(Arrangement { plan, due_at, ..Arrangement::new(id, join_by) })
    }

    /// Gives a player's own match, which is about to be created, a deadline.
    pub(super) async fn set_deadline(&self, id: MatchId, join_by: Timestamp) -> Stored<()> {
        let arrangement = Arrangement { due_at: Some(join_by), ..Arrangement::new(id, join_by) };
        self.store.arrange(&arrangement, None).await
    }

    /// The arranged match, and whether this very call has created it.
    pub(super) async fn get_or_create(&self, id: MatchId) -> Result<(Arc<Match>, bool), Error> {
        match self.matches.recent(id).await {
            Err(Error::Rejected(Rejection::NotFound)) => {}
            loaded => return loaded.map(|state| (state, false)),
        }
        let plan = self.store.arrangement(id).await?.and_then(|it| it.plan);
        let blueprint = Blueprint::from(plan.ok_or(Rejection::NotFound)?);
        let secret = ports::random(&*self.randomness)?.into();
        let creation = blueprint.settle(id, PlayerId::SERVER, &secret)?;
        match self.matches.create(Author::SERVER, creation, secret, self.now()).await? {
            Some((state, _)) => Ok((state, true)),
            None => Ok((self.matches.recent(id).await?, false)),
        }
    }

    /// Carries out a command that may end a match's wait for its players.
    pub(super) async fn change_seating(
        &self,
        author: Author<'_>,
        id: MatchId,
        command: Command,
    ) -> Committed {
        let decide = |state: &Match, _: Timestamp| state.decide(author.session.caller(), command);
        let Some(arrangement) = self.store.arrangement(id).await? else {
            return self.matches.change(author, id, decide).await;
        };
        let decide =
            |state: &Match, now| decide(state, now).map(|it| state.closed_to_strangers(it));
        if decide(&*self.matches.recent(id).await?, self.now()).is_ok() {
            // In case this node dies after the append, and before it has settled the arrangement.
            self.store.reschedule(id, arrangement.join_by.min(self.now() + HEAD_START)).await?;
        }
        let (state, acted) = self.matches.change(author, id, decide).await?;
        if let Err(error) = self.settle_if_closed(&arrangement, &state).await {
            tracing::debug!(%id, %error, "an arrangement will be settled later");
        }
        Ok((state, acted))
    }

    /// Aborts a match as the operator would, if it meets a condition.
    pub(super) async fn abort_if(
        &self,
        id: MatchId,
        condition: impl Fn(&Match, Timestamp) -> bool,
    ) -> Result<Arc<Match>, Error> {
        let abort = |state: &Match, now| {
            if condition(state, now) {
                state.decide(Caller::Operator, Command::Abort)
            } else {
                Ok(Vec::new())
            }
        };
        Ok(self.matches.change(Author::SERVER, id, abort).await?.0)
    }

    /// Settles the arrangement of a match that is no longer open.
    async fn settle_if_closed(&self, arrangement: &Arrangement, state: &Match) -> Stored<()> {
        if state.status() != Status::Open && arrangement.due_at.is_some() {
            let attendance = state.attendance(arrangement.join_by);
            self.store.settle(arrangement.id, attendance.as_deref(), self.now()).await?;
            self.matches.journal.listeners.wake(attendance.into_iter().flatten().map(|it| it.0));
        }
        Ok(())
    }

    /// When a match that is still open is aborted: at its deadline, or after the grace that follows
    /// an outage, in which nobody could join.
    fn abort_time(&self, arrangement: &Arrangement, state: &Match, now: Timestamp) -> Timestamp {
        let join_by = arrangement.deadline(state);
        let grace = join_by.since(state.created_at()).clamp(SHORTEST_GRACE, LONGEST_GRACE);
        join_by.max(self.matches.journal.uptime.last_outage(now) + grace)
    }

    pub(super) fn now(&self) -> Timestamp {
        self.clock.now().into()
    }
}

#[async_trait]
impl Worker for Arc<Arranger> {
    const NAME: &'static str = "arrangements";
    /// Each job ends with a write that players' joins wait behind. With fewer, one caller could set
    /// deadlines much faster than they are enforced.
    const AT_ONCE: usize = 128;
    type Id = MatchId;

    fn due(&self, now: Timestamp) -> DuePages<'_, MatchId> {
        all_pages(move |after| self.store.due_arrangements(now, after))
    }

    async fn work(&self, id: MatchId) -> Result<Tended, Error> {
        let Some(arrangement) = self.store.arrangement(id).await? else { return Ok(Tended::Done) };
        let (join_by, now) = (arrangement.join_by, self.now());
        match self.get_or_create(id).await {
            // A player's own, whose creation is slow or has failed.
            Err(Error::Rejected(Rejection::NotFound)) => {
                if now < join_by + LONGEST_GRACE {
                    return Ok(Tended::NotBefore(now + HEAD_START));
                }
                return Ok(self.store.settle(id, None, now).await.map(|()| Tended::Done)?);
            }
            provided => drop(provided?),
        }
        let is_late = |state: &Match, now| {
            state.status() == Status::Open && self.abort_time(&arrangement, state, now) <= now
        };
        let mut state = self.matches.current(id).await?;
        if is_late(&state, now) {
            self.matches.journal.uptime.probe().await?;
            state = self.abort_if(id, is_late).await?;
        }
        if state.status() == Status::Open {
            self.store.reschedule(id, self.abort_time(&arrangement, &state, self.now())).await?;
        }
        Ok(self.settle_if_closed(&arrangement, &state).await.map(|()| Tended::Done)?)
    }
}
