//! Running tournaments: creating their tables' matches, and recording how those ended.
//!
//! Each step is repeatable, so any node can take over after a crash and nodes may race.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};

use crate::app::{
    Arranger, Author, Environment, Error, FairQueue, Locks, Matches, Outcome, Result, TableStage,
    TournamentRunner, TournamentStore,
};
use crate::matches::{self, AbortReason, Match, MatchId, Status};
use crate::player::PlayerId;
use crate::time::Timestamp;
use crate::tournament::{EventData, Scoresheet, Tournament, TournamentId, Withdrawal};

/// How many tables a node works on at once, for all tournaments together.
pub(crate) const TABLES_AT_ONCE: usize = 8;
/// How many endings one append records.
const PAGE: usize = 64;
/// How long a tournament rests when a table of it cannot be read.
const REST: Duration = Duration::from_secs(1);

pub(crate) struct Director {
    pub(crate) store: Arc<dyn TournamentStore>,
    pub(crate) runner: Arc<TournamentRunner>,
    pub(crate) matches: Arc<Matches>,
    pub(crate) arranger: Arc<Arranger>,
    pub(crate) environment: Environment,
    /// Spares this node from creating one table twice at once.
    pub(crate) locks: Locks<TournamentId>,
    /// Work on tables waits here, and so goes round the creators and then their tournaments.
    pub(crate) turns: FairQueue<PlayerId, TournamentId>,
}

impl Director {
    /// Takes an erased or suspended player out of every tournament.
    pub(crate) async fn withdraw(&self, player: PlayerId) -> Result<()> {
        for id in self.store.entries(player).await? {
            let leave = |state: &Tournament, _| {
                state.leave(player, Withdrawal::Removed).map(Vec::from_iter)
            };
            match self.runner.change(Author::SERVER, id, leave).await {
                Err(error) if error.is_transient() => return Err(error),
                Err(error) => tracing::warn!(%id, %error, "an entrant could not be withdrawn"),
                Ok(_) => {}
            }
        }
        Ok(())
    }

    /// Creates the matches of the tables that have none yet, and returns those for which it cannot.
    pub(crate) async fn create_tables(&self, id: TournamentId) -> Result<Vec<MatchId>> {
        let _guard = self.locks.lock(id).await;
        let mut planned = self.store.tables(id, TableStage::Planned).await?;
        if planned.is_empty() {
            return Ok(planned);
        }
        // Nodes that start at different tables share the work, where they would otherwise clash.
        let lot = usize::from(u16::from_be_bytes(self.environment.random()?));
        let first = lot % planned.len();
        planned.rotate_left(first);
        let state = self.runner.recent(id).await?;
        self.for_each_table(&state, planned, |table| self.arranger.get_or_create(table)).await
    }

    /// Declines a leaver's tables that have not started. What this misses lapses at its deadline.
    pub(crate) async fn decline_tables(&self, state: &Tournament, player: PlayerId) {
        let author = Author::acting_for(player);
        for table in state.tables().filter(|it| it.ending.is_none() && state.seats(player, it)) {
            let (id, leave) = (table.seating.id, matches::Command::Leave { seat: None });
            if self.arranger.get_or_create(id).await.is_ok() {
                self.arranger.change_seating(author, id, leave).await.ok();
            }
        }
    }

    /// Aborts what a tournament that is over leaves behind: tables of bots alone, which would play
    /// on outside its creator's limit, and after an abort the tables that have not started.
    async fn call_off_tables(&self, over: &Tournament) -> Result<()> {
        let live = self.store.tables(over.id, TableStage::Live).await?;
        let is_idle = |state: &Match, _| match state.status() {
            Status::Open => over.status() == Status::Aborted,
            status => status == Status::Playing && state.players().is_empty(),
        };
        let abort = |table| self.arranger.abort_if(table, AbortReason::Tournament, is_idle);
        self.for_each_table(over, live, abort).await?;
        self.store.retire(over.id).await
    }

    /// Records how some tables ended, updates `state`, and says whether it could read them all.
    async fn record(&self, state: &mut Arc<Tournament>, tables: &[MatchId]) -> Result<bool> {
        let (id, mut sheets) = (state.id, Vec::new());
        let _turn = self.turns.acquire(state.creator, id).await;
        for &table in tables {
            match self.matches.current(table).await.map(|state| Scoresheet::of(&state)) {
                Ok(sheet) => sheets.extend(sheet),
                Err(error) if error.is_transient() => return Err(error),
                Err(error) => tracing::debug!(%id, %error, "a table cannot be read"),
            }
        }
        let record = |state: &Tournament, _| {
            sheets.iter().filter_map(|it| state.record(it.id, &it.ending)).collect()
        };
        self.append(state, record).await?;
        // A table that cannot be read is tried again until a ruling gives it points.
        let is_awaited = |&table: &MatchId| {
            !state.status().is_over() && state.table(table).is_some_and(|it| state.awaits(it))
        };
        let done: Vec<_> = tables.iter().copied().filter(|it| !is_awaited(it)).collect();
        self.store.forget_tables(&done).await?;
        Ok(done.len() == tables.len())
    }

    /// Appends what `decide` gives, and brings `state` up to date. A tournament that is over takes
    /// no event, and is not cached, so the runner would only fold its whole log again.
    async fn append(
        &self,
        state: &mut Arc<Tournament>,
        decide: impl Fn(&Tournament, Timestamp) -> Vec<EventData>,
    ) -> Result<()> {
        if !state.status().is_over() {
            let decide = |state: &Tournament, now| Ok::<_, Error>(decide(state, now));
            (*state, _) = self.runner.change(Author::SERVER, state.id, decide).await?;
        }
        Ok(())
    }

    /// Does `work` on each table in its turn, and returns those on which it failed for good. A
    /// transient failure stops it.
    async fn for_each_table<T, Work: Future<Output = Result<T, Error>>>(
        &self,
        state: &Tournament,
        tables: Vec<MatchId>,
        work: impl Fn(MatchId) -> Work,
    ) -> Result<Vec<MatchId>> {
        let attempt = |table| {
            let work = work(table);
            async move {
                let _turn = self.turns.acquire(state.creator, state.id).await;
                match work.await {
                    Err(error) if error.is_transient() => Err(error),
                    outcome => Ok(outcome.is_err().then_some(table)),
                }
            }
        };
        let attempts = stream::iter(tables).map(attempt).buffer_unordered(TABLES_AT_ONCE);
        let failed: Vec<_> = attempts.try_collect().await?;
        Ok(failed.into_iter().flatten().collect())
    }

    /// Records the tables that have ended, and creates those that follow from it.
    pub(crate) async fn work(&self, id: TournamentId) -> Result<Outcome> {
        let (mut state, mut is_stuck) = (self.runner.recent(id).await?, false);
        for ended in self.store.tables(id, TableStage::Ended).await?.chunks(PAGE) {
            is_stuck |= !self.record(&mut state, ended).await?;
        }
        self.append(&mut state, |state, now| Vec::from_iter(state.overdue(now))).await?;
        for damaged in self.create_tables(id).await?.chunks(PAGE) {
            is_stuck |= !self.record(&mut state, damaged).await?;
        }
        if state.status().is_over() {
            self.call_off_tables(&state).await?;
        }
        Ok(if is_stuck { Outcome::NotBefore(self.environment.now() + REST) } else { Outcome::Done })
    }
}
