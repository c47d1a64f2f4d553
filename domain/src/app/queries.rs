//! Use cases that read matches.

use serde::Serialize;
use utoipa::ToSchema;

use super::store::{Freshness, ListFilter, Place};
use super::{App, Error, Session};
use crate::game::{Seat, Seats};
use crate::json::Invalid;
use crate::matches::{
    Event, EventData, Log, Match, MatchId, Rejection, Seq, Sight, Snapshot, Summary,
};
use crate::proof::{Export, PublicKey};
use crate::registry::GameId;

/// The scores just after one move.
#[derive(Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct ScorePoint {
    /// The move's event.
    pub seq: Seq,
    /// Who moved.
    pub seat: Seat,
    /// What each seat would have scored had the game ended here.
    pub scores: Vec<i32>,
}

impl App {
    /// A match as it is now.
    pub async fn get(
        &self,
        session: Session,
        id: MatchId,
        sight: Sight,
    ) -> Result<Snapshot, Error> {
        let state = self.current(id).await?;
        self.show(session, &state, &state, sight).await
    }

    /// A match as it was just after event `at`.
    pub async fn get_at(
        &self,
        session: Session,
        id: MatchId,
        sight: Sight,
        at: Seq,
    ) -> Result<Snapshot, Error> {
        let mut then = None;
        let now = self.log(id).await?.replay(None, |state, event| {
            if event.seq == at {
                then = Some(state.clone());
            }
        })?;
        now.admit(session.caller())?;
        let beyond = || Invalid::new("at", format!("this match has events 1 to {}", now.seq()));
        self.show(session, &now, &then.ok_or_else(beyond)?, sight).await
    }

    /// Shows the match as it was `then` to whoever may see it `now`.
    async fn show(
        &self,
        session: Session,
        now: &Match,
        then: &Match,
        sight: Sight,
    ) -> Result<Snapshot, Error> {
        let viewpoint = now.viewpoint_on(then, session.caller(), sight)?;
        let players = self.store().players(&then.players(), Freshness::Current).await?;
        Ok(then.snapshot(viewpoint, &players))
    }

    /// Up to `limit` events after `after`, redacted for the viewpoint.
    pub async fn events(
        &self,
        session: Session,
        id: MatchId,
        sight: Sight,
        after: Seq,
        limit: usize,
    ) -> Result<Vec<Event>, Error> {
        let mut events = Vec::new();
        let state = self.log(id).await?.replay(None, |_, event| {
            if event.seq > after && events.len() < limit {
                events.push(event);
            }
        })?;
        let viewer = state.viewpoint(session.caller(), sight, Seats::NONE)?.viewer();
        Ok(events.iter().map(|event| event.seen_by(viewer)).collect())
    }

    /// Each seat's score after each move. Scores are public, so this works during play.
    pub async fn timeline(&self, session: Session, id: MatchId) -> Result<Vec<ScorePoint>, Error> {
        let mut points = Vec::new();
        let state = self.log(id).await?.replay(None, |state, event| {
            if let (EventData::MovePlayed { seat, .. }, Some(table)) = (event.data, state.table()) {
                points.push(ScorePoint { seq: event.seq, seat, scores: table.scores() });
            }
        })?;
        state.admit(session.caller())?;
        Ok(points)
    }

    /// Public matches and the caller's own, newest first.
    pub async fn list(&self, session: Session, filter: &ListFilter) -> Result<Vec<Summary>, Error> {
        if filter.my_turn {
            session.player()?;
        }
        let mut summaries = self.store().list(session.caller(), filter).await?;
        let ids: Vec<_> = summaries.iter().flat_map(|it| it.outline.players()).collect();
        let players = self.store().players(&ids, Freshness::Current).await?;
        for summary in &mut summaries {
            summary.name_seats(&players);
        }
        Ok(summaries)
    }

    /// The signed audit file of a match that is over.
    pub async fn export(&self, session: Session, id: MatchId) -> Result<Export, Error> {
        let log = self.log(id).await?;
        let state = log.fold(None)?;
        state.admit(session.caller())?;
        if !state.status().is_over() {
            return Err(Rejection::NotOver.into());
        }
        state.disclose_to(session.caller())?;
        self.sign(log, &state)
    }

    /// The next public finished matches after a place in the finishing order.
    pub async fn exports(
        &self,
        game: Option<GameId>,
        after: Place,
        limit: u32,
    ) -> Result<Vec<(Place, Export)>, Error> {
        let mut exports = Vec::new();
        for (place, log) in self.store().published(game, after, limit).await? {
            let id = log.id;
            // The finishing order is only a table; it must not be able to publish a live deal.
            let state = log.fold(None).ok().filter(Match::is_published);
            match state.and_then(|state| self.sign(log, &state).ok()) {
                Some(export) => exports.push((place, export)),
                None if exports.is_empty() => return Err(Error::Unreadable(id, place)),
                None => break,
            }
        }
        Ok(exports)
    }

    /// Every key that has signed this store's exports.
    pub async fn public_keys(&self) -> Result<Vec<PublicKey>, Error> {
        Ok(self.store().public_keys().await?)
    }

    fn sign(&self, log: Log, state: &Match) -> Result<Export, Error> {
        Ok(Export::new(log, state, |message| self.ports.signer.sign(message))?)
    }
}
