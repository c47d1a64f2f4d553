//! Making moves, one at a time or several at once, and previewing them.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::app::{
    Author, Error, ErrorKind, Matches, Presenter, Result, RetryKeys, Scene, Session, Update, Uptime,
};
use crate::game::Seat;
use crate::matches::{
    Change, Command, DecidedTurn, EventData, Match, MatchId, Preview, PreviewError, Rejection, Seq,
    Turn,
};
use crate::registry::Move;
use crate::time::Timestamp;

/// What came of a [`Turn`].
#[derive(Debug)]
pub struct PlayedTurn {
    /// The match after the moves that were played, as their seat sees it.
    pub scene: Scene,
    /// How many were played; at least one.
    pub played: usize,
    /// Why the next was not.
    pub refusal: Option<Rejection>,
}

/// Plays players' moves. Each may be cancelled at any point, since nothing follows its append.
pub struct Moves {
    pub(crate) matches: Arc<Matches>,
    pub(crate) presenter: Arc<Presenter>,
    pub(crate) retry_keys: Arc<RetryKeys>,
    pub(crate) uptime: Arc<Uptime>,
}

impl Moves {
    /// Carries out a [`Command::Play`], and answers once it is durable.
    pub async fn play(&self, author: Author<'_>, id: MatchId, command: Command) -> Result<Scene> {
        self.append(author, id, |state| state.decide(author.caller(), command)).await
    }

    /// Plays moves in one append, until one is refused. If the first is, that is the error.
    pub async fn play_turn(
        &self,
        author: Author<'_>,
        id: MatchId,
        turn: &Turn,
    ) -> Result<PlayedTurn> {
        let last_decision = Mutex::new((0, None));
        let decide = |state: &Match| {
            let DecidedTurn { events, refusal } = state.decide_turn(author.caller(), turn)?;
            *last_decision.lock() = (events.len(), refusal);
            Ok(events)
        };
        let scene = self.append(author, id, decide).await?;
        let (played, refusal) = last_decision.into_inner();
        Ok(PlayedTurn { scene, played, refusal })
    }

    /// What `moves` would do to the match, or its objection. Nothing is stored.
    pub async fn preview(
        &self,
        session: Session,
        id: MatchId,
        seat: Option<Seat>,
        moves: &[Move],
        sample: u64,
    ) -> Result<Result<Preview, PreviewError>> {
        Ok(self.matches.recent(id).await?.preview(session.caller(), seat, moves, sample))
    }

    async fn append(
        &self,
        author: Author<'_>,
        id: MatchId,
        decide: impl Fn(&Match) -> Result<Vec<EventData>, Rejection>,
    ) -> Result<Scene> {
        match self.matches.change(author, id, |state, _| decide(state)).await {
            Ok((_, Some(update))) => {
                let seat = update.acting_seat();
                Ok(self.presenter.answer(author.session, update, seat).await)
            }
            Ok((_, None)) => Err(Error::Internal("a move led to no event".to_owned())),
            Err(failure) => Box::pin(self.recall(author, id, decide, failure)).await,
        }
    }

    /// Answers a repeated request by deciding it once more on the match as it was then.
    async fn recall(
        &self,
        author: Author<'_>,
        id: MatchId,
        decide: impl Fn(&Match) -> Result<Vec<EventData>, Rejection>,
        failure: Error,
    ) -> Result<Scene> {
        if failure.kind() == ErrorKind::Database {
            self.uptime.note_outage();
        }
        let answer = self.retry_keys.recall(author, Some(id), failure).await?;
        let (log, damaged) = (self.matches.log(id).await?, Error::in_match(id));
        // The key points to the request's first move. A key stored by an earlier release may point
        // to the end of the match instead, so look for the last move up to it.
        let mut first = (Seq::ZERO, Timestamp::default());
        let replayed = log.replay(Some(answer.seq), |_, event| {
            if matches!(event.data, EventData::MovePlayed { .. }) {
                first = (event.seq, event.at);
            }
        });
        let (seq, at) = replayed.map(|_| first).map_err(&damaged)?;
        let before = log.fold(Some(seq.previous())).map_err(&damaged)?;
        let Change { state, events, .. } = Change::new(&before, decide(&before)?, at, &[])?;
        let is_latest = log.records.last().is_some_and(|last| last.seq == state.seq());
        let update = Update::new(state.into(), events);
        let seat = update.acting_seat();
        let scene = self.presenter.answer(author.session, update, seat).await;
        Ok(if is_latest { scene } else { scene.in_the_past() })
    }
}
