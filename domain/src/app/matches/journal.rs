//! Matches on the aggregate runner.

use std::sync::Arc;

use crate::app::{
    Aggregate, Answer, Append, Appended, Arrangement, AuditEntry, Author, Base, ClientId, Commit,
    Error, Journal, Label, MatchStore, Observer, Occasion, Result, Runner, Touch, Update, Uptime,
};
use crate::game::Seat;
use crate::matches::{
    AbortReason, Change, Creation, Event, EventData, Fork, Log, Match, MatchId, Record, Rejection,
    Seq,
};
use crate::proof::{EventHash, Secret};
use crate::registry::Move;
use crate::time::Timestamp;

pub(crate) type Matches = Runner<MatchJournal>;

pub(crate) struct MatchJournal {
    pub(crate) store: Arc<dyn MatchStore>,
    pub(crate) uptime: Arc<Uptime>,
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
    type Note = Arc<Update>;

    async fn load(&self, id: MatchId) -> Result<Match> {
        self.log(id).await?.fold(None).map_err(Error::in_match(id))
    }

    async fn catch_up(&self, mut state: Arc<Match>) -> Result<Option<Arc<Match>>> {
        Ok(self.read_on(&mut state).await?.map(|_| state))
    }

    async fn append(
        &self,
        author: Author<'_>,
        before: &Match,
        events: Vec<EventData>,
        now: Timestamp,
    ) -> Result<Option<(Arc<Match>, Arc<Update>)>> {
        let joins = matches!(events.first(), Some(EventData::PlayerJoined { .. }));
        let fork = before.creation().fork.filter(|_| joins && before.empty_seats() <= events.len());
        let inherited = self.inheritance(fork).await?;
        let change = Change::new(before, events, now, &inherited)?;
        let (append, update) = prepare(author, change, Base::After(before.head()));
        Ok(self.commit(append).await?.then(|| (Arc::clone(&update.state), update)))
    }
}

impl Matches {
    /// Stores a new match, with any deadline to join it and any label; `None` if its id is taken.
    pub(crate) async fn create(
        &self,
        author: Author<'_>,
        (creation, secret): (Creation, Secret),
        (arrangement, label): (Option<Arrangement>, Option<Arc<Label>>),
        now: Timestamp,
    ) -> Result<Option<Arc<Update>>> {
        let inherited = self.journal.inheritance(creation.fork).await?;
        let change = Change::create(creation, secret, now, &inherited)?;
        let (append, update) = prepare(author, change, Base::New(secret));
        let append = Append { arrangement: arrangement.map(Box::new), label, ..append };
        Ok(self.journal.commit(append).await?.then_some(update))
    }

    pub(crate) async fn log(&self, id: MatchId) -> Result<Log> {
        self.journal.log(id).await
    }

    /// Folds a whole log, showing `observe` each event and the match just after it.
    pub(crate) async fn replay(
        &self,
        id: MatchId,
        observe: impl FnMut(&Match, Event),
    ) -> Result<Match> {
        self.log(id).await?.replay(None, observe).map_err(Error::in_match(id))
    }

    /// Brings `state` to the end of its log; `None` if the log no longer leads through it.
    pub(crate) async fn read_on(&self, state: &mut Arc<Match>) -> Result<Option<Vec<Event>>> {
        self.journal.read_on(state).await
    }

    /// The hash of one stored event.
    pub(crate) async fn hash_at(&self, id: MatchId, seq: Seq) -> Result<Option<EventHash>> {
        let records = self.journal.store.records_after(id, seq.previous()).await?;
        Ok(records.first().filter(|record| record.seq == seq).map(|record| record.hash))
    }
}

impl Observer for Matches {
    fn apply(self: Arc<Self>, commit: &Commit) {
        for touch in &commit.touches {
            match (touch, touch.update()) {
                (_, Some(update)) => self.remember(&update.state),
                (Touch::Match(touch), None) => self.doubt(touch.id, touch.seq),
                _ => {}
            }
        }
    }

    fn reset(&self) {
        self.forget_all();
    }
}

impl MatchJournal {
    async fn log(&self, id: MatchId) -> Result<Log> {
        Ok(self.store.log(id).await?.ok_or(Rejection::NotFound)?)
    }

    async fn read_on(&self, state: &mut Arc<Match>) -> Result<Option<Vec<Event>>> {
        if state.is_over() {
            return Ok(Some(Vec::new()));
        }
        let id = state.id();
        let records = self.store.records_after(id, state.seq().previous()).await?;
        let Some(newer) = Record::after(state.head(), &records) else { return Ok(None) };
        let events = newer.iter().map(|record| Arc::make_mut(state).read(record));
        events.collect::<Result<_, _>>().map(Some).map_err(Error::in_match(id))
    }

    /// The moves with which a fork starts.
    async fn inheritance(&self, fork: Option<Fork>) -> Result<Vec<(Seat, Move)>> {
        let mut moves = Vec::new();
        if let Some(fork) = fork {
            let keep = |_: &Match, event: Event| {
                if let EventData::MovePlayed { seat, play: Some(play), .. } = event.data {
                    moves.push((seat, play));
                }
            };
            let parent = self.log(fork.id).await?;
            parent.replay(Some(fork.at), keep).map_err(Error::in_match(fork.id))?;
        }
        Ok(moves)
    }

    /// Says whether the append was stored. The tail then tells caches, bots and subscribers.
    async fn commit(&self, append: Append) -> Result<bool> {
        // Only a move is timed. Other appends wait in a queue that anyone can fill, and their
        // slowness would then stop every clock.
        let is_move = append.occasion == Occasion::Move;
        let appending = self.store.append(append);
        Ok(if is_move { self.uptime.watch(appending).await? } else { appending.await? }
            == Appended::Stored)
    }
}

fn prepare(author: Author<'_>, mut change: Change, base: Base) -> (Append, Arc<Update>) {
    if let Some((player, token)) = author.caller().player().zip(author.session.pass) {
        change.attribute(player, token.id);
    }
    let Change { state, records, events } = change;
    let seat = events.first().and_then(|event| event.data.acting_seat());
    let client = author.client.zip(author.caller().player()).filter(|&(_, player)| {
        state.default_viewpoint(player) == Ok(state.viewpoint_after_command(author.caller(), seat))
    });
    let client = client.map(|(name, player)| ClientId { player, name: name.into() });
    let claim = author.claim(Answer { subject: *state.id().as_bytes(), seq: state.seq(), seat });
    let audit = (state.abort_reason() == Some(AbortReason::Operator))
        .then(|| AuditEntry::of_abort(state.updated_at(), state.id(), author.reason).into());
    let update = Update::answering(client, state.into(), events);
    let token = author.caller().player().zip(author.session.token());
    (Append { token, claim, audit, ..Append::of(base, records, &update) }, update)
}
