//! Creating, entering, running and reading tournaments.

use std::collections::HashSet;
use std::sync::Arc;

use crate::app::{
    Answer, Author, Director, Directory, Environment, Error, Result, RetryKeys, Session, Signer,
    Subscription, TableStage, Topic, Topics, TournamentFilter, TournamentRunner, TournamentStore,
};
use crate::matches::{MatchId, Record, Seq};
use crate::player::{Scope, check_line};
use crate::proof::TournamentExport;
use crate::tournament::{
    Change, Command, Event, Refusal, Summary, Terms, Tournament, TournamentId, Version, View,
};

const LONGEST_NAME: u64 = 100;
const LONGEST_REASON: u64 = 500;

/// Tournaments, which are all public.
pub struct Tournaments {
    pub(crate) store: Arc<dyn TournamentStore>,
    pub(crate) runner: Arc<TournamentRunner>,
    pub(crate) director: Arc<Director>,
    pub(crate) directory: Arc<Directory>,
    pub(crate) retry_keys: Arc<RetryKeys>,
    pub(crate) topics: Arc<Topics>,
    pub(crate) environment: Environment,
    pub(crate) signer: Arc<dyn Signer>,
}

impl Tournaments {
    /// Opens a tournament for entries. Its creator is not entered.
    pub async fn create(&self, author: Author<'_>, terms: Terms) -> Result<View> {
        let created = async {
            check_line("name", &terms.name, LONGEST_NAME)?;
            let terms = terms.validated(Version::Two)?;
            author.session.permit(Scope::Play)?;
            let (id, now) = (self.environment.new_id()?, self.environment.now());
            let change = Change::create(id, author.session.player()?, terms, now)?;
            self.runner.journal.create(author, change).await
        };
        self.answer(author, created.await).await
    }

    /// Carries out a command, and answers with the tournament as of its last event.
    pub async fn command(
        &self,
        author: Author<'_>,
        id: TournamentId,
        command: Command,
    ) -> Result<View> {
        self.answer(author, self.carry_out(author, id, &command).await).await
    }

    /// A tournament as it is now.
    pub async fn get(&self, id: TournamentId) -> Result<View> {
        self.show(&*self.runner.current(id).await?).await
    }

    /// Waits until every table that has been shown has its match. Whoever shows a tournament calls
    /// this before they answer, since the node that paired a round may not have got that far.
    pub async fn create_tables(&self, id: TournamentId) -> Result<()> {
        self.director.create_tables(id).await.map(drop)
    }

    /// A subscription with which to wait for an event after `seq`, unless there is one already.
    pub async fn watch(
        &self,
        session: Session,
        id: TournamentId,
        seq: Seq,
    ) -> Result<Option<Subscription>> {
        let subscription = self.topics.subscribe(Topic::Tournament(id), session, None).await?;
        Ok(self.records(id, seq, 1).await?.is_empty().then_some(subscription))
    }

    /// Tournaments, newest first.
    pub async fn list(&self, filter: &TournamentFilter) -> Result<Vec<Summary>> {
        self.store.tournaments(filter).await
    }

    /// Up to `limit` events after `after`.
    pub async fn events(&self, id: TournamentId, after: Seq, limit: u32) -> Result<Vec<Event>> {
        read(id, &self.records(id, after, limit).await?)
    }

    async fn records(&self, id: TournamentId, after: Seq, limit: u32) -> Result<Vec<Record>> {
        let records = self.store.tournament_records(id, after, limit).await?;
        if records.is_empty() {
            // This fails if there is no such tournament.
            self.runner.journal.log(id, Some(Seq::FIRST)).await?;
        }
        Ok(records)
    }

    /// The signed log of a tournament that is over, and those of its matches that are over too.
    pub async fn export(&self, id: TournamentId) -> Result<(TournamentExport, Vec<MatchId>)> {
        let records = self.runner.journal.log(id, None).await?;
        let state = Tournament::fold(&records).map_err(Error::in_tournament(id))?;
        if !state.status().is_over() {
            return Err(Refusal::NotOver.into());
        }
        // In the order of the stages, so that a table which advances meanwhile is not missed.
        let mut unfinished = HashSet::new();
        for stage in [TableStage::Planned, TableStage::Live] {
            unfinished.extend(self.store.tables(id, stage).await?);
        }
        let tables = state.tables().map(|it| it.seating.id).filter(|it| !unfinished.contains(it));
        let sign = |message: &[u8]| self.signer.sign(message);
        Ok((TournamentExport::new(&state, read(id, &records)?, sign), tables.collect()))
    }

    async fn carry_out(
        &self,
        author: Author<'_>,
        id: TournamentId,
        command: &Command,
    ) -> Result<Arc<Tournament>> {
        let (caller, runner) = (author.caller(), &self.runner);
        if let Command::Rule { reason, .. } = command {
            check_line("reason", reason, LONGEST_REASON)?;
        }
        author.session.permit(Scope::Play)?;
        if let (Command::Join, Some(player)) = (command, caller.player()) {
            self.directory.check_unblocked(player, &[runner.recent(id).await?.creator]).await?;
        }
        let lot = self.environment.random()?.into();
        let (state, appended) =
            runner.change(author, id, |state, _| state.decide(caller, command, lot)).await?;
        if appended.is_none() {
            let answer = Answer { seq: state.seq, ..Answer::about(id.as_bytes()) };
            self.retry_keys.claim(author, answer).await?;
        }
        let leaver = match *command {
            Command::Leave => caller.player(),
            Command::Expel(player) => Some(player),
            _ => None,
        };
        if let Some(player) = leaver {
            self.director.decline_tables(&state, player).await;
        }
        Ok(state)
    }

    /// Answers a request, or the earlier one that it repeats.
    async fn answer(&self, author: Author<'_>, outcome: Result<Arc<Tournament>>) -> Result<View> {
        let failure = match outcome {
            Ok(state) => return self.show(&state).await,
            Err(failure) => failure,
        };
        let answer = self.retry_keys.recall(author, None, failure).await?;
        let id = TournamentId::from(answer.subject);
        let records = self.runner.journal.log(id, Some(answer.seq)).await?;
        self.show(&Tournament::fold(&records).map_err(Error::in_tournament(id))?).await
    }

    async fn show(&self, state: &Tournament) -> Result<View> {
        Ok(state.view(self.directory.current_players(&state.players()).await?))
    }
}

fn read(id: TournamentId, records: &[Record]) -> Result<Vec<Event>> {
    records.iter().map(Event::read).collect::<Result<_, _>>().map_err(Error::in_tournament(id))
}
