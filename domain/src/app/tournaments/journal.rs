//! Tournaments on the aggregate runner.

use std::sync::Arc;

use crate::app::{
    Aggregate, Answer, Arrangement, Author, Commit, Error, Journal, Observer, Result, Runner,
    Touch, TournamentAppend, TournamentBase, TournamentStore,
};
use crate::matches::{Record, Seq};
use crate::proof::EventHash;
use crate::time::Timestamp;
use crate::tournament::{Change, EventData, Refusal, Seating, Terms, Tournament, TournamentId};

/// How many tournaments that are not over one player may have created.
const MAX_TOURNAMENTS: u32 = 32;

pub(crate) type TournamentRunner = Runner<TournamentJournal>;

pub(crate) struct TournamentJournal {
    pub(crate) store: Arc<dyn TournamentStore>,
}

impl Aggregate for Tournament {
    type Id = TournamentId;
    type Event = EventData;

    fn id(&self) -> TournamentId {
        self.id
    }

    fn seq(&self) -> Seq {
        self.seq
    }

    fn head(&self) -> EventHash {
        self.head
    }

    fn is_over(&self) -> bool {
        self.status().is_over()
    }
}

impl Journal for TournamentJournal {
    type State = Tournament;
    type Note = ();

    async fn load(&self, id: TournamentId) -> Result<Tournament> {
        Tournament::fold(&self.log(id, None).await?).map_err(Error::in_tournament(id))
    }

    async fn catch_up(&self, mut state: Arc<Tournament>) -> Result<Option<Arc<Tournament>>> {
        let id = state.id;
        let records = self.store.tournament_records(id, state.seq.previous(), u32::MAX).await?;
        let Some(newer) = Record::after(state.head, &records) else { return Ok(None) };
        for record in newer {
            Arc::make_mut(&mut state).follow(record).map_err(Error::in_tournament(id))?;
        }
        Ok(Some(state))
    }

    async fn append(
        &self,
        author: Author<'_>,
        before: &Tournament,
        events: Vec<EventData>,
        now: Timestamp,
    ) -> Result<Option<(Arc<Tournament>, ())>> {
        let change = Change::new(before, events, now)?;
        let stored = self.commit(author, change, TournamentBase::After(before.head)).await?;
        Ok(stored.map(|state| (state, ())))
    }
}

impl Observer for TournamentRunner {
    fn apply(self: Arc<Self>, commit: &Commit) {
        for touch in &commit.touches {
            if let Touch::Tournament(id, seq) = *touch {
                self.doubt(id, seq);
            }
        }
    }

    fn reset(&self) {
        self.forget_all();
    }
}

impl TournamentJournal {
    /// Stores a new tournament, unless its creator has too many.
    pub(crate) async fn create(
        &self,
        author: Author<'_>,
        first: Change,
    ) -> Result<Arc<Tournament>> {
        let base =
            TournamentBase::New { max_live: MAX_TOURNAMENTS, max_bot_seats: Terms::MAX_BOT_SEATS };
        let stored = self.commit(author, first, base).await?;
        Ok(stored.ok_or(Refusal::TooManyTournaments(MAX_TOURNAMENTS))?)
    }

    /// The log up to event `until`, or all of it.
    pub(crate) async fn log(&self, id: TournamentId, until: Option<Seq>) -> Result<Vec<Record>> {
        let limit = until.and_then(|seq| i64::from(seq).try_into().ok()).unwrap_or(u32::MAX);
        let records = self.store.tournament_records(id, Seq::ZERO, limit).await?;
        if records.is_empty() { Err(Refusal::NotFound.into()) } else { Ok(records) }
    }

    /// Stores a change; `None` if its base does not hold.
    async fn commit(
        &self,
        author: Author<'_>,
        Change { state, records, events }: Change,
        base: TournamentBase,
    ) -> Result<Option<Arc<Tournament>>> {
        // Its end may leave tables to be called off.
        let ended_at = state.is_over().then_some(state.updated_at);
        let mut append = TournamentAppend {
            base,
            records,
            summary: state.summary(),
            due_at: ended_at.or(state.due_at()),
            tables: Vec::new(),
            entered: Vec::new(),
            left: Vec::new(),
            claim: author.claim(Answer { seq: state.seq, ..Answer::about(state.id.as_bytes()) }),
        };
        for event in events {
            match event {
                EventData::EntrantJoined { player } => append.entered.push(player),
                EventData::EntrantLeft { player, .. } => append.left.push(player),
                EventData::RoundPaired { tables, .. } => {
                    append.tables.extend(tables.into_iter().map(|table| arrange(&state, table)));
                }
                _ => {}
            }
        }
        Ok(self.store.append_to_tournament(append).await?.then(|| Arc::new(state)))
    }
}

fn arrange(state: &Tournament, table: Seating) -> Arrangement {
    let least_wait = state.terms.join_within.duration();
    let join_by = state.updated_at + least_wait;
    let (plan, due_at, tournament) = (state.plan(table), Some(join_by), Some(state.id));
    Arrangement { id: table.id, join_by, least_wait, plan, due_at, tournament, rematch_of: None }
}
