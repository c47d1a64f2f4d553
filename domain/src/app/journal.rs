//! Matches on the aggregate runner: their logs, and who hears of an append once it is durable.

use std::sync::Arc;

use tokio::sync::mpsc;

use super::hub::Hub;
use super::listeners::Listeners;
use super::retry::Author;
use super::runner::{Aggregate, Journal, Runner};
use super::store::{Append, Appended, Base, EventStore, Freshness, PlayerStore, Unavailable};
use super::uptime::Uptime;
use super::{ArrangementStore, Chore, Error};
use crate::game::Seat;
use crate::matches::{
    Change, Creation, Event, EventData, Fork, Log, Match, MatchId, Rejection, Seq, Snapshot, Status,
};
use crate::player::Player;
use crate::proof::{EventHash, Secret};
use crate::registry::Move;
use crate::time::Timestamp;

pub(super) type Matches = Runner<MatchJournal>;

pub(super) struct MatchJournal {
    pub(super) events: Arc<dyn EventStore>,
    pub(super) players: Arc<dyn PlayerStore>,
    pub(super) uptime: Arc<Uptime>,
    pub(super) arrangements: Option<Arc<dyn ArrangementStore>>,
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
        let change = Change::try_new(before, events, now, &self.inheritance(fork).await?)?;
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
    /// Adds to a match's latest snapshot what its log does not hold. One in play needs no read.
    pub(super) async fn as_of_now(&self, mut snapshot: Snapshot) -> Result<Snapshot, Error> {
        snapshot.join_by = self.join_by(snapshot.id, snapshot.status).await?;
        if let Some(store) = self.arrangements.as_ref().filter(|_| snapshot.status.is_over()) {
            snapshot.rematch = store.rematch(snapshot.id).await?;
        }
        Ok(snapshot.with_grace(self.uptime.last_shared_outage()))
    }

    /// The deadline to join a match, if it has one and is open.
    pub(super) async fn join_by(
        &self,
        id: MatchId,
        status: Status,
    ) -> Result<Option<Timestamp>, Error> {
        let Some(store) = self.arrangements.as_ref().filter(|_| status == Status::Open) else {
            return Ok(None);
        };
        Ok(store.arrangement(id).await?.map(|arrangement| arrangement.join_by))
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
        match self.events.records_after(id, state.seq().previous()).await?.split_first() {
            Some((last_seen, newer)) if last_seen.hash == state.head() => {
                let events = newer.iter().map(|record| Arc::make_mut(state).read(record));
                events.collect::<Result<_, _>>().map(Some).map_err(Error::in_match(id))
            }
            _ => Ok(None),
        }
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
        let append = Append {
            token: author.session.token,
            claim: author.claim(state.id(), claimed_seq(&events, &state), seat),
            ..Append::new(base, records, &events, &state)
        };
        let departed = append.departed.clone();
        // Only a move's fate bears on clocks. Larger appends have a queue that anyone can fill.
        let is_move =
            matches!(events.first().map(|it| &it.data), Some(EventData::MovePlayed { .. }));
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
        self.listeners.wake(seated.into_iter().chain(departed));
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
