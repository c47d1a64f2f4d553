//! Matches on the aggregate runner: their logs, and who hears of an append once it is durable.

use std::sync::Arc;

use tokio::sync::mpsc;

use super::hub::Hub;
use super::listeners::Listeners;
use super::retry::Author;
use super::runner::{Aggregate, Journal, Runner};
use super::store::{
    Append, Appended, Base, Claim, EventStore, Freshness, Occasion, PlayerStore, Unavailable,
};
use super::uptime::Uptime;
use super::{ArrangementStore, Chore, Error, ErrorKind};
use crate::game::Seat;
use crate::matches::{
    Change, Creation, Event, EventData, Fork, Log, Match, MatchId, Record, Rejection, Seq,
    Snapshot, Status,
};
use crate::player::{Caller, Player, PlayerId};
use crate::proof::{EventHash, Secret};
use crate::registry::Move;
use crate::time::Timestamp;
use crate::tournament::TournamentId;

pub(super) type Matches = Runner<MatchJournal>;

pub(super) struct MatchJournal {
    pub(super) events: Arc<dyn EventStore>,
    pub(super) players: Arc<dyn PlayerStore>,
    pub(super) uptime: Arc<Uptime>,
    pub(super) arrangements: Option<Arc<dyn ArrangementStore>>,
    /// The tournament, if any, of arranged matches. It never changes, and a move must need no read.
    pub(super) tournaments: quick_cache::sync::Cache<MatchId, Option<TournamentId>>,
    pub(super) hub: Hub,
    pub(super) listeners: Arc<Listeners>,
    pub(super) chores: mpsc::Sender<Chore>,
}

/// What is needed beside the match to answer a command.
pub(super) struct Acted {
    /// The seat for which the command acted.
    pub(super) seat: Option<Seat>,
    pub(super) players: Vec<Player>,
}

/// What a match shows that is kept beside its log.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ArrangementFields {
    /// Only while the match is open.
    join_by: Option<Timestamp>,
    pub(super) tournament: Option<TournamentId>,
}

impl ArrangementFields {
    pub(super) fn add_to(self, snapshot: Snapshot) -> Snapshot {
        Snapshot { join_by: self.join_by, tournament: self.tournament, ..snapshot }
    }
}

impl Aggregate for Match {
    type Id = MatchId;
    type Event = EventData;

    fn id(&self) -> MatchId {
        self.id()
    }

    fn seq(&self) -> Seq {
        self.seq()
    }

    fn head(&self) -> EventHash {
        self.head()
    }

    fn is_over(&self) -> bool {
        self.status().is_over()
    }
}

impl Journal for MatchJournal {
    type State = Match;
    type Note = Acted;

    async fn load(&self, id: MatchId) -> Result<Match, Error> {
        self.log(id).await?.fold(None).map_err(Error::in_match(id))
    }

    async fn catch_up(&self, mut state: Arc<Match>) -> Result<Option<Arc<Match>>, Error> {
        let Some(events) = self.read_on(&mut state).await? else {
            self.hub.sever(state.id());
            return Ok(None);
        };
        if self.hub.is_behind(state.id(), state.seq()) {
            self.hub.publish(&state, events, &self.names(&state).await?);
        }
        Ok(Some(state))
    }

    async fn append(
        &self,
        author: Author<'_>,
        before: &Match,
        events: Vec<EventData>,
        now: Timestamp,
    ) -> Result<Option<(Arc<Match>, Acted)>, Error> {
        let joins = matches!(events.first(), Some(EventData::PlayerJoined { .. }));
        let fork = before.creation().fork.filter(|_| joins && before.empty_seats() <= events.len());
        let change = Change::new(before, events, now, &self.inheritance(fork).await?)?;
        self.commit(author, change, Base::After(before.head())).await
    }
}

impl Matches {
    /// Stores a new match; `None` if its id is taken.
    pub(super) async fn create(
        &self,
        author: Author<'_>,
        creation: Creation,
        secret: Secret,
        now: Timestamp,
    ) -> Result<Option<(Arc<Match>, Acted)>, Error> {
        let inherited = self.journal.inheritance(creation.fork).await?;
        let change = Change::create(creation, secret, now, &inherited)?;
        let stored = self.journal.commit(author, change, Base::New(secret)).await?;
        Ok(stored.inspect(|(state, _)| self.created(state)))
    }
}

impl MatchJournal {
    /// The claim of the earlier request that a failed command repeats, or else its own `failure`.
    pub(super) async fn recall(
        &self,
        author: Author<'_>,
        moved_in: Option<MatchId>,
        failure: Error,
    ) -> Result<Claim, Error> {
        if failure.kind() == ErrorKind::Database {
            self.uptime.note_outage();
        }
        author.recall_in(moved_in, failure, &*self.events, &*self.players).await
    }

    /// The match as the caller who has just acted on it sees it.
    pub(super) async fn answer(&self, caller: Caller, state: &Match, acted: Acted) -> Snapshot {
        // The events are stored, so a failure to read the deadline must not become the answer.
        let arranged = self.arrangement_fields(state).await.unwrap_or_default();
        let viewpoint = state.viewpoint_after_command(caller, acted.seat);
        arranged.add_to(state.snapshot(viewpoint, &acted.players))
    }

    /// Adds to a match's latest snapshot what its log does not hold. One in play needs no read.
    pub(super) async fn as_of_now(
        &self,
        state: &Match,
        snapshot: Snapshot,
    ) -> Result<Snapshot, Error> {
        let mut snapshot = self.arrangement_fields(state).await?.add_to(snapshot);
        if let Some(store) = self.arrangements.as_ref().filter(|_| snapshot.status.is_over()) {
            snapshot.rematch = store.rematch(snapshot.id).await?;
        }
        Ok(snapshot.with_grace(self.uptime.last_shared_outage()))
    }

    /// What the arrangement of a match says of it, if it has one.
    pub(super) async fn arrangement_fields(
        &self,
        state: &Match,
    ) -> Result<ArrangementFields, Error> {
        let (id, is_open) = (state.id(), state.status() == Status::Open);
        let is_arranged = state.creation().creator == PlayerId::SERVER;
        let known = if is_arranged { self.tournaments.get(&id) } else { Some(None) };
        let Some(store) = self.arrangements.as_ref().filter(|_| is_open || known.is_none()) else {
            return Ok(ArrangementFields { join_by: None, tournament: known.flatten() });
        };
        let arrangement = store.arrangement(id).await?;
        let tournament = arrangement.as_ref().and_then(|it| it.tournament);
        if is_arranged {
            self.tournaments.insert(id, tournament);
        }
        Ok(ArrangementFields {
            join_by: arrangement.filter(|_| is_open).map(|it| it.deadline(state)),
            tournament,
        })
    }

    pub(super) async fn log(&self, id: MatchId) -> Result<Log, Error> {
        Ok(self.events.log(id).await?.ok_or(Rejection::NotFound)?)
    }

    /// Folds a whole log, showing `observe` each event and the match just after it.
    pub(super) async fn replay(
        &self,
        id: MatchId,
        observe: impl FnMut(&Match, Event),
    ) -> Result<Match, Error> {
        self.log(id).await?.replay(None, observe).map_err(Error::in_match(id))
    }

    /// Brings `state` to the end of its log; `None` if the log no longer leads through it.
    pub(super) async fn read_on(
        &self,
        state: &mut Arc<Match>,
    ) -> Result<Option<Vec<Event>>, Error> {
        if state.is_over() {
            return Ok(Some(Vec::new()));
        }
        let id = state.id();
        let records = self.events.records_after(id, state.seq().previous()).await?;
        let Some(newer) = Record::after(state.head(), &records) else { return Ok(None) };
        let events = newer.iter().map(|record| Arc::make_mut(state).read(record));
        events.collect::<Result<_, _>>().map(Some).map_err(Error::in_match(id))
    }

    /// The match's players, with the names that they have now.
    pub(super) async fn names(&self, state: &Match) -> Result<Vec<Player>, Error> {
        Ok(self.players.players(&state.players(), Freshness::Current).await?)
    }

    /// The moves with which a fork starts.
    async fn inheritance(&self, fork: Option<Fork>) -> Result<Vec<(Seat, Move)>, Error> {
        let mut moves = Vec::new();
        if let Some(fork) = fork {
            let keep = |_: &Match, event: Event| {
                if let EventData::MovePlayed { seat, play: Some(play) } = event.data {
                    moves.push((seat, play));
                }
            };
            let parent = self.log(fork.id).await?;
            parent.replay(Some(fork.at), keep).map_err(Error::in_match(fork.id))?;
        }
        Ok(moves)
    }

    /// Stores a change and then makes it known; `None` after a conflict.
    async fn commit(
        &self,
        author: Author<'_>,
        Change { state, records, events }: Change,
        base: Base,
    ) -> Result<Option<(Arc<Match>, Acted)>, Error> {
        let seat = events.first().and_then(|event| event.data.acting_seat());
        let append = Append::new(base, records, &events, &state);
        let is_move = append.occasion == Occasion::Move;
        let abridge = is_move && self.events.prefers_abridged_claims();
        let claim = author.claim(state.id(), claimed_seq(&events, &state), seat);
        let append = Append {
            token: author.session.token,
            claim: claim.map(|(key, claim)| (key, if abridge { claim.abridged() } else { claim })),
            ..append
        };
        let concerned = append.concerns.clone();
        // Only a move is timed. Other appends wait in a queue that anyone can fill, and their
        // slowness would then stop every clock.
        let appending = self.events.append(append);
        match if is_move { self.uptime.watch(appending).await } else { appending.await } {
            Ok(Appended::Stored) => {}
            Ok(Appended::Conflict) => return Ok(None),
            Ok(Appended::KeyTaken) => return Err(Error::KeyReused),
            Ok(Appended::TokenRevoked) => return Err(Error::Unauthorized),
            Err(failure) if failure == Unavailable::queue_full() => return Err(Error::QueueFull),
            Err(failure) => return Err(failure.into()),
        }

        let state = Arc::new(state);
        if state.waiting_bot().is_some() {
            self.chores.try_send(Chore::Tend(state.id())).ok();
        }
        // The events are stored, so missing names must not turn the answer into a failure.
        let seated = state.players();
        let players = self.players.players(&seated, Freshness::Recent).await.unwrap_or_default();
        self.listeners.tell(concerned, &state);
        self.hub.publish(&state, events, &players);
        Ok(Some((state, Acted { seat, players })))
    }
}

/// The event to which a retry key points: the last, at which the answer is given. Several moves
/// are a turn, whose answer must also count them, so its key points to the first.
fn claimed_seq(events: &[Event], after: &Match) -> Seq {
    let is_move = |event: &Event| matches!(event.data, EventData::MovePlayed { .. });
    match events {
        [first, second, ..] if is_move(first) && is_move(second) => first.seq,
        _ => after.seq(),
    }
}
