//! The path of a command: decide, append, and only then answer, cache and wake.

use std::sync::Arc;

use super::cache::Slot;
use super::store::{Append, Appended, Base, Claim, Fingerprint, Freshness, RetryKey, Unavailable};
use super::{App, Chore, Error, Session};
use crate::game::Seat;
use crate::json::Invalid;
use crate::matches::{
    Blueprint, Change, Clock, Command, Creation, EventData, Fork, Match, MatchId, Rejection,
    SeatRequest, Seq, Snapshot, Status,
};
use crate::player::{Player, PlayerId, name_of};
use crate::proof::Secret;
use crate::registry::Move;
use crate::time::Timestamp;

/// How many matches with bots one player may have created that are not over.
const MOST_BOT_MATCHES: u64 = 100;

/// A conflict means that another command succeeded, so this many in a row mean overload.
const MOST_ATTEMPTS: usize = 64;

/// A request's `Idempotency-Key`, and what the request asked for.
#[derive(Debug, Clone)]
pub struct Retry {
    pub key: String,
    pub fingerprint: Fingerprint,
}

/// On whose behalf events are appended.
#[derive(Clone, Copy)]
pub(super) struct Author<'a> {
    session: Session,
    retry: Option<&'a Retry>,
}

impl Author<'_> {
    pub(super) const SERVER: Self = Self { session: Session::STRANGER, retry: None };

    fn key(&self) -> Option<(RetryKey, Fingerprint)> {
        let owner = self.session.caller().player();
        self.retry.map(|retry| (RetryKey { owner, key: retry.key.clone() }, retry.fingerprint))
    }
}

/// A match after a command, and the seat for which the command acted.
pub(super) struct Outcome {
    pub(super) state: Arc<Match>,
    seat: Option<Seat>,
    players: Vec<Player>,
}

impl App {
    /// Creates a match, and starts it if no seat is missing.
    pub async fn create(
        &self,
        session: Session,
        blueprint: Blueprint,
        retry: Option<&Retry>,
    ) -> Result<Snapshot, Error> {
        let author = Author { session, retry };
        self.answer(author, self.found(author, blueprint).await).await
    }

    /// Creates a match that continues a finished one from event `at`.
    pub async fn fork(
        &self,
        session: Session,
        (parent, at): (MatchId, Seq),
        seats: Vec<SeatRequest>,
        clock: Clock,
        retry: Option<&Retry>,
    ) -> Result<Snapshot, Error> {
        let author = Author { session, retry };
        let forked = async {
            let parent = self.log(parent).await?;
            self.found(author, Blueprint::fork(&parent, session.caller(), at, seats, clock)?).await
        };
        self.answer(author, forked.await).await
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
        let outcome = self.change(author, id, |state, _| state.decide(session.caller(), command));
        self.answer(author, outcome.await).await
    }

    /// Appends what `decide` makes of the match as it is now, deciding again after a conflict.
    pub(super) async fn change(
        &self,
        author: Author<'_>,
        id: MatchId,
        decide: impl Fn(&Match, Timestamp) -> Result<Vec<EventData>, Rejection>,
    ) -> Result<Outcome, Error> {
        let slot = self.slot(id).await?;
        let failed_before = *self.last_failed_write.lock();
        let _turn = slot.turn.lock().await;
        // Otherwise each command in the line would wait out the same failure in turn.
        if *self.last_failed_write.lock() > failed_before {
            return Err(Unavailable("a write failed while this one waited".to_owned()).into());
        }
        for _ in 0..MOST_ATTEMPTS {
            let (state, now) = (slot.state(), self.now());
            match decide(&state, now) {
                Ok(decided) if !decided.is_empty() => {
                    let fork = state.creation().fork.filter(|_| state.status() == Status::Open);
                    let inherited = self.inheritance(fork).await?;
                    let change = Change::try_new(&state, decided, now, &inherited)?;
                    if let Some(outcome) =
                        self.commit(author, change, Base::After(state.head()), Some(&slot)).await?
                    {
                        return Ok(outcome);
                    }
                    self.refresh(&slot).await?;
                }
                _ if self.refresh(&slot).await?.head() != state.head() => {}
                Ok(_) => return Ok(Outcome { state, seat: None, players: Vec::new() }),
                Err(rejection) => return Err(rejection.into()),
            }
        }
        Err(Unavailable(format!("match {id} changed {MOST_ATTEMPTS} times under a command")).into())
    }

    async fn found(&self, author: Author<'_>, blueprint: Blueprint) -> Result<Outcome, Error> {
        let creator = match author.session.player() {
            Ok(creator) => creator,
            Err(refusal) => return Err(blueprint.check().map_or_else(Error::from, |()| refusal)),
        };
        let now = self.ports.clock.now();
        let id = MatchId::new(now, u128::from_be_bytes(self.random()?));
        let secret = Secret::from(self.random()?);
        let creation = blueprint.settle(id, creator, &secret)?;
        self.check_guests(&creation).await?;
        let _in_line =
            if creation.has_bots() { Some(self.reserve_bots(creator).await?) } else { None };
        let inherited = self.inheritance(creation.fork).await?;
        let change = Change::create(creation, secret, now.into(), &inherited)?;
        let outcome = self.commit(author, change, Base::New(secret), None).await?;
        Ok(outcome.ok_or_else(|| Unavailable(format!("the new match id {id} is taken")))?)
    }

    async fn check_guests(&self, creation: &Creation) -> Result<(), Error> {
        for (index, seat) in creation.seats.iter().enumerate() {
            if let Some(guest) = seat.player().filter(|&player| player != creation.creator)
                && name_of(&self.store().players(&[guest], Freshness::Current).await?, guest)
                    .is_none()
            {
                let field = format!("seats[{index}].player");
                return Err(Invalid::new(field, "there is no such player").into());
            }
        }
        Ok(())
    }

    async fn reserve_bots(&self, creator: PlayerId) -> Result<impl Drop, Error> {
        let line = usize::from(creator.as_bytes()[0]) % self.creators.len();
        let in_line = self.creators[line].lock().await;
        if self.store().bot_matches(creator).await? >= MOST_BOT_MATCHES {
            return Err(Error::TooManyBotMatches(MOST_BOT_MATCHES));
        }
        Ok(in_line)
    }

    /// The moves with which a fork starts.
    async fn inheritance(&self, fork: Option<Fork>) -> Result<Vec<(Seat, Move)>, Error> {
        let mut moves = Vec::new();
        if let Some(fork) = fork {
            self.log(fork.id).await?.replay(Some(fork.at), |_, event| {
                if let EventData::MovePlayed { seat, play: Some(play) } = event.data {
                    moves.push((seat, play));
                }
            })?;
        }
        Ok(moves)
    }

    /// Stores a change and then makes it known; `None` after a conflict.
    async fn commit(
        &self,
        author: Author<'_>,
        Change { state, records, events }: Change,
        base: Base,
        slot: Option<&Slot>,
    ) -> Result<Option<Outcome>, Error> {
        let (id, seq) = (state.id(), state.seq());
        let seat = events.first().and_then(|event| event.data.acting_seat());
        let append = Append {
            token: author.session.token(),
            claim: author
                .key()
                .map(|(key, fingerprint)| (key, Claim { fingerprint, id, seq, seat })),
            ..Append::new(base, records, &events, &state)
        };
        let appended = self.store().append(append).await;
        match appended.inspect_err(|_| *self.last_failed_write.lock() = self.now())? {
            Appended::Stored => {}
            Appended::Conflict => return Ok(None),
            Appended::KeyTaken => return Err(Error::KeyReused),
            Appended::TokenRevoked => return Err(Error::Unauthorized),
        }

        let state = Arc::new(state);
        match slot {
            Some(slot) => self.cache.advance(slot, &state),
            None => drop(self.cache.keep(&state)),
        }
        if state.waiting_bot().is_some() {
            self.ports.chores.try_send(Chore::Tend(id)).ok();
        }
        // The events are stored, so missing names must not turn the answer into a failure.
        let players = self.store().players(&state.players(), Freshness::Recent).await;
        let players = players.unwrap_or_default();
        self.hub.publish(&state, events, &players);
        Ok(Some(Outcome { state, seat, players }))
    }

    /// Answers a request, or the earlier one that it repeats. A repeat cannot succeed, because its
    /// key is taken, so only a failure needs the key looked up.
    async fn answer(
        &self,
        author: Author<'_>,
        outcome: Result<Outcome, Error>,
    ) -> Result<Snapshot, Error> {
        let Outcome { state, seat, players } = match outcome {
            Ok(outcome) => outcome,
            Err(error @ (Error::Unavailable(_) | Error::Unauthorized)) => return Err(error),
            Err(error) => self.recall(author, error).await?,
        };
        Ok(state.snapshot(state.viewpoint_after_command(author.session.caller(), seat), &players))
    }

    async fn recall(&self, author: Author<'_>, error: Error) -> Result<Outcome, Error> {
        let Some((key, fingerprint)) = author.key() else { return Err(error) };
        let Some(claim) = self.store().claim(&key).await? else { return Err(error) };
        if claim.fingerprint != fingerprint {
            let is_invalid = matches!(error, Error::Rejected(Rejection::Invalid(_)));
            return Err(if is_invalid { error } else { Error::KeyReused });
        }
        self.confirm(author.session, Freshness::Current).await?;
        let state = self.log(claim.id).await?.fold(Some(claim.seq))?;
        let players = self.store().players(&state.players(), Freshness::Current).await?;
        Ok(Outcome { state: Arc::new(state), seat: claim.seat, players })
    }
}
