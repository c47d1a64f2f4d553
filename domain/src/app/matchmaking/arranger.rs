//! Matches with a deadline to join: those that the server makes, and players' own that ask for one.
//!
//! The server records an arrangement first, and its match is created second, by whoever finds it
//! missing. So a crash between the two loses nothing, and a race makes no second match.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use crate::app::{
    Author, Changed, Directory, Environment, Error, Label, Labels, Matches, Outcome, Result, Uptime,
};
use crate::matches::{
    AbortReason, Attendance, Blueprint, Command, Creation, JoinWithin, Match, MatchId, Plan,
    Rejection, Status,
};
use crate::player::PlayerId;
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
    /// The match of which it is the rematch.
    pub rematch_of: Option<MatchId>,
}

impl Arrangement {
    /// The arrangement of a player's own match, which is stored with the match.
    pub(crate) const fn deadline_only(id: MatchId, join_by: Timestamp) -> Self {
        let (due_at, least_wait) = (Some(join_by), Duration::ZERO);
        Self { id, join_by, least_wait, plan: None, due_at, tournament: None, rematch_of: None }
    }

    /// By when its match must have started.
    pub(crate) fn deadline(&self, state: &Match) -> Timestamp {
        self.join_by.max(state.created_at() + self.least_wait)
    }
}

/// Arrangements, and when each is due.
#[async_trait]
pub trait ArrangementStore: Send + Sync {
    /// Records the rematch of a match, unless it has another than the one that this `replaces`.
    /// That is a change for the players `of` it.
    async fn arrange_rematch(
        &self,
        arrangement: &Arrangement,
        of: &Match,
        replaces: Option<MatchId>,
    ) -> Result<()>;

    async fn arrangement(&self, id: MatchId) -> Result<Option<Arrangement>>;

    /// The id of a match's rematch.
    async fn rematch(&self, of: MatchId) -> Result<Option<MatchId>>;

    /// Makes an arrangement due `at` that time, unless it is settled.
    async fn reschedule(&self, id: MatchId, at: Timestamp) -> Result<()>;

    /// Settles an arrangement, once, with the seeks that led to it. Given the `attendance` at a
    /// match that never started, the seeks of those who declined or were absent are cancelled, as
    /// are all the waiting seeks of the absent. The rest wait again, for longer by what they `waited`.
    async fn settle(
        &self,
        id: MatchId,
        attendance: Option<&[(PlayerId, Attendance)]>,
        waited: Duration,
        now: Timestamp,
    ) -> Result<()>;
}

pub(crate) struct Arranger {
    pub(crate) store: Arc<dyn ArrangementStore>,
    pub(crate) matches: Arc<Matches>,
    pub(crate) directory: Arc<Directory>,
    pub(crate) labels: Arc<Labels>,
    pub(crate) uptime: Arc<Uptime>,
    pub(crate) environment: Environment,
}

impl Arranger {
    /// An arrangement for a match that the server is to make. It is not recorded yet.
    pub(crate) fn draw_up(&self, plan: Plan, within: JoinWithin) -> Result<Arrangement> {
        let id = self.environment.new_id()?;
        let (join_by, due_at) = (self.now() + within.duration(), self.now() + HEAD_START);
        let (plan, due_at) = (Some(plan), Some(due_at.min(join_by)));
        Ok(Arrangement { plan, due_at, ..Arrangement::deadline_only(id, join_by) })
    }

    /// The arranged match, and whether this very call has created it.
    pub(crate) async fn get_or_create(&self, id: MatchId) -> Result<(Arc<Match>, bool)> {
        match self.matches.recent(id).await {
            Err(Error::Rejected(Rejection::NotFound)) => {}
            loaded => return loaded.map(|state| (state, false)),
        }
        let Arrangement { plan, join_by, least_wait, tournament, rematch_of, .. } =
            self.store.arrangement(id).await?.ok_or(Rejection::NotFound)?;
        let blueprint = Blueprint::from(plan.ok_or(Rejection::NotFound)?);
        let (secret, now) = (self.environment.random()?.into(), self.now());
        let join_by = Some(join_by.max(now + least_wait));
        let terms = blueprint.settle(id, PlayerId::SERVER, &secret)?;
        let creation = Creation { join_by, tournament, rematch_of, ..terms };
        let label = self.inherited_label(&creation).await?;
        self.labels.remember(id, label.clone());
        match self.matches.create(Author::SERVER, (creation, secret), (None, label), now).await? {
            Some(update) => Ok((Arc::clone(&update.state), true)),
            None => Ok((self.matches.recent(id).await?, false)),
        }
    }

    /// A rematch has its match's label, if whoever may read that has a player in it.
    async fn inherited_label(&self, terms: &Creation) -> Result<Option<Arc<Label>>> {
        let Some(first) = terms.rematch_of else { return Ok(None) };
        let Some(label) = self.labels.of(first).await? else { return Ok(None) };
        let players: Vec<_> = terms.seats.iter().filter_map(|seat| seat.player()).collect();
        let apps = self.directory.affiliations(&players).await?;
        let is_own =
            players.contains(&label.player) || apps.iter().any(|it| Some(it.1) == label.app);
        Ok(is_own.then_some(label))
    }

    /// Carries out a command that may end a match's wait for its players.
    pub(crate) async fn change_seating(
        &self,
        author: Author<'_>,
        id: MatchId,
        command: Command,
    ) -> Changed {
        let decide = |state: &Match, _: Timestamp| state.decide(author.caller(), command);
        let Some(arrangement) = self.store.arrangement(id).await? else {
            return self.matches.change(author, id, decide).await;
        };
        if decide(&*self.matches.recent(id).await?, self.now()).is_ok() {
            // In case this node dies after the append, and before it has settled the arrangement.
            self.store.reschedule(id, arrangement.join_by.min(self.now() + HEAD_START)).await?;
        }
        let (state, update) = self.matches.change(author, id, decide).await?;
        if let Err(error) = self.settle_if_closed(&arrangement, &state).await {
            tracing::debug!(%id, %error, "an arrangement will be settled later");
        }
        Ok((state, update))
    }

    /// Declines a match for `guest`, if they have an invitation to it that they have not answered.
    pub(crate) async fn decline(&self, id: MatchId, guest: PlayerId) -> Result<()> {
        if let seat @ Some(_) = self.matches.current(id).await?.invitations(guest).first() {
            self.change_seating(Author::acting_for(guest), id, Command::Leave { seat }).await?;
        }
        Ok(())
    }

    /// Aborts a match for `reason`, if it meets a condition.
    pub(crate) async fn abort_if(
        &self,
        id: MatchId,
        reason: AbortReason,
        condition: impl Fn(&Match, Timestamp) -> bool,
    ) -> Result<Arc<Match>> {
        let abort = |state: &Match, now| {
            let abort = state.call_off(reason, now).filter(|_| condition(state, now));
            Ok::<_, Error>(Vec::from_iter(abort))
        };
        Ok(self.matches.change(Author::SERVER, id, abort).await?.0)
    }

    /// Settles the arrangement of a match that is no longer open.
    async fn settle_if_closed(&self, arrangement: &Arrangement, state: &Match) -> Result<()> {
        if state.status() != Status::Open && arrangement.due_at.is_some() {
            let attendance = state.attendance(arrangement.join_by);
            let waited = self.now().since(state.created_at());
            self.store.settle(arrangement.id, attendance.as_deref(), waited, self.now()).await?;
        }
        Ok(())
    }

    /// When a match that is still open is aborted: at its deadline, or after the grace that follows
    /// an outage, in which nobody could join.
    fn abort_time(&self, arrangement: &Arrangement, state: &Match, now: Timestamp) -> Timestamp {
        let join_by = arrangement.deadline(state);
        let grace = join_by.since(state.created_at()).clamp(SHORTEST_GRACE, LONGEST_GRACE);
        join_by.max(self.uptime.last_outage(now) + grace)
    }

    fn now(&self) -> Timestamp {
        self.environment.now()
    }

    /// Creates the match if it is missing, and aborts it if its players have not come in time.
    pub(crate) async fn work(&self, id: MatchId) -> Result<Outcome> {
        let Some(arrangement) = self.store.arrangement(id).await? else { return Ok(Outcome::Done) };
        match self.get_or_create(id).await {
            // It has no plan that can be read, so it will never have a match.
            Err(Error::Rejected(Rejection::NotFound)) => {
                return self
                    .store
                    .settle(id, None, Duration::ZERO, self.now())
                    .await
                    .map(|()| Outcome::Done);
            }
            provided => drop(provided?),
        }
        let is_late = |state: &Match, now| {
            state.status() == Status::Open && self.abort_time(&arrangement, state, now) <= now
        };
        let mut state = self.matches.current(id).await?;
        if is_late(&state, self.now()) {
            self.uptime.probe().await?;
            state = self.abort_if(id, AbortReason::NoShow, is_late).await?;
        }
        if state.status() == Status::Open {
            self.store.reschedule(id, self.abort_time(&arrangement, &state, self.now())).await?;
        }
        self.settle_if_closed(&arrangement, &state).await.map(|()| Outcome::Done)
    }
}
