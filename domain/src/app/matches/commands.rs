//! Creating matches, and the commands to them that are not moves.

use std::sync::Arc;

use crate::app::{
    Admission, Answer, Arrangement, Arranger, Author, Environment, Error, Label, Labels, Matches,
    Presenter, Result, RetryKeys, Update,
};
use crate::matches::{
    Blueprint, Command, Creation, ForkTerms, Match, MatchId, Rejection, Seq, Snapshot,
};
use crate::proof::Secret;

/// A match after a command, and the command's append unless it changed nothing.
pub(crate) type Changed = Result<(Arc<Match>, Option<Arc<Update>>)>;

/// Creates, joins, leaves, resigns and aborts matches.
pub struct Commands {
    pub(crate) matches: Arc<Matches>,
    pub(crate) presenter: Arc<Presenter>,
    pub(crate) retry_keys: Arc<RetryKeys>,
    pub(crate) admission: Arc<Admission>,
    pub(crate) arranger: Arc<Arranger>,
    pub(crate) labels: Arc<Labels>,
    pub(crate) environment: Environment,
}

impl Commands {
    /// Creates a match, and starts it if no seat is missing.
    pub async fn create(
        &self,
        author: Author<'_>,
        blueprint: Blueprint,
        label: Option<&str>,
    ) -> Result<Snapshot> {
        self.answer(author, self.open(author, blueprint, label).await).await
    }

    /// Creates a match that continues a finished one from event `at`.
    pub async fn fork(
        &self,
        author: Author<'_>,
        (parent, at): (MatchId, Seq),
        terms: ForkTerms,
    ) -> Result<Snapshot> {
        let forked = async {
            let log = self.matches.log(parent).await?;
            match Blueprint::fork(&log, author.caller(), at, terms) {
                Err(Rejection::Unreadable(why)) => Err(Error::Damaged(parent, why)),
                blueprint => self.open(author, blueprint?, None).await,
            }
        };
        self.answer(author, forked.await).await
    }

    /// Carries out a command, and answers with the match as of its last event.
    pub async fn command(
        &self,
        author: Author<'_>,
        id: MatchId,
        command: Command,
    ) -> Result<Snapshot> {
        self.answer(author, self.carry_out(author, id, command).await).await
    }

    pub(crate) async fn carry_out(
        &self,
        author: Author<'_>,
        id: MatchId,
        command: Command,
    ) -> Changed {
        if let (Command::Join { .. }, Some(player)) = (command, author.caller().player()) {
            self.admission.check_welcome(player, &*self.matches.recent(id).await?).await?;
        }
        if let Command::Play { .. } | Command::Resign { .. } = command {
            self.matches.change(author, id, |state, _| state.decide(author.caller(), command)).await
        } else {
            self.arranger.change_seating(author, id, command).await
        }
    }

    async fn open(&self, author: Author<'_>, blueprint: Blueprint, label: Option<&str>) -> Changed {
        let creator = match author.session.player() {
            Ok(creator) => creator,
            Err(refusal) => return Err(blueprint.check().map_or_else(Error::from, |_| refusal)),
        };
        let (id, now) = (self.environment.new_id()?, self.environment.now());
        let join_by = blueprint.join_within.map(|it| now + it.duration());
        let arrangement = join_by.map(|at| Arrangement::deadline_only(id, at));
        let secret = Secret::from(self.environment.random()?);
        let creation = Creation { join_by, ..blueprint.settle(id, creator, &secret)? };
        let label = label.map(|text| Label::new(text, author.session)).transpose()?;
        self.labels.remember(id, label.clone());
        let _guard = self.admission.admit(&creation).await?;
        let created =
            self.matches.create(author, (creation, secret), (arrangement, label), now).await?;
        created.map(|update| (Arc::clone(&update.state), Some(update))).ok_or(Error::Contended)
    }

    /// Answers a request, or the earlier one that it repeats.
    pub(crate) async fn answer(&self, author: Author<'_>, changed: Changed) -> Result<Snapshot> {
        let (update, seat, is_latest) = match changed {
            Ok((_, Some(update))) => (Arc::clone(&update), update.acting_seat(), true),
            Ok((state, None)) => (Update::new(state, Vec::new()), None, true),
            Err(failure) => {
                let Answer { subject, seq, seat } =
                    self.retry_keys.recall(author, None, failure).await?;
                let log = self.matches.log(subject.into()).await?;
                let state = log.fold(Some(seq)).map_err(Error::in_match(log.id))?;
                let is_latest = log.records.last().is_some_and(|last| last.seq == seq);
                (Update::new(state.into(), Vec::new()), seat, is_latest)
            }
        };
        let scene = self.presenter.answer(author.session, update, seat).await;
        Ok(if is_latest { scene } else { scene.in_the_past() }.snapshot())
    }
}
