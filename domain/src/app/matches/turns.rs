//! Previews and turns: trying several moves, and making several at once.

use std::sync::Arc;

use parking_lot::Mutex;

use super::journal::{Acted, Matches};
use super::retry::Author;
use super::{Error, Retry, Session};
use crate::game::Seat;
use crate::matches::{
    Change, DecidedTurn, EventData, Match, MatchId, Preview, PreviewError, Rejection, Seq,
    Snapshot, Turn,
};
use crate::registry::Move;
use crate::time::Timestamp;

/// What came of a [`Turn`].
#[derive(Debug)]
pub struct PlayedTurn {
    /// The match after the moves that were played, as their seat sees it.
    pub snapshot: Snapshot,
    /// How many were played; at least one.
    pub played: usize,
    /// Why the next was not.
    pub refusal: Option<Rejection>,
}

/// What a seat does with several moves at a time.
pub struct Lookahead {
    pub(super) matches: Arc<Matches>,
}

impl Lookahead {
    /// What `moves` would do to the match as it is now, or its objection. Nothing is stored.
    pub async fn preview(
        &self,
        session: Session,
        id: MatchId,
        seat: Option<Seat>,
        moves: &[Move],
        sample: u64,
    ) -> Result<Result<Preview, PreviewError>, Error> {
        Ok(self.matches.current(id).await?.preview(session.caller(), seat, moves, sample))
    }

    /// Plays moves in one append, until one is refused. If the first is, that is the error.
    pub async fn play_turn(
        &self,
        session: Session,
        id: MatchId,
        turn: &Turn,
        retry: Option<&Retry>,
    ) -> Result<PlayedTurn, Error> {
        let author = Author { session, retry };
        let last_decided = Mutex::new(DecidedTurn::default());
        let decide = |state: &Match, _| {
            let decided = state.decide_turn(session.caller(), turn)?;
            last_decided.lock().clone_from(&decided);
            Ok::<_, Rejection>(decided.events)
        };
        let (state, acted, decided) = match self.matches.change(author, id, decide).await {
            Ok((state, Some(acted))) => (state, acted, last_decided.into_inner()),
            Ok((_, None)) => return Err(Error::Internal("a turn had no move".to_owned())),
            Err(failure) => Box::pin(self.recall(author, id, turn, failure)).await?,
        };
        let snapshot = self.matches.journal.answer(session.caller(), &state, acted).await;
        Ok(PlayedTurn { snapshot, played: decided.events.len(), refusal: decided.refusal })
    }

    /// The earlier turn that this one repeats, decided once more on the match as it was then.
    async fn recall(
        &self,
        author: Author<'_>,
        id: MatchId,
        turn: &Turn,
        failure: Error,
    ) -> Result<(Arc<Match>, Acted, DecidedTurn), Error> {
        let journal = &self.matches.journal;
        let claim = journal.recall(author, Some(id), failure).await?;
        let (log, damaged) = (journal.log(claim.id).await?, Error::in_match(claim.id));

        // The key points to the turn's first move, or to the end that its only move brought.
        let mut first = (Seq::ZERO, Timestamp::default());
        let replayed = log.replay(Some(claim.seq), |_, event| {
            if matches!(event.data, EventData::MovePlayed { .. }) {
                first = (event.seq, event.at);
            }
        });
        let (seq, at) = replayed.map(|_| first).map_err(&damaged)?;
        let before = log.fold(Some(seq.previous())).map_err(&damaged)?;
        let decided = before.decide_turn(author.session.caller(), turn)?;
        let state = Change::new(&before, decided.events.clone(), at, &[])?.state;
        let players = journal.names(&state).await?;
        Ok((Arc::new(state), Acted { seat: claim.seat, players }, decided))
    }
}
