//! Creating matches, and commands to them.

use std::sync::Arc;

use super::arranger::Arranger;
use super::journal::{Acted, Matches};
use super::locks::Locks;
use super::retry::Author;
use super::store::{ListFilter, ListingStore};
use super::{Error, Invitations, Permissions, Randomness, Retry, Session, WallClock, ports};
use crate::matches::{
    Blueprint, Clock, Command, Match, MatchId, Rejection, SeatRequest, Seq, Snapshot, Status,
    Visibility,
};
use crate::player::{Caller, PlayerId};
use crate::proof::Secret;
use crate::time::Timestamp;

pub(super) type Committed = Result<(Arc<Match>, Option<Acted>), Error>;
type Outcome = Result<(Arc<Match>, Acted), Error>;

/// All that callers do to matches.
pub struct Commands {
    pub(super) matches: Arc<Matches>,
    pub(super) listings: Arc<dyn ListingStore>,
    pub(super) arranger: Option<Arc<Arranger>>,
    pub(super) permissions: Arc<dyn Permissions>,
    pub(super) invitations: Option<Arc<dyn Invitations>>,
    pub(super) clock: Arc<dyn WallClock>,
    pub(super) randomness: Arc<dyn Randomness>,
    /// Keeps one player's simultaneous creations from all passing the same counts.
    pub(super) creators: Locks<PlayerId>,
}

impl Commands {
    /// Creates a match, and starts it if no seat is missing.
    pub async fn create(
        &self,
        session: Session,
        blueprint: Blueprint,
        retry: Option<&Retry>,
    ) -> Result<Snapshot, Error> {
        let author = Author { session, retry };
        self.answer(author, None, self.open(author, blueprint).await).await
    }

    /// Creates a match that continues a finished one from event `at`.
    pub async fn fork(
        &self,
        session: Session,
        (parent, at): (MatchId, Seq),
        seats: Vec<SeatRequest>,
        (clock, visibility): (Clock, Option<Visibility>),
        retry: Option<&Retry>,
    ) -> Result<Snapshot, Error> {
        let author = Author { session, retry };
        let forked = async {
            let log = self.matches.journal.log(parent).await?;
            match Blueprint::fork(&log, session.caller(), at, seats, (clock, visibility)) {
                Err(Rejection::Unreadable(why)) => Err(Error::Damaged(parent, why)),
                blueprint => self.open(author, blueprint?).await,
            }
        };
        self.answer(author, None, forked.await).await
    }

    /// Carries out a command, and answers with the match as of its last event.
    pub async fn command(
        &self,
        session: Session,
        id: MatchId,
        command: Command,
        retry: Option<&Retry>,
    ) -> Result<Snapshot, Error> {
        let author = Author { session, retry };
        let moved_in = matches!(command, Command::Play { .. }).then_some(id);
        self.conclude(author, moved_in, self.carry_out(author, id, command).await).await
    }

    async fn carry_out(&self, author: Author<'_>, id: MatchId, command: Command) -> Committed {
        let caller = author.session.caller();
        let decide = |state: &Match, _| state.decide(caller, command);
        if let Command::Join { .. } = command {
            self.check_welcome(caller, id).await?;
        }
        if let Some(arranger) = &self.arranger
            && !matches!(command, Command::Play { .. } | Command::Resign { .. })
        {
            // Boxed, or every move's future would have room for it.
            return Box::pin(arranger.change_seating(author, id, command)).await;
        }
        self.matches.change(author, id, decide).await
    }

    /// Gives up every seat and invitation that a player has in a match that can be read.
    pub(super) async fn withdraw_everywhere(&self, player: PlayerId) -> Result<(), Error> {
        let session = Session::trusted(Caller::Player(player));
        for status in [Status::Open, Status::Playing] {
            let mut filter = ListFilter {
                status: Some(status),
                player: Some(player),
                ..ListFilter::newest(100)
            };
            while let page @ [.., last] = &*self.listings.list(session.caller, &filter).await? {
                for id in page.iter().map(|summary| summary.outline.id) {
                    match self.command(session, id, Command::Withdraw, None).await {
                        Err(error) if error.is_transient() => return Err(error),
                        Err(error) => tracing::warn!(%id, %error, "a seat could not be given up"),
                        Ok(_) => {}
                    }
                }
                filter.before = Some(last.outline.id);
            }
        }
        Ok(())
    }

    async fn open(&self, author: Author<'_>, blueprint: Blueprint) -> Outcome {
        let creator = match author.session.player() {
            Ok(creator) => creator,
            Err(refusal) => return Err(blueprint.check().map_or_else(Error::from, |_| refusal)),
        };
        let id = ports::new_id(&*self.clock, &*self.randomness)?;
        let now = Timestamp::from(self.clock.now());
        let join_within = blueprint.join_within;
        let secret = Secret::from(ports::random(&*self.randomness)?);
        let creation = blueprint.settle(id, creator, &secret)?;
        self.check_guests(&creation).await?;
        let _guard = self.check_limits(&creation).await?;

        if let Some(within) = join_within {
            let arranger = self.arranger.as_ref().ok_or_else(|| Error::no_port("arrangements"))?;
            arranger.set_deadline(id, now + within.duration()).await?;
        }
        self.matches.create(author, creation, secret, now).await?.ok_or(Error::Contended)
    }

    /// Answers a request that may have changed nothing. If it is a move, `moved_in` is its match.
    pub(super) async fn conclude(
        &self,
        author: Author<'_>,
        moved_in: Option<MatchId>,
        changed: Committed,
    ) -> Result<Snapshot, Error> {
        let outcome = match changed {
            Ok((state, Some(acted))) => Ok((state, acted)),
            Ok((state, None)) => {
                let players = self.matches.journal.names(&state).await?;
                Ok((state, Acted { seat: None, players }))
            }
            Err(failure) => Err(failure),
        };
        self.answer(author, moved_in, outcome).await
    }

    /// Answers a request, or the earlier one that it repeats.
    async fn answer(
        &self,
        author: Author<'_>,
        moved_in: Option<MatchId>,
        outcome: Outcome,
    ) -> Result<Snapshot, Error> {
        let (state, acted) = match outcome {
            Ok(outcome) => outcome,
            Err(failure) => Box::pin(self.recall(author, moved_in, failure)).await?,
        };
        Ok(self.matches.journal.answer(author.session.caller(), &state, acted).await)
    }

    async fn recall(
        &self,
        author: Author<'_>,
        moved_in: Option<MatchId>,
        failure: Error,
    ) -> Outcome {
        let journal = &self.matches.journal;
        let claim = journal.recall(author, moved_in, failure).await?;
        let state = match self.matches.cached(claim.id) {
            Some(state) if state.seq() == claim.seq => state,
            _ => {
                let log = journal.log(claim.id).await?;
                Arc::new(log.fold(Some(claim.seq)).map_err(Error::in_match(claim.id))?)
            }
        };
        if moved_in.is_some() {
            state.admit(author.session.caller())?;
        }
        let players = journal.names(&state).await?;
        Ok((state, Acted { seat: claim.seat, players }))
    }
}
